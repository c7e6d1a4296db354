"""A head with no clock, for programs that carry the sound and the pictures away themselves."""

from typing import Any

import numpy as np

from talkhead.face.face import Face
from talkhead.playback.audio_device import AudioDevice, Fill
from talkhead.playback.head import Head
from talkhead.playback.speaker import Speaker
from talkhead.render.frame import Frame
from talkhead.speech.audio import Samples, check_sample_rate, to_pcm


class PairedHead(Head):
    """A Head whose time moves only with `pair`. The other keywords are those of Head."""

    def __init__(self, face: Face, sample_rate: int, *, fps: float = 30, **options: Any) -> None:
        self.sample_rate = check_sample_rate(sample_rate)
        self._device = _PulledDevice(self.sample_rate)
        super().__init__(face, Speaker(card=self._device), fps=fps, **options)
        self.fps = fps
        self._pairs = 0

    def pair(self, *, copy: bool = True) -> tuple[Frame, bytes]:
        """The next frame, and the 16-bit mono sound to play while it shows. Silence is zeros."""
        frame = self.frame(copy=copy)
        self._pairs += 1
        samples = self._device.pull(round(self._pairs * self.sample_rate / self.fps))
        return frame, to_pcm(samples)


class _PulledDevice(AudioDevice):
    """An AudioDevice whose clock is the count of the samples taken from it."""

    def __init__(self, sample_rate: int) -> None:
        self._sample_rate = sample_rate
        self._taken = 0

    def pull(self, until: int) -> Samples:
        samples = np.empty(until - self._taken, np.float32)
        self._fill(samples, 0.0)
        self._taken = until
        return samples

    def now(self) -> float:
        return self._taken / self._sample_rate

    def open(self, fill: Fill, sample_rate: int | None) -> int:
        self._fill = fill
        return self._sample_rate

    def alive(self) -> bool:
        return True
