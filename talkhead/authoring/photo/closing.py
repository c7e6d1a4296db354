"""Closing the lips of a portrait that smiles or speaks. Lengths are in L unless they say not."""

from math import dist

import numpy as np

from talkhead.face import points as guide
from talkhead.face.mesh import openings, riding_weights
from talkhead.face.points import Points
from talkhead.vision import landmarks as marks
from talkhead.vision import lips, paint, warp
from talkhead.vision.paint import Floats
from talkhead.vision.portrait import Portrait

WIDEST_OPENING = 0.65
"""Beyond this, as in a laugh or a shout, closing smears the neck and leaves no lips to see."""
# The upper lip comes down by this share of the opening, but never further than a smile lifts it.
_UPPER_SHARE, _MOST_LIFT = 0.3, 0.08
# Lips part this far with the teeth together. The jaw makes most of any further opening.
_LIPS_ALONE, _JAW_SHARE = 0.12, 0.6
# A resting mouth's width, in distances between the eyes' outer corners.
_USUAL_WIDTH = 0.58
# Half of a smile's width and lift is kept, since the cheeks and eyes still show it.
_SMILE_KEPT, _MOST_SMILE = 0.5, 0.07
# The tracker may leave this much of the teeth on a lip.
_DOUBT = 0.07
# The line between closed lips: their colour in shade, and its thickness.
_LINE_SHADE, _LINE_WIDTH = np.array([0.62, 0.48, 0.48]), 0.015
# A smile can stretch a lip to almost nothing, which at rest it never is.
_THINNEST_LIP = 0.11
_BOW = 0.008
_CORNERS = [guide.LEFT_CORNER, guide.RIGHT_CORNER]


def with_lips_closed(portrait: Portrait) -> Portrait:
    """Paint over the teeth, bring the lips together, raise the jaw and relax a smile."""
    parted = portrait.at(marks.GUIDES)
    shut = _shut(parted, portrait)
    pixels, landmarks = portrait.pixels.copy(), portrait.landmarks.copy()
    box = portrait.mouth_box.slices
    pixels[box] = _without_teeth(portrait, parted)
    for picture in (pixels, cutting := portrait.cutting.copy()):
        picture[box] = warp.reshaped(portrait, picture, parted, shut)
    landmarks[marks.GUIDES, :2] = shut
    return Portrait(pixels.clip(0, 255).round(), landmarks, cutting, portrait.has_scenery)


def _shut(parted: Points, portrait: Portrait) -> Points:
    """Where the guides go."""
    unit, opening = portrait.unit, float(openings(parted))
    middle = parted[_CORNERS, 0].mean()
    eyes = dist(*portrait.at(marks.EYE_CORNERS)[[0, -1]])
    usual = _USUAL_WIDTH * eyes / dist(*parted[[guide.OUTER_LEFT, guide.OUTER_RIGHT]])
    narrowing = min(1, usual + _SMILE_KEPT * (1 - usual))
    level = parted[guide.UPPER_LIP, 1] + min(_UPPER_SHARE * opening, _MOST_LIFT * unit)
    smile = np.clip(_SMILE_KEPT * (level - parted[_CORNERS, 1].mean()), 0, _MOST_SMILE * unit)
    slope = _SMILE_KEPT * np.diff(parted[_CORNERS, 1])[0] / 2

    def line(side: Floats) -> Floats:
        return np.asarray(level - smile * side**2 + slope * side + unit * _bow(side))

    shut = parted.copy()
    # Both lips take the same places along the line, so that they meet everywhere.
    shut[guide.INNER_UPPER, 0] = lips.sealed(parted)[guide.INNER_UPPER, 0]
    shut[guide.INNER_LOWER, 0] = shut[guide.INNER_UPPER, 0]
    side = (shut[lips.LIPS, 0] - middle) / (np.ptp(parted[_CORNERS, 0]) / 2)
    shut[lips.LIPS, 0] = middle + narrowing * (shut[lips.LIPS, 0] - middle)
    shut[lips.LIPS, 1] = line(side.clip(-1, 1))
    for (inner, outer), outward in zip(lips.SIDES, (-1, 1), strict=True):
        flesh = outward * (parted[outer, 1] - paint.curve(parted[inner], parted[outer, 0]))
        # Lips that are no longer stretched grow fuller, and taper to their corners.
        fullness = max(flesh[2:-2].mean() / narrowing, _THINNEST_LIP * unit)
        taper = 1 - np.interp(shut[outer, 0], shut[outer, 0][[0, -1]], (-1, 1)) ** 2
        taper[2:-2] = flesh[2:-2].clip(1) / flesh[2:-2].clip(1).mean() * taper[2:-2] ** 0.5
        shut[outer, 1] += outward * fullness * taper
    rise = _JAW_SHARE * max(opening - _LIPS_ALONE * unit, 0)
    # The root, because a closing jaw lifts its sides nearly as far as its tip.
    shut[guide.JAW, 1] -= rise * np.sqrt(riding_weights(parted)[guide.JAW, -1].clip(0))
    return shut


def _bow(side: Floats) -> Floats:
    """Closed lips do not meet in a straight line: the upper one hangs lower in its middle."""
    return np.asarray(_BOW * np.cos(2.5 * np.pi * side) * (1 - side**2))


def _without_teeth(portrait: Portrait, parted: Points) -> Floats:
    """The mouth box, with the opening in the colour of the line between closed lips."""
    box, unit = portrait.mouth_box, portrait.unit
    pixels, (x, y) = portrait.pixels[box.slices], paint.grid(box)
    upper, lower = lips.edges(parted, x)
    left, right = parted[_CORNERS, 0]
    beyond = np.maximum(left - x, x - right).clip(0)
    outside = np.hypot(np.maximum(upper - y, y - lower).clip(0), beyond)
    on_lips = paint.distance_outside(parted[lips.LIPS], box) == 0
    # Teeth are greener for their red than lips are, in any light.
    paleness = pixels[..., 1] / (pixels[..., 0] + 8)
    flesh = on_lips & (outside > portrait.softness)
    usual, brightest = np.percentile(paleness[flesh], 40), np.percentile(pixels[flesh][:, 1], 60)
    teeth = paint.ramp(paleness, usual, usual + 0.12)
    teeth = teeth * paint.ramp(pixels[..., 1], 0.8 * brightest, 1.1 * brightest + 1)
    colour = paint.spread(pixels, flesh * (1 - teeth) + 1e-6, _DOUBT * unit)
    near = paint.ramp(outside, _DOUBT * unit, _DOUBT * unit / 2) * paint.blur(on_lips, 1)
    pixels = paint.mix(pixels, colour, np.maximum(teeth * near, outside < portrait.softness))
    line = paint.ramp(outside, _LINE_WIDTH * unit + 2.5 * portrait.softness, 0)
    return paint.mix(pixels, colour * _LINE_SHADE, line)
