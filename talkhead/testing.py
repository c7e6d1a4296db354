"""Fakes for testing firmware with no sound card, no screen and no waiting."""

from typing import Self

import numpy as np

from talkhead.errors import DeviceError, check_range
from talkhead.outputs.displays.fake_bus import FakeBus as FakeBus
from talkhead.playback.audio_device import Fill
from talkhead.playback.speaker import Speaker
from talkhead.render.frame import Frame
from talkhead.speech.audio import Samples


class FakeClock:
    """A clock for `Head(face, clock=...)` that moves only when told to."""

    def __init__(self) -> None:
        self._now = 0.0

    def __call__(self) -> float:
        return self._now

    def advance(self, seconds: float) -> None:
        """Let time pass."""
        self._now += check_range("seconds", seconds, 0, 1e9)


class FakeCard:
    """The sound card inside a FakeSpeaker. Set its attributes to make it misbehave."""

    def __init__(self, sample_rate: int, latency: float, record: bool) -> None:
        self.sample_rate = sample_rate
        """The only rate that it accepts. A change counts when it is next plugged in."""
        self.plugged = True
        self.stalled = False
        self.speed = 1.0
        """Its crystal against the computer's: 1.0001 gains 9 s a day."""
        self.buffer_seconds = 0.02
        """How much it asks for at once. More makes a long wait quicker to simulate."""
        self.played: list[Samples] = []
        self._latency = latency
        self._record = record
        self._fill: Fill | None = None
        self._now = self._due = 0.0

    def now(self) -> float:
        """See AudioDevice."""
        return self._now

    def open(self, fill: Fill, sample_rate: int | None) -> int:
        """See AudioDevice."""
        if not self.plugged:
            raise DeviceError("There is no sound device.")
        self._fill, self._due = fill, self._now
        return self.sample_rate

    def start(self) -> None:
        """See AudioDevice."""
        self.advance(0)

    def alive(self) -> bool:
        """See AudioDevice."""
        return self._fill is not None and self.plugged

    def close(self) -> None:
        """See AudioDevice."""
        self._fill = None

    def advance(self, seconds: float) -> None:
        """Let time pass, asking for each buffer `latency` before it is heard."""
        end = self._now + check_range("seconds", seconds, 0, 1e9)
        size = round(self.buffer_seconds * self.sample_rate)
        if not self.plugged:
            self.close()
        while self._fill is not None and not self.stalled and self._due - self._latency <= end:
            self._now = max(self._now, self._due - self._latency)
            buffer = np.empty(size, np.float32)
            self._fill(buffer, self._due - self._now)
            self._due += size / (self.sample_rate * self.speed)
            if self._record:
                self.played.append(buffer)
        self._now, self._due = end, max(self._due, end)


class FakeSpeaker(Speaker):
    """The real Speaker on an imaginary card, whose time moves only when told to."""

    def __init__(
        self,
        sample_rate: int = 48_000,
        *,
        volume: float = 1.0,
        offset: float = 0.0,
        latency: float = 0.08,
        record: bool = True,
    ) -> None:
        self.card = FakeCard(sample_rate, latency, record)
        super().__init__(volume=volume, offset=offset, card=self.card)

    def advance(self, seconds: float) -> None:
        """Let time pass."""
        self.card.advance(seconds)

    @property
    def played(self) -> Samples:
        """All that the card has been given. Sample n is heard at n / sample_rate seconds."""
        return np.concatenate([np.empty(0, np.float32), *self.card.played])


class FakeDisplay:
    """A display that keeps a copy of every frame. Set `closed` to act a closed window."""

    def __init__(self, size: tuple[int, int] = (240, 240)) -> None:
        self.size = size
        self.closed = self.holding = False
        self.frames: list[Frame] = []

    def show(self, frame: Frame) -> None:
        """Keep the frame."""
        self.frames.append(Frame(frame.time, frame.pixels.copy(), frame.dirty, frame.pose))

    def close(self) -> None:
        """Set `closed`."""
        self.closed = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
