"""An endless stream of another program's sound, said as utterances between its silences."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

import numpy as np

from talkhead.errors import SpeechError, TalkheadError
from talkhead.playback.head import Head
from talkhead.playback.sound_stream import CUSHION, SoundStream
from talkhead.speech.audio import Samples, to_samples
from talkhead.speech.reading import Pronounce

PAUSE = 0.6
"""Seconds of silence that end an utterance. Most voices leave less between sentences."""

_SILENT = 0.001
"""-60 dB, which is above dither."""
# A shorter silence may be the closure of a p, t or k.
_SHORTEST_PAUSE = 0.1
# The lag strays this far from the cushion with the sizes of the blocks and of the card's buffers.
_USUAL_STRAY = 0.05


class Follower:
    """Keeps a steady lag behind a source that runs on its own clock. Any thread may call it."""

    def __init__(
        self, head: Head, sample_rate: int, language: str | None = None, pronounce: Pronounce = None
    ) -> None:
        self.sample_rate = sample_rate
        self._head = head
        self._new_stream = partial(SoundStream, language=language, pronounce=pronounce)
        self._stream: SoundStream | None = None
        self.is_open = False
        """Whether it is in the middle of a sound."""
        self._keeps_words, self._words = False, ""
        self._quiet_for = self._open_for = self._chime_for = 0.0
        self._lock = threading.RLock()

    def feed(self, pcm: Any) -> None:
        """Take about 20 ms of sound or silence, as `Audio.from_array` does."""
        samples = to_samples(pcm)
        seconds, is_silent = len(samples) / self.sample_rate, abs(samples).max(initial=0) < _SILENT
        with self._lock, self._reporting_losses():
            self._quiet_for = self._quiet_for + seconds if is_silent else 0.0
            self._chime_for -= seconds * is_silent
            if not (self.is_open or is_silent):
                self._open()
            if self._quiet_for > PAUSE:
                self.close()
            if self.is_open and self._stream is not None:
                self._open_for += seconds
                self._stream.utterance.moves_face = self._chime_for <= 0
                self._stream.feed(self._paced(samples, self._stream.spare))

    def expect(self, text: str) -> None:
        """Take the words of a reply that is about to sound. They last through its pauses."""
        with self._lock:
            self._keeps_words = True
            if self.is_open and self._stream is not None:
                self._stream.expect(f" {text} ")
            else:
                self._stream, self._words = None, text

    def expect_chimes(self, seconds: float) -> None:
        """Play sounds without moving the face, until so many seconds of silence have passed."""
        with self._lock:
            self._chime_for = seconds

    def forget(self) -> None:
        """Say that the reply is over, so that its words are not put to the next sound."""
        with self._lock:
            self._keeps_words, self._words = False, ""
            if not self.is_open:
                self._stream = None

    def close(self) -> None:
        """End the utterance, if there is one."""
        with self._lock, self._reporting_losses():
            stream, was_open, self.is_open = self._stream, self.is_open, False
            if stream is None or not was_open:
                return
            if self._keeps_words and not stream.utterance.cancelled:
                stream.pause()
            else:
                self._stream = None
                stream.finish()

    @contextmanager
    def _reporting_losses(self) -> Iterator[None]:
        """The source cannot be held back, so a sound that cannot be said is lost until it ends."""
        try:
            yield
        except TalkheadError as error:
            self._head.report("error", f"Some followed sound is not said. {error}")
            stream, self._stream = self._stream, None
            if stream is not None:
                stream.utterance.finish()

    def _open(self) -> None:
        self.is_open, self._open_for = True, 0.0
        # Longer sounds would leave the source further and further ahead.
        utterance = self._head.begin(lengthen=False)
        utterance.give_way()
        if self._stream is None:
            self._stream = self._new_stream(utterance, self.sample_rate)
            # The sound matters more than its words.
            with suppress(SpeechError):
                self._stream.expect(self._words)
        self._stream.utterance, self._words = utterance, ""

    def _paced(self, samples: Samples, spare: float) -> Samples:
        """Win back lag in pauses. In unbroken sound, make up for the clocks a sample at a time."""
        lag = spare - CUSHION
        if lag > _USUAL_STRAY and self._quiet_for > _SHORTEST_PAUSE:
            return samples[:0]
        if 0 <= lag < 2 * _USUAL_STRAY or self._open_for < 1 or len(samples) < 2:
            return samples
        flattest = int(np.abs(np.diff(samples)).argmin())
        if lag > 0:
            return np.delete(samples, flattest)
        return np.insert(samples, flattest, samples[flattest])
