"""Text, whole or in pieces: checking it, and cutting it into words and sentences.

Each step takes one character or word at a time, so it never matters where the pieces were cut.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from unicodedata import category, normalize

from talkhead.errors import SpeechError
from talkhead.speech.directions import Direction, Directions
from talkhead.speech.markdown import Markup, plain

MAX_CHARACTERS = 200_000
"""For a text that is given whole."""
MAX_SENTENCE = 200
"""Longer sentences are cut, so that the next sound is never long in coming."""

# Nothing is playing while the first piece is made, so if it must be cut, it is cut early.
# A stream is cut at every clause until this much is said, which covers the wait for a sentence.
_FIRST_CUT = 100
# No more directions than this are kept for one word.
_MOST_DIRECTIONS = 100
_CLOSERS = r"""[\s"'”’»)\]」』）]*$"""
_SENTENCE_END = re.compile(f"[.!?…。！？।؟]{_CLOSERS}")
_CLAUSE_END = re.compile(f"[.!?…。！？।؟,;:—–，、；：،]{_CLOSERS}")
# "Dr.", "J.", "U.S." and the German "3." end no sentence. A missed end costs only a later cut.
_ABBREVIATION = re.compile(r"\b([A-Z][cdlrst]{0,2}|Prof|Sra|Dra|Mme|vs|[a-z]|\d\d?)\.$")
# Chinese and Japanese have no spaces, so each character stands as a word.
_UNSPACED = re.compile("[\u3041-\u3096\u309d-\u30fa\u30fc-\u30ff\u3400-\u9fff]")
# The same, with their own punctuation.
_WIDE = re.compile("[\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uff9f\U00020000-\U0003ffff]")
_UNSPACED_STOPS = "。！？，、；："
_OPENING, _CLOSING = "«「『“（(", "»」』”）)"
# Pictures, dingbats and box drawing, but not the signs of music, with what joins and varies them.
_EMOJI = re.compile(
    "(?:[\u231a\u231b\u23e9-\u23fa\u2500-\u266c\u2670-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff"
    "\ufe0e\ufe0f\u20e3\U000e0020-\U000e007f®™]\u200d?|[^\\d#*]\ufe0f)+"
)
_ADDRESS = re.compile(
    r"(?:\b(?:https?|ftp)://(?:[^\s/@]*@)?(?:www\.)?|\bwww\.)([\w-]+(?:\.[\w-]+)*)"
    r"""\S*?(?=[.,;:!?)\]"'”»。，]*(?:\s|$))""",
    re.IGNORECASE,
)


class AfterSpace(str):
    """A word that follows a space, though it or the word before is Chinese or Japanese."""


class _Token(NamedTuple):
    """A word with its punctuation, a lone mark, or, with no text, a tag or a paragraph's end."""

    text: str = ""
    said: str = ""
    gap: str = ""
    """The space before it, if there is one."""
    directions: Directions = ()


_PARAGRAPH = _Token(gap="\n")


class Sentence(NamedTuple):
    """As much as a voice says at once. A pause, or directions that end a text, have no words."""

    words: tuple[str, ...]
    """As they are written."""
    parts: tuple[str, ...]
    """What is read out for each word. Joined, they are the text for the voice."""
    directions: tuple[tuple[int, Direction], ...]
    """Each after the index of its word."""


def check_text(text: object) -> str:
    """Refuse a whole text that is too long, or that has nothing to say."""
    if not isinstance(text, str):
        raise SpeechError(f"The text must be a string, not {type(text).__name__}.")
    if len(text) > MAX_CHARACTERS:
        raise SpeechError(
            f"The text has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}. "
            "Give it in parts."
        )
    if not any(word.text or word.directions for word in _words(plain(text))):
        raise SpeechError("The text holds no words. Give something to say.")
    return text


def characters(pieces: Iterable[object]) -> Iterator[str]:
    """Give the characters of a text's pieces."""
    for piece in pieces:
        if not isinstance(piece, str):
            raise SpeechError(f"Each piece of text must be a string, not {type(piece).__name__}.")
        yield from piece


def _spoken(word: str) -> str:
    """What a person would read out: no emoji, and of a link's address only the site."""
    if _EMOJI.search(word):
        word = re.sub(r"\s+(?!\w)", "", _EMOJI.sub(" ", word)).strip()
    return _ADDRESS.sub(r"\1", word)


def is_spoken(text: str) -> bool:
    """Whether there is more to a text than spaces, punctuation and emoji."""
    return any(map(_is_read, _EMOJI.sub("", text)))


def _is_read(character: str) -> bool:
    kind = category(character)
    return (kind[0] in "LNS" and kind != "Sk" and character != "|") or character in "&%@#*§"


def needs_space(before: str, word: str) -> bool:
    """Whether captions put a space between two words."""
    return isinstance(word, AfterSpace) or not _WIDE.search(before.strip()[-1:] + word.strip()[:1])


def _words(text: Iterable[str | Markup]) -> Iterator[_Token]:
    """Give each word once it is sure to be complete, and one with no text after each paragraph.

    A lone mark joins the word before it. If that word ended a clause, it may have been spoken
    already, so the mark joins the word after. Tags always wait for the word after.
    """
    word = marks = None
    waiting: Directions = ()
    is_quoted = False
    for run in _runs(text):
        is_word, is_end = is_spoken(run.said), run is _PARAGRAPH
        if word and (is_word or is_end or run.text.startswith((*_OPENING, *"[¿¡《"))):
            yield word
            word = None
        if word and run.text:
            word = _joined(word, run)
        else:
            waiting = (waiting + run.directions)[:_MOST_DIRECTIONS]
            if is_word:
                word, marks, waiting = _joined(marks, run)._replace(directions=waiting), None, ()
            elif is_end:
                marks, is_quoted = None, False
                yield _PARAGRAPH
            elif run.text:
                marks = _joined(marks, run._replace(directions=()))
        for quote in re.findall(f"[{_OPENING}{_CLOSING}]", run.text):
            is_quoted = quote in _OPENING
        if word and not is_quoted and _CLAUSE_END.search(_spoken(word.said)):
            yield word
            word = None
    if word:
        yield word
    yield _PARAGRAPH._replace(directions=waiting)


def _joined(first: _Token | None, second: _Token) -> _Token:
    if first is None:
        return second
    text = first.text + second.gap + second.text
    if len(text) > MAX_SENTENCE:
        return second if is_spoken(second.said) else first
    said = first.said + second.gap + second.said if second.said else first.said
    return _Token(text, said.strip(), first.gap, first.directions + second.directions)


def _runs(text: Iterable[str | Markup]) -> Iterator[_Token]:
    """Cut at spaces and tags, around Chinese characters, and where a run grows too long to say."""
    run = said = gap = ""
    directions: Directions = ()
    line_ends, follows_tag = 0, False

    def take() -> _Token:
        nonlocal run, said, gap, directions
        token = _Token(normalize("NFC", run), normalize("NFC", said), gap, directions)
        run, said, gap, directions = "", "", "", ()
        return token

    for item in text:
        written, spoken, meant = (item, item, ()) if isinstance(item, str) else item
        if not written:
            if is_spoken(said):
                yield (last := take())
                gap = "" if _WIDE.match(last.text[-1]) else " "
            follows_tag = not run
            yield _Token(directions=meant)
            continue
        is_space, is_full = written.isspace(), max(len(run), len(said)) >= MAX_SENTENCE
        if is_full and not is_space and _ADDRESS.search(run):
            continue
        # At a line's end, a full stop is no abbreviation's, so a stream need not wait.
        line_ends += written == "\n" and run.endswith(".")
        if run and (is_space or is_full or _starts_word(written[0], run)):
            yield take()
        if is_space:
            gap, line_ends = " ", line_ends + (written == "\n")
            if written == "\n" and line_ends == 2:
                yield _PARAGRAPH
            continue
        if follows_tag and written in ",.;:!?)":
            gap = ""
        run, said, directions = run + written, said + spoken, directions + meant
        line_ends, follows_tag = 0, False
        if written in _UNSPACED_STOPS:
            yield take()
    if run:
        yield take()


def _starts_word(character: str, run: str) -> bool:
    if _UNSPACED.match(run):
        return _is_read(character) or character in f"{_OPENING}[《"
    return bool(_UNSPACED.match(character))


def sentences(text: str | Iterable[str]) -> Iterator[Sentence]:
    """Cut a text into sentences of at most MAX_SENTENCE characters. No stream is read ahead."""
    if isinstance(text, str):
        return sentences_of(plain(text))
    return sentences_of(plain(characters(text)), is_stream=True)


def sentences_of(text: Iterable[str | Markup], is_stream: bool = False) -> Iterator[Sentence]:
    """Do as `sentences`, for a text that is already plain."""
    held: list[_Token] = []
    said, before = 0, ""

    def take(count: int, ending: str = "") -> Sentence:
        nonlocal said
        words = held[:count]
        del held[:count]
        said += _length(words)
        parts = [word.gap + _spoken(word.said) for word in words]
        parts[0] = parts[0].lstrip()
        parts[-1] += ending
        directions = ((index, one) for index, word in enumerate(words) for one in word.directions)
        return Sentence(tuple(word.text for word in words), tuple(parts), tuple(directions))

    for word in _words(text):
        # The directions up to a pause come before the word, and so do those with no word.
        pauses = (n for n, one in enumerate(word.directions, 1) if one.kind == "pause")
        apart = max(pauses, default=0) if word.text else len(word.directions)
        if held and (apart or not word.text):
            yield take(len(held), word.gap if word is _PARAGRAPH else "")
        if apart:
            yield Sentence((), (), tuple((0, one) for one in word.directions[:apart]))
        if word.gap and not needs_space(before, word.text):
            word = word._replace(text=AfterSpace(word.text))
        word, before = word._replace(directions=word.directions[apart:]), word.text
        if not word.text:
            continue
        # A small letter shows that a full stop was an abbreviation's. A stream cannot wait for it.
        goes_on = held and held[-1].text.endswith(".") and word.text[0].islower()
        if held and _ends(held[-1], _SENTENCE_END) and not goes_on:
            yield take(len(held))
        held.append(word)
        while _length(held) > MAX_SENTENCE and len(held) > 1:
            yield take(_best_cut(held, MAX_SENTENCE if said else _FIRST_CUT))
        if is_stream and _ends(word, _CLAUSE_END if said < _FIRST_CUT else _SENTENCE_END):
            yield take(len(held))
    if held:
        yield take(len(held))


def _ends(word: _Token, end: re.Pattern[str]) -> bool:
    text = _spoken(word.said)
    return bool(end.search(text)) and not _ABBREVIATION.search(text)


def _length(words: list[_Token]) -> int:
    return sum(len(word.gap) + max(len(word.text), len(word.said)) for word in words)


def _best_cut(words: list[_Token], room: int) -> int:
    """How many words to say now: to the last clause that fits, unless that is very short."""
    counts = [count for count in range(1, len(words)) if _length(words[:count]) <= room]
    clauses = [
        count
        for count in counts
        if _ends(words[count - 1], _CLAUSE_END) and _length(words[:count]) > room // 4
    ]
    return max(clauses or counts or [1])
