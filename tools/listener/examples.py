"""What the network learns from: each clip's spectra, classes and lips, frame by frame."""

from ctypes import byref
from typing import NamedTuple

import numpy as np

import talkhead as th
from bench.quality.corpus import CorpusClip, Floats, our_lips, standardised
from talkhead.kernels.blocks import numbers
from talkhead.kernels.listen.layout import BANDS, FRAMES_A_SECOND, REST, Ear
from talkhead.kernels.loader import entry
from talkhead.speech.audio import Samples, to_pcm
from talkhead.speech.ipa import sounds
from talkhead.speech.listen.classes import class_of
from talkhead.speech.listen.scores import Table
from tools.listener import noises

SPEEDS = (1.0, 0.87, 0.94, 1.07, 1.15, 1.27)
"""Each clip is also played slower and faster, which makes its talker larger and smaller."""
NOISE_COUNT = 500


class Example(NamedTuple):
    """One clip."""

    spectra: list[Table]
    """At each of SPEEDS, with the loud frames near 1."""
    classes: np.ndarray
    lips: Table
    """Opening and width as our own motion has them, then as tracked, or NaN. Each is in standard
    deviations from its mean in speech."""


def example(clip: CorpusClip, sound: th.Audio, face: th.Face) -> Example:
    """Prepare one clip."""
    samples = sound.samples()
    rates = (round(sound.sample_rate * speed) for speed in SPEEDS)
    spectra = [_levelled(_bands(samples, rate)) for rate in rates]
    times = (np.arange(len(spectra[0])) + 0.5) / FRAMES_A_SECOND
    classes = _classes_at(clip.speech, times)
    fps = FRAMES_A_SECOND / 2
    ours = our_lips(clip.speech, face, fps)
    ours = _at(times, np.arange(len(ours)) / fps, ours)
    spoken = classes != REST
    ours = (ours - ours[spoken].mean(axis=0)) / ours[spoken].std(axis=0)
    real = np.full_like(ours, np.nan)
    if len(clip.times):
        real[spoken] = _at(times[spoken], clip.times, standardised(clip.lips))
    return Example(spectra, classes, np.hstack([ours, real]).astype(np.float32))


def noise_spectra() -> Table:
    """Noises x frames x bands."""
    random = np.random.default_rng(0)
    sounds = (noises.any_noise(random) for _ in range(NOISE_COUNT))
    scaled = ((sound / (sound.std() + 1e-12)).astype(np.float32) for sound in sounds)
    return np.array([_levelled(_bands(sound, noises.RATE)) for sound in scaled])


def _bands(samples: Samples, rate: int) -> Table:
    """The power in each band of each frame, as the engine measures it at full volume."""
    pcm, ear = to_pcm(samples / (np.abs(samples).max() + 1e-12)), Ear()
    rows: list[Table] = []
    power = numbers(ear.spectrum.power, np.float32)[1 : 1 + BANDS]
    # No more than one frame ends in so few bytes.
    step = 2 * (rate // FRAMES_A_SECOND - 2)
    for start in range(0, len(pcm), step):
        piece = pcm[start : start + step]
        entry("listen")(byref(ear), piece, len(piece) // 2, rate)
        ear.answers.first = ear.decided
        if ear.network.frames > len(rows):
            rows.append(power.copy())
    return np.array(rows)


def _levelled(bands: Table) -> Table:
    return np.asarray(bands / (np.quantile(bands.max(axis=1), 0.98) + 1e-12), np.float32)


def _at(times: Floats, known: Floats, lips: Floats) -> Floats:
    return np.column_stack([np.interp(times, known, lips[:, measure]) for measure in (0, 1)])


def _classes_at(speech: th.Speech, times: Floats) -> np.ndarray:
    """The first sound of a diphthong takes most of it."""
    classes = np.full(len(times), REST)
    for phone in speech.phones:
        parts = sounds(phone.ipa)
        for index, sound in enumerate(parts):
            start = phone.start + (phone.end - phone.start) * (index / len(parts)) ** 0.7
            first, last = times.searchsorted([start, phone.end])
            classes[first:last] = class_of(sound)
    return classes
