"""Raised brows, moods and the lids of a glance, made by warping one picture with open eyes."""

import numpy as np

from talkhead.authoring.eyes.eyeballs import Eyeball
from talkhead.data import load_table
from talkhead.vision import landmarks as marks
from talkhead.vision import paint
from talkhead.vision.paint import Floats
from talkhead.vision.portrait import Portrait

_FRAME_CONTRAST = 0.09
"""Bare noses measure up to 0.05, and wire frames 0.16."""
_USUAL_OPENING = 0.2
"""In L."""


def eye_movements(
    portrait: Portrait, eyeballs: list[Eyeball], blank: Floats
) -> dict[str, list[Floats]]:
    """Every eye layer but the lids, in stages from rest to full, from the `blank` eye box."""
    box, table = portrait.eye_box, load_table("authoring/eyes.yaml")
    x, _ = paint.grid(box)
    layers, freedom = {}, table["under_glasses"] if _wears_glasses(portrait) else 1
    for name, recipe in table["layers"].items():
        down = np.zeros(blank.shape[:2], np.float32)
        (upper, lower), brows = recipe["lids"], np.reshape(recipe.get("brows", [0] * 4), (2, 2))
        for eyeball, ends in zip(eyeballs, freedom * brows, strict=True):
            upper_lid, lower_lid = _lid_weights(portrait, eyeball)
            lift = np.interp(x, eyeball.brow[[0, -1], 0], ends)
            down += upper * upper_lid + lower * lower_lid + lift * _brow_weight(portrait, eyeball)
        reaches = np.linspace(0, portrait.unit, recipe["stages"] + 1)[1:]
        layers[name] = [_moved_down(blank, reach * down) for reach in reaches]
    return layers


def _moved_down(pixels: Floats, down: Floats) -> Floats:
    """Move each pixel down by its own amount, so that a brow keeps its thickness."""
    rows, columns = np.arange(len(down)), np.arange(down.shape[1], dtype=float)
    arrivals = np.maximum.accumulate(rows[:, None] + down)
    sources = np.column_stack([np.interp(rows, column, rows) for column in arrivals.T])
    return paint.sample(pixels, columns[None], sources)


def _wears_glasses(portrait: Portrait) -> bool:
    """Whether a thin line, the bridge of a frame, crosses the nose between the eyes."""
    unit = portrait.unit
    light = np.log(paint.brightness(portrait.pixels).clip(0) + 10)
    lines = paint.blur(light, 0.015 * unit) - paint.blur(light, 0.05 * unit)
    x, y = marks.eye_midpoint(portrait.landmarks)
    across, down = np.linspace(-0.07, 0.07, 9)[None], np.linspace(-0.25, 0.25, 50)[:, None]
    bridge = paint.sample(lines, x + unit * across, y + unit * down)
    return bool(np.median(np.ptp(bridge, axis=0)) > _FRAME_CONTRAST)


def _lid_weights(portrait: Portrait, eyeball: Eyeball) -> tuple[Floats, Floats]:
    """How much each pixel follows the upper lid, and the lower."""
    x, y = paint.grid(portrait.eye_box)
    unit, upper, lower = portrait.unit, paint.curve(eyeball.upper, x), paint.curve(eyeball.lower, x)
    # A narrow eye moves less, and its corners hardly at all, so that it never shuts.
    arch = paint.blur((lower - upper) / unit / _USUAL_OPENING, 0.05 * unit).clip(0, 1)
    between = ((y - upper) / (lower - upper).clip(1)).clip(0, 1)
    above = paint.ramp(upper - y, 0.18 * unit, 0.04 * unit) * (1 - between)
    below = paint.ramp(y - lower, 0.3 * unit, 0.03 * unit) * between
    return arch * above, arch * below


def _brow_weight(portrait: Portrait, eyeball: Eyeball) -> Floats:
    """1 on a brow, falling away to the temple, the other brow, the forehead and the lid."""
    x, y = paint.grid(portrait.eye_box)
    unit, brow = portrait.unit, eyeball.brow
    middle = marks.eye_midpoint(portrait.landmarks)[0]
    side = np.sign(brow[2, 0] - middle)
    outward = side * (x - middle)
    inner, outer = np.sort(side * (brow[[0, -1], 0] - middle))
    along = paint.ramp(outward, -inner, inner + 1)
    along = along * paint.ramp(outward, outer + 0.08 * unit, outer - 0.25 * unit)
    line, lashes = paint.curve(brow, x), paint.curve(eyeball.upper, x) - 0.04 * unit
    line, top = paint.blur(line, 0.05 * unit), portrait.eye_box.top + 4
    above = ((y - top) / (line - top).clip(1)).clip(0, 1)
    below = paint.ramp(y, np.maximum(lashes, line + 0.2 * unit), line + 0.1 * unit)
    return np.asarray(along * above * paint.blur(below, 0.02 * unit))
