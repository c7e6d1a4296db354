"""What a mood does to the mouth, at rest and in speech."""

from talkhead.kernels.dialect import kernel
from talkhead.kernels.motion.curves import smooth
from talkhead.kernels.motion.layout import MOODS, Motion, MouthPose, Movement
from talkhead.kernels.motion.mouth import REST, width_of
from talkhead.kernels.motion.orders import MOOD_COUNT, level
from talkhead.pose_layout import COORDINATE_COUNT, SHAPES

# Seconds from one mood to the next.
_BLEND = 0.35
_HAPPY = MOODS.index("happy")
_ROUNDED, _LAUGHING = SHAPES.index("o"), SHAPES.index("ae")
# Rounded lips give up this share of a mood, or o and u would look like e, with a kink.
_ROUNDING = 0.75
# How far a laugh opens the mouth between its bursts, and how much further in one.
_LAUGH_OPENING, _CHUCKLE_OPENING = 0.45, 0.5


@kernel
def mood_level(motion: Motion, mood: int, now: int) -> float:
    """How much of a mood shows. A laugh is happy, whatever else was asked for."""
    laughter = min(motion.stir.laughter, 1.0)
    asked = (1.0 - laughter) * level(motion.orders.moods, mood, now, _BLEND)
    return asked + laughter if mood == _HAPPY else asked


@kernel
def _laugh(mouth: MouthPose, motion: Motion, movement: Movement) -> None:
    """Open a resting mouth. Speech goes on through a laugh."""
    opening = _LAUGH_OPENING * motion.stir.laughter + _CHUCKLE_OPENING * motion.stir.chuckle
    share = mouth.weights[REST] * min(opening, 1.0)
    mouth.weights[REST] -= share
    mouth.weights[_LAUGHING] += share
    for coordinate in range(COORDINATE_COUNT):
        change = movement.anchors[_LAUGHING][coordinate] - movement.anchors[REST][coordinate]
        mouth.anchors[coordinate] += share * change


@kernel
def express(mouth: MouthPose, motion: Motion, movement: Movement, seal: float, now: int) -> None:
    """Give a mood's shape a share of the weight of rest, and displace the anchors."""
    _laugh(mouth, motion, movement)
    resting, rest_width = mouth.weights[REST] * (1.0 - seal), width_of(movement.anchors[REST])
    narrowest = max(rest_width - width_of(movement.anchors[_ROUNDED]), 0.05)
    freedom = 1.0 - _ROUNDING * smooth((rest_width - width_of(mouth.anchors)) / narrowest)
    for number in range(1, MOOD_COUNT):
        mood, amount = movement.moods[number], mood_level(motion, number, now)
        if amount:
            share = min(amount * resting * mood.share, mouth.weights[REST])
            mouth.weights[REST] -= share
            mouth.weights[mood.shape] += share
            for coordinate in range(COORDINATE_COUNT):
                spoken = freedom * mood.in_speech[coordinate]
                shift = resting * mood.at_rest[coordinate] + (1.0 - resting) * spoken
                mouth.anchors[coordinate] += amount * shift
