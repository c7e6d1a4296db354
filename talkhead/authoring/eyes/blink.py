"""The stages of a blink, from a picture with shut eyes or painted without one."""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import distance_transform_edt

from talkhead.authoring.eyes.eyeballs import Eyeball
from talkhead.face.points import Points
from talkhead.vision import paint
from talkhead.vision.paint import Floats
from talkhead.vision.portrait import Portrait

# With so many, the nearest is shown. A fade would show the iris through the lid.
_STAGES = 5
# Shut lashes point down and outward, and so look this much shorter.
_FORESHORTENING = 0.65


class ShutEyes(NamedTuple):
    """The eye box with the eyes shut."""

    pixels: Floats
    edges: list[Points]
    """Where each eye's lids meet."""


def blink_stages(
    portrait: Portrait, eyeballs: list[Eyeball], blank: Floats, shut: ShutEyes | None
) -> list[Floats]:
    """Draw the shut lids back up by stages, so that the `blank` eyes show beneath them."""
    box, unit = portrait.eye_box, portrait.unit
    x, y = paint.grid(box)
    shut = shut or _painted_shut(portrait, eyeballs)
    lids, stages = np.dstack([shut.pixels, np.zeros(blank.shape[:2], np.float32)]), []
    for stage in np.arange(1, _STAGES) / _STAGES:
        pixels = blank
        for eyeball, line in zip(eyeballs, shut.edges, strict=True):
            upper, closed = paint.curve(eyeball.upper, x), paint.curve(line, x)
            edge = upper + stage * (closed - upper)
            from_y = y + (closed - edge) * paint.ramp(y, upper - 0.16 * unit, edge - 0.03 * unit)
            raised = paint.sample(lids, x - box.left, from_y - box.top)
            near = paint.ramp(distance_transform_edt(1 - eyeball.whole), 0.14 * unit, 0.07 * unit)
            pixels = paint.mix(
                pixels, raised, near * paint.ramp(y - edge, 0.05 * unit, 0.02 * unit)
            )
        stages.append(pixels)
    return [*stages, lids]


def _painted_shut(portrait: Portrait, eyeballs: list[Eyeball]) -> ShutEyes:
    # The lower lid rises a little to meet the upper.
    edges = [eyeball.upper + 0.85 * (eyeball.lower - eyeball.upper) for eyeball in eyeballs]
    pixels = portrait.pixels[portrait.eye_box.slices]
    for eyeball, edge in zip(eyeballs, edges, strict=True):
        pixels = _painted_lid(pixels, portrait, eyeball, edge)
    return ShutEyes(pixels, edges)


def _painted_lid(pixels: Floats, portrait: Portrait, eyeball: Eyeball, line: Points) -> Floats:
    """Paint smooth skin over an eye and its lashes, and hang those from the lid's new edge."""
    box, unit, soft = portrait.eye_box, portrait.unit, portrait.softness
    x, y = paint.grid(box)
    upper, edge = paint.curve(eyeball.upper, x), paint.curve(line, x)
    across = (x - line[[0, -1], 0].mean()) / (np.ptp(line[:, 0]) / 2)
    arch = np.sqrt((1 - (across / 1.25) ** 2).clip(0))
    outside = paint.blur(distance_transform_edt(1 - eyeball.whole), 0.02 * unit)
    margin = soft + unit * (0.015 + 0.025 * paint.ramp(y, edge, upper - 1))
    cover = paint.ramp(outside, margin + 0.045 * unit, margin)

    light = paint.brightness(pixels)
    around = (outside < 0.2 * unit) & (cover < 0.5)
    # Lashes, creases, brows and frames are darker than the skin of a lid.
    dim, bright = np.percentile(light[around], [10, 45])
    skin = paint.spread(pixels, around * paint.ramp(light, dim - 1, bright) + 1e-6, 0.06 * unit)
    top = upper - 0.1 * unit * arch
    down = ((y - top) / (edge - top + 1e-3)).clip(0, 1)
    bulge = 0.95 + 0.1 * arch**2 * np.sin(np.pi * down) - 0.1 * down**2 * (y < edge + 2)
    lid = paint.mix(pixels, skin * bulge[..., None], cover)

    # How the lashes darken the skin, turned over about the lid's edge.
    shade = paint.mix(
        np.ones_like(skin), (pixels / skin.clip(1)).clip(0, 1), cover * (y < upper + 1)
    )
    from_y = upper - (y - edge + 0.01 * unit) / _FORESHORTENING
    lashes = paint.blur(paint.sample(shade, x - box.left, from_y - box.top), 0.5)
    lid = paint.mix(lid, lid * lashes, paint.ramp(y - edge, 0.08 * unit, 0.02 * unit))

    roots = (np.abs(across) < 0.9) & (y > upper - 0.05 * unit) & (y < upper + 1)
    colour = pixels[roots & (light <= np.percentile(light[roots], 30))].mean(0)
    thickness = (0.006 + 0.012 * arch**2) * unit
    seam = paint.ramp(np.abs(y - edge), 1.7 * thickness, 0.2 * thickness)
    seam = paint.blur(seam * paint.ramp(np.abs(across), 1.15, 0.8), 0.7 * soft)
    return paint.mix(lid, np.minimum(colour, lid), 0.9 * seam)
