"""How strongly the sounds are said: as they are heard to be, clearly, or in a mumble."""

from talkhead.kernels.dialect import kernel, real
from talkhead.kernels.listen.layout import DEVIATION, FRAMES_A_SECOND, SURE
from talkhead.kernels.motion.curves import seconds, share_of_time, smooth, soft_limit, timing
from talkhead.kernels.motion.layout import (
    CONSONANT,
    HEARD_REACH,
    JAW,
    OPENING,
    REACH,
    SETTLE,
    WIDTH,
    Hearing,
    KeptProfile,
    MouthPose,
    Movement,
    TimedLips,
)
from talkhead.kernels.motion.mouth import REST, Moment, opening_of, width_of
from talkhead.kernels.records import Ring
from talkhead.pose_layout import CHIN_Y, COORDINATE_COUNT, LEFT_X, LOWER_Y, RIGHT_X

# A mumble takes this share from the movement of a brief sound, and none from one this long,
# which has time to arrive (Lindblom's undershoot).
_MUMBLE = 0.4
_BRIEF, _UNHURRIED = 0.14, 0.2
# Real lips now and then go further, but the pictures would look stretched.
_MOST_DEVIATIONS = 1.8
# So that the frames of sure speech around any instant weigh 1 in all.
_FRAME_WEIGHT = 1 / (HEARD_REACH * HEARD_REACH * FRAMES_A_SECOND * SURE)
_PER_DEVIATION = 1 / DEVIATION


@kernel
def _heard_lips(lips: Ring[TimedLips], now: int) -> tuple[float, float, float]:
    """The chance of speech around `now`, then opening and width in deviations, times that."""
    speech = opening = width = 0.0
    for number in range(lips.first, lips.end):
        frame, distance = lips[number].frame, seconds(lips[number].time - now)
        if distance >= HEARD_REACH:
            break
        weight = max(HEARD_REACH - abs(distance), 0.0) * _FRAME_WEIGHT * real(frame.speech)
        speech += weight
        opening += weight * real(frame.opening) * _PER_DEVIATION
        width += weight * real(frame.width) * _PER_DEVIATION
    return speech, opening, width


@kernel
def _change(hearing: Hearing, own: float, speech: float, deviation: float) -> float:
    return hearing.gain * deviation + speech * hearing.yielding * (hearing.mean - own)


@kernel
def follow_sound(mouth: MouthPose, movement: Movement, lips: Ring[TimedLips], now: int) -> None:
    """Move the anchors toward the lips that are heard. Where no speech is, they stay."""
    speech, opening, width = _heard_lips(lips, now)
    if speech:
        opening, width = soft_limit(opening, _MOST_DEVIATIONS), soft_limit(width, _MOST_DEVIATIONS)
        anchors, hearing, speaking = mouth.anchors, movement.hearing, 1.0 - mouth.weights[REST]
        anchors[LOWER_Y] -= speaking * _change(
            hearing[OPENING], opening_of(anchors), speech, opening
        )
        widening = 0.5 * speaking * _change(hearing[WIDTH], width_of(anchors), speech, width)
        anchors[LEFT_X] -= widening
        anchors[RIGHT_X] += widening
        anchors[CHIN_Y] -= speaking * _change(hearing[JAW], -anchors[CHIN_Y], speech, opening)


@kernel
def speak_clearly(
    mouth: MouthPose, profiles: Ring[KeptProfile], moment: Moment, free: float
) -> bool:
    """Add `free` of each vowel's clear-speech displacement. Gives whether a factor applies."""
    displaced = False
    for number in range(moment.keys.first, moment.end):
        key = moment.keys[number]
        start, end = timing(key, moment.now)
        amount = free * share_of_time(start, end) * key.clear
        displaced |= key.clear != 0.0
        if amount and key.vowel_class != CONSONANT:
            u = min(max(-start / (end - start), 0.0), 1.0)
            for coordinate in range(COORDINATE_COUNT):
                terms = profiles[key.profile].profile.cubics[key.vowel_class][coordinate]
                displacement = terms[0] + u * (terms[1] + u * (terms[2] + u * terms[3]))
                mouth.anchors[coordinate] += amount * displacement
    return displaced


@kernel
def mumble(mouth: MouthPose, movement: Movement, moment: Moment, free: float) -> None:
    """Where the clear-speech factor is below 0, draw `free` of the lips toward rest."""
    amount = nearby = 0.0
    pause = 1.0
    for number in range(moment.keys.first, moment.end):
        start, end = timing(moment.keys[number], moment.now)
        factor, share = max(-moment.keys[number].clear, 0.0), share_of_time(start, end)
        amount += factor * share * smooth((_UNHURRIED - (end - start)) / (_UNHURRIED - _BRIEF))
        nearness = smooth((REACH - max(start, -end)) / (REACH - SETTLE))
        nearby, pause = max(nearby, factor * nearness), pause - share
    # The lips move before and after speech too.
    amount += pause * nearby
    for coordinate in range(COORDINATE_COUNT):
        distance = movement.anchors[REST][coordinate] - mouth.anchors[coordinate]
        mouth.anchors[coordinate] += _MUMBLE * free * amount * distance
