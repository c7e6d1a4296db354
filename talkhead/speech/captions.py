"""Timed words gathered into sentences, for captions and subtitles."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from math import inf
from typing import NamedTuple
from unicodedata import category

from talkhead.speech.phones import RestOfWord, Word
from talkhead.speech.text import MAX_SENTENCE, needs_space, sentences

LINGER = 0.7
"""Seconds for which a sentence stays after its end. A longer pause ends any sentence, since most
transcripts have no full stops."""

# A heading or a list's item has no full stop, but is followed by such a pause and a capital.
_PARAGRAPH_PAUSE = 0.25
_BLANKS = re.compile("[\\s\x00-\x1f\x7f-\x9f\ud800-\udfff]+")
_ADDRESS_PART = re.compile(r"[^/.\-_?&=@]*[/.\-_?&=@]*\s*")


class Caption(NamedTuple):
    """The sentence being spoken."""

    words: tuple[str, ...]
    """As they were written, each with the space that follows it, if any."""
    current: int | None
    """The index of the word being spoken. None while the sentence lingers after its end."""

    @property
    def text(self) -> str:
        """The whole sentence."""
        return "".join(self.words)


@dataclass
class TimedSentence:
    """Words as in a Caption, and when each starts."""

    words: tuple[str, ...]
    starts: list[float]
    end: float
    gone: float
    """When it leaves the screen, unless the next sentence comes sooner."""


class CaptionTrack:
    """What to show at any time. Words are added in the order in which they are spoken."""

    def __init__(self) -> None:
        self.sentences: list[TimedSentence] = []
        self._open = False
        self._caption: Caption | None = None
        self._since = self._until = 0.0

    def add(self, words: Iterable[Word], start: float = 0.0, more: bool = False) -> None:
        """Place a chunk's words at `start` seconds. With `more`, its last sentence may go on."""
        for word in words:
            if _tidied(word.text):
                self._append(word.text, start + word.start, start + word.end)
        self._open &= more
        self._until = -inf

    def cut(self, time: float) -> None:
        """Show nothing from `time` on, until more is added."""
        del self.sentences[self._begun(time) :]
        if self.sentences:
            last = self.sentences[-1]
            last.starts = [min(start, time) for start in last.starts]
            last.end, last.gone = min(last.end, time), min(last.gone, time)
        self._open, self._until = False, -inf

    def forget(self, before: float) -> None:
        """Drop the sentences that had left the screen by then."""
        while self.sentences and self.sentences[0].gone <= before:
            del self.sentences[0]

    def at(self, time: float) -> Caption | None:
        """The caption at an instant. It is the same object for as long as nothing changes."""
        if not self._since <= time < self._until:
            caption, self._until = self._find(time)
            self._since = time
            if caption != self._caption:
                self._caption = caption
        return self._caption

    def _find(self, time: float) -> tuple[Caption | None, float]:
        """Give the caption, and the time until which it holds."""
        begun = self._begun(time)
        following = self.sentences[begun].starts[0] if begun < len(self.sentences) else inf
        if not begun or time >= (sentence := self.sentences[begun - 1]).gone:
            return None, following
        if time >= sentence.end:
            return Caption(sentence.words, None), min(sentence.gone, following)
        said = bisect_right(sentence.starts, time)
        until = sentence.starts[said] if said < len(sentence.starts) else sentence.end
        return Caption(sentence.words, said - 1), min(until, following)

    def _begun(self, time: float) -> int:
        return bisect_right(self.sentences, time, key=lambda sentence: sentence.starts[0])

    def _append(self, written: str, start: float, end: float) -> None:
        text = _tidied(written)
        last = self.sentences[-1] if self.sentences else None
        start = max(start, last.starts[-1]) if last else start
        end = max(end, start)
        if last and self._open and isinstance(written, RestOfWord):
            last.words = (*last.words[:-1], _tidied(last.words[-1] + written))
        elif last and self._open and _continues(last.words, text, start - last.end):
            last.words = (*last.words[:-1], _spaced(last.words[-1], written), text)
            last.starts.append(start)
            last.end, last.gone = end, end + LINGER
        else:
            self.sentences.append(TimedSentence((text,), [start], end, end + LINGER))
        self._open = True


class Piece(NamedTuple):
    """A word, or a part of one that is too long for a line."""

    word: int
    """Its index in the sentence."""
    text: str


def wrap(words: Sequence[str], measure: Callable[[str], float], width: float) -> list[list[Piece]]:
    """Break a sentence into the fewest lines that fit `width`, and make their lengths alike."""
    measure = cache(measure)
    pieces = [
        Piece(index, part)
        for index, word in enumerate(words)
        for part in _broken(word, measure, width)
    ]
    lines = _filled(pieces, measure, width)
    for share in (0.6, 0.7, 0.8, 0.9):
        if len(narrower := _filled(pieces, measure, share * width)) == len(lines):
            return narrower
    return lines


def _broken(word: str, measure: Callable[[str], float], width: float) -> Iterator[str]:
    if measure(word.rstrip()) <= width:
        yield word
        return
    for part in filter(None, _ADDRESS_PART.findall(word)):
        start, used = 0, 0.0
        for index, character in enumerate(part):
            # An accent or a space stays with the letter before it.
            if category(character)[0] not in "MZ":
                if index and used + measure(character) > width:
                    yield part[start:index]
                    start, used = index, 0.0
                used += measure(character)
        yield part[start:]


def _filled(
    pieces: list[Piece], measure: Callable[[str], float], width: float
) -> list[list[Piece]]:
    lines: list[list[Piece]] = []
    used = inf
    for piece in pieces:
        if used + measure(piece.text.rstrip()) > width:
            lines.append([])
            used = 0
        lines[-1].append(piece)
        used += measure(piece.text)
    return lines


def _tidied(word: str) -> str:
    shown = word if len(word) <= MAX_SENTENCE else word[:MAX_SENTENCE] + "…"
    return _BLANKS.sub(" ", shown).strip()


def _spaced(word: str, following: str) -> str:
    return word + " " if needs_space(word, following) else word


def _continues(words: tuple[str, ...], following: str, pause: float) -> bool:
    last = words[-1]
    if pause >= LINGER or sum(map(len, words)) + len(following) > MAX_SENTENCE:
        return False
    if last[-1].isalnum():
        return pause < _PARAGRAPH_PAUSE or not following.lstrip("- ")[:1].isupper()
    return sum(bool(one.words) for one in sentences(_spaced(last, following) + following)) < 2
