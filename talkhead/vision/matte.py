"""Parting a figure from its scenery, and carrying both on past the edges of their photo."""

from functools import partial

import cv2
import numpy as np
from scipy import ndimage

from talkhead.extras import require
from talkhead.face.points import Points
from talkhead.rect import Rect
from talkhead.vision import paint
from talkhead.vision.paint import Floats, Mask
from talkhead.vision.tracker import figure_in

# In L: how far the segmenter may misplace a figure's outline.
_DOUBT = 0.1
_SURE = 0.9
# With its own first shifts of 0 and 0.0001, the solver often starts again, and prints about it.
_SHIFTS = [0.01, 0.1, 1.0, 10.0]
# A larger photo is cut out at this many pixels, since the solver's time grows faster than they do.
_MOST_PIXELS = 600_000
# In L: at each distance from the photo, how blurred its reflection has become.
_BLURS = ((0.12, 0.05), (0.5, 0.2), (1.6, 0.55))
# The scenery is carried on at this share of the size, since it is blurred anyway.
_COARSE = 0.25


def cut_out(pixels: Floats, shown: Mask, face: Points, unit: float) -> tuple[Floats, Floats]:
    """The matte of the figure whose `face` is there, from 0 to 1, and the figure's own colours.

    Only the `shown` pixels are the photo's.
    """
    left, top, width, height = cv2.boundingRect(shown.astype(np.uint8))
    box = Rect(left, top, left + width, top + height)
    scale = min(np.sqrt(_MOST_PIXELS / (width * height)), 1)
    small = paint.resized(pixels[box.slices], np.multiply(box.size, scale))
    head = paint.distance_outside((face - box[:2]) * scale, Rect(0, 0, *small.shape[1::-1])) == 0
    found, own = _solved(small, _trimap(small, head, _DOUBT * unit * scale))
    matte, colours = np.ones(shown.shape, np.float32), pixels.copy()
    # The solver leaves a faint haze on either side of the outline.
    matte[box.slices] = np.interp(paint.resized(found, box.size), (0.08, 0.92), (0, 1))
    colours[box.slices] += paint.resized(own - small, box.size)
    return matte, colours


def _trimap(pixels: Floats, head: Mask, doubt: float) -> Floats:
    """1 on the figure, 0 on the scenery, and 0.5 within `doubt` pixels of its likely outline."""
    likely = figure_in(np.asarray(paint.to_image(pixels)))
    # Anyone who stands apart is scenery.
    parts = ndimage.label((likely > 1 - _SURE) | head)[0]
    own = parts == parts[head][0]
    inside, outside = (
        ndimage.distance_transform_edt(sure) > doubt
        for sure in (own & (likely > _SURE) | head, ~own)
    )
    return np.asarray(0.5 + 0.5 * inside - 0.5 * outside)


def _solved(pixels: Floats, trimap: Floats) -> tuple[Floats, Floats]:
    if trimap.min() > 0:
        return np.ones_like(trimap), pixels
    pymatting = require("pymatting", "author", "Cutting a figure out")
    levels = pixels.clip(0, 255).astype(float) / 255
    solver = partial(pymatting.ichol, shifts=_SHIFTS)
    matte = pymatting.estimate_alpha_cf(levels, trimap, solver, {"epsilon": 1e-6})
    return matte, 255 * pymatting.estimate_foreground_ml(levels, matte)


class Surroundings:
    """Fills what lies outside a photo, where `shown` is false, from its reflection."""

    def __init__(self, shown: Mask, unit: float) -> None:
        self._shown, self._unit = shown, unit
        self._distance, nearest = ndimage.distance_transform_edt(~shown, return_indices=True)
        self._nearest = tuple(nearest)
        last = np.reshape(shown.shape, (2, 1, 1)) - 1
        self._mirror = tuple((2 * nearest - np.indices(shown.shape)).clip(0, last))

    def figure(self, matte: Floats, colours: Floats, eye_level: float) -> tuple[Floats, Floats]:
        """Round off a figure where its photo cuts it: shoulders gently, and a crown soon."""
        unit, edge = self._unit, matte[self._nearest]
        depth = paint.blur(ndimage.distance_transform_edt(edge > 0.5), 0.02 * unit)
        rows = np.arange(len(matte))[:, None]
        gone = self._distance / unit * (1 + paint.ramp(rows, eye_level, eye_level - unit))
        # Like a ball's, the outline flattens as it nears the middle of the cut.
        depth = np.minimum(depth, paint.blur(depth, 0.3 * unit) + 2)
        rounded = paint.ramp(depth - unit * (0.35 * gone + 0.9 * gone**2), -2, 1)
        weight = (self._shown * matte**4)[self._mirror]
        return np.where(self._shown, matte, edge * rounded), self._melted(colours, weight, 2)

    def scenery(self, pixels: Floats, matte: Floats) -> Floats:
        """The photo, and round it a reflection of its scenery alone, ever more blurred."""
        clear = paint.ramp(paint.blur(matte[self._nearest], 0.05 * self._unit), 0.1, 0)
        return self._melted(pixels, (self._shown * clear)[self._mirror], 1)

    def _melted(self, pixels: Floats, weight: Floats, lasting: float) -> Floats:
        """The reflection, as far as `weight` trusts it. It stays sharp `lasting` times as far."""
        result: Floats = pixels[self._mirror]
        size, start = np.array(weight.shape[::-1]), 0.0
        small, known = (paint.resized(each, _COARSE * size) for each in (result, weight + 1e-7))
        for distance, blur in _BLURS:
            blurred = paint.spread(small, known, _COARSE * blur * self._unit, reaches=3)
            share = paint.ramp(self._distance / self._unit / lasting, start, distance)
            share = share if start else np.maximum(share, 1 - weight) * ~self._shown
            result = paint.mix(result, paint.resized(blurred, size), share)
            start = distance
        return result
