"""Reshaping the lower face with a thin-plate warp that is cut between the lips."""

import numpy as np
from scipy.interpolate import RBFInterpolator

from talkhead.face import points as guide
from talkhead.face.points import Points
from talkhead.rect import Rect
from talkhead.vision import landmarks as marks
from talkhead.vision import lips, paint
from talkhead.vision.paint import Floats
from talkhead.vision.portrait import Portrait

_STEP = 0.03
"""In L. The warp is smooth, so it is solved on a grid this coarse."""
# A trace of smoothing, so that two guides may coincide.
_STIFFNESS = 1e-4


def still_points(portrait: Portrait) -> Points:
    """Places that speech leaves alone: under the nose, and around the mouth box."""
    left, top, right, bottom = portrait.mouth_box
    corners = np.array([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)])
    border = np.linspace(corners[:-1], corners[1:], 6, endpoint=False).reshape(-1, 2)
    return np.concatenate([portrait.at(marks.NOSE_UNDERSIDE), border])


def mobility(portrait: Portrait) -> Floats:
    """A mask of the mouth box that falls to 0 where the base picture must stay as it is."""
    box, unit = portrait.mouth_box, portrait.unit
    x, y = paint.grid(box)
    inset = np.minimum(
        np.minimum(x - box.left, box.right - 1 - x), np.minimum(y - box.top, box.bottom - 1 - y)
    )
    jaw = portrait.at(marks.JAW_LINE)
    dropped = jaw[2:-2] + np.array([0, 0.3 * unit])
    face = np.concatenate([portrait.at(marks.NOSE_UNDERSIDE), jaw, dropped])
    outside = paint.distance_outside(face, box)
    return paint.ramp(inset, 2, 0.2 * unit) * paint.ramp(outside, 0.45 * unit, 0.05 * unit)


def sources_of(
    target: Points, source: Points, still: Points, box: Rect, unit: float
) -> tuple[Floats, Floats]:
    """For each pixel of a box with the `target` guides, its (x, y) under the `source` guides."""
    x, y = paint.grid(box)
    step = max(1, round(_STEP * unit))
    across, down = x[0, ::step], y[::step, 0]
    coarse = np.stack(np.meshgrid(across, down), -1)
    shifts = []
    for inner, outer in lips.SIDES:
        there, here = (_controls(guides, inner, outer, still) for guides in (source, target))
        spline = RBFInterpolator(here / unit, there - here, smoothing=_STIFFNESS)
        shift = spline(coarse.reshape(-1, 2) / unit).reshape(coarse.shape).astype(np.float32)
        shifts.append(paint.sample(shift, (x - box.left) / step, (y - box.top) / step))
    upper, lower = lips.edges(target, x)
    # The cut heals beyond the corners of the mouth.
    beyond = (
        np.maximum(target[guide.LEFT_CORNER, 0] - x, x - target[guide.RIGHT_CORNER, 0]).clip(0)
        + 0.3
    )
    shift = paint.mix(shifts[0], shifts[1], paint.ramp(y - (upper + lower) / 2, -beyond, beyond))
    return x + shift[..., 0], y + shift[..., 1]


def reshaped(portrait: Portrait, pixels: Floats, rest: Points, target: Points) -> Floats:
    """The mouth box of a picture that lies as the portrait does, with the guides moved to `target`.

    The opening is left to fill.
    """
    box = portrait.mouth_box
    x, y = paint.grid(box)
    from_x, from_y = sources_of(target, rest, still_points(portrait), box, portrait.unit)
    free = mobility(portrait)
    return paint.sample(pixels, x + (from_x - x) * free, y + (from_y - y) * free)


def _controls(guides: Points, inner: list[int], outer: list[int], still: Points) -> Points:
    return np.concatenate(
        [
            lips.along(guides[inner], np.linspace(0, 1, 21)),
            lips.along(guides[outer], np.linspace(0, 1, 13)),
            guides[guide.JAW],
            still,
        ]
    )
