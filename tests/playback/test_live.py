import time
from argparse import Namespace

import numpy as np
import pytest

import talkhead as th
from talkhead.cli import live
from talkhead.speech.load import Source
from talkhead.testing import FakeClock, FakeDisplay

MUTE = Namespace(mute=True)


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """Time passes only in `sleep`, which also lets the voice's thread run."""
    clock, yield_to_threads = FakeClock(), time.sleep

    def sleep(seconds):
        yield_to_threads(0.001)
        clock.advance(seconds + 0.002)

    monkeypatch.setattr(time, "monotonic", clock)
    monkeypatch.setattr(time, "sleep", sleep)
    return clock


def test_ticks_neither_drift_nor_rush_after_a_stall(clock):
    times = []
    for _ in live.ticks(10):
        times.append(clock())
        clock.advance(2.05 if len(times) == 50 else 0.03)
        if len(times) == 100:
            break
    assert times[-1] == pytest.approx(11.802)
    assert np.diff(times).min() > 0.04


def test_play_ends_with_the_mouth_at_rest(face, tone):
    display = FakeDisplay()
    live.play(MUTE, Source(speech=[tone(0.2), tone(0.2)]), face, display, 30, {"idle": 0})
    rest, *frames = display.frames
    assert any(frame.pose != rest.pose for frame in frames)
    assert np.array_equal(frames[-1].pixels, rest.pixels)


def test_closing_the_display_stops_an_endless_voice(face, tone):
    display, made = FakeDisplay(), []

    def voice():
        while True:
            made.append(tone(5, 1000))
            display.closed = len(made) > 2
            yield made[-1]

    live.play(MUTE, Source(speech=voice()), face, display, 30, {})
    assert len(made) < 10


def test_a_voices_error_is_raised_after_what_it_did_say(face, tone):
    def voice():
        yield tone(0.2)
        raise th.SpeechError("hoarse")

    display = FakeDisplay()
    with pytest.raises(th.SpeechError, match="hoarse"):
        live.play(MUTE, Source(speech=voice()), face, display, 30, {})
    assert display.frames[-1].time > 0.2
