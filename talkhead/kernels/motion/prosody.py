"""Finding the beats in speech: its syllables, its stresses and the edges of its phrases."""

from talkhead.kernels.common import LONG_AGO, TICKS
from talkhead.kernels.dialect import kernel
from talkhead.kernels.fields import push
from talkhead.kernels.motion.curves import seconds
from talkhead.kernels.motion.layout import (
    LAUGH,
    NO_SYLLABLE,
    NOD,
    SAME_PHONE,
    STRESSED,
    UNSTRESSED,
    Prosody,
)

SYLLABLE, STRESS, PHRASE_START, PHRASE_END = range(12, 16)
"""The kinds of beat that speech has. A gesture's is its order."""
LONGEST_SYLLABLE = 2.0

# Any shorter silence is a stop's closure, or a catch of breath.
_PAUSE = round(0.14 * TICKS)
# Labels seldom mark stress (as AA1 or ˈa), but stressed vowels are long.
_LONG_VOWEL, _LONG_IF_MARKED = round(0.1 * TICKS), round(0.07 * TICKS)
# This gives about 22 clear nods a minute, among smaller ones.
_NOD_SPACING = round(0.4 * TICKS)
# A beat that comes later than this moves nothing.
_LATEST = 0.5
# As long as any beat's movement lasts, and then as far as a held head looks back.
_MEMORY = 7 * TICKS
_GESTURE, _LAUGH = round(0.9 * TICKS), round(1.4 * TICKS)
_NEVER = 1e9


@kernel
def start_prosody(prosody: Prosody) -> None:
    """Make ready a Prosody of zeros."""
    prosody.stressed_at = LONG_AGO
    for gesture in range(LAUGH + 1 - NOD):
        prosody.busy_until[gesture] = LONG_AGO


@kernel
def _add_beat(prosody: Prosody, kind: int, time: int, known_at: int) -> None:
    beat = push(prosody.beats)
    beat.time, beat.kind, beat.known = time, kind, seconds(known_at - time)
    beat.dropped = _NEVER if beat.known < _LATEST else -_NEVER


@kernel
def add_gesture(prosody: Prosody, order: int, time: int) -> None:
    """Nod, shake or laugh. Asked again and again, it finishes one before it starts another."""
    if time >= prosody.busy_until[order - NOD]:
        prosody.busy_until[order - NOD] = time + (_LAUGH if order == LAUGH else _GESTURE)
        _add_beat(prosody, order, time, time)


@kernel
def keep_quiet(prosody: Prosody, until: int, known_at: int) -> None:
    """Note that no phone starts before `until`."""
    if prosody.in_phrase and until - prosody.spoke >= _PAUSE:
        prosody.in_phrase = False
        _add_beat(prosody, PHRASE_END, prosody.spoke, known_at)


@kernel
def lengthen_phone(prosody: Prosody, end: int) -> None:
    """Let the last phone go on until `end`."""
    prosody.spoke = end
    if prosody.syllable == NO_SYLLABLE:
        return
    beat = prosody.beats[prosody.syllable_beat]
    beat.length = min(seconds(end - beat.time), LONGEST_SYLLABLE)
    least = _LONG_IF_MARKED if prosody.syllable == STRESSED else _LONG_VOWEL
    if prosody.syllable != UNSTRESSED and end - beat.time >= least:
        beat.has_nod = beat.time - prosody.stressed_at >= _NOD_SPACING
        prosody.stressed_at, prosody.syllable = beat.time, UNSTRESSED


@kernel
def add_phone(prosody: Prosody, begins: int, start: int, end: int, known_at: int) -> None:
    """Add a sound after all that came before."""
    if begins != SAME_PHONE:
        keep_quiet(prosody, start, known_at)
        if not prosody.in_phrase:
            _add_beat(prosody, PHRASE_START, start, known_at)
        prosody.in_phrase, prosody.syllable = True, begins
        if begins != NO_SYLLABLE:
            prosody.syllable_beat = prosody.beats.end
            _add_beat(prosody, SYLLABLE, start, known_at)
    lengthen_phone(prosody, end)


@kernel
def drop_beats(prosody: Prosody, now: int) -> None:
    """Let speech begin no further movement."""
    for number in range(prosody.beats.first, prosody.beats.end):
        beat = prosody.beats[number]
        if beat.kind >= SYLLABLE:
            beat.dropped = min(beat.dropped, seconds(now - beat.time))
    prosody.in_phrase, prosody.syllable, prosody.stressed_at = False, NO_SYLLABLE, LONG_AGO


@kernel
def forget_beats(prosody: Prosody, now: int) -> None:
    """Make room, by dropping those that are long over."""
    beats = prosody.beats
    while beats.first < beats.end and beats[beats.first].time < now - _MEMORY:
        beats.first += 1
