"""Praat's TextGrid: the long, short and chronological forms.

To Praat, all three are one stream of numbers and quoted texts, and anything between is comment.
"""

import re
from sys import intern

from talkhead.errors import SpeechError
from talkhead.speech.readers.rows import DIRECTIONS, Row, Transcript, check_count, quoted, to_time
from talkhead.speech.readers.tiers import named_tier

# First what is passed over: a comment, an index or a name. Then a text, or any other value.
_TOKEN = re.compile(
    r"""(?: [\s=:?]++ | [!\#][^\n]*+ | \[[^\]\n]{0,20}\] | <exists>
      | [a-z]++(?!\s*\n|[^\s?:\[=]) )*+
    (?: "((?:[^"]++|"")*+)" | (\S+) | \Z )""",
    re.VERBOSE | re.IGNORECASE,
)


class _Stream:
    """The values in a file, in turn."""

    def __init__(self, text: str) -> None:
        self._text = text
        header = re.search(r'"(ooTextFile|Praat chrono)', text, re.IGNORECASE)
        self._tokens = _TOKEN.finditer(text, header.start() if header else 0)
        self._next = next(self._tokens)
        self._counted = 0
        self._texts = 0
        self.line = 1

    @property
    def is_over(self) -> bool:
        return self._next.lastindex is None

    def _take(self, group: int, expected: str) -> str:
        token = self._next
        position = token.end() if self.is_over else token.start(token.lastindex or 0)
        self.line += self._text.count("\n", self._counted, position)
        self._counted = position
        if self.is_over:
            raise SpeechError(f"line {self.line}: the TextGrid is cut off. Save it again.")
        if token[group] is None:
            raise SpeechError(
                f"line {self.line}: expected {expected}, but found {quoted(token[3 - group])}. "
                "Check the quotes, or save it again from Praat."
            )
        self._next = next(self._tokens)
        return token[group]

    def text(self) -> str:
        self._texts += 1
        check_count(self._texts)
        return intern(self._take(1, "a text in quotes").replace('""', '"').strip())

    def number(self) -> float:
        return to_time(self._take(2, "a number"), self.line)

    def rows(self, is_interval: bool) -> list[Row]:
        """Read a tier's size and rows. Scripts get sizes wrong, so it only shows a cut-off."""
        size = self.number()
        rows: list[Row] = []
        while self._next[2] is not None or (self.is_over and len(rows) < size):
            rows.append(self.row(is_interval))
        return rows

    def is_interval_tier(self) -> bool:
        kind = self.text()
        if kind.lower() not in ("intervaltier", "texttier", "pointtier"):
            raise SpeechError(f"line {self.line}: {quoted(kind)} is no kind of tier. Mend it.")
        return kind.lower() == "intervaltier"

    def row(self, is_interval: bool) -> Row:
        start = self.number()
        return Row(start, self.number() if is_interval else start, self.text(), self.line)

    def skip_span(self) -> None:
        self.number()
        self.number()


def read(text: str) -> Transcript:
    """Read the interval tiers. Of the point tiers, only that of the directions is of use."""
    stream = _Stream(text)
    chronological = "chronological" in stream.text().lower()
    if not chronological and (kind := stream.text()).lower() != "textgrid":
        raise SpeechError(f"is a Praat {quoted(kind)}. Save a TextGrid instead.")
    stream.skip_span()
    tiers: list[tuple[bool, str, list[Row]]] = []
    size = stream.number()
    while len(tiers) < size or not (chronological or stream.is_over):
        has_intervals, name = stream.is_interval_tier(), stream.text()
        stream.skip_span()
        tiers.append((has_intervals, name, [] if chronological else stream.rows(has_intervals)))
    while not stream.is_over:
        if not 1 <= (index := int(stream.number())) <= len(tiers):
            raise SpeechError(f"line {stream.line}: there is no tier {index:.6g}. Mend it.")
        has_intervals, _, rows = tiers[index - 1]
        rows.append(stream.row(has_intervals))
    if tiers and not any(has_intervals for has_intervals, _, _ in tiers):
        raise SpeechError("has only point tiers. Phones need an interval tier.")
    named = [named_tier(name, rows) for kept, name, rows in tiers if kept and name != DIRECTIONS]
    directions = [row for _, name, rows in tiers if name == DIRECTIONS for row in rows]
    return Transcript("textgrid", named, directions=directions)
