"""Laying an artist's pictures over each other, at the face's size."""

import numpy as np
from PIL import Image, ImageOps

from talkhead.authoring.drawings.artwork import Artwork
from talkhead.authoring.drawings.ink import border_colour, bounds, differs, without_paper
from talkhead.authoring.drawings.names import BASE, OPEN_EYES
from talkhead.errors import FaceError
from talkhead.face.pictures import WHITE
from talkhead.face.points import Points
from talkhead.pose_layout import SHAPES, VISEMES
from talkhead.rect import Rect

LONGEST_SIDE = 960
"""Larger artwork is scaled down to this."""
# Artwork that is smaller than this is pixel art, and each pixel becomes a square of several.
_PIXEL_ART = 65
# A mouth that is drawn alone gets this share of its sheet on every side, to move in.
_BORDER = 0.25


class Sheets:
    """Every picture of some artwork, in its place on a clear sheet of one size."""

    def __init__(self, art: Artwork) -> None:
        self._art, self.has_base = art, BASE in art.readers
        sizes = (art.readers[name]().size for name in ([BASE] if self.has_base else art.mouths))
        self._size = np.max([*sizes], axis=0)
        longest = int(self._size.max())
        enlarged = LONGEST_SIDE // 2 // longest if longest < _PIXEL_ART else 1
        self._scale = min(enlarged, LONGEST_SIDE / longest)
        self.paper: tuple[int, ...] = WHITE
        """The colour round the base, or else round the resting mouth."""
        self._corners: dict[str, Points] = {}
        self._sheets = {name: self._sheet(name) for name in art.readers}
        self._border = round(_BORDER * self._scale * longest) if self._are_mouths_alone() else 0
        for name, sheet in self._sheets.items():
            self._sheets[name] = ImageOps.expand(sheet, self._border)
        self.whole = Rect(0, 0, *self._sheets["sil"].size)

    def points(self, points: Points, name: str | None = None) -> Points:
        """From the pixels of one picture, or else of the base, to the face's."""
        corner = 0 if name is None else self._corners[name]
        return (points + corner + 0.5) * self._scale - 0.5 + self._border

    def face(self, mouth: str | None = "sil", eyes: str = OPEN_EYES) -> Image.Image:
        """The base, with some eyes and a mouth. Without a base, the mouth's picture is all."""
        # A mouth's picture may be a whole head, so eyes go on last.
        picture = Image.new("RGBA", self.whole.size)
        for name in (BASE, mouth, eyes):
            if name in self._sheets and not (name == "sil" and self._rests_on_base()):
                picture.alpha_composite(self._sheets[name])
        return picture

    def covers(self, name: str, box: Rect) -> bool:
        """Whether a picture has anything within a box."""
        return self._sheets[name].crop(box).getbbox() is not None

    def _rests_on_base(self) -> bool:
        return self._art.labels["sil"] == self._art.labels.get(BASE)

    def _are_mouths_alone(self) -> bool:
        """Whether the pictures have no head in common, but change from top to bottom."""
        rest = self._sheets["sil"]
        others = (sheet for name, sheet in self._sheets.items() if name in VISEMES)
        changed = bounds(np.any([differs(rest, sheet) for sheet in others], axis=0))
        drawn = rest.getbbox()
        return not self.has_base and (not (changed and drawn) or changed.top < drawn[1] + 8)

    def _sheet(self, name: str) -> Image.Image:
        picture = self._art.readers[name]()
        self._corners[name] = corner = self._corner(name, picture.size)
        size = np.rint(np.multiply(picture.size, self._scale)).astype(int).clip(1).tolist()
        # A filter that overshoots would leave a faint line round each layer.
        method = Image.Resampling.NEAREST if self._scale > 1 else Image.Resampling.HAMMING
        picture = picture.resize(size, method)
        if picture.mode == "RGB":
            if name == (BASE if self.has_base else "sil"):
                self.paper = border_colour(picture)
            picture = picture.convert("RGBA") if self._art.morphs else without_paper(picture)
        sheet = Image.new("RGBA", np.rint(self._size * self._scale).astype(int).clip(1).tolist())
        sheet.paste(picture, np.rint(corner * self._scale).astype(int).tolist())
        return sheet

    def _corner(self, name: str, size: tuple[int, int]) -> Points:
        """Where a picture's top left goes, in the base's own pixels."""
        art, key = self._art, "mouth_at" if name in SHAPES else "eyes_at"
        if (size == self._size).all() or (key == "mouth_at" and not self.has_base):
            return np.asarray((self._size - size) / 2)
        if key not in art.places:
            raise FaceError(
                f"{art.source / art.labels[name]}: not of the base picture's size. Make it so, or "
                f"say where its middle goes in {art.notes.name}, as in '{key}: [240, 410]'."
            )
        return np.asarray(art.places[key] - np.divide(size, 2))
