"""Speech in white noise, and the sounds that check a viewer's headphones."""

import numpy as np
from numpy.typing import NDArray

import talkhead as th

Samples = NDArray[np.floating]

SAMPLE_RATE = 48_000
# The noise has this RMS in every clip, and the speech is scaled. So loudness gives no condition
# away, and a volume that was comfortable in the sound check stays so.
NOISE_RMS = 0.04
_BEEP_HZ = 700
_BEEP_SECONDS = 0.2


def noise(seconds: float, rng: np.random.Generator) -> Samples:
    """Gaussian white noise, up to half the sample rate."""
    samples = rng.standard_normal(round(seconds * SAMPLE_RATE))
    return samples * (NOISE_RMS / _rms(samples))


def in_noise(speech: th.Speech, snr_db: float, seconds: float, rng: np.random.Generator) -> Samples:
    """Mix speech into noise. Its level is its RMS from the first phone to the last."""
    assert speech.audio
    mixed = noise(seconds, rng)
    clean = speech.audio.samples(SAMPLE_RATE)[: len(mixed)]
    start, end = (round(time * SAMPLE_RATE) for time in spoken_span(speech))
    mixed[: len(clean)] += clean * (_level(snr_db) / _rms(clean[start:end]))
    return mixed


def beeps(count: int, snr_db: float, seconds: float) -> Samples:
    """Beeps in silence, each as loud as speech at that ratio."""
    time = np.arange(round(_BEEP_SECONDS * SAMPLE_RATE)) / SAMPLE_RATE
    beep = np.sin(2 * np.pi * _BEEP_HZ * time) * np.hanning(len(time))
    beep *= _level(snr_db) / _rms(beep)
    samples = np.tile(np.pad(beep, (len(beep), 0)), count)
    return np.pad(samples, (0, round(seconds * SAMPLE_RATE) - len(samples)))


def spoken_span(speech: th.Speech) -> tuple[float, float]:
    """When the first phone starts and the last ends."""
    spoken = [phone for phone in speech.phones if phone.ipa]
    return spoken[0].start, spoken[-1].end


def _level(snr_db: float) -> float:
    return NOISE_RMS * 10 ** (snr_db / 20)


def _rms(samples: Samples) -> float:
    return float(np.sqrt(np.mean(np.square(samples))))
