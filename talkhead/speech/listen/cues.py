"""A text whose words or phrases come with their times."""

import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from talkhead.errors import SpeechError
from talkhead.kernels.listen.layout import FRAMES_A_SECOND
from talkhead.speech.listen.guided import Frames
from talkhead.speech.markdown import plain
from talkhead.speech.phones import MAX_SECONDS, Word
from talkhead.speech.text import characters, check_text, is_spoken

# Recognisers and voices misplace the edge of a word by about this many seconds.
_SLACK = 0.08


class Cues:
    """Finds the cue of each word of their joined text, by counting letters."""

    def __init__(self, cues: Sequence[Word]) -> None:
        if not all(
            isinstance(cue, Word) and 0 <= cue.start <= cue.end <= MAX_SECONDS for cue in cues
        ):
            raise SpeechError("Give the text as a string, or as Words whose times go forwards.")
        self._cues = [cue._replace(text="".join(plain(characters([cue.text])))) for cue in cues]
        self.text = check_text(" ".join(cue.text for cue in self._cues))
        self._ends = list(accumulate(_letters(cue.text) for cue in self._cues))
        self._read = 0

    def timing(self, word: str) -> tuple[Frames, Frames]:
        """Given each word in turn, say in which frames it and the gap after it are expected."""
        first = self._read
        self._read += _letters(word)
        start, end = self._span(first, self._read)
        edges = start - _SLACK, end + _SLACK, self._span(self._read, self._read + 1)[1] + _SLACK
        opens, closes, next_closes = (round(edge * FRAMES_A_SECOND) for edge in edges)
        return (opens, closes), (opens, next_closes)

    def confine(self, words: Sequence[Word]) -> list[Word]:
        """Keep all the text's words within their cues. A cue of one word keeps its very times."""
        confined, read = [], 0
        for word in words:
            first, read = read, read + _letters(word.text)
            start, end = self._span(first, read)
            neighbours = self._number(first - 1), self._number(read)
            if self._number(first) in neighbours:
                start, end = (min(max(time, start), end) for time in word[:2])
            confined.append(Word(start, end, word.text))
        return confined

    def _number(self, letter: int) -> int:
        return bisect_right(self._ends, letter) if letter >= 0 else -1

    def _span(self, first: int, last: int) -> tuple[float, float]:
        """The time of some letters. Past the text's end, it is all the rest of time."""
        opening, closing = self._number(first), self._number(max(last - 1, first))
        if closing >= len(self._cues):
            return self._cues[min(opening, closing - 1)].start, MAX_SECONDS
        return self._cues[opening].start, max(self._cues[closing].end, self._cues[opening].start)


def _letters(text: str) -> int:
    return sum(
        character.isalnum() or is_spoken(character)
        for character in unicodedata.normalize("NFC", text)
    )
