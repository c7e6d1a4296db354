"""Taking in speech and sound as they come within the HORIZON."""

from talkhead.kernels.common import LONG_AGO, TICKS
from talkhead.kernels.dialect import Pointer, kernel, stage
from talkhead.kernels.fields import copy, push, room
from talkhead.kernels.lanes import offset
from talkhead.kernels.layout import Head, Speech
from talkhead.kernels.listen.ear import (
    accept_answers,
    end_sound,
    heard_ticks,
    start_ear,
    take_samples,
)
from talkhead.kernels.listen.layout import FRAME_TICKS, REST, Ear
from talkhead.kernels.listen.looks import decide_looks
from talkhead.kernels.motion import layout as at
from talkhead.kernels.motion.layout import HORIZON, Gesture, HeardFrame, Script, Style
from talkhead.kernels.motion.orders import obey
from talkhead.kernels.motion.prosody import add_phone, keep_quiet, lengthen_phone
from talkhead.kernels.motion.script import (
    add_key,
    end_phrase,
    forget_past,
    has_room_for_key,
    lengthen_key,
)

_FOR_EVER = -LONG_AGO
# A mouth held open for a whole word looks frozen, so an unknown sound gets neutral syllables.
_MURMUR_STEP = TICKS // 8
# A clock may misplace a sound by the first. Past the second, it is a new sound.
_JITTER, _BREAK = TICKS // 500, TICKS // 4
# A frame this near is taken from the ear's early guess, and decided with no hindsight.
_URGENT = 6 * FRAME_TICKS
# If not even this much is ready, the lips lag. They catch up a little with each frame.
_LEAST_LEAD, _CATCHING_UP = FRAME_TICKS, FRAME_TICKS // 10
# Past this lag, the sound is taken to have ended.
_MOST_DELAY = TICKS // 2


@stage
def _add_sound(head: Head, gesture: Gesture, style: Style, start: int, end: int) -> None:
    add_key(head.motion.script, gesture, style, start, end)
    forget_past(head.motion.script, head.now)


@kernel
def _end_utterance(head: Head, known_at: int) -> None:
    end_phrase(head.motion.script)
    keep_quiet(head.motion.prosody, _FOR_EVER, known_at)


@kernel
def _add_lips(script: Script, frame: HeardFrame, start: int) -> None:
    lips = push(script.lips)
    lips.time = start + FRAME_TICKS // 2
    copy(lips.frame, frame)


@kernel
def _read_sounds(head: Head, speech: Speech) -> bool:
    reading, prosody = head.reading, head.motion.prosody
    while reading.sounds < speech.sound_count:
        sound = speech.sounds[reading.sounds]
        start, end = reading.start + sound.start, reading.start + sound.end
        keep_quiet(prosody, start, reading.said_at)
        part = start + reading.repeats * _MURMUR_STEP
        if part >= head.now + HORIZON or not has_room_for_key(head.motion.script):
            return False
        if not reading.repeats:
            add_phone(prosody, sound.begins, start, end, reading.said_at)
        gesture = speech.gestures[sound.gesture + (reading.repeats & 1)]
        if sound.murmurs and part + 2 * _MURMUR_STEP <= end:
            end, reading.repeats = part + _MURMUR_STEP, reading.repeats + 1
        else:
            reading.sounds, reading.repeats = reading.sounds + 1, 0
        _add_sound(head, gesture, speech.style, part, end)
    keep_quiet(prosody, reading.start + speech.sounds_end, reading.said_at)
    if not speech.more:
        _end_utterance(head, reading.said_at)
    return True


@kernel
def _read_lips(head: Head, speech: Speech) -> bool:
    reading = head.reading
    while reading.lips < speech.lip_count:
        start = reading.start + speech.lips_start + reading.lips * FRAME_TICKS
        if start >= head.now + HORIZON:
            return False
        _add_lips(head.motion.script, speech.lips[reading.lips], start)
        reading.lips += 1
    return True


@kernel
def _obey_cues(head: Head) -> None:
    cues, motion = head.cues, head.motion
    while cues.first < cues.end and cues[cues.first].direction.time <= head.now:
        cue = cues[cues.first].direction
        if cue.order == at.MARK:
            copy(push(head.marks), cues[cues.first])
        else:
            wish = motion.orders.directed
            obey(motion, head.face.movement, wish, cue.order, cue.x, cue.y, cue.time)
        cues.first += 1


@kernel
def _read_directions(head: Head, speech: Speech) -> bool:
    reading = head.reading
    while reading.directions < speech.direction_count:
        direction = speech.directions[reading.directions]
        if reading.start + direction.time >= head.now + HORIZON or not room(head.cues):
            return False
        cue = push(head.cues)
        copy(cue.direction, direction)
        cue.direction.time = max(reading.start + direction.time, reading.said_at)
        cue.name = offset(speech.names, direction.x if direction.order == at.MARK else 0)
        reading.directions += 1
        _obey_cues(head)
    return True


@stage
def read_on(head: Head) -> None:
    """Drop what is past, obey what is due, and take in more of the speech."""
    forget_past(head.motion.script, head.now)
    _obey_cues(head)
    if head.reading.is_busy:
        speech = head.reading.speech
        is_read = _read_sounds(head, speech) & _read_lips(head, speech)
        head.reading.is_busy = not (_read_directions(head, speech) and is_read)
        forget_past(head.motion.script, head.now)


@kernel
def _add_look(head: Head, look: int, start: int, end: int) -> None:
    """Make a frame that was heard into a phone, or into more of the last."""
    motion, face = head.motion, head.face
    if look == REST:
        keep_quiet(motion.prosody, end, head.now)
    elif look == motion.script.heard_look:
        lengthen_key(motion.script, end)
        lengthen_phone(motion.prosody, end)
    else:
        if not motion.prosody.in_phrase:
            obey(motion, face.movement, motion.orders.directed, at.WAKE, 0, 0, head.now)
        begins = at.NO_SYLLABLE if face.looks[look].vowel_class == at.CONSONANT else at.UNMARKED
        add_phone(motion.prosody, begins, start, end, head.now)
        _add_sound(head, face.looks[look], face.style, start, end)
    motion.script.heard_look = look


@kernel
def _shown_at(ear: Ear, frame: int) -> int:
    return ear.start + ear.delay + frame * FRAME_TICKS


@stage
def _take_answers(head: Head) -> None:
    """Put what the ear has found into the script. Speech that was said has its phones already."""
    ear, script = head.ear, head.motion.script
    answers = ear.answers
    for number in range(ear.lips_taken, answers.end):
        if not head.face.style.keyframe:
            _add_lips(script, answers[number].lips, _shown_at(ear, number))
    ear.lips_taken = answers.end
    for number in range(answers.first, ear.decided):
        start, ear.delay = _shown_at(ear, number), max(ear.delay - _CATCHING_UP, 0)
        if start > script.said_until + FRAME_TICKS:
            end = min(start + FRAME_TICKS, ear.start + ear.delay + heard_ticks(ear))
            _add_look(head, answers[number].look, start, end)
    answers.first = ear.decided


@kernel
def _drop_sound(head: Head) -> None:
    ear = head.ear
    if ear.start + heard_ticks(ear) > head.motion.script.said_until + FRAME_TICKS:
        _end_utterance(head, head.now)
    ear.sample_rate = head.motion.script.heard_look = 0


@stage
def keep_up(head: Head) -> None:
    """Make the best of sound that comes late, or has stopped coming."""
    ear, now = head.ear, head.now
    if not ear.sample_rate or now < head.motion.script.said_until:
        return
    while ear.answers.end < ear.guessed and _shown_at(ear, ear.answers.end) < now + _URGENT:
        accept_answers(ear, ear.answers.end + 1)
    while ear.decided < ear.answers.end and _shown_at(ear, ear.decided) < now + _URGENT:
        decide_looks(ear, ear.decided + 1)
    _take_answers(head)
    ear.delay += max(now + _LEAST_LEAD - _shown_at(ear, ear.decided), 0)
    if ear.delay > _MOST_DELAY:
        _drop_sound(head)


@kernel
def finish_hearing(head: Head) -> None:
    """Take the sound as over, and use the last of it."""
    if head.ear.sample_rate:
        end_sound(head.ear)
        _take_answers(head)
        _drop_sound(head)


@kernel
def take_sound(head: Head, samples: Pointer, count: int, sample_rate: int, plays_at: int) -> int:
    """Listen to samples up to the HORIZON, and give how many that was."""
    ear = head.ear
    gap = plays_at - ear.start - heard_ticks(ear) if ear.sample_rate == sample_rate else _FOR_EVER
    if abs(gap) > _BREAK:
        finish_hearing(head)
        start_ear(ear, sample_rate)
        ear.start = plays_at
    elif abs(gap) > _JITTER:
        ear.start, ear.delay = ear.start + gap, max(ear.delay - max(gap, 0), 0)
    taken = 0
    while taken < count and ear.start + heard_ticks(ear) < head.now + HORIZON:
        taken += take_samples(ear, offset(samples, taken), count - taken)
        _take_answers(head)
    head.heard_until = ear.start + heard_ticks(ear)
    return taken
