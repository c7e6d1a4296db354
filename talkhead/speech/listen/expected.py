"""The text that a sound is expected to say, pronounced a few sentences at a time."""

import re
import warnings
from collections.abc import Iterable
from typing import NamedTuple

from talkhead.errors import MissingExtraError, SpeechError, TalkheadWarning
from talkhead.speech.directions import Direction, Directions
from talkhead.speech.ipa import sounds
from talkhead.speech.markdown import Markup, PlainText
from talkhead.speech.reading import Pronounce, Pronunciations
from talkhead.speech.text import MAX_CHARACTERS, Sentence, characters, sentences_of
from talkhead.speech.voices import phones_of

# Characters pronounced at once: whole sentences if possible, or else whole words.
_BATCH = 400
_SENTENCES = re.compile(r".*(?:[^\W\d][.!?…।؟]+\s|[。！？]|\n\n)", re.DOTALL)
_WORDS = re.compile(r".*\s|.*", re.DOTALL)
# Of one word. The rest of a longer one is left to the sound.
_MOST_PHONES = 60


class ExpectedWord(NamedTuple):
    """A word as it is written and as it is said, with the directions that take effect at it."""

    text: str
    phones: tuple[str, ...] = ()
    directions: Directions = ()

    def directions_at(self, time: float) -> list[Direction]:
        """Its directions, given when it starts."""
        return [direction._replace(time=time) for direction in self.directions]


class ExpectedText:
    """Takes a text in pieces that are cut anywhere. Its words are numbered from 0."""

    def __init__(
        self, language: str, pronounce: Pronounce = None, text: Iterable[str | Markup] = ()
    ) -> None:
        """`text` is a whole one, already plain."""
        self.language, self._pronounce = language, Pronunciations(pronounce)
        self._unread, self._reader = "", PlainText()
        self._text = list(text)
        self._first = 0
        self.has_more = bool(self._text)
        """Whether `next_words` has anything new."""
        self.is_spelled = False
        """Whether letters stand in for phones, for want of espeak-ng. They only time the words."""

    @property
    def may_grow(self) -> bool:
        """Whether the last word so far given by `next_words` may be only the start of one."""
        return not self.has_more and _outline(self._text[-1:]).isalnum()

    def add(self, piece: str) -> None:
        """Append to the text."""
        if isinstance(piece, str) and len(self._unread) + len(piece) > MAX_CHARACTERS:
            raise SpeechError(
                f"Over {MAX_CHARACTERS:,} characters of text await their sound. Give it in parts."
            )
        self._unread += "".join(characters([piece]))
        self.has_more |= bool(piece)

    def close(self) -> None:
        """End the text, so that what may have been the start of a mark is read as it stands."""
        rest = [*self._reader.feed(self._unread), *self._reader.finish()]
        self._text += rest
        self._unread, self.has_more = "", self.has_more or bool(rest)

    def next_words(self) -> tuple[int, list[ExpectedWord]]:
        """Some more words, after the number of the first. An unfinished sentence comes again."""
        while self._unread and len(self._text) <= _BATCH:
            self._text += self._reader.feed(self._unread[:_BATCH])
            self._unread = self._unread[_BATCH:]
        batch, first = _outline(self._text[:_BATCH]), self._first
        whole = _SENTENCES.match(batch) or (len(self._text) > _BATCH and _WORDS.match(batch))
        read = list(sentences_of(self._text[: whole.end() if whole else _BATCH]))
        *words, end = _written(read)
        if whole:
            waiting = [Markup(directions=end.directions)] if end.directions else []
            self._text[: whole.end()], self._first = waiting, first + len(words)
        self.has_more = bool(whole and (self._text or self._unread))
        phones = zip(words, self._phones(read), strict=True)
        return first, [word._replace(phones=said[:_MOST_PHONES]) for word, said in phones]

    def last_words(self) -> tuple[int, list[ExpectedWord]]:
        """All that `next_words` would give, with no phones, and an empty word for the end."""
        return self._first, _written(sentences_of(self._text))

    def _phones(self, read: list[Sentence]) -> list[tuple[str, ...]]:
        if not self.is_spelled:
            try:
                return phones_of(read, self.language, self._pronounce)
            except MissingExtraError as error:
                message = f"The mouth follows the sound alone, and not its text. {error}"
                warnings.warn(message, TalkheadWarning, stacklevel=2)
                self.is_spelled = True
        return [_spelled(word) for sentence in read for word in sentence.words]


def _outline(text: list[str | Markup]) -> str:
    return "".join(item if isinstance(item, str) else "\ufffc" for item in text)


def _written(read: Iterable[Sentence]) -> list[ExpectedWord]:
    """Give each word its directions. Those after the last go to one more, which is empty."""
    texts: list[str] = []
    directions: dict[int, list[Direction]] = {}
    for sentence in read:
        for index, direction in sentence.directions:
            directions.setdefault(len(texts) + index, []).append(direction)
        texts += sentence.words
    return [ExpectedWord(x, (), tuple(directions.get(n, ()))) for n, x in enumerate([*texts, ""])]


def _spelled(word: str) -> tuple[str, ...]:
    letters = filter(str.isalnum, word.lower()[:_MOST_PHONES])
    return tuple(letter if sounds(letter) else "ə" for letter in letters)
