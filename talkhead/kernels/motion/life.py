"""The head and the eyes at one instant."""

from talkhead.kernels.common import TICKS, Pose
from talkhead.kernels.dialect import kernel, stage, whole
from talkhead.kernels.fields import clear
from talkhead.kernels.lanes import remainder
from talkhead.kernels.motion.beats import add_beats
from talkhead.kernels.motion.curves import seconds, smooth, soft_limit
from talkhead.kernels.motion.idle import add_idle_life
from talkhead.kernels.motion.layout import Manner, Motion, Movement, Stance, Stir
from talkhead.kernels.motion.moods import mood_level
from talkhead.kernels.motion.orders import (
    FOCUS,
    LISTENING,
    LOOK_X,
    LOOK_Y,
    MOOD_COUNT,
    STATE_COUNT,
    level,
)
from talkhead.pose_layout import (
    BROWS,
    HEAD_COUNT,
    LAYER_COUNT,
    LIDS,
    LOOK_DOWN,
    LOOK_LEFT,
    LOOK_RIGHT,
    LOOK_UP,
    MAX_PITCH,
    MAX_ROLL,
    MAX_YAW,
    ONE,
    PITCH,
    ROLL,
    YAW,
)

_ONE = float(ONE)
# Seconds to take up a state, and to leave it.
_STATE_CHANGE = 0.6
# The eyes jump to a point, and the head follows.
_JUMP, _TURN_DELAY, _TURN = 0.09, round(0.08 * TICKS), 0.6
# A held head glides to a new posture every few seconds. The first comes early, so that a brief
# clip moves too.
_POSTURE_STEPS, _POSTURE_SHIFT, _GLIDE = 5, 19, 0.36
_POSTURE_TICKS = _POSTURE_STEPS << _POSTURE_SHIFT
_HEAD_START = _POSTURE_TICKS * 2 // 3
# A warped picture seems to turn by this share of its angle, and the eyes make up just that.
_SEEN_TURN = 0.7


@stage
def find_stir(stir: Stir, motion: Motion, manner: Manner, time: int) -> None:
    """Sum up speech's beats, gestures and idle life."""
    clear(stir)
    add_beats(stir, manner, motion.prosody.beats, time)
    add_idle_life(stir, manner, time)


@kernel
def _hold(motion: Motion, manner: Manner, now: int) -> None:
    """Move the head in short glides with rests between, so that less is redrawn."""
    holding = level(motion.orders.holding, 0, now, _GLIDE)
    if not holding:
        return
    before, after = motion.held[0], motion.held[1]
    # In steps of half a second, since small CPUs divide only 32 bits.
    steps = (now + _HEAD_START) >> _POSTURE_SHIFT
    steps -= remainder(steps, _POSTURE_STEPS)
    since = now + _HEAD_START - (steps << _POSTURE_SHIFT)
    find_stir(before, motion, manner, now - since - _POSTURE_TICKS)
    find_stir(after, motion, manner, now - since)
    glided, free = smooth(seconds(since) / _GLIDE), motion.stir.unasked
    for part in range(HEAD_COUNT):
        held = (1.0 - glided) * before.unasked[part] + glided * after.unasked[part]
        free[part] = (1.0 - holding) * free[part] + holding * held


@kernel
def _add_stance(total: Stance, stance: Stance, share: float) -> None:
    if share:
        for part in range(HEAD_COUNT):
            total.head[part] += share * stance.head[part]
        for layer in range(LAYER_COUNT):
            total.eyes[layer] += share * stance.eyes[layer]
        total.gaze_x += share * stance.gaze_x
        total.gaze_y += share * stance.gaze_y
        total.focus += share * stance.focus
        total.calm += share * stance.calm


@kernel
def _take_stance(stance: Stance, motion: Motion, movement: Movement, sway: float, now: int) -> None:
    """Sum up all that was asked for."""
    orders, stir = motion.orders, motion.stir
    clear(stance)
    for mood in range(MOOD_COUNT):
        _add_stance(stance, movement.moods[mood].stance, mood_level(motion, mood, now))
    # A head that is to keep still does not tilt with its mood, and so needs no resampling.
    for part in range(HEAD_COUNT):
        stance.head[part] *= min(sway, 1.0)
    for state in range(STATE_COUNT):
        share = (1.0 - smooth(stir.speaking)) * level(orders.states, state, now, _STATE_CHANGE)
        _add_stance(stance, movement.states[state].stance, share)
        if state == LISTENING:
            stir.unasked[PITCH] += share * stir.assent
    stance.focus += level(orders.look, FOCUS, now, _JUMP)
    stance.gaze_x += 30.0 * level(orders.look, LOOK_X, now, _JUMP)
    upward = level(orders.look, LOOK_Y, now, _JUMP)
    stance.gaze_y += 20.0 * upward
    # Irises alone show little of a look up or down.
    stance.eyes[BROWS] += 0.6 * max(upward, 0.0)
    stance.eyes[LIDS] += 0.3 * max(-upward, 0.0)
    stance.head[YAW] += 9.0 * level(orders.look, LOOK_X, now - _TURN_DELAY, _TURN) + stir.shake
    stance.head[PITCH] += 6.0 * level(orders.look, LOOK_Y, now - _TURN_DELAY, _TURN) + stir.nod
    stance.head[PITCH] += 3.0 * stir.laughter + 1.3 * stir.chuckle


@kernel
def _move_head(stance: Stance, stir: Stir, sway: float) -> None:
    head, sway = stance.head, sway * (1.0 - min(stance.calm, 1.0))
    for part in range(HEAD_COUNT):
        head[part] += sway * stir.unasked[part]
    head[YAW] = soft_limit(head[YAW], MAX_YAW)
    head[PITCH] = soft_limit(head[PITCH], MAX_PITCH)
    head[ROLL] = soft_limit(head[ROLL], MAX_ROLL)


@kernel
def _move_eyes(stance: Stance, stir: Stir, movement: Movement) -> None:
    eyes, wandering = stance.eyes, 1.0 - min(stance.focus, 1.0)
    x = stance.gaze_x + wandering * stir.glance_x - _SEEN_TURN * stance.head[YAW]
    y = stance.gaze_y + wandering * stir.glance_y - _SEEN_TURN * stance.head[PITCH]
    x, y = x / movement.gaze_reach[0], y / movement.gaze_reach[1]
    eyes[LOOK_LEFT], eyes[LOOK_RIGHT], eyes[LOOK_DOWN], eyes[LOOK_UP] = -x, x, -y, y
    eyes[BROWS] += (1.0 - min(eyes[LIDS], 1.0)) * stir.brow_lift
    eyes[LIDS] += stir.blink


@kernel
def pose_head_and_eyes(
    pose: Pose, motion: Motion, movement: Movement, manner: Manner, now: int
) -> None:
    """Write those parts of a pose, once `motion.stir` is found."""
    stance = motion.stance
    _hold(motion, manner, now)
    _take_stance(stance, motion, movement, manner.sway, now)
    _move_head(stance, motion.stir, manner.sway)
    _move_eyes(stance, motion.stir, movement)
    for part in range(HEAD_COUNT):
        pose.head[part] = whole(stance.head[part] * _ONE)
    for layer in range(LAYER_COUNT):
        pose.eyes[layer] = whole(min(max(stance.eyes[layer], 0.0), 1.0) * _ONE + 0.5)
