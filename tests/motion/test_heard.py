"""Phones and their sound together."""

import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import talkhead as th
from talkhead.motion.clear import lengthen
from talkhead.motion.style import Style
from talkhead.motion.timeline import LOOK_AHEAD, Timeline
from talkhead.pose_layout import MOUTH_PART
from talkhead.speech.listen import listen

EXAMPLES = Path(__file__).parents[2] / "examples"
OPENING, RATE = 0, 16000


@pytest.fixture(scope="module")
def hello():
    read = th.Speech.read(EXAMPLES / "hello.lab")
    return read.replace(audio=th.Audio.from_array(read.audio.samples(RATE), RATE))


def mouths(timeline, times):
    return [timeline.pose(time).values[MOUTH_PART].tolist() for time in times]


def timeline_of(face, speech=None):
    timeline = Timeline(face.block, 1 / 30, idle=0)
    if speech:
        timeline.add(speech, 0, Style())
    return timeline


def cut(speech, firsts):
    """Chunks that begin at these phones."""
    samples = speech.audio.samples()
    for first, last in zip([0, *firsts], [*firsts, None], strict=True):
        phones = speech.phones[first:last]
        start = phones[0].start
        sound = samples[round(start * RATE) : last and round(phones[-1].end * RATE)]
        moved = [
            phone._replace(start=phone.start - start, end=phone.end - start) for phone in phones
        ]
        yield start, speech.replace(phones=moved, audio=th.Audio.from_array(sound, RATE))


def test_a_syllable_that_is_said_weakly_opens_less(hello, lips):
    samples = hello.audio.samples()
    five = next(phone for phone in reversed(hello.phones) if phone.ipa == "aɪ")
    samples[round(five.start * RATE) : round(five.end * RATE)] *= 0.1
    weak = hello.replace(audio=th.Audio.from_array(samples, RATE))
    frame = round(50 * (five.start + five.end))
    assert lips(weak)[frame, OPENING] < lips(hello)[frame, OPENING] - 0.01


@pytest.mark.parametrize("fps", [15, 30, 60])
def test_closures_stay_sealed_and_the_movement_keeps_its_size(hello, lips, fps):
    opening = lips(hello, fps)[:, OPENING]
    sealed = np.flatnonzero(opening < 1e-4) / fps
    for start, end, _, ipa in hello.phones:
        if ipa in ("p", "b", "m"):
            assert ((start - 0.04 <= sealed) & (sealed <= end + 0.04)).any()
    assert opening.std() > 0.85 * lips(hello.replace(audio=None), fps)[:, OPENING].std()


def test_keyframes_and_sound_that_is_no_speech_change_nothing(hello, lips):
    bare = hello.replace(audio=None)
    assert (lips(hello, motion="keyframe")[:430] == lips(bare, motion="keyframe")[:430]).all()
    silent = hello.replace(audio=th.Audio.silence(hello.duration, RATE))
    assert lips(silent)[:430] == pytest.approx(lips(bare)[:430], abs=0.005)


@settings(max_examples=5)
@given(firsts=st.sets(st.integers(1, 36), min_size=1, max_size=20))
def test_chunks_that_come_just_in_time_equal_the_whole(face, hello, firsts):
    times = np.arange(0, hello.duration + 0.3, 1 / 30)
    live, chunks, shown = timeline_of(face), list(cut(hello, sorted(firsts))), []
    for time in times:
        while chunks and chunks[0][0] <= time + LOOK_AHEAD:
            start, chunk = chunks.pop(0)
            live.add(chunk, start, Style(), more=bool(chunks))
        shown += mouths(live, [time])
    assert shown == mouths(timeline_of(face, hello), times)


def test_a_pose_is_the_same_whichever_were_asked_for_before(face, hello):
    speech, times = th.Speech.join([hello] * 10), np.arange(0.3, 45, 0.37)
    in_order = mouths(timeline_of(face, speech), times)
    jumps = [0, 4, 59, 60, 110, 120]
    assert mouths(timeline_of(face, speech), times[jumps]) == [in_order[n] for n in jumps]


def test_listening_once_gives_the_lips_that_motion_would_hear(hello, lips):
    heard = listen(hello.audio)
    assert (lips(heard) == lips(heard.replace(lips=()))).all()
    assert (lips(heard) == lips(heard.replace(audio=None))).all()
    assert not heard.replace(audio=th.Audio.silence(1, RATE)).lips


def test_heard_lips_follow_lengthened_phones(hello):
    heard = listen(hello.audio)
    longer = lengthen(heard, Style(clear=3, lengthen=True))
    before, after = (np.frombuffer(s.lips[0].frames, np.int8)[::3] for s in (heard, longer))
    middles = ([int(50 * (p.start + p.end)) for p in s.phones] for s in (heard, longer))
    assert np.corrcoef(before[next(middles)], after[next(middles)])[0, 1] > 0.95


def test_a_long_sound_is_read_only_as_it_is_shown_and_in_flat_memory(face, hello):
    read = []

    def endless():
        while True:
            read.append(True)
            yield hello.audio.samples()

    timeline = timeline_of(face, hello.replace(audio=th.Audio(endless, 3600 * RATE, RATE)))
    timeline.pose(0)
    assert len(read) == 1
    tracemalloc.start()
    held = []
    for time in range(120):
        timeline.pose(time)
        held.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert max(held[90:]) < max(held[10:40]) + 15_000


def test_a_sound_that_fails_leaves_the_phones_to_move_the_lips(hello, lips):
    def broken():
        raise th.SpeechError("The file has gone.")

    failing = hello.replace(audio=th.Audio(broken, hello.audio.length, RATE))
    assert lips(failing)[:430] == pytest.approx(lips(hello.replace(audio=None))[:430], abs=0.005)
