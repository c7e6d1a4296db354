"""Setting the mouth or the eyes of one picture of a person into their portrait, without a seam."""

import numpy as np

from talkhead.authoring.assembly import assemble
from talkhead.authoring.eyes.blink import ShutEyes
from talkhead.authoring.teeth import find_bite
from talkhead.face.points import (
    CHIN,
    JAW,
    LEFT_CORNER,
    LOWER_LIP,
    RIGHT_CORNER,
    SEALED,
    UPPER_LIP,
    Points,
)
from talkhead.face.source import FaceSource, MouthShape
from talkhead.vision import framing, lips, paint, warp
from talkhead.vision import landmarks as marks
from talkhead.vision.framing import Affine
from talkhead.vision.paint import Floats
from talkhead.vision.portrait import MAX_SHUT_OPENING, Portrait, Still

_TRACKED_FEATHER = 1 / 40
"""In mouth widths: about how far the tracker misplaces the lips' inner edge."""


def face_from_stills(
    portrait: Portrait, candidates: dict[str, list[tuple[Still, float]]], blink: Still | None
) -> FaceSource:
    """Patch the best of each shape's candidates, which come with a cost, onto a portrait."""
    rest = lips.rest_guides(portrait)
    shapes = {"sil": MouthShape(paint.to_image(portrait.pixels[portrait.mouth_box.slices]), rest)}
    for name, stills in candidates.items():
        mouths = [_aligned_mouth(portrait, rest, still) for still, _ in stills]
        pixels, guides = mouths[_sharpest(portrait, mouths, [cost for _, cost in stills])]
        guides = lips.sealed(guides) if name in SEALED else guides
        shapes[name] = _blended_mouth(portrait, rest, pixels, guides)
    shut = None if blink is None else _blended_eyes(portrait, blink)
    width = rest[RIGHT_CORNER, 0] - rest[LEFT_CORNER, 0]
    feather = max(_TRACKED_FEATHER * width, 2.2 * portrait.softness)
    face = assemble(portrait, shapes, find_bite(shapes, portrait.mouth_box), feather, shut)
    if blink and marks.eye_opening(blink.landmarks) > 0.6 * marks.eye_opening(portrait.landmarks):
        face.faults.append("The blink does not close. Give it a picture with the eyes quite shut.")
    return face


def _sharpest(portrait: Portrait, mouths: list[tuple[Floats, Points]], costs: list[float]) -> int:
    """The best of some mouths, where 50% more detail makes up for a cost of 1."""
    everywhere = np.concatenate([guides[lips.LIPS] for _, guides in mouths])
    near = paint.distance_outside(everywhere, portrait.mouth_box) < 0.05 * portrait.unit
    lights = (paint.brightness(pixels) for pixels, _ in mouths)
    detail = np.array([(light - paint.blur(light, 2))[near].std() for light in lights]) + 1e-6
    return int(np.argmin(costs - 2 * detail / detail.mean()))


def _aligned_mouth(portrait: Portrait, rest: Points, still: Still) -> tuple[Floats, Points]:
    """A still's mouth box and guides, with its head brought to where the portrait's is."""
    placement = _alignment(portrait, still, [marks.NOSE_BASE])
    guides = framing.moved(still.landmarks[marks.GUIDES, :2], placement)
    # A slight turn of the head slides the mouth sideways, which would read as a twitch.
    aside = (rest - guides)[lips.LIPS, 0].mean()
    placement[0, 2] += aside
    guides[:, 0] += aside
    if guides[LOWER_LIP, 1] - guides[UPPER_LIP, 1] < 0.5 * MAX_SHUT_OPENING * portrait.unit:
        guides = lips.sealed(guides)
    # The tracker's jaw line wavers, so all of it follows the chin.
    across = np.interp(rest[JAW, 0], rest[[JAW.start, CHIN, JAW.stop - 1], 0], [-1, 0, 1])
    drop = (guides - rest)[CHIN - 1 : CHIN + 2, 1].mean()
    guides[JAW] = rest[JAW] + np.outer(1 - 0.8 * across**2, (0, drop))
    return framing.placed(still.picture, placement, portrait.mouth_box), guides


def _blended_mouth(portrait: Portrait, rest: Points, pixels: Floats, guides: Points) -> MouthShape:
    """Keep the lips and the skin near them. The jaw's edge and all beyond stay the portrait's."""
    box, unit = portrait.mouth_box, portrait.unit
    _, y = paint.grid(box)
    nose = portrait.landmarks[marks.NOSE_BASE, 1]
    outside = paint.distance_outside(guides[lips.LIPS], box)
    face = np.concatenate([guides[JAW], portrait.at(marks.CHEEKS)])
    inside = paint.blur(paint.distance_outside(face, box) == 0, 0.07 * unit)
    mask = paint.ramp(outside, 0.6 * unit, 0.25 * unit) * paint.ramp(inside, 0.7, 1)
    mask = mask * paint.ramp(y, nose, nose + 0.12 * unit)
    mask = np.maximum(mask, paint.ramp(outside, 0.08 * unit, 0.02 * unit))
    base = warp.reshaped(portrait, portrait.pixels, rest, guides)
    pixels = _blended(base, pixels, mask, unit)
    # Lips redden and pale from frame to frame, which would flicker.
    opening = paint.blur(lips.opening_mask(guides, box), 2)
    flesh = paint.ramp(outside, 0.04 * unit, 0) * (1 - opening)
    redder = np.average(base - pixels, (0, 1), flesh**4 + 1e-9)
    pixels += flesh[..., None] * (redder - 0.6 * paint.brightness(redder))
    return MouthShape(paint.to_image(pixels), guides)


def _blended_eyes(portrait: Portrait, still: Still) -> ShutEyes:
    """The portrait's eye box with the eyelids of a still."""
    box, unit = portrait.eye_box, portrait.unit
    pixels = portrait.pixels[box.slices]
    placement = _alignment(portrait, still, marks.EYE_CORNERS)
    other = framing.placed(still.picture, placement, box)
    for eye in marks.EYES:
        outside = paint.distance_outside(portrait.at(eye.upper_lid + eye.lower_lid), box)
        pixels = _blended(pixels, other, paint.ramp(outside, 0.18 * unit, 0.07 * unit), unit)
    landmarks = framing.moved(still.landmarks, placement)
    return ShutEyes(pixels, [landmarks[eye.upper_lid, :2] for eye in marks.EYES])


def _blended(base: Floats, other: Floats, mask: Floats, unit: float) -> Floats:
    """Match the other picture's light and colour to the base's all round the mask's edge."""
    rim = (mask * (1 - mask)) ** 2 + 1e-9
    wanted, found = (paint.spread(pixels, rim, 0.15 * unit) for pixels in (base, other))
    # A gain for each colour would blow up the noise in a weak one, such as blue under lamps.
    gain = (paint.brightness(wanted) + 4) / (paint.brightness(found) + 4)
    return paint.mix(base, wanted + (other - found) * gain[..., None], mask)


def _alignment(portrait: Portrait, still: Still, pivot: list[int]) -> Affine:
    """Take size and tilt from the whole skull, but lay the `pivot` landmarks exactly in place.

    They are at the depth of the part that is patched, so a nod does not shift it.
    """
    source, target = (
        points[marks.SKULL, 0] + 1j * points[marks.SKULL, 1]
        for points in (still.landmarks, portrait.landmarks)
    )
    spokes = source - source.mean()
    turn = np.vdot(spokes, target - target.mean()) / np.vdot(spokes, spokes)
    here, there = still.landmarks[pivot, :2].mean(0), portrait.at(pivot).mean(0)
    return framing.similarity(here, there, abs(turn), -float(np.angle(turn)))
