"""Raw sound, said while it arrives."""

import threading
from collections.abc import Callable, Iterable
from math import inf
from typing import Any, Self

import numpy as np

from talkhead.errors import check_type
from talkhead.playback.utterance import Utterance
from talkhead.speech.audio import check_sample_rate
from talkhead.speech.listen.listener import MOST_DELAY, Listener
from talkhead.speech.reading import Pronounce
from talkhead.speech.speech import Speech

CUSHION = MOST_DELAY + 0.005
"""Seconds for which sound that comes in real time gathers: the Listener's delay, and some more."""

# Taking sound from the Listener early costs the lips some accuracy. It is done when the card is
# about to run dry, or two frames sooner if the sender has fallen silent.
_DRY, _NEARLY_DRY, _SENDER_SILENT = 0.021, 0.07, 0.03


class SoundStream:
    """Fills an utterance from blocks of sound. As a context manager, it finishes on leaving.

    Sound that comes in real time plays unbroken, and none is kept back when the sender pauses.
    `text` is the words, if they are known: they guide the lips, and become the word events.
    """

    def __init__(
        self,
        utterance: Utterance,
        sample_rate: int,
        text: str | None = None,
        language: str | None = None,
        *,
        pronounce: Pronounce = None,
    ) -> None:
        check_type(utterance, Utterance, "A SoundStream fills what head.begin() gives")
        self.utterance = utterance
        self.sample_rate = check_sample_rate(sample_rate)
        self._listener = Listener(
            self.sample_rate, text=text, language=language, pronounce=pronounce
        )
        self._held, self._unfed_since = 0.0, inf
        self._lock = threading.Lock()

    @property
    def spare(self) -> float:
        """Seconds for which the sound will go on if no more is fed."""
        return self.utterance.spare + self._held

    def feed(self, pcm: Any) -> None:
        """Take samples, as `Audio.from_array` does. Bytes may be cut anywhere. It never waits."""
        with self._lock:
            if self.utterance.cancelled or not len(pcm):
                return
            if not self._held:
                self.utterance.gather(CUSHION, self._refill)
            chunk = self._listener.feed(pcm)
            count = len(pcm) / 2 if isinstance(pcm, bytes | bytearray) else max(np.shape(pcm))
            self._unfed_since = inf
            self._held += count / self.sample_rate
            if chunk is not None:
                self._held -= chunk.duration
                self.utterance.say(chunk, more=True)

    def expect(self, text: str) -> None:
        """Take more of the words, cut anywhere."""
        with self._lock:
            self._listener.expect(text)

    def say(self, pieces: Iterable[bytes | str], ahead: float = inf) -> None:
        """Take 16-bit sound and words until they end or are interrupted, and finish.

        With `ahead`, it waits while more than so many seconds are queued.
        """
        # A long block is heard sooner in parts.
        step = 2 * self.sample_rate
        with self:
            for piece in pieces:
                if isinstance(piece, str):
                    self.expect(piece)
                    continue
                for start in range(0, len(piece), step):
                    self.feed(piece[start : start + step])
                    if not self.utterance.wait(ahead):
                        return

    def pause(self) -> None:
        """Finish the utterance, but keep the words that are left for the next `utterance`."""
        self._end_with(self._listener.flush)

    def finish(self) -> None:
        """Say the rest, and let the next utterance start."""
        self._end_with(self._listener.finish)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.finish()

    def _end_with(self, take_rest: Callable[[], Speech]) -> None:
        with self._lock, self.utterance:
            self._say_rest(take_rest(), more=False)

    def _say_rest(self, rest: Speech, more: bool) -> None:
        self._held = 0.0
        if rest.duration or rest.words or rest.directions:
            self.utterance.say(rest, more=more)

    def _refill(self, now: float) -> None:
        self._unfed_since = min(self._unfed_since, now)
        least = _NEARLY_DRY if now > self._unfed_since + _SENDER_SILENT else _DRY
        # The head's loop must not wait for a feeder that is at work.
        if self._held and self.utterance.spare <= least and self._lock.acquire(blocking=False):
            try:
                self._say_rest(self._listener.flush(), more=True)
            finally:
                self._lock.release()
