"""From a stream of sound to a phone and lips for each frame."""

from collections import deque
from ctypes import byref
from typing import Any, NamedTuple

import numpy as np

from talkhead.kernels.listen.layout import Answer, Ear
from talkhead.kernels.loader import entry
from talkhead.speech.audio import Samples, to_pcm
from talkhead.speech.listen.classes import looks
from talkhead.speech.listen.guided import Guided, Place
from talkhead.speech.listen.scores import log_scores

# The search through the text takes no more frames than this at once.
_MOST_SECONDS = 0.5


class Verdict(NamedTuple):
    """What one frame was taken for."""

    place: Place
    guess: str
    """Its phone by the sound alone."""


class Transcriber:
    """Runs the engine's ear, and beside it the search through the text."""

    def __init__(self, sample_rate: int, guided: Guided) -> None:
        self._rate, self._guided, self._ear = sample_rate, guided, Ear()
        self._answers = np.frombuffer(self._ear.answers.items, np.dtype(Answer))
        self._guesses: deque[str] = deque()
        self.lips = bytearray()
        """The frames of HeardLips, which run ahead of the verdicts. The caller takes them away."""

    def hear(self, samples: Samples) -> list[Verdict]:
        """Give the frames that these samples decide."""
        step, verdicts = int(_MOST_SECONDS * self._rate), []
        for start in range(0, len(samples), step):
            verdicts += self._decide(self._listen(to_pcm(samples[start : start + step])))
        return verdicts

    def flush(self) -> list[Verdict]:
        """Give all the other frames. What follows is heard as after a silence."""
        verdicts = self._decide(self._listen(b""))
        self._ear.sample_rate = 0
        return verdicts + self._paired(self._guided.settle())

    def _listen(self, pcm: bytes) -> np.ndarray[Any, Any]:
        """Give the ear's new answers. No samples end the sound."""
        ear, ring = self._ear, self._ear.answers
        found: list[np.ndarray[Any, Any]] = []
        while pcm or not found:
            pcm = pcm[2 * entry("listen")(byref(ear), pcm, len(pcm) // 2, self._rate) :]
            found.append(self._answers.take(range(ear.lips_taken, ring.end), mode="wrap"))
            decided = self._answers["look"].take(range(ring.first, ear.decided), mode="wrap")
            self._guesses += (looks()[look][0] for look in decided.tolist())
            ear.lips_taken, ring.first = ring.end, ear.decided
        return np.concatenate(found)

    def _decide(self, answers: np.ndarray[Any, Any]) -> list[Verdict]:
        self.lips += answers["lips"].tobytes()
        return self._paired(self._guided.decide(log_scores(answers)) if len(answers) else [])

    def _paired(self, places: list[Place]) -> list[Verdict]:
        return [Verdict(place, self._guesses.popleft()) for place in places]
