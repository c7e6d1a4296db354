"""The mouth's part of a pose: the script's, eased over any sudden change, in the present mood."""

from talkhead.kernels.common import TICKS, Pose
from talkhead.kernels.dialect import kernel, stage, whole
from talkhead.kernels.fields import clear, copy, push, room
from talkhead.kernels.motion.curves import seconds, smooth
from talkhead.kernels.motion.effort import follow_sound, mumble, speak_clearly
from talkhead.kernels.motion.layout import EASE, REACH_TICKS, Manner, Motion, MouthPose, Movement
from talkhead.kernels.motion.moods import express
from talkhead.kernels.motion.mouth import Moment, blend_keys, force_contacts, insist, limit_stretch
from talkhead.pose_layout import COORDINATE_COUNT, ONE, SHAPE_COUNT

_EASE = round(EASE * TICKS)
# A closure cuts an ease short in this many seconds.
_HURRIED_EASE = 0.05
_ONE = float(ONE)


@stage
def _follow_script(
    mouth: MouthPose, motion: Motion, movement: Movement, manner: Manner, now: int
) -> float:
    """Find the mouth that the script alone gives. Gives how firmly the lips are sealed."""
    script = motion.script
    end = script.keys.first
    while end < script.keys.end and script.keys[end].start < now + REACH_TICKS:
        end += 1
    moment = Moment(now, script.keys, end)
    clear(mouth)
    blend_keys(mouth, movement, moment)
    follow_sound(mouth, movement, script.lips, now)
    insist(mouth, movement, moment)
    seal, free = force_contacts(mouth, movement, moment, manner.closure)
    limit_stretch(mouth, movement, motion.blend)
    # Added to the finished plain pose, so that the change is linear in the factor.
    if speak_clearly(mouth, script.profiles, moment, free):
        mumble(mouth, movement, moment, free)
        limit_stretch(mouth, movement, motion.blend)
    return seal


@kernel
def _add(mouth: MouthPose, other: MouthPose, share: float) -> float:
    """Add a share of another mouth. Gives the largest number that results."""
    largest = 0.0
    for shape in range(SHAPE_COUNT):
        mouth.weights[shape] += share * other.weights[shape]
        largest = max(largest, abs(mouth.weights[shape]))
    for coordinate in range(COORDINATE_COUNT):
        mouth.anchors[coordinate] += share * other.anchors[coordinate]
        largest = max(largest, abs(mouth.anchors[coordinate]))
    return largest


@kernel
def ease_changes(motion: Motion, movement: Movement, manner: Manner, now: int) -> None:
    """If the mouth that was last shown is no longer the script's, fade the difference away."""
    jump, eases = motion.plain, motion.eases
    motion.has_changed = False
    _follow_script(motion.mouth, motion, movement, manner, now)
    size = _add(jump, motion.mouth, -1.0)
    if size:
        if room(eases):
            push(eases).begin = now
        ease = eases[eases.end - 1]
        # A slight change takes a short ease, so that speech in full flow is not held up.
        ease.length = max(ease.length, EASE * min(0.25 + 1.5 * size, 1.0))
        _add(ease.jump, jump, 1.0)


@kernel
def _add_eases(mouth: MouthPose, motion: Motion, seal: float, now: int) -> None:
    eases = motion.eases
    while eases.first < eases.end and now - eases[eases.first].begin >= _EASE:
        eases.first += 1
    for number in range(eases.first, eases.end):
        age = seconds(now - eases[number].begin)
        fading = 1.0 - smooth(age / eases[number].length)
        _add(mouth, eases[number].jump, fading * (1.0 - seal * smooth(age / _HURRIED_EASE)))


@kernel
def _fixed(value: float) -> int:
    return whole(value * _ONE + (0.5 if value > 0.0 else -0.5))


@kernel
def _store(pose: Pose, mouth: MouthPose) -> None:
    # An ease may take more from a shape than it has.
    whole_weight = 0.0
    for shape in range(SHAPE_COUNT):
        whole_weight += max(mouth.weights[shape], 0.0)
    # Rounding the running sum makes the weights add up to exactly ONE.
    total, stored = 0.0, 0
    for shape in range(SHAPE_COUNT):
        pose.weights[shape] = 0
        if mouth.weights[shape] > 0.0:
            total += mouth.weights[shape]
            pose.weights[shape] = _fixed(total / whole_weight) - stored
            stored += pose.weights[shape]
    for coordinate in range(COORDINATE_COUNT):
        pose.anchors[coordinate] = _fixed(mouth.anchors[coordinate])


@kernel
def pose_mouth(pose: Pose, motion: Motion, movement: Movement, manner: Manner, now: int) -> None:
    """Write that part of a pose, once `motion.stir` is found."""
    seal = _follow_script(motion.plain, motion, movement, manner, now)
    copy(motion.mouth, motion.plain)
    _add_eases(motion.mouth, motion, seal, now)
    express(motion.mouth, motion, movement, seal, now)
    _store(pose, motion.mouth)
