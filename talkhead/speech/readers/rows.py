"""What every reader gives: rows of labels and times, still in the file's own terms."""

import re
from collections.abc import Sequence
from math import isfinite, nan
from typing import Any, NamedTuple

from talkhead.errors import SpeechError, printable
from talkhead.files import UNDECODED

MAX_ROWS = 500_000
"""About ten hours of speech."""

PHONES, WORDS, LETTERS = "phones", "words", "letters"
PLAIN_TEXT, DIRECTIONS = "text", "directions"
CLOCK = r"(?:\d{1,3}:)?\d\d?:\d\d(?:[.,]\d{1,9})?"
"""The pattern of a time such as 01:02:03.456, or 02:03,456."""


class Hints(NamedTuple):
    """What the user says of a file. What is None is detected."""

    format: str | None = None
    unit: str | None = None
    tier: str | None = None
    alphabet: str | None = None
    language: str | None = None


class Row(NamedTuple):
    """One label, with times in the file's unit."""

    start: float
    end: float
    label: str
    line: int


class Tier(NamedTuple):
    """One series of rows: a TextGrid's tier, or one utterance among several."""

    rows: list[Row]
    name: str = ""
    role: str | None = PHONES
    """PHONES, WORDS, LETTERS, or None if the file does not say."""
    owner: str = ""
    """The speaker or utterance, which ties words to phones."""


class Transcript(NamedTuple):
    """A file's rows, and what its format says about them."""

    format: str
    tiers: list[Tier]
    units: Sequence[str] = ("s",)
    """The time units that the format may have."""
    alphabets: Sequence[str] = ()
    """Empty if it may have any."""
    counted_in: str = "line"
    """What `Row.line` counts."""
    open_ended: bool = False
    """Whether the file gives only starts, so that its last row has no end."""
    remarks: Sequence[str] = ()
    """Warnings for the user."""
    language: str | None = None
    directions: Sequence[Row] = ()
    """In seconds, each with one or more in square brackets."""


def quoted(text: object) -> str:
    """A piece of a file, made short and safe for a message."""
    return f"'{printable(text, 40)}'"


def find_undecoded(rows: Sequence[Row], counted_in: str) -> str | None:
    """Name the first label that was saved in an old code page, if there is one."""
    for row in rows:
        if UNDECODED in row.label:
            return f"{counted_in} {row.line}: {quoted(row.label)} is not Unicode. Save it as UTF-8."
    return None


def to_time(value: Any, line: int, counted_in: str = "line") -> float:
    """Read a finite number, which may be text with a decimal comma, or a time in seconds."""
    try:
        number = float(value.replace(",", ".") if isinstance(value, str) else value)
    except (TypeError, ValueError, OverflowError):
        number = _written_seconds(value) if isinstance(value, str) else nan
    if not isfinite(number):
        shown = quoted(value) if isinstance(value, str | float) else f"a {type(value).__name__}"
        shown = "nothing" if value is None else shown
        raise SpeechError(f"{counted_in} {line}: found {shown} where a time should be. Mend it.")
    return number


def _written_seconds(text: str) -> float:
    """Read a clock's time, or Google's 1.5s."""
    if not re.fullmatch(rf"{CLOCK}|\d{{1,9}}(\.\d+)?s", text):
        return nan
    parts = reversed(text.removesuffix("s").replace(",", ".").split(":"))
    return sum(float(part) * 60.0**place for place, part in enumerate(parts))


def check_count(count: int) -> None:
    """Refuse more rows than the limit."""
    if count > MAX_ROWS:
        raise SpeechError(f"has more than the limit of {MAX_ROWS:,} rows. Split it into parts.")


def from_starts(cues: Sequence[tuple[float, str, int]]) -> list[Row]:
    """Make rows of (start, label, line), each lasting until the next. The last lasts no time."""
    ends = [cue[0] for cue in cues[1:]] + [cue[0] for cue in cues[-1:]]
    return [Row(cue[0], end, cue[1], cue[2]) for cue, end in zip(cues, ends, strict=True)]
