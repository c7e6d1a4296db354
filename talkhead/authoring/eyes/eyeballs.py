"""Finding all of each eye in a portrait, and parting its iris from its white."""

from typing import NamedTuple

import numpy as np
from scipy import ndimage

from talkhead.face.points import Points
from talkhead.vision import landmarks as marks
from talkhead.vision import paint
from talkhead.vision.paint import Floats
from talkhead.vision.portrait import Portrait

# As a share of the skin's brightness: how far lashes, irises and whites are from its colour.
_UNLIKE_SKIN = 0.3
# In L, past the tracker's lids. A drawn eye may reach the first, and real lashes the second.
_DRAWN_REACH, _LASH_REACH = 0.33, 0.09
# In L: the thickness of a drawn eye's outline.
_OUTLINE = 0.05


class Eyeball(NamedTuple):
    """One eye, in the portrait's pixels. The lids run from the viewer's left to right."""

    upper: Points
    lower: Points
    brow: Points
    iris: Points
    radius: float
    whole: Floats
    """A mask of the eye box: the eye and its lashes, which is all that a blink must hide."""
    spills: bool
    """Whether more of it seems to lie beyond that."""

    def opening(self, portrait: Portrait) -> Floats:
        """A mask of the eye box: what shows between the lids."""
        x, y = paint.grid(portrait.eye_box)
        above, below = y - paint.curve(self.upper, x), paint.curve(self.lower, x) - y
        inside = paint.ramp(above, -1, 1.5) * paint.ramp(below, -1.5, 0.5)
        return inside * paint.ramp(above + below, 0.5, 3)


def find_eyeball(portrait: Portrait, eye: marks.Eye) -> Eyeball:
    """The tracker knows only human proportions, so the eye is also traced by its colours."""
    box, unit = portrait.eye_box, portrait.unit
    pixels, (x, y) = portrait.pixels[box.slices], paint.grid(box)
    upper, lower = portrait.at(eye.upper_lid), portrait.at(eye.lower_lid)
    iris, *rim = portrait.at(list(range(eye.iris, eye.iris + 5)))
    radius = float(np.linalg.norm(rim - iris, axis=1).mean())
    outside = paint.distance_outside(np.concatenate([upper, lower]), box) / unit
    skin = np.median(pixels[(outside > _LASH_REACH) & (outside < _DRAWN_REACH)], axis=0)
    unlike = np.abs(pixels - skin).max(axis=2) > _UNLIKE_SKIN * skin.max()
    parts = ndimage.label(ndimage.binary_fill_holes(unlike | (outside == 0)))[0]
    whole = parts == parts[outside == 0][0]
    # Real eyes have little below the lower lid. One that has much there is larger than was tracked.
    beneath = (y > paint.curve(lower, x)) & (np.abs(x - iris[0]) < radius) & (outside > _OUTLINE)
    spills = bool(whole[beneath & (outside < _LASH_REACH)].mean() > 0.8)
    if spills and outside[whole].max() < _DRAWN_REACH:
        ball = ndimage.binary_erosion(whole, iterations=round(_OUTLINE * unit))
        first, last = np.flatnonzero(ball.any(axis=0))[[0, -1]]
        columns = np.linspace(first, last, len(upper)).astype(int)
        rows = np.where(ball, y, np.nan)[:, columns]
        upper, lower = (
            np.column_stack([x[0, columns], edge(rows, axis=0)]) for edge in (np.nanmin, np.nanmax)
        )
        upper[[0, -1]] = lower[[0, -1]] = (upper + lower)[[0, -1]] / 2
        iris = np.concatenate([upper, lower]).mean(axis=0)
        radius, spills = 0.56 * float((lower - upper)[:, 1].max()), False
    else:
        # Lashes are far darker than the lid, even where all of it lies in the brow's shade.
        light, above = paint.brightness(pixels), y < paint.curve(lower, x)
        lid = np.median(light[above & (outside > _OUTLINE) & (outside < 1.5 * _LASH_REACH)])
        whole &= (outside == 0) | above & (outside < _LASH_REACH) & (light < 0.55 * lid)
    return Eyeball(
        upper, lower, portrait.at(eye.brow), iris, radius, whole.astype(np.float32), spills
    )


def parted(portrait: Portrait, eyeballs: list[Eyeball]) -> tuple[Floats, Floats]:
    """The eye box with blank eyes and, as a fourth channel, their opening; and the irises on white.

    The irises tint the whites, so that at rest the two give the portrait again.
    """
    pixels, (x, y) = portrait.pixels[portrait.eye_box.slices], paint.grid(portrait.eye_box)
    whites, tint = pixels, np.ones_like(pixels)
    openings = [eyeball.opening(portrait) for eyeball in eyeballs]
    for eyeball, opening in zip(eyeballs, openings, strict=True):
        distance = np.hypot(x - eyeball.iris[0], y - eyeball.iris[1])
        edge = eyeball.radius + portrait.softness
        disc = paint.ramp(distance, edge + 3, edge)
        white = _white(pixels, opening * (1 - disc), eyeball.radius)
        # The upper lid shades the eyeball.
        below_lid = (y - paint.curve(eyeball.upper, x)) / portrait.unit
        white = white * (0.72 + 0.28 * paint.ramp(below_lid, 0, 0.08))[..., None]
        whites = paint.mix(whites, white, disc * opening)
        seen = (pixels / white.clip(1)).clip(0, 1)
        # Where the lids hide the iris, each ring of it is as it is elsewhere.
        shown = paint.ramp(paint.blur(opening, 1), 0.7, 1)
        rings = distance.astype(int).ravel()
        weights = shown.ravel() ** 2 + 1e-6
        means = [np.bincount(rings, weights * band.ravel()) for band in np.moveaxis(seen, 2, 0)]
        hidden = (np.transpose(means) / np.bincount(rings, weights).clip(1e-9)[:, None])[rings]
        iris = paint.mix(paint.blur(hidden.reshape(seen.shape), 0.7), seen, shown)
        tint = paint.mix(tint, iris, disc)
    return np.dstack([whites, 255 * np.maximum(*openings)]), 255 * tint


def _white(pixels: Floats, beside_iris: Floats, radius: float) -> Floats:
    """The white of an eye, carried on behind its iris."""
    light = paint.brightness(pixels)
    brightest = np.percentile(light[beside_iris >= 0.5 * beside_iris.max()], 90)
    return paint.spread(
        pixels,
        beside_iris * paint.ramp(light, 0.6 * brightest, brightest + 1) ** 2 + 1e-9,
        0.8 * radius,
    )
