"""Random stretches of the examples, as if heard in other rooms and through other microphones."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from talkhead.kernels.listen import layout
from talkhead.kernels.listen.layout import BANDS, FRAMES_AHEAD
from talkhead.speech.listen.scores import Table
from tools.listener.examples import SPEEDS, Example

SIZE = 32
FRAMES = 240
NOISE_ALONE = 3
"""So many of a batch hold no speech."""


JUMPS_A_FRAME = 0.03
DECIBEL = np.log(10) / 10
_TIME = np.arange(FRAMES + FRAMES_AHEAD)
_KNOTS = np.linspace(0, _TIME[-1], 20)


class Batches:
    """Draws each example in proportion to its share."""

    def __init__(self, examples: list[Example], shares: list[float], noises: Table) -> None:
        self._examples, self._noises = examples, torch.tensor(noises)
        self._shares = np.array(shares) / sum(shares)
        self._random = np.random.default_rng(0)

    def draw(self) -> tuple[Tensor, Tensor, Tensor]:
        """The network's inputs, and the classes and lips that it should give."""
        chosen = self._random.choice(len(self._examples), SIZE, p=self._shares)
        stretches = zip(*(self._stretch(self._examples[n]) for n in chosen), strict=True)
        speech, classes, lips = (torch.tensor(np.array(part)) for part in stretches)
        speech[:NOISE_ALONE], classes[:NOISE_ALONE], lips[:NOISE_ALONE] = 0, 0, torch.nan
        speech = _in_another_voice(speech)
        speech[NOISE_ALONE:] += (speech.roll(1, 0) * _chance(0.15) * _decibels(-35, -18))[
            NOISE_ALONE:
        ]
        loudness = _chance(0.8) * _decibels(-60, -8)
        loudness[:NOISE_ALONE] = _decibels(-25, 0)[:NOISE_ALONE]
        mixed = _through_microphone(_with_echo(speech) + self._noise() * loudness)
        return inputs(mixed * _decibels(-48, -8)), classes, lips

    def _stretch(self, example: Example) -> tuple[Table, np.ndarray, Table]:
        random = self._random
        version = random.integers(len(SPEEDS))
        pace, length = random.uniform(0.8, 1.25), len(example.classes)
        # A stretch may overhang its clip, since voices begin and end in digital silence.
        start = random.uniform(-40, max(length - FRAMES * pace + 40, 0))
        steps = np.exp(np.interp(_TIME, _KNOTS, random.normal(0, 0.2, len(_KNOTS)))) * pace
        frames = start + steps.cumsum()
        # Jumps within the clip keep the network from learning its sentences by heart.
        for cut in np.flatnonzero(random.random(len(frames)) < JUMPS_A_FRAME):
            alike = np.flatnonzero(
                example.classes == example.classes.take(int(frames[cut]), mode="clip")
            )
            frames[cut:] += random.choice(alike) - frames[cut]
        inside = (frames >= 0) & (frames < length)
        spectra = example.spectra[version]
        rows = spectra.take((frames / SPEEDS[version]).astype(int), axis=0, mode="clip")
        at = frames.astype(int).clip(0, length - 1)[:FRAMES]
        lips = np.where(inside[:FRAMES, None], example.lips[at], np.float32("nan"))
        return rows * inside[:, None], example.classes[at] * inside[:FRAMES], lips

    def _noise(self) -> Tensor:
        count, length, _ = self._noises.shape
        time = torch.arange(FRAMES + FRAMES_AHEAD)
        frames = torch.randint(length - len(time), (SIZE, 1)) + time
        noise = self._noises[torch.randint(count, (SIZE, 1)), frames]
        begins = torch.randint(FRAMES, (SIZE, 1, 1)) * _chance(0.25)
        return noise * (time[:, None] >= begins)


def inputs(power: Tensor) -> Tensor:
    """What the kernel makes of levels, for a batch. Half begin as if in mid-stream."""
    levels = 10 * torch.log10(power + 1e-14)
    loudest = levels.amax(2, keepdim=True)
    before = (loudest.amax(1, keepdim=True) + torch.randn(len(power), 1, 1) * 4) - 200 * _chance(
        0.5
    )
    fall = torch.arange(power.shape[1])[:, None] * layout.PEAK_FALL
    peak = (loudest + fall).cummax(1).values.maximum(before) - fall
    peak = peak.clamp(min=layout.LEAST_PEAK)
    relative = (levels - peak + layout.LEVEL_RANGE).clamp(min=0)
    # Hiding a few bands keeps the network from leaning on any one.
    hidden = torch.arange(BANDS) - torch.randint(BANDS, (SIZE, 1, 1))
    relative *= (hidden < 0) | (hidden >= torch.randint(-2, 8, (SIZE, 1, 1)))
    return torch.cat([relative, peak - layout.PEAK_ZERO], 2) * layout.LEVEL_SCALE


def _chance(share: float) -> Tensor:
    return torch.rand(SIZE, 1, 1) < share


def _decibels(low: float, high: float) -> Tensor:
    return 10 ** ((low + (high - low) * torch.rand(SIZE, 1, 1)) / 10)


def _in_another_voice(power: Tensor) -> Tensor:
    """Move the formants apart from each other, and let the contrast and the colour wander."""
    shifts = functional.interpolate(torch.randn(SIZE, 1, 6) * 0.7, BANDS, mode="linear")
    sources = (torch.arange(BANDS) + shifts).clamp(0, BANDS - 1)
    mixing = (1 - (sources - torch.arange(BANDS)[:, None]).abs()).clamp(min=0)
    knots = torch.randn(SIZE, 1, len(_KNOTS), 8) * 2.5
    wander = functional.interpolate(knots, power.shape[1:], mode="bilinear")[:, 0]
    contrast = 1 + 0.1 * torch.randn(SIZE, 1, 1).clamp(-2, 2)
    levels = (torch.log(power + 1e-20) @ mixing) * contrast
    return torch.exp(levels + (wander + torch.randn_like(power)) * DECIBEL)


def _with_echo(power: Tensor) -> Tensor:
    time = torch.arange(power.shape[1], dtype=torch.float32)
    delay = time[:, None] - time
    echoing = SIZE // 3
    decay = torch.rand(echoing, 1, 1) * 5 + 1
    tails = torch.exp(-delay.clamp(0, 60) / decay) * ((delay > 0) & (delay < 60))
    power[-echoing:] += tails @ power[-echoing:] * torch.rand(echoing, 1, 1) ** 2 * 0.25
    return power


def _through_microphone(power: Tensor) -> Tensor:
    colour = functional.interpolate(torch.randn(SIZE, 1, 7) * 4, BANDS, mode="linear")
    top = torch.randint(BANDS * 2 // 3, BANDS, (SIZE, 1, 1))
    cut = (torch.arange(BANDS) - top).clamp(0, 5) * 15 * _chance(0.15)
    return power * 10 ** ((colour - cut) / 10)
