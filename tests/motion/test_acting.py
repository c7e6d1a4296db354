from pathlib import Path

import numpy as np
import pytest

import talkhead as th
from talkhead.speech.directions import Direction
from talkhead.testing import FakeClock

RELEASED = Path(__file__).parents[1] / "released"
FACES = ["default", "man", "toon", RELEASED / "format-1/photo", RELEASED / "format-2/figure"]
MOODS = ["happy", "concerned", "thinking", "surprised"]


def middles(speech, face, **style):
    """The pose at the middle of each phone but the first and the last."""
    poses = [pose for _, pose in th.poses(speech, face, 100, idle=0, **style)]
    return [poses[round(50 * (one.start + one.end))] for one in speech.phones[1:-1]]


def watch(head, clock, seconds):
    return [(clock.advance(0.02), head.pose())[1] for _ in range(round(seconds / 0.02))]


@pytest.mark.parametrize("mood", MOODS)
@pytest.mark.parametrize("name", FACES, ids=lambda name: Path(name).name)
def test_a_mood_shows_in_speech_and_the_speech_still_shows(say, name, mood):
    face, speech = th.Face.load(name, lazy=True), say("_:0.6 a p i m u b a _", length=0.2)
    plain, acted = middles(speech, face), middles(speech, face, expression=mood)
    shift = np.subtract(acted[0].anchors, plain[0].anchors)
    assert np.abs(shift).max() > 0.03
    before, after = (np.array([face.measure(pose) for pose in poses]) for poses in (plain, acted))
    assert np.allclose(after[:, 0], before[:, 0], atol=0.005)
    assert (after[1::2, 0] < 0.005).all()
    spread, rounded = after[2, 2] - after[4, 2], before[2, 2] - before[4, 2]
    assert spread > 0.7 * rounded > 0


def test_a_laugh_pulses_a_resting_mouth_and_ends(face):
    head = th.Head(face, clock=(clock := FakeClock()), idle=False)
    rest = head.pose()
    head.laugh()
    poses = watch(head, clock, 3)
    opening = np.array([face.measure(pose)[0] for pose in poses])
    peaks = (opening[1:-1] > opening[:-2]) & (opening[1:-1] >= opening[2:])
    assert peaks.sum() >= 3 and max(pose.eyes.get("happy", 0) for pose in poses) > 0.9
    assert poses[-1] == rest


def test_a_laugh_does_not_open_a_closure(face, say):
    speech = say("_ a p a m a b a _", length=0.12)
    laughing = middles(speech.replace(directions=(Direction(0, "gesture", "laugh"),)), face)
    assert all(face.measure(pose)[0] < 0.005 for pose in laughing[1::2])
    assert laughing[3].eyes["happy"] > 0.9


@pytest.mark.parametrize("stopped", [False, True])
def test_directions_act_at_their_time_and_end_with_the_utterance(face, say, stopped):
    directions = Direction(1, "expression", "concerned"), Direction(1, "look", "left")
    head = th.Head(face, clock=(clock := FakeClock()), idle=False, expression="happy")
    head.say(say("a i " * 12).replace(directions=directions))
    before, during = watch(head, clock, 0.7)[-1].eyes, watch(head, clock, 1.3)[-1].eyes
    if stopped:
        head.interrupt()
    after = watch(head, clock, 2.5)[-1].eyes
    assert before == after == {"happy": 1}
    assert during["concerned"] == 1 and during["look_left"] > 0.5 and "happy" not in during
