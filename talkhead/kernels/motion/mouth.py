"""The mouth at one instant, from the keys around it."""

from typing import NamedTuple

from talkhead.kernels.common import TICKS
from talkhead.kernels.dialect import Pointer, kernel
from talkhead.kernels.motion.curves import (
    contact,
    dominance,
    haste,
    insistence,
    keyframe_weight,
    seconds,
    smooth,
    soft_limit,
    timing,
)
from talkhead.kernels.motion.layout import (
    BILABIAL,
    JAW,
    LABIODENTAL,
    LOOK_AHEAD,
    OPENING,
    SETTLE,
    WIDTH,
    Key,
    MouthPose,
    Movement,
    Pull,
)
from talkhead.kernels.records import Array, Ring
from talkhead.pose_layout import (
    CHIN_X,
    CHIN_Y,
    COORDINATE_COUNT,
    LEFT_X,
    LOWER_Y,
    RIGHT_X,
    SHAPE_COUNT,
    UPPER_Y,
)

Shares = tuple[float, float, float]
"""One for each of the CHANNELS."""

REST = 0
# Each picture costs drawing time, so those below this share of the heaviest are left out. The
# anchors still follow all of the keys.
_FAINT = 0.12
_CONTEXT_BLEND = 0.1
_OPENING_BLEND = 0.1
# In L. Any nearer, and a hasty w or a mumbled vowel is read as b, and th hides its tongue.
_LEAST_GAP = 0.04
_TOUCHING = round(0.002 * TICKS)


class Moment(NamedTuple):
    """An instant, and the keys that reach it: those from `keys.first` up to `end`."""

    now: int
    keys: Ring[Key]
    end: int


@kernel
def opening_of(anchors: Pointer) -> float:
    """The gap between the lips."""
    gap: float = anchors[UPPER_Y] - anchors[LOWER_Y]
    return gap


@kernel
def width_of(anchors: Pointer) -> float:
    """From corner to corner."""
    width: float = anchors[RIGHT_X] - anchors[LEFT_X]
    return width


@kernel
def _share_for(coordinate: int, shares: Shares) -> float:
    if coordinate >= CHIN_X:
        return shares[JAW]
    return shares[WIDTH] if (coordinate == LEFT_X) | (coordinate == RIGHT_X) else shares[OPENING]


@kernel
def _add_key(mouth: MouthPose, movement: Movement, key: Key, now: int, pulls: Shares) -> None:
    """Add a key's shape to the weights and the anchors."""
    known = smooth((LOOK_AHEAD - seconds(key.known_at - now)) / _CONTEXT_BLEND)
    known = 0.0 if key.early_shape == key.shape else known
    mouth.weights[key.early_shape] += pulls[OPENING] * (1.0 - known)
    mouth.weights[key.shape] += pulls[OPENING] * known
    early, final = movement.anchors[key.early_shape], movement.anchors[key.shape]
    for coordinate in range(COORDINATE_COUNT):
        place = early[coordinate] + known * (final[coordinate] - early[coordinate])
        mouth.anchors[coordinate] += _share_for(coordinate, pulls) * place


@kernel
def _natural_pulls(mouth: MouthPose, pulls: Array[Pull], start: float, end: float) -> Shares:
    """Find a sound's pull on each channel, and add to the anchors what haste makes of its aim."""
    opening = dominance(pulls[OPENING], start, end)
    width = dominance(pulls[WIDTH], start, end)
    jaw = dominance(pulls[JAW], start, end)
    hurry = haste(start, end)
    widening = 0.5 * hurry * width * pulls[WIDTH].haste
    mouth.anchors[LOWER_Y] -= hurry * opening * pulls[OPENING].haste
    mouth.anchors[LEFT_X] -= widening
    mouth.anchors[RIGHT_X] += widening
    mouth.anchors[CHIN_Y] -= hurry * jaw * pulls[JAW].haste
    return opening, width, jaw


@kernel
def blend_keys(mouth: MouthPose, movement: Movement, moment: Moment) -> None:
    """Take the weighted mean of the keys, and let it sink to rest away from speech."""
    coming = going = natural = 0.0
    totals = (0.0, 0.0, 0.0)
    for number in range(moment.keys.first, moment.end):
        key = moment.keys[number]
        start, end = timing(key, moment.now)
        nearness = 1.0 - smooth(max(start, -end) * (1.0 / SETTLE))
        if start > 0.0:
            coming = max(coming, nearness)
        else:
            going = max(going, nearness)
        if key.keyframe:
            opening = width = jaw = keyframe_weight(moment.keys, number, moment.now)
        else:
            opening, width, jaw = _natural_pulls(mouth, movement.pulls[key.group], start, end)
            natural += opening
        _add_key(mouth, movement, key, moment.now, (opening, width, jaw))
        totals = totals[OPENING] + opening, totals[WIDTH] + width, totals[JAW] + jaw
    speaking = 1.0 - (1.0 - coming) * (1.0 - going) if totals[OPENING] > 0.0 else 0.0
    _share_out(mouth, speaking, _FAINT * natural / totals[OPENING] if speaking else 0.0)
    for coordinate in range(COORDINATE_COUNT):
        place = movement.anchors[REST][coordinate]
        if speaking:
            mean = mouth.anchors[coordinate] / _share_for(coordinate, totals)
            place += speaking * (mean - place)
        mouth.anchors[coordinate] = place


@kernel
def _share_out(mouth: MouthPose, speaking: float, faint: float) -> None:
    weights = mouth.weights
    heaviest = total = 0.0
    for shape in range(SHAPE_COUNT):
        heaviest = max(heaviest, weights[shape])
    for shape in range(SHAPE_COUNT):
        weights[shape] = max(weights[shape] - faint * heaviest, 0.0)
        total += weights[shape]
    scale = speaking / total if speaking else 0.0
    for shape in range(SHAPE_COUNT):
        weights[shape] *= scale
    weights[REST] = 1.0 - speaking


@kernel
def _draw_toward(mouth: MouthPose, movement: Movement, key: Key, now: int, shares: Shares) -> None:
    """Move each channel a share of the way to a key's shape."""
    if max(shares[OPENING], shares[WIDTH], shares[JAW]) > 0.0:
        for shape in range(SHAPE_COUNT):
            mouth.weights[shape] *= 1.0 - shares[OPENING]
        for coordinate in range(COORDINATE_COUNT):
            mouth.anchors[coordinate] *= 1.0 - _share_for(coordinate, shares)
        _add_key(mouth, movement, key, now, shares)


@kernel
def insist(mouth: MouthPose, movement: Movement, moment: Moment) -> None:
    """Give a sound what it cannot be made without, such as the nearly closed teeth of s."""
    for number in range(moment.keys.first, moment.end):
        key = moment.keys[number]
        if not key.keyframe:
            force, pulls = insistence(*timing(key, moment.now)), movement.pulls[key.group]
            # The tongue needs the mouth no wider than this, but lets the lips be nearer.
            excess = opening_of(mouth.anchors) - opening_of(movement.anchors[key.early_shape])
            too_open = smooth(0.5 + excess / _OPENING_BLEND)
            shares = (
                too_open * force * pulls[OPENING].firmness,
                force * pulls[WIDTH].firmness,
                force * pulls[JAW].firmness,
            )
            _draw_toward(mouth, movement, key, moment.now, shares)


@kernel
def _contact_of(moment: Moment, number: int, closure: float) -> float:
    key, following = moment.keys[number], moment.keys[number + 1]
    start, end = timing(key, moment.now)
    force = contact(start, end, closure, key.keyframe != 0)
    # The lips do not part within the mb of "number", or an m that a chunk's end cuts in two.
    goes_on = following.group == key.group and following.start - key.end < _TOUCHING
    if goes_on and number + 1 < moment.keys.end and not key.keyframe:
        return max(force, contact(start, seconds(following.end - moment.now), closure, False))
    return force


@kernel
def force_contacts(
    mouth: MouthPose, movement: Movement, moment: Moment, closure: float
) -> tuple[float, float]:
    """Put the lip to the teeth, then the lips together, which a mean never quite does.

    The lips keep their width, so that they round while shut. Gives the firmest seal, and the
    share of the lips that no contact holds.
    """
    seal, free = 0.0, 1.0
    for group in range(LABIODENTAL, BILABIAL - 1, -1):
        for number in range(moment.keys.first, moment.end):
            key = moment.keys[number]
            if key.group != group or (key.keyframe and group != BILABIAL):
                continue
            force = _contact_of(moment, number, closure)
            shares = force, force if key.keyframe else 0.0, force
            _draw_toward(mouth, movement, key, moment.now, shares)
            free *= 1.0 - force
            if group == BILABIAL:
                seal = max(seal, force)
    return seal, free


@kernel
def limit_stretch(mouth: MouthPose, movement: Movement, blend: Pointer) -> None:
    """Keep the anchors near the blend of the pictures, and open lips apart."""
    anchors = mouth.anchors
    for coordinate in range(COORDINATE_COUNT):
        blend[coordinate] = 0.0
    for shape in range(SHAPE_COUNT):
        if mouth.weights[shape]:
            for coordinate in range(COORDINATE_COUNT):
                blend[coordinate] += mouth.weights[shape] * movement.anchors[shape][coordinate]
    for coordinate in range(COORDINATE_COUNT):
        stretch = soft_limit(anchors[coordinate] - blend[coordinate], movement.stretch_limit)
        anchors[coordinate] = blend[coordinate] + stretch
    gap = min(_LEAST_GAP, 0.5 * max(opening_of(blend), 0.0))
    anchors[LOWER_Y] = min(anchors[LOWER_Y], anchors[UPPER_Y] - gap)
