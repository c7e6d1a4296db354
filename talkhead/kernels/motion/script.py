"""From sounds to keys: timed shapes, chosen by their context."""

from talkhead.kernels.common import LONG_AGO, TICKS
from talkhead.kernels.dialect import kernel
from talkhead.kernels.fields import copy, push, room
from talkhead.kernels.motion.layout import (
    HEARD_REACH,
    NEIGHBOURS,
    NO_VOWEL,
    REACH_TICKS,
    TAKES_VOWEL,
    Gesture,
    Key,
    Script,
    Style,
)
from talkhead.pose_layout import SHAPES

# A consonant looks for its vowel among this many sounds on either side, and never across a pause.
_CLUSTER = 5
_PAUSE = round(0.03 * TICKS)
_I1, _I2, _NEUTRAL = (SHAPES.index(name) for name in ("i1", "i2", "ah"))
_HEARD_REACH = round(HEARD_REACH * TICKS)
_NEIGHBOUR_COUNT = len(NEIGHBOURS)


@kernel
def end_phrase(script: Script) -> None:
    """Let no context reach across this point."""
    script.left, script.left_shape = NO_VOWEL, _NEUTRAL
    script.waiting = script.phrase_length = 0


@kernel
def empty_script(script: Script) -> None:
    """Drop all that is being said."""
    script.keys.first = script.keys.end = script.lips.first = script.lips.end = 0
    script.profiles.first = script.profiles.end = 0
    script.said_until = script.end = LONG_AGO
    script.heard_look = 0
    end_phrase(script)


@kernel
def forget_past(script: Script, now: int) -> None:
    """Make room, by dropping what no longer reaches `now`."""
    keys, lips = script.keys, script.lips
    while keys.first < keys.end and keys[keys.first].end <= now - REACH_TICKS:
        keys.first += 1
    while lips.first < lips.end and lips[lips.first].time <= now - _HEARD_REACH:
        lips.first += 1


@kernel
def has_room_for_key(script: Script) -> bool:
    """One place stays spare, since a keyframe morphs from the key before it."""
    return room(script.keys) > 1


@kernel
def take_profile(script: Script, style: Style, now: int) -> bool:
    """Keep a style's profile for the keys that follow. False if there is no room yet."""
    kept = script.profiles
    if not style.clear or (kept.end and kept[kept.end - 1].id == style.profile_id):
        return True
    if not room(kept) and kept[kept.first].used_until > now - REACH_TICKS:
        return False
    newest = push(kept)
    newest.id, newest.used_until = style.profile_id, LONG_AGO
    copy(newest.profile, style.profile)
    return True


@kernel
def _add_vowel(script: Script, key: Key, neighbour: int) -> None:
    """Decide the shapes of the consonants that were waiting for it."""
    keys = script.keys
    for number in range(keys.end - 1 - min(script.waiting, _CLUSTER), keys.end - 1):
        shape = keys[number].by_vowel[neighbour]
        keys[number].shape = key.shape if shape == TAKES_VOWEL else shape
        keys[number].known_at = key.start
    script.left, script.left_shape, script.waiting = neighbour, key.shape, 0


@kernel
def _add_consonant(script: Script, key: Key, gesture: Gesture) -> None:
    before, vowel = script.keys[script.keys.end - 3], script.keys[script.keys.end - 2]
    follows_i = script.left_shape == _I1 and not script.waiting and script.phrase_length > 1
    if follows_i and gesture.narrows and before.group == key.group:
        vowel.shape, vowel.known_at = _I2, key.start
    script.waiting = min(script.waiting + 1, _CLUSTER)
    if script.waiting == _CLUSTER:
        script.left, script.left_shape = NO_VOWEL, _NEUTRAL


@kernel
def lengthen_key(script: Script, end: int) -> None:
    """Let the last key go on until `end`."""
    key = script.keys[script.keys.end - 1]
    key.end = script.end = max(end, key.start)
    if key.clear:
        script.profiles[key.profile].used_until = key.end


@kernel
def add_key(script: Script, gesture: Gesture, style: Style, start: int, end: int) -> None:
    """Add a sound after all that came before."""
    start = max(start, script.end)
    if start - script.end >= _PAUSE:
        end_phrase(script)
    key = push(script.keys)
    key.start = key.known_at = start
    key.group, key.vowel_class = gesture.group, gesture.vowel_class
    key.keyframe, key.clear, key.profile = style.keyframe, style.clear, script.profiles.end - 1
    lengthen_key(script, end)
    for right in range(_NEIGHBOUR_COUNT):
        key.by_vowel[right] = gesture.shapes[script.left][right]
    alone = key.by_vowel[NO_VOWEL]
    key.shape = key.early_shape = script.left_shape if alone == TAKES_VOWEL else alone
    if gesture.neighbour == NO_VOWEL:
        _add_consonant(script, key, gesture)
    else:
        _add_vowel(script, key, gesture.neighbour)
    script.phrase_length = min(script.phrase_length + 1, _CLUSTER)
