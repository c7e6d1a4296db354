"""The outlines of the lips, from their guide points."""

import numpy as np
from scipy.interpolate import make_interp_spline

from talkhead.face import points as guide
from talkhead.face.points import Points
from talkhead.rect import Rect
from talkhead.vision import landmarks as marks
from talkhead.vision import paint
from talkhead.vision.paint import Floats
from talkhead.vision.portrait import Portrait

_ALL = range(guide.POINT_COUNT)
UPPER_OUTLINE = [guide.OUTER_LEFT, *_ALL[guide.OUTER_UPPER], guide.OUTER_RIGHT]
LOWER_OUTLINE = [guide.OUTER_LEFT, *_ALL[guide.OUTER_LOWER], guide.OUTER_RIGHT]
SIDES = ((guide.UPPER_CONTOUR, UPPER_OUTLINE), (guide.LOWER_CONTOUR, LOWER_OUTLINE))
"""The inner and the outer edge of each lip."""
LIPS = [index for index in _ALL if index not in _ALL[guide.JAW]]


def along(points: Points, shares: Floats) -> Points:
    """Places on a smooth line through points: share 0 is the first and 1 the last."""
    return np.asarray(make_interp_spline(np.linspace(0, 1, len(points)), points, 2)(shares))


def edges(guides: Points, x: Floats) -> tuple[Floats, Floats]:
    """The heights of the inner edges of the upper and the lower lip."""
    upper = paint.curve(guides[guide.UPPER_CONTOUR], x)
    return upper, np.maximum(upper, paint.curve(guides[guide.LOWER_CONTOUR], x))


def opening_mask(guides: Points, box: Rect) -> Floats:
    """How much of each pixel of a box lies between the lips."""
    x, y = paint.grid(box)
    upper, lower = edges(guides, x)
    return np.asarray((np.minimum(y + 0.5, lower) - np.maximum(y - 0.5, upper)).clip(0, 1))


def sealed(guides: Points) -> Points:
    """The same guides, with the inner lips brought together."""
    shut = guides.copy()
    shut[guide.INNER_UPPER] = shut[guide.INNER_LOWER] = (
        guides[guide.INNER_UPPER] + guides[guide.INNER_LOWER]
    ) / 2
    return shut


def rest_guides(portrait: Portrait) -> Points:
    """The guides of a closed mouth, with the inner lips on the dark line where they meet."""
    guides = sealed(portrait.at(marks.GUIDES))
    seam = guides[guide.UPPER_CONTOUR]
    x = np.linspace(seam[0, 0], seam[-1, 0], 60)[None]
    offsets = np.linspace(-0.05, 0.05, 41)[:, None] * portrait.unit
    light = paint.blur(paint.brightness(portrait.pixels), 0.008 * portrait.unit)
    band = paint.sample(light, x, paint.curve(seam, x) + offsets)
    # Only a true valley counts: a dark upper lip or a moustache is merely a slope.
    rims = np.minimum(np.maximum.accumulate(band), np.maximum.accumulate(band[::-1])[::-1])
    depth = rims - band
    confidence = depth.max(0) + 0.5
    found = np.where(depth.max(0) > 1, offsets[depth.argmax(0), 0], 0)
    correction = np.polynomial.Polynomial.fit(x[0], found, 3, w=np.sqrt(confidence))
    inner = slice(guide.INNER_LOWER.stop)
    guides[inner, 1] += correction(guides[inner, 0]).clip(offsets[0], offsets[-1])
    return guides
