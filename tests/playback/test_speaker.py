import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import talkhead as th
from talkhead.playback.sample_writer import AHEAD
from talkhead.playback.speaker import STALL_TIMEOUT
from talkhead.speech.audio import Audio
from talkhead.testing import FakeSpeaker

# The steepest step of the test's hum at 48 kHz, and a little for its fades.
SMOOTH = 0.5 * 2 * np.pi * 440 / 48_000 + 0.003


def run(head, seconds, step=0.02):
    events = []
    for _ in range(round(seconds / step)):
        head.speaker.advance(step)
        events += head.events()
    return events


def loud(speaker):
    """The times of the samples that are not silent."""
    return np.flatnonzero(np.abs(speaker.played) > 1e-3) / speaker.sample_rate


@pytest.fixture
def speaker():
    return FakeSpeaker()


@pytest.fixture
def head(face, speaker):
    return th.Head(face, speaker)


@given(
    st.lists(st.integers(1, 40), min_size=1, max_size=6),
    st.sampled_from([8000, 16_000, 22_050, 22_051, 44_100, 48_000]),
)
def test_chunks_join_with_no_gap_or_click(face, tone, lengths, rate):
    speaker, since = FakeSpeaker(), 0
    head = th.Head(face, speaker)
    for length in [*lengths, 5]:
        head.say(tone(length / 100, rate, since / 100), more=True)
        since += length
    start = run(head, since / 100 + 0.3)[0].time
    heard = speaker.played[round(start * 48_000) :][: since * 480]
    meant = 0.5 * np.sin(2 * np.pi * 440 * np.arange(len(heard)) / 48_000)
    assert np.abs(heard - meant)[480:-480].max() < 0.002


@pytest.mark.parametrize("wait", np.arange(0.44, 0.7, 0.02))
def test_a_late_chunk_loses_no_sound_and_makes_no_click(head, speaker, tone, wait):
    head.say(tone(0.5003), more=True)
    run(head, wait, 0.01)
    head.say(tone(0.5, since=0.5003, words=[(0, 0.5, "late")]))
    word = next(event for event in run(head, 1) if event.kind == "word")
    assert np.abs(np.diff(speaker.played)).max() < SMOOTH
    assert np.square(speaker.played).sum() / 48_000 == pytest.approx(0.125, rel=0.02)
    assert loud(speaker)[-1] == pytest.approx(word.time + 0.5, abs=0.001)


def test_interrupt_fades_the_sound_and_spares_the_next_sentence(head, speaker, tone):
    head.say(tone(30))
    start = run(head, 1)[0].time
    heard = head.interrupt()
    head.interrupt()
    run(head, 1)
    assert loud(speaker)[-1] < 1 + 0.05 + 0.08
    assert heard.duration == pytest.approx(loud(speaker)[-1] - start, abs=0.002)
    head.say(tone(5))
    run(head, 1)
    head.interrupt()
    head.say(tone(0.5))
    end = run(head, 1)[-1]
    assert loud(speaker)[-1] == pytest.approx(end.time, abs=0.001)
    assert np.abs(np.diff(speaker.played)).max() < SMOOTH


def test_sound_and_time_run_on_through_a_stall_of_the_loop(head, speaker, tone):
    head.say(tone(5))
    speaker.advance(2)
    assert head.frame().time == pytest.approx(2)
    run(head, 4)
    assert np.diff(loud(speaker)).max() < 0.001


def test_after_a_very_long_stall_the_rest_is_still_heard(head, speaker, tone):
    head.say(tone(AHEAD + 2, 8000))
    speaker.advance(AHEAD + 20)
    assert head.speaking
    run(head, 3)
    assert np.square(speaker.played).sum() / 48_000 == pytest.approx(0.125 * (AHEAD + 2), rel=0.01)


def test_the_face_waits_for_a_stalled_card_but_not_for_ever(head, speaker):
    run(head, 1)
    speaker.card.stalled = True
    assert run(head, 2) == []
    assert head.time < 1.15
    assert [event.kind for event in run(head, STALL_TIMEOUT)] == ["sound_lost"]
    assert head.time > 2.5
    speaker.card.stalled = False
    assert [event.kind for event in run(head, 0.2)] == ["sound_restored"]


@pytest.mark.parametrize("new_rate", [48_000, 44_100])
def test_the_face_outlives_its_card_and_the_sound_returns(head, speaker, tone, new_rate):
    head.say(tone(20, 8000))
    run(head, 1)
    speaker.card.plugged = False
    assert [event.kind for event in run(head, 3)] == ["sound_lost"]
    assert head.time == pytest.approx(4, abs=0.01)
    assert speaker.problem == "There is no sound device."
    speaker.card.plugged, speaker.card.sample_rate = True, new_rate
    assert [event.kind for event in run(head, 3)] == ["sound_restored"]
    speaker.card.played.clear()
    since = head.time
    (end,) = run(head, 15)
    assert since + loud(speaker)[-1] + 0.09 == pytest.approx(end.time, abs=0.015)


@pytest.mark.parametrize("speed", [0.999, 1.001])
def test_time_follows_the_cards_crystal(face, speed):
    speaker = FakeSpeaker(1000, record=False)
    speaker.card.speed = speed
    head = th.Head(face, speaker)
    run(head, 300, 1)
    assert head.time == pytest.approx(300 * speed, abs=0.002)


def test_volume_and_offset(face, tone):
    speaker = FakeSpeaker(volume=0.5, offset=0.2)
    head = th.Head(face, speaker)
    head.say(tone(2))
    run(head, 1)
    assert head.time == pytest.approx(0.8)
    assert speaker.played.max() == pytest.approx(0.25, abs=0.005)
    speaker.volume = 0
    run(head, 1)
    assert loud(speaker)[-1] < 1.11
    with pytest.raises(th.TalkheadError, match="volume"):
        speaker.volume = float("nan")


def test_damaged_sound_is_reported_and_the_next_plays(head, speaker, tone):
    def damaged():
        yield np.zeros(100, np.float32)
        raise th.SpeechError("damaged")

    head.say(tone(1).replace(audio=Audio(damaged, 22_050, 22_050)))
    head.say(tone(1))
    events = run(head, 2.5)
    assert [event.kind for event in events] == ["error", "start", "end", "start", "end"]
    assert loud(speaker)[0] == pytest.approx(events[3].time, abs=0.001)


def test_a_long_recording_is_read_only_a_little_ahead(head, tone):
    pulled = []

    def endless():
        while True:
            pulled.append(1)
            yield np.zeros(8000, np.float32)

    head.say(tone(1).replace(audio=Audio(endless, 3600 * 8000, 8000)))
    run(head, 2)
    assert len(pulled) <= AHEAD + 4


def test_a_head_has_one_clock(face, speaker):
    with pytest.raises(th.TalkheadError, match="not both"):
        th.Head(face, speaker, clock=lambda: 0)
