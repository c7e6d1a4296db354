"""Finding the series of entries in JSON, and reading one by its layout in json_layouts.yaml."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

from talkhead.data import load_table
from talkhead.errors import SpeechError
from talkhead.speech.alphabets.alphabet import is_word
from talkhead.speech.readers.rows import LETTERS, Row, check_count, from_starts, quoted, to_time

Layout = dict[str, Any]
Fields = dict[str, list[str]]
"""For the label and each time, the keys that lead to it from an entry."""

_DEEPEST = 8
_MOST_SERIES = 200
_MOST_KEYS = 200
_LONGEST_TUPLE = 6

_time = partial(to_time, counted_in="entry")


class Entry(NamedTuple):
    """An object, and the one around it."""

    fields: dict[str, Any]
    parent: "Entry | None"

    def nearest(self, keys: str) -> Any:
        """The value of the first of some keys that it has, or else that an object around it has."""
        found = next((self.fields[key] for key in keys.split() if key in self.fields), None)
        return self.parent.nearest(keys) if found is None and self.parent else found


def to_label(value: object) -> str:
    """A field as a label. JSON may hold a number, or nothing, where text is expected."""
    if isinstance(value, float):
        return f"{value:g}"
    if isinstance(value, str | None):
        return (value or "").strip()
    raise SpeechError(f"has a {type(value).__name__} where a label should be. Labels are text.")


def find_series(values: list[Any]) -> dict[str, list[Entry]]:
    """Gather the entries by their paths, outermost first."""
    guesses = load_table("json_layouts.yaml")["guesses"].split()
    series: dict[str, list[Entry]] = {}

    def gather(items: list[Any], path: str, parent: Entry | None, depth: int) -> None:
        if depth > _DEEPEST or (path not in series and len(series) >= _MOST_SERIES):
            return
        for item in items:
            if isinstance(item, list) and item and isinstance(item[0], list | dict):
                gather(item, path, parent, depth + 1)
                continue
            if isinstance(item, list):
                item = {str(index): value for index, value in enumerate(item[:_LONGEST_TUPLE])}
            entry = Entry(item if isinstance(item, dict) else {}, parent)
            series.setdefault(path, []).append(entry)
            for key, value in entry.fields.items():
                if isinstance(value, dict):
                    gather([value | {"0key": key}], f"{path}/{key}", entry, depth + 1)
                elif isinstance(value, list) and value and isinstance(value[0], list | dict):
                    kept = value[:1] if key in guesses else value
                    gather(kept, f"{path}/{key}", entry, depth + 1)

    gather(values, "", None, 0)
    return series


def fitting_layouts(path: str, entries: list[Entry]) -> Iterator[tuple[Layout, Fields]]:
    """Give each layout that fits a series, in the order of preference."""
    sample: dict[str, Any] = {}
    for entry in entries:
        if len(sample) < _MOST_KEYS and not entry.fields.keys() <= sample.keys():
            known = [(k, v) for k, v in entry.fields.items() if v is not None and v != []]
            sample = dict(known[:_MOST_KEYS]) | sample
    for layout in load_table("json_layouts.yaml")["layouts"].values():
        if "at" in layout and not re.search(f"/({layout['at']})$", path):
            continue
        if "needs" in layout and entries[0].nearest(layout["needs"]) is None:
            continue
        if (fields := _find_fields(layout, sample)) is not None:
            yield layout, fields


def _find_fields(layout: Layout, sample: dict[str, Any]) -> Fields | None:
    label = next(_keys(layout["label"], sample), None)
    if label is None:
        return None
    fields = {"label": label}
    for name in ("start", "end", "duration"):
        for keys in _keys(layout.get(name, ""), sample):
            # An offset is the end where there is an onset, and otherwise the start.
            if keys not in fields.values():
                fields.setdefault(name, keys)
    is_timed = "end" in fields or "duration" in fields or layout.get("open")
    if not is_timed or ("start" in layout) != ("start" in fields):
        return None
    # A word may list its phones beside its own times, and a tuple may hold anything.
    text, *times = (_value(sample, keys) for keys in fields.values())
    are_lists = {isinstance(value, list) for value in (text, *times)}
    if len(are_lists) > 1 or ("lists" in layout and False in are_lists):
        return None
    has_texts = any(isinstance(time, str) and time[:1].isalpha() for time in times)
    return None if label[0].isdigit() and has_texts else fields


def _keys(patterns: str, sample: dict[str, Any]) -> Iterator[list[str]]:
    for pattern, *rest in (wanted.split("/") for wanted in patterns.split()):
        for key in sample:
            if key == pattern if pattern.isalnum() else re.fullmatch(pattern, key):
                value = _value(sample, [key, *rest])
                first = value[0] if isinstance(value, list) and value else value
                if isinstance(first, str | float):
                    yield [key, *rest]


def _value(value: Any, keys: list[str]) -> Any:
    for key in keys:
        if isinstance(value, list) and key.isdigit():
            value = value[int(key)] if int(key) < len(value) else None
        else:
            value = value[0] if isinstance(value, list) and value else value
            value = value.get(key) if isinstance(value, dict) else None
    if isinstance(value, dict) and value.keys() <= {"seconds", "nanos"}:
        # Google's durations leave out a part that is 0.
        return _time(value.get("seconds", 0), 1) + _time(value.get("nanos", 0), 1) / 1e9
    return value


def read_rows(
    entries: list[Entry], layout: Layout, fields: Fields, may_lack_times: bool
) -> tuple[dict[str, list[Row]], set[int]]:
    """Give the rows of each tier, and the numbers of any with no times, which fill the gaps."""
    tiers: dict[str, list[Row]] = {}
    untimed: set[int] = set()
    now, shift, holder = 0.0, 0.0, None
    for number, (entry, index, cell) in enumerate(_cells(entries, layout, fields), 1):
        check_count(number)
        earlier, holder = holder, entry if "split" in layout else entry.parent
        if holder is not earlier and (given := entry.nearest(layout.get("from", ""))) is not None:
            now = _time(given, number)
        start, end = cell.get("start", now), cell.get("end", cell.get("duration", 0))
        if may_lack_times and None in (start, end):
            untimed |= {number} if end is None or len(cell) == 2 else set()
            start = now if start is None else _time(start, number)
            end = (start if "end" in cell else 0) if end is None else end
        start, end = _time(start, number), _time(end, number)
        end = end if "end" in cell else start + end + layout.get("extra", 0)
        if layout.get("role") == LETTERS and index == 0:
            # Each message of a stream may count from its own start.
            shift = now if start < (now - shift) / 2 else shift
        now = end + shift
        row = Row(start + shift, now, to_label(cell["label"]), number)
        rows = tiers.setdefault(_tier_name(entry, layout), [])
        if "repeats" in layout and holder is not earlier and rows and rows[0][:3] == row[:3]:
            rows.clear()
        # Pieces of a song overlap in the pauses that pad them.
        if "from" not in layout or is_word(row.label):
            rows.append(row)
    for rows in tiers.values():
        _set_ends(rows, layout, fields, untimed)
    return tiers, untimed


def _cells(
    entries: list[Entry], layout: Layout, fields: Fields
) -> Iterator[tuple[Entry, int | None, dict[str, Any]]]:
    """Give each row's entry, its index if the entry holds lists, and its label and times."""
    kinds = layout.get("kinds", "").split()
    labels = (entry.fields.get(fields["label"][0]) for entry in entries)
    has_lists = isinstance(next(filter(None, labels), None), list)
    for number, entry in enumerate(entries, 1):
        if kinds and (kind := to_label(entry.nearest("type")).lower()) != kinds[0]:
            if kind not in kinds:
                raise SpeechError(f"entry {number}: has the unknown type {quoted(kind)}. Mend it.")
            continue
        cell = {name: _value(entry.fields, keys) for name, keys in fields.items()}
        if "split" in layout:
            cell = {name: to_label(text).split() for name, text in cell.items()}
        if all(isinstance(column, list) for column in cell.values()):
            if len(set(map(len, cell.values()))) > 1:
                raise SpeechError(
                    f"entry {number}: its lists of labels and times differ in length."
                )
            for index, values in enumerate(zip(*cell.values(), strict=True)):
                yield entry, index, dict(zip(cell, values, strict=True))
        # A stream has messages of other kinds between those that hold the lists.
        elif not has_lists or any(value is not None for value in cell.values()):
            yield entry, None, cell


def _tier_name(entry: Entry, layout: Layout) -> str:
    if "tier" not in layout:
        return to_label(entry.nearest(layout.get("level", "")))
    own = Entry(entry.fields, None)
    owner, tier = own.nearest(layout["owner"]), own.nearest(layout["tier"])
    return " - ".join(filter(None, [to_label(owner), to_label(tier) or "phones"]))


def _set_ends(rows: list[Row], layout: Layout, fields: Fields, untimed: set[int]) -> None:
    if "end" not in fields and "duration" not in fields:
        rows[:] = from_starts([(row.start, row.label, row.line) for row in rows])
    elif untimed or "joined" in layout:
        for index, (row, following) in enumerate(pairwise(rows)):
            near = abs(following.start - row.end) <= layout.get("joined", 0)
            if near or row.line in untimed:
                rows[index] = row._replace(end=max(row.start, following.start))
