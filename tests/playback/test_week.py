import gc
import weakref

import pytest

import talkhead as th
from bench.live.week import live
from talkhead.testing import FakeSpeaker


def test_mixed_use_does_not_drift():
    first, *_, last = live(periods=3, seconds=300, between=15)
    assert abs(last.error) < 0.002
    assert last.lag == pytest.approx(first.lag, abs=0.03)


def test_nothing_is_kept_of_speech_that_is_over(face, tone):
    speaker = FakeSpeaker(1000, record=False)
    head, said = th.Head(face, speaker), []
    for count in range(300):
        speech = tone(0.2, 1000, words=[(0, 0.2, "ah")])
        said += map(weakref.ref, (speech, speech.audio, head.say([speech, speech])))
        speaker.advance(0.6 if count % 3 else 0.2)
        head.interrupt()
        head.frame()
    gc.collect()
    assert not any(kept() for kept in said[:-150])
