"""Sound laid out on the card's own count of samples. This is all that the callback touches."""

import numpy as np

from talkhead.speech.audio import Samples

FADE = 0.015
"""Seconds over which dropped sound dies away."""

# Above 500 samples numpy lets go of the interpreter, and a busy thread would keep it for 5 ms.
_PIECE = 480

_Blocks = tuple[tuple[int, Samples], ...]


class SampleBuffer:
    """One thread writes ahead while the callback plays, with no lock between them.

    The writer only ever swaps in a new tuple of blocks, and the callback only ever reads one.
    """

    def __init__(self, sample_rate: int) -> None:
        self.sample_rate = sample_rate
        self.position = 0
        """The next sample to hand to the card."""
        self.limit: int | None = None
        """Where sound is due but not yet written. Playing waits there, so that none is lost."""
        self.volume = 1.0
        self._live_and_dropped: tuple[_Blocks, _Blocks] = ((), ())
        self._fading: _Blocks = ()
        self._faded = 0
        self._ramp = np.linspace(1, 0, round(FADE * sample_rate), dtype=np.float32)
        self._scratch = np.zeros(_PIECE, np.float32)

    def write(self, start: int, samples: Samples) -> None:
        """Lay down sound, over any that it overlaps. Blocks must come in order of `start`."""
        live, dropped = self._live_and_dropped
        unplayed = [block for block in live if block[0] + len(block[1]) > self.position]
        self._live_and_dropped = ((*unplayed, (start, samples)), dropped)

    def drop(self) -> None:
        """Fade out whatever is playing, and forget the rest."""
        live, _ = self._live_and_dropped
        if live:
            self._live_and_dropped = ((), live)
        self.limit = None

    def drop_after(self, end: int) -> None:
        """Forget the blocks that reach beyond a sample."""
        live, dropped = self._live_and_dropped
        self._live_and_dropped = (tuple(b for b in live if b[0] + len(b[1]) <= end), dropped)

    def read(self, start: int, length: int) -> Samples:
        """Copy a stretch that has not been played yet, at full volume."""
        out = np.empty(length, np.float32)
        _copy(self._live_and_dropped[0], start, out)
        return out

    def play(self, out: Samples) -> None:
        """Fill the card's next buffer."""
        for at in range(0, len(out), _PIECE):
            piece = out[at : at + _PIECE]
            limit = self.limit
            if limit is not None and self.position + len(piece) > limit:
                piece.fill(0)
                piece = piece[: max(limit - self.position, 0)]
            self._play_piece(piece)

    def _play_piece(self, out: Samples) -> None:
        live, dropped = self._live_and_dropped
        _copy(live, self.position, out)
        if dropped is not self._fading:
            self._fading, self._faded = dropped, 0
        ramp = self._ramp[self._faded : self._faded + len(out)]
        if len(ramp):
            tail = self._scratch[: len(ramp)]
            _copy(dropped, self.position, tail)
            tail *= ramp
            out[: len(ramp)] += tail
            self._faded += len(ramp)
        out *= self.volume
        self.position += len(out)


def _copy(blocks: _Blocks, start: int, out: Samples) -> None:
    out.fill(0)
    end = start + len(out)
    for at, samples in blocks:
        if at >= end:
            break
        first, last = max(at, start), min(at + len(samples), end)
        if first < last:
            out[first - start : last - start] = samples[first - at : last - at]
