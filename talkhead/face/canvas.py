"""A face's pictures as they lie on the canvas: the still one, and patches laid on it."""

import math
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageFilter

from talkhead.errors import FaceError
from talkhead.face.manifest import cutout_of
from talkhead.face.pictures import BAND_ROWS, Rgb, picture_size
from talkhead.face.placement import Placement
from talkhead.face.points import Points
from talkhead.rect import Rect

Decode = Callable[[Path, float], Image.Image]
"""Gives a picture in RGB. It may come smaller, by no more than a scale."""

SHOULDER_ROOM = 2.0
"""In L. A shoulder that its picture cuts off is rounded off within this."""
FIGURE_BLOCK = 4

# In L: how near the bottom edge a figure must be cut, to be taken for a body.
_CORNER = 0.1
# A patch fades into the base picture over this share of its shorter side.
_PATCH_FADE = 0.025
# In levels: above a codec's noise on a plain background.
_NOISE = 4


class Canvas:
    """`box` is where it lies, and `drawn` the parts that are redrawn.

    A `cut_out` face is alone on the colour `outside`.
    """

    def __init__(
        self,
        base: Path,
        decode: Decode,
        outside: Rgb,
        placement: Placement,
        box: Rect,
        drawn: list[Rect],
        unit: float,
        cut_out: bool,
    ) -> None:
        self._decode, self._placement, self.box = decode, placement, box
        covered = box.overlap(placement.extent) or box
        picture = decode(base, float(placement.scale.max()))
        # A JPEG that is decoded smaller has its size rounded up.
        shrink = round(picture_size(base)[0] / picture.width)
        picture = _resized(picture, placement.source_edges(covered) / shrink, covered.size)
        part = covered.within(box)
        whole = Image.new("RGB", box.size, outside)
        whole.paste(picture, part[:2])
        del picture
        if cut_out:
            _round_shoulders(whole, part, outside, unit)
        elif cutout_of(base).exists():
            _carry_on(whole, part, unit)
        # A head that rises must not lift the figure off the frame's bottom edge.
        below = Rect(0, part.bottom, *box.size)
        if below.size[1]:
            last_row = whole.crop((0, part.bottom - 1, below.right, part.bottom))
            whole.paste(last_row.resize(below.size), below[:2])
        self.figure = np.asarray(_flatten(whole, outside)) > 0 if cut_out else None
        """Whether each square of FIGURE_BLOCK holds any of a cut-out figure."""
        self.pixels = _to_array(whole)
        """The still picture, until it has been baked."""
        self._at_rest = {area: whole.crop(area.within(box)) for area in drawn}

    def plain(self, area: Rect) -> Image.Image:
        """One of the `drawn` parts, at rest."""
        return self._at_rest[area].copy()

    def patched(
        self,
        area: Rect,
        path: Path,
        box: Rect,
        under: Image.Image | None = None,
        patch: Image.Image | None = None,
    ) -> Image.Image:
        """The same or `under`, with the picture for `box` of the base picture faded into it.

        `patch` is that picture, if it is not to be decoded as the canvas's others are.
        """
        patch = patch or self._decode(path, 1)
        if (size := patch.size) != box.size:
            raise FaceError(
                "{}: is {} x {} pixels, and its box is {} x {}.".format(path, *size, *box.size)
            )
        picture = self.plain(area) if under is None else under.copy()
        # The outermost pixels lie only partly under the patch, and would fade out anyway.
        whole = self._placement.rect(box).grown(-1, -1)
        if covered := whole.overlap(area):
            edges = self._placement.source_edges(covered) - box[:2] * 2
            fade = edge_fade(whole.size).crop(covered.within(whole))
            picture.paste(_resized(patch, edges, covered.size), covered.within(area)[:2], fade)
        return picture


def _to_array(picture: Image.Image) -> NDArray[np.uint8]:
    """A band at a time, since NumPy's own way would hold the picture three times over."""
    pixels = np.empty((picture.height, picture.width, 3), np.uint8)
    for top in range(0, picture.height, BAND_ROWS):
        bottom = min(top + BAND_ROWS, picture.height)
        pixels[top:bottom] = np.asarray(picture.crop((0, top, picture.width, bottom)))
    return pixels


@lru_cache(maxsize=4)
def edge_fade(size: tuple[int, int]) -> Image.Image:
    """A mask that is 255 inside, and falls to 0 at its sides."""
    depth = max(_PATCH_FADE * min(size), 1)
    rises = (np.minimum(np.arange(length) / depth, 1) for length in size)
    across, down = ((np.minimum(rise, rise[::-1]) * 255).astype(np.uint8) for rise in rises)
    return Image.fromarray(np.minimum.outer(down, across))


def _resized(picture: Image.Image, edges: Points, size: tuple[int, int]) -> Image.Image:
    box = np.round(edges, 6).clip(0, picture.size * 2).tolist()
    return picture.resize(size, Image.Resampling.LANCZOS, box)


def _round_shoulders(whole: Image.Image, part: Rect, outside: Rgb, unit: float) -> None:
    """Carry on a body that runs off a lower corner of its picture, curving down to the bottom."""
    for edge, room in ((part.left, -part.left), (part.right - 1, whole.width - part.right)):
        column = np.array(whole.crop((edge, 0, edge + 1, part.bottom)))[:, 0]
        shows = np.abs(column - np.array(outside)).max(axis=1) > _NOISE
        # An ear or a cheek may touch the side too, but only a body goes on down to the corner.
        shows[-math.ceil(_CORNER * unit) :] = shows[-math.ceil(_CORNER * unit) :].any()
        body = np.logical_and.accumulate(shows[::-1])[::-1]
        if room and body.any():
            column[~body] = outside
            distance = np.arange(1, abs(room) + 1)[:: np.sign(room)]
            rows = np.arange(part.bottom)
            source = rows[:, None] - (0.25 * distance + distance**2 / (0.9 * unit))
            planes = [np.interp(source, rows, column[:, n], left=outside[n]) for n in range(3)]
            shoulder = Image.fromarray(np.dstack(planes).round().astype(np.uint8))
            whole.paste(shoulder, (0 if room < 0 else part.right, 0))


def _carry_on(whole: Image.Image, part: Rect, unit: float) -> None:
    """Fill the canvas beside and above a scene with the blurred colours of its edges."""
    left, top, right, bottom = part
    for edge, beyond in (
        (Rect(left, top, left + 1, bottom), Rect(0, top, left, bottom)),
        (Rect(right - 1, top, right, bottom), Rect(right, top, whole.width, bottom)),
        (Rect(0, top, whole.width, top + 1), Rect(0, 0, whole.width, top)),
    ):
        if min(beyond.size) > 0:
            colours = whole.crop(edge).filter(ImageFilter.GaussianBlur(unit / 4))
            whole.paste(colours.resize(beyond.size), beyond[:2])


def _flatten(whole: Image.Image, outside: Rgb) -> Image.Image:
    """Wipe a codec's noise off the background, which then needs no painting as the head moves."""
    differs = [255 * (abs(level - own) > _NOISE) for own in outside for level in range(256)]
    blocks = whole.reduce(2).point(differs).convert("L").reduce(FIGURE_BLOCK // 2)
    figure = blocks.point([0] + [255] * 255).filter(ImageFilter.BoxBlur(1)).point([0] + [255] * 255)
    whole.paste(
        outside, mask=ImageChops.invert(figure).resize(whole.size, Image.Resampling.NEAREST)
    )
    return figure
