"""Mouth cues as lines of text: Rhubarb's TSV, Azure's logs, and Papagayo's exports and projects."""

import re
from collections.abc import Iterator

from talkhead.errors import SpeechError
from talkhead.speech.readers.lines import (
    Line,
    data_lines,
    is_number,
    numbered_lines,
    split_lines,
    unexpected,
)
from talkhead.speech.readers.rows import WORDS, Row, Tier, Transcript, from_starts, to_time
from talkhead.speech.readers.timing import AZURE_UNITS, PAPAGAYO_UNIT

PAPAGAYO_ALPHABETS = ("preston-blair", "rhubarb", "arpabet", "fleming-dobbs")


def _starts(text: str, expected: str) -> Iterator[tuple[float, str, int]]:
    def is_cue(fields: list[str]) -> object:
        return len(fields) == 2 and is_number(fields[0])

    for number, (start, label) in data_lines(split_lines(text), is_cue, expected):
        yield to_time(start, number), label, number


def _cued(name: str, rows: list[Row], units: tuple[str, ...], *alphabets: str) -> Transcript:
    return Transcript(name, [Tier(rows)], units, alphabets, open_ended=True)


def read_rhubarb(text: str) -> Transcript:
    """Read lines of a start in seconds and a shape."""
    rows = from_starts(list(_starts(text, "a start time and a shape")))
    return _cued("rhubarb", rows, ("s",), "rhubarb")


def read_starts(text: str) -> Transcript:
    """Read lines of one time and a phone, if the first time is 0: then the times are starts."""
    rows = from_starts(list(_starts(text, "a start time and a label")))
    if rows and rows[0].start:
        raise SpeechError(
            f"line {rows[0].line}: each label has one time: is it a start or an end? For ends, "
            "give --format xlabel. For starts, begin the file with the line '0 sil'."
        )
    return _cued("starts", rows, ("s", "ms"))


def read_papagayo(text: str) -> Transcript:
    """Read a Moho switch file, whose frames count from 1. Rhubarb writes these too."""
    starts = _starts(text, "a frame number and a shape")
    # Papagayo opens with a rest at frame 0 or -1 when the speech starts at once.
    cues = [(max(0, at - 1) if at >= -1 else at, label, line) for at, label, line in starts]
    return _cued("papagayo", from_starts(cues), (PAPAGAYO_UNIT,), *PAPAGAYO_ALPHABETS)


def read_azure(text: str) -> Transcript:
    """Read what the Speech SDK's samples print, or lines of an offset and a viseme's number."""
    cues: list[tuple[float, str, int]] = []
    offset: str | None = None
    for number, line in numbered_lines(text):
        # An event's fields may have a line each, and a word's event has an offset too.
        found = re.search(r"(?i)(?<!text)(?<!text[ _])offset\W{1,3}(\d+([.,]\d+)?)", line)
        offset = found[1] if found else None if "event" in line.lower() else offset
        if viseme := re.search(r"(?i)viseme[ _]?id\W{1,3}(\d+)", line):
            cues.append((to_time(offset, number), viseme[1], number))
            offset = None
    rows = from_starts(cues or list(_starts(text, "an offset and a viseme's number")))
    return _cued("azure", rows, AZURE_UNITS, "azure")


class _Lines:
    """The lines below the signature, in turn."""

    def __init__(self, text: str) -> None:
        lines = numbered_lines(text, max(0, text.lower().find("lipsync version")))
        self._left = [(number, line.split()) for number, line in lines][:0:-1]

    def take(self, fields: int, expected: str) -> Line:
        if not self._left:
            raise SpeechError(f"ends where {expected} should be. Is it cut off?")
        if len(self._left[-1][1]) < fields:
            raise unexpected(self._left[-1], expected)
        return self._left.pop()

    def text(self) -> str:
        """A name or a text. Where it was empty, the number that follows it comes at once."""
        is_empty = self._left and "".join(self._left[-1][1]).isdigit()
        return "" if is_empty else " ".join(self.take(1, "a text")[1])

    def number(self) -> int:
        line, fields = self.take(1, "a number")
        return int(to_time(" ".join(fields), line))


def read_project(text: str) -> Transcript:
    """Read a .pgo file's voices. Frames count from 0, and a word includes its last."""
    lines = _Lines(text)
    _sound, rate, _frames = lines.text(), lines.number(), lines.number()
    tiers = [tier for _ in range(lines.number()) for tier in _voice(lines)]
    return Transcript("pgo", tiers, (f"{rate}fps",), PAPAGAYO_ALPHABETS)


def _voice(lines: _Lines) -> list[Tier]:
    name, _text = lines.text(), lines.text()
    shapes: list[Row] = []
    words: list[Row] = []
    for _ in range(lines.number()):
        _phrase, _start, _end = lines.take(1, "a phrase"), lines.number(), lines.number()
        for _ in range(lines.number()):
            line, fields = lines.take(4, "a word, two frames and a count")
            start, last, count = (to_time(field, line) for field in fields[-3:])
            words.append(Row(start, last + 1, " ".join(fields[:-3]), line))
            taken = [lines.take(2, "a frame and a shape") for _ in range(int(count))]
            cues = [(to_time(frame, at), shape, at) for at, (frame, shape, *_) in taken]
            end = max([last + 1, *(cue[0] for cue in cues)])
            shapes += from_starts([*cues, (end, "", line)])[:-1]
    return [Tier(shapes, name, owner=name), Tier(words, role=WORDS, owner=name)]
