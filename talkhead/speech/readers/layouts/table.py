"""Tables: with named columns, as MFA and spreadsheets write them, or in ELAN's or CTM's order."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from math import isclose
from sys import intern

from talkhead.speech.readers.lines import (
    Line,
    data_lines,
    is_number,
    is_time,
    numbered_lines,
    split_lines,
    unexpected,
)
from talkhead.speech.readers.rows import Row, Tier, Transcript, to_time
from talkhead.speech.readers.tiers import named_tiers
from talkhead.speech.readers.timing import ANY_UNIT

# In the order of preference.
_COLUMN_NAMES = {
    "start": ("start", "begin", "beg", "onset", "tmin", "xmin", "from"),
    "end": ("end", "stop", "offset", "tmax", "xmax", "to"),
    "duration": ("duration", "dur", "length"),
    "label": ("phone", "phoneme", "ipa", "label", "text", "symbol", "value", "annotation", "word"),
    "tier": ("tier", "type"),
    "speaker": ("speaker", "file", "utterance"),
}
_HEADER_LINES = 10


def _find_columns(names: Iterable[str]) -> dict[str, int] | None:
    """Where a header has each column, or None unless it names a start, an end and a label."""
    # "Start time (s)", "start_ms" and "startTime" all name the start.
    words = [re.split(r"[\W_]|time|Time", name.strip())[0].lower().rstrip("s") for name in names]
    columns = {
        column: words.index(found[0])
        for column, accepted in _COLUMN_NAMES.items()
        if (found := [word for word in accepted if word in words])
    }
    timed = "start" in columns and ("end" in columns or "duration" in columns)
    return columns if timed and "label" in columns else None


def find_header(text: str) -> tuple[int, dict[str, int]] | None:
    """The header's line and columns, if it has as many fields as the line below it."""
    head = list(islice(split_lines(text), _HEADER_LINES))
    for index, (number, fields) in enumerate(head):
        widths = [len(below) for _, below in head[index + 1 :] if any(map(is_time, below))]
        if len(fields) in widths and (columns := _find_columns(fields)):
            return number, columns
    return None


def _read_records(records: Iterable[Line], columns: dict[str, int]) -> Transcript:
    found: dict[str, list[Row]] = {}
    for number, fields in records:
        named = {column: fields[at] for column, at in columns.items() if at < len(fields)}
        start = to_time(named.get("start"), number)
        if "end" in columns:
            end = to_time(named.get("end"), number)
        else:
            end = start + to_time(named.get("duration"), number)
        parts = [named.get("speaker"), named.get("tier") or "phones"]
        row = Row(start, end, named.get("label", ""), number)
        found.setdefault(" - ".join(filter(None, parts)), []).append(row)
    return Transcript("table", named_tiers(found), ANY_UNIT)


def read(text: str) -> Transcript:
    """Read a table. Without a header, its columns are label, start and end."""
    header = find_header(text)
    line, columns = header or (0, {"label": 0, "start": 1, "end": 2})

    def is_row(fields: list[str]) -> object:
        return len(fields) > columns["start"] and is_time(fields[columns["start"]])

    def records() -> Iterator[Line]:
        below = (found for found in split_lines(text) if found[0] > line)
        for number, fields in below if header else data_lines(below, is_row, "a label and times"):
            if not is_row(fields):
                raise unexpected((number, fields), "a row of the table")
            yield number, fields

    return _read_records(records(), columns)


def read_elan(text: str) -> Transcript:
    """Read ELAN's tab-delimited export: a tier, perhaps its participant, times, then the label."""
    found: dict[str, list[Row]] = {}
    lines = ((number, line.split("\t")) for number, line in numbered_lines(text))
    for number, fields in data_lines(lines, _elan_span, "a tier, a begin, an end and a label"):
        speaker = "" if is_time(fields[1]) else fields[1]
        start, end = _elan_span(fields)
        row = Row(start, end, fields[-1].strip(), number)
        found.setdefault(" - ".join(filter(None, [speaker, fields[0]])), []).append(row)
    return Transcript("elan", named_tiers(found), ("s", "ms"))


def _elan_span(fields: list[str]) -> list[float]:
    # Each time may be given on the clock, in seconds and in milliseconds. A duration may follow.
    times = [to_time(field, 0) for field in fields[1:-1] if is_time(field)]
    later = [time for time in times if not any(isclose(time, times[0] * n) for n in (1, 1000))]
    return [times[0], later[0]] if later else []


def _is_ctm_row(fields: list[str]) -> object:
    return len(fields) > 4 and is_number(fields[2]) and is_number(fields[3])


def read_ctm(text: str) -> Transcript:
    """Read NIST's and Kaldi's CTM, with each channel of each recording as a tier."""
    found: dict[tuple[str, str], list[Row]] = {}
    expected = "a recording, a channel, a start, a duration and a label"
    for number, fields in data_lines(split_lines(text), _is_ctm_row, expected):
        start, duration = to_time(fields[2], number), to_time(fields[3], number)
        row = Row(start, start + duration, intern(fields[4]), number)
        found.setdefault((fields[0], fields[1]), []).append(row)
    has_channels = len({recording for recording, _ in found}) < len(found)
    tiers = [Tier(rows, ":".join(key) if has_channels else key[0]) for key, rows in found.items()]
    return Transcript("ctm", tiers)
