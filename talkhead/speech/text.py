"""Text, whole or in pieces: checking it, and cutting it into words and sentences.

Each step takes one character or word at a time, so it never matters where the pieces were cut.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from talkhead.errors import SpeechError
from talkhead.speech.markdown import plain

MAX_CHARACTERS = 200_000
"""For a text that is given whole."""
MAX_SENTENCE = 200
"""Longer sentences are cut, so that the next sound is never long in coming."""

# Nothing is playing while the first piece is made, so if it must be cut, it is cut early.
# A stream is cut at every clause until this much is said, which covers the wait for a sentence.
_FIRST_CUT = 100
# Control characters are commands to espeak-ng. Lone surrogates cannot be encoded.
_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufeff]")
_CLOSERS = r"""[\s"'”’»)\]」』）]*$"""
_SENTENCE_END = re.compile(f"[.!?…。！？।؟]{_CLOSERS}")
_CLAUSE_END = re.compile(f"[.!?…。！？।؟,;:—–，、；：،]{_CLOSERS}")
# "Dr.", "J.", "U.S." and the German "3." end no sentence. A missed end costs only a later cut.
_ABBREVIATION = re.compile(r"\b([A-Z][cdlrst]{0,2}|Prof|Sra|Dra|Mme|vs|[a-z]|\d\d?)\.$")
# Chinese and Japanese have no spaces, so each character stands as a word.
_UNSPACED = re.compile("[\u3041-\u3096\u309d-\u30fa\u30fc-\u30ff\u3400-\u9fff]")
_UNSPACED_STOPS = "。！？，、；："
_OPENING, _CLOSING = "«「『“（", "»」』”）"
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


class Token(NamedTuple):
    """A word as it is written, with its punctuation."""

    text: str
    gap: str
    """The space before it, if there is one."""


_PARAGRAPH = Token("", "\n")


class Sentence(NamedTuple):
    """As much as a voice says at once."""

    words: tuple[str, ...]
    """As they are written."""
    parts: tuple[str, ...]
    """What is read out for each word. Joined, they are the text for the voice."""


def clean_text(text: object) -> str:
    """Check a stranger's text, and give it in NFC with no Markdown and no control characters."""
    # Normalising takes time as the square of a run of accents, so no run is let grow long.
    tamed = re.sub(r"([^\w\s]{30})[^\w\s]+", r"\1", "".join(plain(characters([check_text(text)]))))
    return unicodedata.normalize("NFC", tamed)


def check_text(text: object) -> str:
    """Refuse a whole text that is too long, or that has nothing to say."""
    if not isinstance(text, str):
        raise SpeechError(f"The text must be a string, not {type(text).__name__}.")
    if len(text) > MAX_CHARACTERS:
        raise SpeechError(
            f"The text has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}. "
            "Give it in parts."
        )
    if not any(word.text for word in tokens(plain(characters([text])))):
        raise SpeechError("The text holds no words. Give something to say.")
    return text


def characters(pieces: Iterable[object]) -> Iterator[str]:
    """Give the characters of a text's pieces, with spaces for all controls but line ends."""
    for piece in pieces:
        if not isinstance(piece, str):
            raise SpeechError(f"Each piece of text must be a string, not {type(piece).__name__}.")
        yield from _CONTROLS.sub(" ", piece)


def spoken(word: str) -> str:
    """What a person would read out: no emoji, and of a link's address only the site."""
    if _EMOJI.search(word):
        word = re.sub(r"\s+(?!\w)", "", _EMOJI.sub(" ", word)).strip()
    return _ADDRESS.sub(r"\1", word)


def is_spoken(text: str) -> bool:
    """Whether there is more to a text than spaces, punctuation and emoji."""
    return any(map(_is_read, _EMOJI.sub("", text)))


def _is_read(character: str) -> bool:
    kind = unicodedata.category(character)
    return (kind[0] in "LNS" and kind != "Sk" and character != "|") or character in "&%@#*§"


def tokens(text: Iterable[str]) -> Iterator[Token]:
    """Give each word once it is sure to be complete, and one with no text after each paragraph.

    A lone mark joins the word before it. If that word ended a clause, it may have been spoken
    already, so the mark joins the word after.
    """
    word = marks = None
    is_quoted = False
    for run in _runs(text):
        is_word = is_spoken(run.text)
        if word and (is_word or not run.text or run.text[0] in f"{_OPENING}([¿¡《"):
            yield word
            word = None
        if not run.text:
            marks, is_quoted = None, False
            yield run
        elif is_word:
            word, marks = _joined(marks, run), None
        elif word:
            word = _joined(word, run)
        else:
            marks = _joined(marks, run)
        for quote in re.findall(f"[{_OPENING}{_CLOSING}]", run.text):
            is_quoted = quote in _OPENING
        if word and not is_quoted and _CLAUSE_END.search(spoken(word.text)):
            yield word
            word = None
    if word:
        yield word


def _joined(first: Token | None, second: Token) -> Token:
    if first is None:
        return second
    text = first.text + second.gap + second.text
    if len(text) <= MAX_SENTENCE:
        return Token(text, first.gap)
    return second if is_spoken(second.text) else first


def _runs(text: Iterable[str]) -> Iterator[Token]:
    """Cut at spaces, around Chinese characters, and wherever a run grows too long to say."""
    run, gap, line_ends = "", "", 0
    for character in text:
        is_space, is_full = character.isspace(), len(run) >= MAX_SENTENCE
        if is_full and not is_space and _ADDRESS.search(run):
            continue
        # At a line's end, a full stop is no abbreviation's, so a stream need not wait.
        line_ends += is_space and run.endswith(".") and character == "\n"
        if run and (is_space or is_full or _starts_word(character, run)):
            yield Token(unicodedata.normalize("NFC", run), gap)
            run = gap = ""
        if is_space:
            gap, line_ends = " ", line_ends + (character == "\n")
            if character == "\n" and line_ends == 2:
                yield _PARAGRAPH
            continue
        run, line_ends = run + character, 0
        if character in _UNSPACED_STOPS:
            yield Token(unicodedata.normalize("NFC", run), gap)
            run = gap = ""
    if run:
        yield Token(unicodedata.normalize("NFC", run), gap)


def _starts_word(character: str, run: str) -> bool:
    if _UNSPACED.match(run):
        return _is_read(character) or character in f"{_OPENING}([《"
    return bool(_UNSPACED.match(character))


def sentences(text: str | Iterable[str]) -> Iterator[Sentence]:
    """Cut a text into sentences of at most MAX_SENTENCE characters. No stream is read ahead."""
    is_stream = not isinstance(text, str)
    held: list[Token] = []
    said = 0

    def take(count: int, ending: str = "") -> Sentence:
        nonlocal said
        words = held[:count]
        del held[:count]
        said += _length(words)
        parts = [word.gap + spoken(word.text) for word in words]
        parts[0] = parts[0].lstrip()
        parts[-1] += ending
        return Sentence(tuple(word.text for word in words), tuple(parts))

    for word in tokens(plain(characters(text if is_stream else [text]))):
        if not word.text:
            if held:
                yield take(len(held), "\n")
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


def _ends(word: Token, end: re.Pattern[str]) -> bool:
    text = spoken(word.text)
    return bool(end.search(text)) and not _ABBREVIATION.search(text)


def _length(words: list[Token]) -> int:
    return sum(len(word.gap) + len(word.text) for word in words)


def _best_cut(words: list[Token], room: int) -> int:
    """How many words to say now: to the last clause that fits, unless that is very short."""
    counts = [count for count in range(1, len(words)) if _length(words[:count]) <= room]
    clauses = [
        count
        for count in counts
        if _ends(words[count - 1], _CLAUSE_END) and _length(words[:count]) > room // 4
    ]
    return max(clauses or counts or [1])
