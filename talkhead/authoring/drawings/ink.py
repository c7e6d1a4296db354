"""Telling a drawing's ink from its paper, and where two drawings differ."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageFilter

from talkhead.rect import Rect

Mask = NDArray[np.bool_]

# In levels: above JPEG's noise on plain paper, and above its ringing beside a line.
_GRAIN, _VISIBLE = 14, 32
# Paper shows along at least this share of a picture's border.
_LEAST_PAPER = 0.6


def differs(one: Image.Image, other: Image.Image) -> Mask:
    """Where two RGBA pictures can be seen to differ."""
    # Softening both sides first lets a codec's ringing cancel.
    soft = (picture.convert("RGBa").filter(ImageFilter.BoxBlur(0.5)) for picture in (one, other))
    change = np.asarray(ImageChops.difference(*soft))
    return np.asarray(np.maximum.reduce([*np.moveaxis(change, 2, 0)]) > _VISIBLE)


def plain_surroundings(picture: Image.Image, box: Rect, most: int) -> Rect:
    """Grow a box by up to `most` pixels on each side, but over none of a picture's lines."""
    lines = differs(picture, ImageChops.offset(picture, 1))
    whole = Rect(0, 0, *picture.size)
    for step in np.tile(np.diag([-1, -1, 1, 1]), (most, 1)):
        wider = Rect(*(box + step).tolist())
        if whole.union(wider) == whole and lines[wider.slices].sum() == lines[box.slices].sum():
            box = wider
    return box


def bounds(mask: Mask) -> Rect | None:
    """The box round all that a mask marks."""
    box = Image.fromarray(mask).getbbox()
    return box and Rect(*box)


def border_of(pixels: NDArray[Any]) -> NDArray[Any]:
    """A picture's outermost pixels."""
    return np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])


def border_colour(picture: Image.Image) -> tuple[int, ...]:
    """The usual colour along a picture's border."""
    return tuple(np.median(border_of(np.asarray(picture)), axis=0).astype(int).tolist())


def joined(mask: Mask, seeds: Mask) -> Mask:
    """The parts of a mask that touch some seeds. It spreads along whole rows, then columns."""
    reached, before = mask & seeds, -1
    while before != (before := int(reached.sum())):
        for _ in range(2):
            runs = np.cumsum(np.diff(mask, axis=1, prepend=False) & mask).reshape(mask.shape)
            touched = np.bincount(runs[reached], minlength=runs[-1, -1] + 1) > 0
            mask, reached = mask.T, (touched[runs] & mask).T
    return reached


def filled(ink: Mask) -> Mask:
    """Ink, and all that it encloses."""
    border = np.ones_like(ink)
    border[1:-1, 1:-1] = False
    return ~joined(~ink, border)


def without_paper(picture: Image.Image) -> Image.Image:
    """An RGB picture as RGBA, in which any plain paper round the drawing is clear."""
    paper = np.array(border_colour(picture))
    pixels = np.asarray(picture, np.int16) - paper
    ink = np.abs(pixels).max(axis=2).astype(np.uint8)
    if np.mean(border_of(ink > _GRAIN)) > 1 - _LEAST_PAPER:
        return picture.convert("RGBA")
    drawn = filled(np.asarray(Image.fromarray(ink).filter(ImageFilter.BoxBlur(1))) > _GRAIN)
    # At the drawing's edge, a pixel is part paper and part the strongest ink near it.
    strongest = np.asarray(Image.fromarray(ink).filter(ImageFilter.MaxFilter(9)))
    edge = np.asarray(Image.fromarray(~drawn).convert("L").filter(ImageFilter.BoxBlur(3))) > 0
    alpha = np.where(edge, ink / strongest.clip(1), 1) * drawn
    colours = paper + pixels / alpha.clip(1e-3)[..., None]
    return Image.fromarray(np.dstack([colours, 255 * alpha]).round().clip(0, 255).astype(np.uint8))
