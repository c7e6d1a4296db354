"""A whole face from one photo."""

from pathlib import Path

import numpy as np

from talkhead.authoring.assembly import assemble
from talkhead.authoring.photo.closing import WIDEST_OPENING, with_lips_closed
from talkhead.authoring.photo.light import Light
from talkhead.authoring.photo.template_mouth import TemplateMouth
from talkhead.errors import FaceError
from talkhead.face import points as guide
from talkhead.face.points import Points
from talkhead.face.source import FaceSource, MouthShape
from talkhead.vision import landmarks as marks
from talkhead.vision import lips, paint, warp
from talkhead.vision.paint import Floats
from talkhead.vision.pictures import read_picture
from talkhead.vision.portrait import MAX_SHUT_OPENING, Portrait, Still, check_eyes_open


def face_from_photo(path: Path, rendered: FaceSource) -> FaceSource:
    """Make every shape that the `rendered` face has, with its teeth and tongue, on a photo."""
    still = Still.of(read_picture(path), path)
    check_eyes_open(still.landmarks, path)
    opening = marks.lip_measures(still.landmarks)["opening"]
    if opening > WIDEST_OPENING:
        raise FaceError(
            f"{path}: the mouth is too wide open to be closed well. Use a picture with a smile, "
            "or with the lips closed."
        )
    portrait = Portrait.of(*still)
    if opening > MAX_SHUT_OPENING:
        portrait = with_lips_closed(portrait)
    template = TemplateMouth(rendered, portrait, lips.rest_guides(portrait))
    light = Light(portrait, template)
    shapes = {
        name: _shape(name, portrait, template, light) for name in rendered.shapes if name != "sil"
    }
    rest = MouthShape(paint.to_image(portrait.pixels[portrait.mouth_box.slices]), template.rest)
    return assemble(
        portrait,
        {"sil": rest, **shapes},
        bite=rendered.bite * template.scale,
        feather=max(rendered.feather * template.scale, 2 * portrait.softness),
    )


def _shape(name: str, portrait: Portrait, template: TemplateMouth, light: Light) -> MouthShape:
    target = template.target(name)
    parting = _parting(template.rest, target, portrait.softness)
    skin = warp.reshaped(portrait, portrait.pixels, parting, target)
    blur = np.sqrt(max(portrait.softness**2 - 0.5, 0.1))
    opening = lips.opening_mask(target, portrait.mouth_box)
    # Lips darken as they curve into the mouth.
    rim = 1 - 0.5 * paint.blur(opening, 0.035 * portrait.unit)
    skin = skin * (rim * template.shading(name, target))[..., None]
    inside = paint.blur(template.inside(name, target), 0.5 * blur)
    inside = light.cast_on(inside, _daylight(target, portrait))
    picture = paint.to_image(paint.mix(skin, inside, paint.blur(opening, 0.7 * blur)))
    return MouthShape(picture, _cornered(template.rest, target))


def _daylight(target: Points, portrait: Portrait) -> Floats:
    """The share of light that gets into the mouth: less under the upper lip and in the corners."""
    x, y = paint.grid(portrait.mouth_box)
    unit = portrait.unit
    upper, _ = lips.edges(target, x)
    left, right = target[[guide.LEFT_CORNER, guide.RIGHT_CORNER], 0]
    from_corners = paint.ramp(np.minimum(x - left, right - x), -0.08 * unit, 0.28 * unit)
    from_lip = paint.ramp(y - upper, -0.02 * unit, 0.05 * unit)
    sides = 0.5 + 0.5 * from_corners
    # The lower teeth stand further back than the upper.
    depth = 0.62 + 0.38 * from_lip - 0.22 * paint.ramp(y - upper, 0.1 * unit, 0.2 * unit)
    # Pursed lips jut out, and shade all that is behind them.
    pursing = 0.35 + 0.65 * paint.ramp(right - left, 0.2 * unit, 0.75 * unit)
    return np.asarray(sides * depth * pursing)


def _parting(rest: Points, target: Points, softness: float) -> Points:
    """The guides at rest, with the inner ones on the flesh that will edge the opening."""
    guides, inner = rest.copy(), slice(guide.INNER_LOWER.stop)
    # Pursed lips part in the middle only.
    share = min(1, _parted_share(target) / _parted_share(rest))
    guides[inner, 0] += (1 - share) * (rest[guide.UPPER_LIP, 0] - rest[inner, 0])
    guides[inner, 1] = paint.curve(rest[guide.UPPER_CONTOUR], guides[inner, 0])
    # The dark line between closed lips would outline open ones.
    parted = paint.ramp(
        (target[guide.INNER_LOWER] - target[guide.INNER_UPPER])[:, 1], 0, 4 * softness
    )
    guides[guide.INNER_UPPER, 1] -= 0.5 * softness * parted
    guides[guide.INNER_LOWER, 1] += 1.6 * softness * parted
    return guides


def _cornered(rest: Points, target: Points) -> Points:
    """Put the corner anchors of pursed lips back at the lips' ends, where motion expects them."""
    guides, corners = target.copy(), [guide.LEFT_CORNER, guide.RIGHT_CORNER]
    share = min(1, _parted_share(target) / _parted_share(rest))
    # The outermost guides take the corners' place at the ends of the opening.
    shut = 0.1 * paint.ramp(share, 1, 0.8)
    shares = np.interp(np.linspace(0, 1, len(guide.UPPER_CONTOUR)), (shut, 1 - shut), (0, 1))
    for run in (guide.UPPER_CONTOUR, guide.LOWER_CONTOUR):
        guides[run] = lips.along(target[run], shares)
    middle = target[corners, 0].mean()
    guides[corners, 0] = middle + (target[corners, 0] - middle) / share
    return guides


def _parted_share(guides: Points) -> float:
    inner, outer = (
        guides[[guide.RIGHT_CORNER, guide.OUTER_RIGHT]]
        - guides[[guide.LEFT_CORNER, guide.OUTER_LEFT]]
    )[:, 0]
    return float(inner / outer)
