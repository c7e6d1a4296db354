"""Keeps the buffer written ahead: decodes, resamples and joins sounds, outside the callback."""

from collections import deque
from collections.abc import Iterator
from math import gcd

import numpy as np

from talkhead.playback.sample_buffer import SampleBuffer
from talkhead.speech.audio import Audio, Samples

AHEAD = 10.0
"""Seconds of sound kept ready, and so the longest stall of the caller's loop that is not heard."""

# Each block pays for setting up a resampler, so they are long.
_BLOCK_SECONDS = 1.0
# A sound that starts this close to the end of the last one continues it.
_JOIN_SECONDS = 0.005
# Sound that starts or stops dead would click.
_EDGE_SECONDS = 0.004
# Covers an edge, and the reach of the resampling filter.
OVERLAP_SECONDS = 0.01


class SampleWriter:
    """A queue of sounds with their starting times, in seconds of the buffer."""

    def __init__(self, buffer: SampleBuffer) -> None:
        self._buffer = buffer
        self._waiting: deque[tuple[float, Audio]] = deque()
        self._blocks: Iterator[Samples] | None = None
        self._run: _Run | None = None
        self._last_begun = 0.0

    def add(self, audio: Audio, start: float) -> None:
        """Queue a sound, no earlier than the end of the one before."""
        self._waiting.append((start, audio))
        self._mark_limit()

    def drop(self) -> None:
        """Fade out, and forget everything queued."""
        self._waiting.clear()
        self._blocks = self._run = None
        self._buffer.drop()

    def drop_from(self, start: float) -> None:
        """Forget the sounds from `start` on. The one before was written with its own fade."""
        self._waiting = deque(sound for sound in self._waiting if sound[0] < start)
        if self._last_begun >= start:
            self._blocks = self._run = None
        self._buffer.drop_after(round((start + _JOIN_SECONDS) * self._buffer.sample_rate))
        self._mark_limit()

    def switch(self, buffer: SampleBuffer) -> None:
        """Go on with another buffer. What was written on the old one is not heard."""
        self._buffer = buffer
        if self._run is not None:
            self._run = _Run(buffer, self._run.end, self._run.sample_rate)

    def top_up(self) -> None:
        """Write what falls due within AHEAD. A damaged file raises, and its rest is silent."""
        horizon = self._buffer.position / self._buffer.sample_rate + AHEAD
        try:
            while (due := self._next_due()) is not None and due < horizon:
                if self._run is None or self._blocks is None:
                    self._begin(*self._waiting.popleft())
                elif (block := next(self._blocks, None)) is None:
                    self._blocks = None
                else:
                    self._run.extend(block)
                self._mark_limit()
        finally:
            self._mark_limit()

    def _begin(self, start: float, audio: Audio) -> None:
        run, rate, self._last_begun = self._run, audio.sample_rate, start
        if run is None or run.sample_rate != rate or abs(run.end - start) > _JOIN_SECONDS:
            self._run = _Run(self._buffer, start, rate)
        self._blocks = audio.blocks(size=round(_BLOCK_SECONDS * rate))

    def _next_due(self) -> float | None:
        if self._run is not None and self._blocks is not None:
            return self._run.end
        return self._waiting[0][0] if self._waiting else None

    def _mark_limit(self) -> None:
        due = self._next_due()
        self._buffer.limit = None if due is None else round(due * self._buffer.sample_rate)


class _Run:
    """Unbroken sound.

    No block knows whether another will follow in time, so each is written as if it were the last,
    faded out. The next is resampled with the samples before it, and written over that fade.
    """

    def __init__(self, buffer: SampleBuffer, start: float, sample_rate: int) -> None:
        self.sample_rate = sample_rate
        self._buffer = buffer
        self._start = start
        self._taken = 0
        self._context: Samples = np.empty(0, np.float32)

    @property
    def end(self) -> float:
        return self._start + self._taken / self.sample_rate

    def extend(self, block: Samples) -> None:
        import soxr

        rate, buffer_rate = self.sample_rate, self._buffer.sample_rate
        first = self._taken - len(self._context)
        source = np.concatenate([self._context, block])
        self._taken += len(block)

        # The context starts where a sample of ours coincides with one of the buffer's.
        period = rate // gcd(rate, buffer_rate)
        keep_from = max(self._taken - round(2 * OVERLAP_SECONDS * rate), 0) // period * period
        self._context = source[keep_from - first :].copy()

        sound = source if rate == buffer_rate else soxr.resample(source, rate, buffer_rate)
        ramp = np.linspace(0, 1, min(round(_EDGE_SECONDS * buffer_rate), len(sound)))
        sound[len(sound) - len(ramp) :] *= ramp[::-1]
        if first == 0:
            sound[: len(ramp)] *= ramp
        skip = round(OVERLAP_SECONDS * buffer_rate) if first else 0
        at = round(self._start * buffer_rate) + first * buffer_rate // rate
        self._buffer.write(at + skip, sound[skip:])
