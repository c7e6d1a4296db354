"""A face from pictures that already line up, with points given or read from their cut-outs."""

import numpy as np
from PIL import Image, ImageChops

from talkhead.authoring.drawings.outline import guides_from_anchors, guides_from_cutout, jaw_line
from talkhead.authoring.drawings.picture_folder import BASE, PictureFolder
from talkhead.authoring.teeth import find_bite
from talkhead.errors import FaceError
from talkhead.face import points as guide
from talkhead.face.manifest import MIN_BOX_SIDE
from talkhead.face.pictures import flattened, parse_colour
from talkhead.face.points import Points
from talkhead.face.source import FaceSource, MouthShape
from talkhead.rect import Rect
from talkhead.vision.pictures import read_picture

LONGEST_SIDE = 960
"""Larger artwork is scaled down to this."""


class _Stage:
    """The picture that every other is laid on, scaled to the face's size."""

    def __init__(self, art: PictureFolder) -> None:
        self._album = art
        rest = read_picture(art.paths["sil"])
        base = read_picture(art.paths[BASE]) if BASE in art.paths else rest
        self._bare = base is rest and rest.mode == "RGBA"
        self._size = base.size
        self._scale = min(1, LONGEST_SIDE / max(base.size))
        # A mouth on its own needs room around it to move in.
        self._border = round(0.25 * self._scale * max(base.size)) if self._bare else 0
        self._room = np.rint(np.multiply(base.size, self._scale)).astype(int) + 2 * self._border
        self._under = self._on_sheet(base, np.zeros(2))
        self.whole = Rect(0, 0, *self._under.size)

    def layer(self, name: str) -> tuple[Image.Image, Points]:
        """A picture in its place on a clear sheet, and its corner in the base's own pixels."""
        picture = read_picture(self._album.paths[name])
        corner = np.zeros(2)
        if picture.size != self._size:
            middle = np.divide(self._size, 2) if self._bare else self._album.places.get("mouth_at")
            if middle is None or name in self._album.eyes:
                raise FaceError(
                    f"{self._album.paths[name]}: not of the base picture's size. Make it so or, "
                    f"for a mouth, say where its middle goes in {self._album.notes.name}, as in "
                    "'mouth_at: [240, 410]'."
                )
            corner = middle - np.divide(picture.size, 2)
        return self._on_sheet(picture, corner), corner

    def points(self, points: Points) -> Points:
        """From the base's own pixels to the face's."""
        return (points + 0.5) * self._scale - 0.5 + self._border

    def composed(self, layer: Image.Image) -> Image.Image:
        """A layer over the base picture."""
        return layer if self._bare else Image.alpha_composite(self._under, layer)

    def _on_sheet(self, picture: Image.Image, corner: Points) -> Image.Image:
        size = np.rint(np.multiply(picture.size, self._scale)).astype(int).clip(1)
        sheet = Image.new("RGBA", self._room.tolist())
        place = np.rint(corner * self._scale).astype(int) + self._border
        sheet.paste(picture.resize(size.tolist(), Image.Resampling.LANCZOS), place.tolist())
        return sheet


def face_from_drawings(art: PictureFolder) -> FaceSource:
    """Lay each mouth on the base picture, and give it guide points."""
    background = "#{:02x}{:02x}{:02x}".format(*parse_colour(art.background))
    stage = _Stage(art)
    layers = {name: stage.layer(name) for name in art.mouths}
    guides = _guides(art, stage, layers)
    everywhere = np.concatenate(list(guides.values()))
    width = max(
        points[guide.OUTER_RIGHT, 0] - points[guide.OUTER_LEFT, 0] for points in guides.values()
    )
    low, high = everywhere.min(0) - (0.12 * width, 0.3 * width), everywhere.max(0) + 0.15 * width
    box = Rect(*np.clip([*low, *high], 0, stage.whole.size * 2).astype(int).tolist())
    middle = guides["sil"][[guide.OUTER_LEFT, guide.OUTER_RIGHT], 0].mean()
    places = {key: stage.points(place) for key, place in art.places.items()}
    nose_base = places.get("nose_base", np.array([middle, everywhere[:, 1].min() - 0.2 * width]))
    eye_midpoint = places.get("eye_midpoint", nose_base - (0, width))
    if nose_base[1] - eye_midpoint[1] < 2:
        raise FaceError(f"{art.notes}: eye_midpoint must lie above nose_base.")

    base = stage.composed(layers["sil"][0])
    shapes = {
        name: MouthShape(stage.composed(layer).crop(box), guides[name])
        for name, (layer, _) in layers.items()
    }
    eyes = {name: Image.alpha_composite(base, stage.layer(name)[0]) for name in art.eyes}
    eye_box = _changed_above(box.top, base, list(eyes.values()), background)
    return FaceSource(
        picture=base,
        eye_midpoint=tuple(eye_midpoint),
        nose_base=tuple(nose_base),
        mouth_box=box,
        shapes=shapes,
        bite=find_bite(shapes, box),
        feather=max(1, width / 80),
        eye_box=eye_box,
        eye_layers={name: [shown.crop(eye_box)] for name, shown in eyes.items() if eye_box},
        background=background,
    )


def _guides(
    art: PictureFolder, stage: _Stage, layers: dict[str, tuple[Image.Image, Points]]
) -> dict[str, Points]:
    if not art.points:
        return _cutout_guides(art, stage, {name: layer for name, (layer, _) in layers.items()})
    if lacking := [art.paths[n].name for n in layers if art.paths[n] not in art.points]:
        raise FaceError(f"{art.notes}: gives no points for {', '.join(lacking)}. Add them.")
    given = {
        name: stage.points(art.points[art.paths[name]] + corner)
        for name, (_, corner) in layers.items()
    }
    anchors = {
        n: p[guide.ANCHOR_POINTS] if len(p) == guide.POINT_COUNT else p for n, p in given.items()
    }
    for name, (upper, lower, left, right, chin) in anchors.items():
        inside = (anchors[name] > 0).all() and (anchors[name] + 1 < stage.whole.size).all()
        between = left[0] + 1 < min(upper[0], lower[0]) <= max(upper[0], lower[0]) < right[0] - 1
        if not (inside and between and upper[1] - 2 <= lower[1] < chin[1]):
            raise FaceError(
                f"{art.notes}: the points of {art.paths[name].name} must lie on the picture, "
                "in the order upper, lower, left, right, chin, with y counted from the top."
            )
    return {
        name: points
        if len(points) == guide.POINT_COUNT
        else guides_from_anchors(points, anchors["sil"])
        for name, points in given.items()
    }


def _cutout_guides(
    art: PictureFolder, stage: _Stage, layers: dict[str, Image.Image]
) -> dict[str, Points]:
    cutouts = {name: np.asarray(layer.getchannel("A")) > 127 for name, layer in layers.items()}
    for name, cutout in cutouts.items():
        edges = cutout[[0, 1, -2, -1]].any() or cutout[:, [0, 1, -2, -1]].any()
        if cutout.any(0).sum() < MIN_BOX_SIDE or edges:
            raise FaceError(
                f"{art.paths[name]}: expected a mouth alone, clear of the base picture's edges, "
                f"on a transparent sheet. Otherwise give its five points in {art.notes.name}."
            )
    guides = {name: guides_from_cutout(cut, cutouts["sil"]) for name, cut in cutouts.items()}
    # The base picture's jaw never moves. These points hold it still at the sides, and the chin
    # follows the lower lip only so that the lower teeth do.
    columns = np.flatnonzero(np.any(list(cutouts.values()), (0, 1)))
    width, lips = np.ptp(columns), {name: p[guide.LOWER_LIP, 1] for name, p in guides.items()}
    clenched = lips.get("s1", lips["sil"])
    lowest = max(points[guide.OUTER_BOTTOM, 1] for points in guides.values())
    floor = min(lowest + 0.1 * width, stage.whole.bottom - 2)
    for name, points in guides.items():
        chin = np.array([columns[0] + width / 2, floor])
        points[guide.JAW] = jaw_line(chin, 0.6 * width, 0.1 * width)
        points[guide.CHIN - 1 : guide.CHIN + 2, 1] += max(lips[name], clenched) - max(lips.values())
    return guides


def _changed_above(
    limit: int, base: Image.Image, others: list[Image.Image], background: str
) -> Rect | None:
    change = Image.new("RGB", base.size)
    for other in others:
        flat = (flattened(picture, background) for picture in (base, other))
        change = ImageChops.lighter(change, ImageChops.difference(*flat))
    above = Rect(0, 0, base.width, limit)
    bounds = change.crop(above).point([255 * (level > 24) for level in range(256)] * 3).getbbox()
    box = bounds and Rect(*bounds).grown(MIN_BOX_SIDE, MIN_BOX_SIDE).overlap(above)
    return box if box and min(box.size) >= MIN_BOX_SIDE else None
