"""Splitting text into lines of fields, however it was typed or exported."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from talkhead.errors import SpeechError
from talkhead.speech.readers.rows import CLOCK, check_count, quoted

Line = tuple[int, list[str]]
"""A line's number and its fields, of which there is at least one."""

HEAD = 4096
"""How many characters are searched for a header or a signature."""
MAX_LINE_LENGTH = 10_000
# The backslash begins Audacity's lines of frequencies.
_COMMENTS = ("#", ";", "//", "\\")
# A title may hold a year or a count, but not a fraction, nor what tools write for a missing time.
_SPOILT_ROW = re.compile(r"(?i)(\S+ ){0,2}-?(\d*[.,]\d+|nan|inf|n/?a|null|none|#[a-z/0]+[!?]?) ")
_SHEET_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!")

is_number = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?", re.ASCII).fullmatch


def is_time(field: str) -> bool:
    """Whether a field is a number, or a time on the clock."""
    return bool(is_number(field) or (":" in field and re.fullmatch(CLOCK, field)))


def numbered_lines(text: str, start: int = 0) -> Iterator[tuple[int, str]]:
    """Give each line that is not blank with its number, from the index `start` on."""
    check_count(text.count("\n"))
    number, counted = 1, 0
    for match in re.compile(r"\S.*").finditer(text, start):
        number += text.count("\n", counted, match.start())
        counted = match.end()
        yield number, match[0]


def split_lines(text: str, start: int = 0) -> Iterator[Line]:
    """Give the fields of each line that is neither blank nor a comment."""

    def lines() -> Iterator[tuple[int, str]]:
        return (line for line in numbered_lines(text, start) if not _is_comment(line[1]))

    split = _choose_splitter([line[:200] for _, line in islice(lines(), 20)])
    for number, line in lines():
        # A rule such as ---- or |||| says nothing.
        if any(map(str.isalnum, line)) and (fields := split(line[:MAX_LINE_LENGTH])):
            yield number, fields


def data_lines(
    lines: Iterable[Line], is_data: Callable[[list[str]], object], expected: str
) -> Iterator[Line]:
    """Pass over a title and a header, and refuse any later line that is not data."""
    started = False
    before: Line | None = None
    for line in lines:
        if not is_data(line[1]):
            if started:
                raise unexpected(line, expected)
            before = line
            continue
        if before and (_SPOILT_ROW.match(" ".join(before[1])) or is_context(before[1][-1])):
            raise unexpected(before, expected)
        started, before = True, None
        yield line
    if not started and before:
        raise unexpected(before, expected)


def unexpected(line: Line, expected: str) -> SpeechError:
    """The error for a line that does not fit its format."""
    return SpeechError(
        f"line {line[0]}: expected {expected}, but found {quoted(' '.join(line[1]))}. "
        "Mend or remove the line."
    )


def header_end(text: str) -> int:
    """Where the lone # that closes an xlabel header ends, or 0 if there is none."""
    if "#" not in text[:HEAD]:
        return 0
    match = re.search(r"^[ \t]*#[ \t]*$(?=\s*[\d.])", text[:HEAD], re.MULTILINE)
    has_rows_above = match and re.search(r"^[ \t]*(\d|_\s)", text[: match.start()], re.MULTILINE)
    return match.end() if match and not has_rows_above else 0


def json_start(text: str) -> int | None:
    """Where JSON begins, perhaps below a comment or a title; None if the text is not JSON."""
    first = len(text) - len(text.lstrip())
    head = text[first : first + HEAD]
    if "{" not in head and "[" not in head:
        return None
    # A lone brace is a vowel in SAMPA, and a number in brackets may be a footnote.
    match = re.match(r"""(.*\n){0,5}?[ \t]*(data: ?)?(?=\{\s*["}]|\[\s*[\[\]{])""", head)
    return first + match.end() if match else None


def is_context(label: str) -> bool:
    """Whether a label names a phone between its neighbours, as in HTS's a^b-c+d=e."""
    return "+" in label.partition("-")[2][1:]


def _is_comment(line: str) -> bool:
    # Where # is the label for silence, it may begin a context.
    return line.startswith(_COMMENTS) and not line.startswith(("#^", "#-", *_SHEET_ERRORS))


def _split_blanks(line: str) -> list[str]:
    fields = line.split()
    if len(fields) > 3 and line.count("\t") > 1:
        # Between tabs, a label may hold blanks.
        tabbed = [field.strip() for field in line.split("\t") if field.strip()]
        fields = tabbed if tabbed[:2] == fields[:2] and not is_number(fields[3]) else fields
    if '"' in line:
        return [f[1:-1] if len(f) > 1 and f[0] == f[-1] == '"' else f for f in fields]
    return fields


def _splitter_at(separator: str) -> Callable[[str], list[str]]:
    def split(line: str) -> list[str]:
        fields = line.split(separator)
        if '"' in line:
            import csv

            fields = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        fields = [field.strip() for field in fields]
        while fields and not fields[-1]:
            fields.pop()
        return fields

    return split


def _choose_splitter(sample: list[str]) -> Callable[[str], list[str]]:
    """The way of splitting that lays bare the most numbers, counting up to two a line."""

    def numbers(split: Callable[[str], list[str]]) -> int:
        return sum(min(2, sum(map(is_time, split(line)))) for line in sample)

    used = [mark for mark in ";|," if 2 * sum(mark in line for line in sample) >= len(sample)]
    # A decimal comma must not pass for a separator, as it would in 0,25 0,5 a.
    if "," in used and all(re.match(r"\d+(,\d+)?[\s;|]", line) for line in sample[-3:]):
        used.remove(",")
    return max([_split_blanks, *map(_splitter_at, used)], key=numbers)
