"""What each beat does to the head, brows and lids.

The sizes follow 53 clips of real talkers; see docs/head.md. No movement begins more than LOOK_AHEAD
before the last sound that it depends on, so speech in chunks moves as the whole would.
"""

from talkhead.kernels.dialect import kernel, real
from talkhead.kernels.motion.chance import chances
from talkhead.kernels.motion.curves import pulse, seconds
from talkhead.kernels.motion.idle import blink
from talkhead.kernels.motion.layout import NOD, SHAKE, Beat, Manner, Stir
from talkhead.kernels.motion.prosody import PHRASE_END, PHRASE_START, STRESS, SYLLABLE
from talkhead.kernels.records import Ring
from talkhead.pose_layout import LEAN, PITCH, ROLL, YAW

# Talkers blink about 28 times a minute: 11 more than at rest.
_BLINK_CHANCE = 0.045
_PHRASE_BROW_CHANCE, _NOD_BROW_CHANCE = 0.45, 0.25
# In seconds from a beat: the first that any movement begins, and the last that one ends.
_EARLIEST, _LATEST = -0.4, 4.0
# The angles that a gesture swings through, and the seconds from each to the next.
_NOD, _NOD_STEP = (2.0, -7.0, 1.5, -5.0), 0.21
_SHAKE, _SHAKE_STEP = (-6.0, 8.0, -7.0, 4.0), 0.23
# A laugh has about five bursts a second, each weaker than the last.
_CHUCKLES, _CHUCKLE_STEP = (1.0, 0.95, 0.8, 0.65, 0.45), 0.105


@kernel
def _age(beat: Beat, since: float, lead: float) -> float:
    """How long a movement has gone on that should begin `lead` before its beat."""
    begin = max(-lead, beat.known)
    return since - begin if begin < beat.dropped else 0.0


@kernel
def _either_way(chance: float) -> float:
    return 2.0 * chance - 1.0


@kernel
def _syllable(stir: Stir, manner: Manner, beat: Beat, since: float) -> None:
    yaw, pitch, roll, chance = chances(manner.seed, SYLLABLE, beat.time)
    stir.speaking += pulse(_age(beat, since, 0.35), 0.45, beat.length + 0.4, 0.7)
    if chance < _BLINK_CHANCE * manner.idle:
        stir.blink += blink(_age(beat, since, 0.0), pitch)
    age = _age(beat, since, 0.1)
    stir.unasked[YAW] += 2.3 * _either_way(yaw) * pulse(age, 0.28, 0.03, 0.42)
    stir.unasked[PITCH] += 1.3 * _either_way(pitch) * pulse(age, 0.22, 0.0, 0.33)
    stir.unasked[ROLL] += 1.3 * _either_way(roll) * pulse(age, 0.35, 0.08, 0.55)


@kernel
def _stress(stir: Stir, manner: Manner, beat: Beat, since: float) -> None:
    size, turn, tilt, chance = chances(manner.seed, STRESS, beat.time)
    age, depth = _age(beat, since, 0.15), 0.9 + 2.7 * size * size
    if chance < _NOD_BROW_CHANCE * manner.idle:
        stir.brow_lift += (0.35 + 0.45 * size) * pulse(age, 0.16, 0.15, 0.35)
    # The head rises a little before the stress, and falls through it.
    stir.unasked[PITCH] += 0.35 * depth * pulse(_age(beat, since, 0.38), 0.28, 0.0, 0.25)
    stir.unasked[PITCH] -= depth * pulse(_age(beat, since, 0.08), 0.27, 0.0, 0.45)
    stir.unasked[YAW] += 2.2 * _either_way(turn) * pulse(age, 0.4, 0.3, 1.2)
    stir.unasked[ROLL] += 1.3 * _either_way(tilt) * pulse(age, 0.45, 0.4, 1.3)


@kernel
def _phrase_start(stir: Stir, manner: Manner, beat: Beat, since: float) -> None:
    size, turn, tilt, chance = chances(manner.seed, PHRASE_START, beat.time)
    if chance < _PHRASE_BROW_CHANCE * manner.idle:
        stir.brow_lift += (0.5 + 0.4 * size) * pulse(_age(beat, since, 0.1), 0.2, 0.5 * size, 0.45)
    age = _age(beat, since, 0.33)
    stir.unasked[PITCH] += (1.2 + 1.4 * size) * pulse(age, 0.35, 0.1, 1.1)
    stir.unasked[YAW] += 2.2 * _either_way(turn) * pulse(age, 0.55, 0.9, 1.5)
    stir.unasked[ROLL] += 1.5 * _either_way(tilt) * pulse(age, 0.7, 0.9, 1.5)
    stir.unasked[LEAN] += 0.25 * size * pulse(age, 0.7, 0.6, 1.6)


@kernel
def _phrase_end(stir: Stir, manner: Manner, beat: Beat, since: float) -> None:
    size = chances(manner.seed, PHRASE_END, beat.time)[0]
    # A pause is known to be one only when it has lasted, and the head can dip no sooner.
    stir.unasked[PITCH] -= (0.9 + 0.8 * size) * pulse(_age(beat, since, 0.25), 0.2, 0.0, 0.45)


@kernel
def _swings(angles: tuple[float, ...], step: float, since: float) -> float:
    total = 0.0
    for number in range(len(angles)):
        total += angles[number] * pulse(since - real(number) * step, step, 0.0, step)
    return total


@kernel
def _laugh(stir: Stir, since: float) -> None:
    stir.laughter += pulse(since, 0.25, 0.9, 0.6)
    for number in range(len(_CHUCKLES)):
        age = since - 0.1 - 2.0 * real(number) * _CHUCKLE_STEP
        stir.chuckle += _CHUCKLES[number] * pulse(age, _CHUCKLE_STEP, 0.0, _CHUCKLE_STEP)


@kernel
def add_beats(stir: Stir, manner: Manner, beats: Ring[Beat], now: int) -> None:
    """Add the movements of every beat that is near."""
    for number in range(beats.first, beats.end):
        beat = beats[number]
        since = seconds(now - beat.time)
        if not _EARLIEST < since < _LATEST:
            continue
        if beat.kind == SYLLABLE:
            _syllable(stir, manner, beat, since)
            if beat.has_nod:
                _stress(stir, manner, beat, since)
        elif beat.kind == PHRASE_START:
            _phrase_start(stir, manner, beat, since)
        elif beat.kind == PHRASE_END:
            _phrase_end(stir, manner, beat, since)
        elif beat.kind == NOD:
            stir.nod += _swings(_NOD, _NOD_STEP, since)
        elif beat.kind == SHAKE:
            stir.shake += _swings(_SHAKE, _SHAKE_STEP, since)
        else:
            _laugh(stir, since)
