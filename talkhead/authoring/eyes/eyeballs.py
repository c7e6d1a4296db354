"""Finding all of each eye in a portrait, and parting its iris from its white."""

from typing import NamedTuple

import numpy as np
from scipy import ndimage

from talkhead.face.points import Points
from talkhead.rect import Rect
from talkhead.vision import landmarks as marks
from talkhead.vision import paint
from talkhead.vision.paint import Floats, Mask
from talkhead.vision.portrait import Portrait

# As a share of the skin's brightness: how far lashes, irises and whites are from its colour.
_UNLIKE_SKIN = 0.3
# In L, past the tracker's lids. A drawn eye may reach the first, and real lashes the second.
_DRAWN_REACH, _LASH_REACH = 0.33, 0.09
# In L: the thickness of a drawn eye's outline.
_OUTLINE = 0.05
# Shares of a drawn eye. With less, it is one dark dot with a glint, or it is blank.
_LEAST_WHITES, _LEAST_IRIS = 0.2, 0.01


class Eyeball(NamedTuple):
    """One eye, in the portrait's pixels. The lids run from the viewer's left to right."""

    upper: Points
    lower: Points
    brow: Points
    iris: Points
    radii: tuple[float, float]
    """The iris's, across and down."""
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
    brow = portrait.at(eye.brow)
    if spills and outside[whole].max() < _DRAWN_REACH:
        return _drawn_eyeball(portrait, whole, brow)
    # Lashes are far darker than the lid, even where all of it lies in the brow's shade.
    light, above = paint.brightness(pixels), y < paint.curve(lower, x)
    lid = np.median(light[above & (outside > _OUTLINE) & (outside < 1.5 * _LASH_REACH)])
    whole &= (outside == 0) | above & (outside < _LASH_REACH) & (light < 0.55 * lid)
    return Eyeball(upper, lower, brow, iris, (radius, radius), whole.astype(np.float32), spills)


def _drawn_eyeball(portrait: Portrait, whole: Mask, brow: Points) -> Eyeball:
    """Its lids run round all that is lighter than its outline, however thick that is drawn."""
    box, outline = portrait.eye_box, round(_OUTLINE * portrait.unit / 2)
    light = paint.brightness(portrait.pixels[box.slices])
    ink, white = np.percentile(light[whole], [5, 95])
    inside = ndimage.binary_erosion(whole, iterations=outline)
    lit = _places_in(inside, light > ink + 0.25 * (white - ink), _LEAST_WHITES, box)
    ball = paint.distance_outside(lit, box) == 0
    upper, lower = _lids_round(ball, box)
    clear_of_lids = ndimage.binary_erosion(ball, iterations=outline)
    iris = _places_in(clear_of_lids, light < ink + 0.75 * (white - ink), _LEAST_IRIS, box)
    middle = (iris.min(axis=0) + iris.max(axis=0)) / 2
    radii = float(np.ptp(iris[:, 0])) / 2, 0.53 * float((lower - upper)[:, 1].max())
    return Eyeball(upper, lower, brow, middle, radii, whole.astype(np.float32), False)


def _places_in(region: Mask, wanted: Mask, least: float, box: Rect) -> Points:
    """A region's wanted pixels, or all of it if their share is less than the `least`."""
    chosen = region & wanted if wanted[region].mean() >= least else region
    return np.asarray(np.argwhere(chosen)[:, ::-1] + box[:2], float)


def _lids_round(ball: Mask, box: Rect) -> tuple[Points, Points]:
    x, y = paint.grid(box)
    first, last = np.flatnonzero(ball.any(axis=0))[[0, -1]]
    # The points crowd towards the corners, where the lids are steep.
    columns = np.rint(first + (last - first) * paint.ramp(np.linspace(0, 1, 17), 0, 1)).astype(int)
    rows = np.where(ball, y, np.nan)[:, columns]
    upper, lower = (
        np.column_stack([x[0, columns], edge(rows, axis=0)]) for edge in (np.nanmin, np.nanmax)
    )
    upper[[0, -1]] = lower[[0, -1]] = (upper + lower)[[0, -1]] / 2
    return upper, lower


def parted(portrait: Portrait, eyeballs: list[Eyeball]) -> tuple[Floats, Floats]:
    """The eye box with blank eyes and, as a fourth channel, their opening; and the irises on white.

    The irises tint the whites, so that at rest the two give the portrait again.
    """
    pixels, (x, y) = portrait.pixels[portrait.eye_box.slices], paint.grid(portrait.eye_box)
    whites, tint = pixels, np.ones_like(pixels)
    openings = [eyeball.opening(portrait) for eyeball in eyeballs]
    for eyeball, opening in zip(eyeballs, openings, strict=True):
        radius, down = eyeball.radii
        distance = np.hypot(x - eyeball.iris[0], (y - eyeball.iris[1]) * (radius / down))
        edge = radius + portrait.softness
        disc = paint.ramp(distance, edge + 3, edge)
        white = _white(pixels, opening * (1 - disc), radius)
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
