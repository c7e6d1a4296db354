from pathlib import Path

import numpy as np
import pytest

import talkhead as th
from bench.firmware.late_sound import heard_lips
from bench.quality.lips import is_closure, sealed_near
from bench.quality.listening import FPS
from tools.listener import noises

HELLO = th.Speech.read(Path(__file__).parents[2] / "examples/hello.lab")


@pytest.fixture(scope="module")
def face():
    return th.Face.load(size=(32, 32))


@pytest.mark.parametrize("rate", [16000, 24000])
@pytest.mark.parametrize(("ahead", "least"), [(0.25, 0.98), (0.12, 0.85), (0.06, 0.8)])
def test_the_lips_follow_late_sound_and_still_shut(face, rate, ahead, least):
    best, late = (heard_lips(face, HELLO.audio, rate, seconds) for seconds in (1.2, ahead))
    assert np.corrcoef(best[:, 0], late[:, 0])[0, 1] > least
    closures = list(filter(is_closure, HELLO.phones))
    assert sum(sealed_near(late, FPS, closures)) >= sum(sealed_near(best, FPS, closures)) - 1 > 2


def test_sound_that_is_already_playing_moves_the_lips_a_little_later(face):
    best, late = (heard_lips(face, HELLO.audio, 16000, seconds)[:, 0] for seconds in (1.2, -0.1))
    lags = [np.corrcoef(best[: len(best) - lag], late[lag:])[0, 1] for lag in range(FPS // 2)]
    assert max(lags) > 0.8
    assert np.argmax(lags) / FPS < 0.22


def test_late_music_and_noise_leave_the_mouth_shut(face):
    random, openings = np.random.default_rng(1), []
    for _ in range(8):
        noise = noises.any_noise(random)
        sound = th.Audio.from_array(0.3 * noise / np.abs(noise).max(), noises.RATE)
        openings += heard_lips(face, sound, noises.RATE, 0.12)[:, 0].tolist()
    assert np.mean(np.greater(openings, 0.03)) < 0.02
