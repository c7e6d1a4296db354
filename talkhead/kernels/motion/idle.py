"""Signs of life that need no speech: blinks, glances, drift and breath.

Each belongs to a slot of time, and is over before the next slot is.
"""

from talkhead.kernels.dialect import kernel, real, whole
from talkhead.kernels.motion.chance import Slots, chances, slot_at, slots_of
from talkhead.kernels.motion.curves import pulse
from talkhead.kernels.motion.layout import Manner, Stir
from talkhead.pose_layout import BREATH, LEAN, PITCH, ROLL, SHIFT_X, YAW

# People blink about 17 times a minute at rest.
_BLINKS, _BLINK_CHANCE = slots_of(1.75), 0.5
_GAZES, _GLANCE_CHANCE, _BROW_CHANCE = slots_of(3.5), 0.45, 0.12
_SACCADE = 0.045
# In degrees. Most glances go sideways.
_GLANCES = ((-13, 0), (-10, -4), (-9, 4), (13, 0), (10, -4), (9, 4), (-3, -8), (4, 7))
# Most of a real head's movement is slower than 0.5 Hz. Each row is a part of the head, the time
# from one posture to the next, and their range either way. The times have no common beat.
_DRIFTS = (
    (YAW, slots_of(2.9), 2.4),
    (PITCH, slots_of(2.3), 1.7),
    (ROLL, slots_of(3.7), 1.9),
    (SHIFT_X, slots_of(4.3), 0.03),
    (LEAN, slots_of(6.1), 0.2),
)
# Fourteen breaths a minute.
_BREATHS = slots_of(4.3)
# A listener nods twice, slightly, every few seconds.
_ASSENTS = slots_of(3.1)
_BLINK, _GAZE, _BREATH, _ASSENT, _DRIFT = range(5)


@kernel
def blink(age: float, slowness: float) -> float:
    """The lid stays down for a frame's time, so that it is seen shut."""
    return pulse(age, 0.07 + 0.03 * slowness, 0.03, 0.15 + 0.08 * slowness)


@kernel
def _slot(slots: Slots, now: int, back: int) -> tuple[int, float]:
    number, age = slot_at(slots, now)
    return number - back, age + real(back) * slots[1]


@kernel
def _blink(stir: Stir, manner: Manner, slot: int, age: float) -> None:
    # Slots go in twos, of which one blinks, so that the face never stares for long.
    chance, first, second, slowness = chances(manner.seed, _BLINK, slot >> 1)
    chance, when = (1.0 - chance, second) if slot & 1 else (chance, first)
    if chance < _BLINK_CHANCE * manner.idle:
        # Each ends inside its slot, so the first frames of a clip have open eyes.
        stir.blink += blink(age - (0.15 + 0.6 * when) * _BLINKS[1], slowness)


@kernel
def _glance(stir: Stir, manner: Manner, slot: int, age: float) -> None:
    chance, when, length, direction = chances(manner.seed, _GAZE, slot)
    age -= (0.15 + 0.4 * when) * _GAZES[1]
    if chance < _GLANCE_CHANCE * manner.idle:
        x, y = _GLANCES[whole(direction * real(len(_GLANCES)))]
        away = pulse(age, _SACCADE, 0.4 + length, _SACCADE)
        stir.glance_x += real(x) * away
        stir.glance_y += real(y) * away
        # The head goes a little way after the eyes.
        stir.unasked[YAW] += 0.125 * real(x) * pulse(age, 0.55, length, 0.8)
    if 1.0 - chance < _BROW_CHANCE * manner.idle:
        stir.brow_lift += 0.6 * pulse(age, 0.2, 0.2 + 0.5 * length, 0.45)


@kernel
def _drift(stir: Stir, manner: Manner, now: int, back: int) -> None:
    for number in range(len(_DRIFTS)):
        part, slots, extent = _DRIFTS[number]
        slot, age = _slot(slots, now, back)
        # The postures at the start are level, so that a clip opens on the face as it is stored.
        if slot != -1:
            height = extent * (2.0 * chances(manner.seed, _DRIFT + number, slot)[0] - 1.0)
            stir.unasked[part] += height * pulse(age, slots[1], 0.0, slots[1])


@kernel
def _breathe(stir: Stir, manner: Manner, slot: int, age: float) -> None:
    when, depth, _, _ = chances(manner.seed, _BREATH, slot)
    stir.unasked[BREATH] += (0.6 + 0.4 * depth) * pulse(age - 0.4 * when, 1.6, 0.0, 2.3)


@kernel
def _assent(stir: Stir, manner: Manner, slot: int, age: float) -> None:
    when, depth, _, _ = chances(manner.seed, _ASSENT, slot)
    first, second = age - 1.5 * when, age - 1.5 * when - 0.5
    nods = pulse(first, 0.22, 0.0, 0.3) + 0.6 * pulse(second, 0.22, 0.0, 0.3)
    stir.assent -= (3.0 + 3.0 * depth) * nods


@kernel
def add_idle_life(stir: Stir, manner: Manner, now: int) -> None:
    """Add what the head and eyes do by themselves."""
    for back in range(2):
        _blink(stir, manner, *_slot(_BLINKS, now, back))
        _glance(stir, manner, *_slot(_GAZES, now, back))
        _drift(stir, manner, now, back)
        _breathe(stir, manner, *_slot(_BREATHS, now, back))
        _assent(stir, manner, *_slot(_ASSENTS, now, back))
