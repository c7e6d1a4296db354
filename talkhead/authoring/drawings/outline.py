"""All 41 guide points of a mouth, from its five anchors, and those from its ink."""

import numpy as np
from numpy.typing import NDArray

from talkhead.authoring.drawings.ink import Mask, filled, joined
from talkhead.face import points as guide
from talkhead.face.points import SEALED, Points

# Where the points stand between the corners, at -1 and 1.
_INNER = np.array([-0.94, -0.78, -0.56, -0.3, 0, 0.3, 0.56, 0.78, 0.94])
_OUTER = np.array([-0.88, -0.5, 0, 0.5, 0.88])
_JAW = np.linspace(-1, 1, 9)
# In widths of the resting mouth.
_UPPER_LIP, _LOWER_LIP, _CORNER, _CHIN = 0.13, 0.17, 0.04, 0.4


def guides_from_anchors(anchors: Points, rest: Points) -> Points:
    """Lips of usual shape and thickness through five anchors. `rest` is the resting mouth's."""
    upper, lower, left, right, chin = anchors
    width = rest[3, 0] - rest[2, 0]
    middle, gap = (upper + lower) / 2, max(lower[1] - upper[1], 0)

    def lip(across: NDArray[np.float64], offset: float) -> Points:
        x = np.interp(across, (-1, 0, 1), (left[0], middle[0], right[0]))
        corners = np.interp(across, (-1, 1), (left[1], right[1]))
        sag = (middle[1] - (left[1] + right[1]) / 2) * (1 - across**2)
        return np.column_stack([x, corners + sag + offset * (1 - across**2) ** 0.6])

    guides = np.empty((guide.POINT_COUNT, 2))
    guides[[guide.LEFT_CORNER, guide.RIGHT_CORNER]] = left, right
    guides[[guide.OUTER_LEFT, guide.OUTER_RIGHT]] = anchors[2:4] + np.outer(
        (-1, 1), (_CORNER * width, 0)
    )
    guides[guide.INNER_UPPER] = lip(_INNER, -gap / 2)
    guides[guide.INNER_LOWER] = lip(_INNER, gap / 2)
    guides[guide.OUTER_UPPER] = lip(_OUTER, -gap / 2 - _UPPER_LIP * width)
    guides[guide.OUTER_LOWER] = lip(
        _OUTER, gap / 2 + min(_LOWER_LIP * width, (chin - lower)[1] / 2)
    )
    guides[guide.JAW] = jaw_line(rest[4], width, 0.75 * (rest[4, 1] - rest[1, 1]))
    guides[guide.JAW] += np.outer(1 - 0.8 * _JAW**2, chin - rest[4])
    return guides


def jaw_line(chin: Points, half_width: float, rise: float) -> Points:
    """Nine points that curve up from the chin to either side."""
    return chin + np.column_stack([half_width * _JAW, -rise * np.abs(_JAW) ** 2.4])


def anchors_from_ink(inks: dict[str, Mask]) -> dict[str, Points]:
    """The anchors of each mouth, taking its lips to be as thick as the closed ones."""
    outlines = {name: _outline(ink) for name, ink in inks.items() if ink.any()}
    # A mouth that shows nothing is a line where the others begin.
    blank = np.mean([*outlines.values()], axis=0)
    blank[:, 1] = blank[0, 1]
    anchors = {name: np.array(outlines.get(name, blank)) for name in inks}
    closed = np.ptp(anchors["sil"][:2, 1])
    for name, points in anchors.items():
        height = np.ptp(points[:2, 1])
        lips = height if name in SEALED else min(closed, height)
        points[:2, 1] += lips / 2, -lips / 2
        points[4, 1] += _CHIN * np.ptp(blank[:, 0])
    return anchors


def _outline(ink: Mask) -> Points:
    """The top, bottom, left, right and bottom again of a mouth, without any stroke beside it."""
    solid = filled(ink)
    places = np.argwhere(solid)
    seed = np.zeros_like(solid)
    seed[tuple(places[np.abs(places - np.median(places, axis=0)).sum(axis=1).argmin()])] = True
    y, x = np.nonzero(joined(solid, seed))
    middle = (x.min() + x.max()) // 2
    top, bottom = (middle, y[x == middle].min()), (middle, y[x == middle].max())
    left = min(x.min(), middle - 2), y[x == x.min()].mean()
    right = max(x.max(), middle + 2), y[x == x.max()].mean()
    return np.array([top, bottom, left, right, bottom], float)
