"""Transcripts in JSON. viseme_db/json_layouts.yaml describes what each tool writes."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, pairwise
from typing import Any, NamedTuple

from talkhead.data import load_table
from talkhead.errors import SpeechError
from talkhead.speech.alphabets.alphabet import is_word
from talkhead.speech.directions import Direction
from talkhead.speech.readers.layouts.json_series import (
    Entry,
    Fields,
    Layout,
    find_series,
    fitting_layouts,
    read_rows,
    to_label,
)
from talkhead.speech.readers.lines import json_start
from talkhead.speech.readers.rows import (
    LETTERS,
    MAX_ROWS,
    PHONES,
    WORDS,
    Row,
    Tier,
    Transcript,
    check_count,
    to_time,
)
from talkhead.speech.readers.tiers import holds_phones, named_tiers
from talkhead.speech.readers.timing import ANY_UNIT

_VALUES_A_ROW = 6
_LONGEST_KEY = 100
# Values may stand on lines of their own, or be the data of a saved stream of server-sent events.
_BEFORE_VALUE = re.compile(r"(?:[\s,]|data:(?: ?\[DONE\])?|(?:event|id|retry|):.*)*+(?=.)")
# Words that end this many times sooner or later than their phones are in another unit.
_OTHER_UNIT = 100
# Seconds for which VOICEVOX repeats the last vowel of a question, at a higher pitch.
_UPSPEAK = 0.15
# It rounds each length to its frames, which are 256 samples at 24 kHz.
_FRAMES_A_SECOND = 93.75


class _Series(NamedTuple):
    """Entries, and the layout that describes them."""

    entries: list[Entry]
    layout: Layout
    fields: Fields

    @property
    def is_open(self) -> bool:
        return "end" not in self.fields and "duration" not in self.fields

    def read(self, may_lack_times: bool = False) -> tuple[list[Tier], set[int]]:
        """Give the tiers, and the numbers of the rows that have no times."""
        role = self.layout.get("role")
        rows, untimed = read_rows(*self, may_lack_times or role in (WORDS, LETTERS))
        return [Tier(rows[""], role=role)] if list(rows) == [""] else named_tiers(rows), untimed


def read(text: str) -> Transcript:
    """Read JSON, or JSON lines, in whichever of the known layouts it has."""
    found = find_series(list(islice(_values(text), MAX_ROWS + 1)))
    for entries in found.values():
        if "moras" in entries[0].fields:
            return _voicevox(entries)
    directions = [_direction(entry, n) for n, entry in enumerate(found.pop("/directions", ()), 1)]
    described = [series for path in found for series in _describe(path, found[path])]
    order = list(load_table("json_layouts.yaml")["layouts"].values())
    described.sort(key=lambda series: order.index(series.layout))
    words = [series for series in described if series.layout.get("role") == WORDS]
    for series, tiers in _candidates(described):
        if any(row.label for tier in tiers for row in tier.rows) or len(described) == 1:
            transcript = _transcript(series, tiers, [] if series in words else words)
            return transcript._replace(directions=directions)
    raise SpeechError(
        "is JSON, but holds no timed phones, visemes or words in a layout that talkhead knows. "
        'Write a list of {"start": 0.1, "end": 0.2, "phone": "m"}.'
    )


def _direction(entry: Entry, number: int) -> Row:
    time = to_time(entry.fields.get("time"), number, "direction")
    kind, value = (to_label(entry.fields.get(key)) for key in ("kind", "value"))
    return Row(time, time, str(Direction(time, kind, value)), number)


def _describe(path: str, entries: list[Entry]) -> Iterator[_Series]:
    """One layout, unless it reads only some kinds of entry, or lists beside other lists."""
    first = None
    for layout, fields in fitting_layouts(path, entries):
        first = first or _Series(entries, layout, fields)
        by_kind = "kinds" in layout and "kinds" in first.layout
        apart = set(map(tuple, fields.values())).isdisjoint(map(tuple, first.fields.values()))
        if layout is first.layout or by_kind or (apart and "role" in layout):
            yield _Series(entries, layout, fields)


def _candidates(described: list[_Series]) -> Iterator[tuple[_Series, list[Tier]]]:
    """Phones come first, whether they are so named or not; then words, letters and phrases."""

    def having(*roles: str | None) -> list[_Series]:
        return [
            series for role in roles for series in described if series.layout.get("role") == role
        ]

    doubtful = [series for series in having(PHONES) if "doubtful" in series.layout]
    for series in having(PHONES):
        if "doubtful" not in series.layout:
            yield series, series.read()[0]
    unnamed = [(series, series.read(may_lack_times=True)) for series in having(None)]
    for series, (tiers, untimed) in unnamed:
        if "level" in series.layout:
            kin = [other for other, _ in unnamed if other.layout is series.layout]
            yield series, [tier for other in kin for tier in other.read()[0]]
        elif any(holds_phones(tier.rows) for tier in tiers):
            yield series, series.read()[0] if untimed else tiers
    for series in (*doubtful, *having(WORDS, LETTERS)):
        yield series, series.read()[0]
    for series, (tiers, _) in unnamed:
        # One recording holds every speaker's phrases.
        rows = sorted((row for tier in tiers for row in tier.rows), key=lambda row: row.line)
        yield series, [Tier(rows, role=None)]


def _transcript(series: _Series, tiers: list[Tier], words: list[_Series]) -> Transcript:
    layout, first = series.layout, series.entries[0]
    units = layout.get("units", "").split() or ANY_UNIT
    if "rate" in layout:
        units = (f"{to_time(first.nearest(layout['rate']), 1, 'entry'):.9g}Hz",)
    remarks: list[str] = []
    if words and len(tiers) == 1:
        rows = next(filter(None, (_words_of(tiers[0].rows, one, remarks) for one in words)), [])
        tiers = [*tiers, Tier(rows, role=WORDS, owner=tiers[0].owner)]
    alphabets = layout.get("alphabets", "").split()
    name = layout.get("format", "json")
    return Transcript(
        name, tiers, units, alphabets, "entry", series.is_open, remarks, _language(first)
    )


def _words_of(phones: list[Row], words: _Series, remarks: list[str]) -> list[Row]:
    tiers, untimed = words.read()
    rows = [row for tier in tiers for row in tier.rows if row.line not in untimed]
    if untimed:
        total = len(rows) + len(untimed)
        remarks.append(f"{len(untimed)} of {total} words have no times; the mouth rests for them.")
    if words.is_open:
        # A word with no end of its own stops at the next word or the next pause.
        stops = [a.end for a, b in pairwise(phones) if not is_word(b.label) or b.start > a.end]
        stops = sorted([*stops, phones[-1].end, *(row.start for row in rows)])
        later = (min(bisect_right(stops, row.start), len(stops) - 1) for row in rows)
        rows = [row._replace(end=stops[index]) for row, index in zip(rows, later, strict=True)]
    ends = sorted([phones[-1].end, rows[-1].end if rows else 0])
    return rows if ends[1] <= _OTHER_UNIT * ends[0] else []


def _language(entry: Entry) -> str | None:
    table = load_table("json_layouts.yaml")
    names = table["languages"].split()
    given = str(entry.nearest(table["language"])).lower().strip(" .")
    tag = dict(zip(names[::2], names[1::2], strict=True)).get(given, given)
    return tag if re.fullmatch("[a-z]{2}([-_][a-z]{2})?", tag) else None


def _values(text: str) -> Iterator[Any]:
    # Counted before parsing, since a small value takes twenty times its text's memory.
    check_count(max(text.count(",") // _VALUES_A_ROW, text.count("[") + text.count("{")))
    decoder = json.JSONDecoder(object_pairs_hook=_record, parse_int=float, strict=False)
    position = json_start(text) or 0
    try:
        while start := _BEFORE_VALUE.match(text, position):
            value, position = decoder.raw_decode(text, start.end())
            yield value
    except json.JSONDecodeError as cause:
        raise SpeechError(
            f"line {cause.lineno}: not valid JSON: {cause.msg}. Mend it, or save it again."
        ) from cause
    except RecursionError:
        raise SpeechError("is JSON that nests too deeply to be a transcript.") from None


def _record(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    return {_plain_key(key[:_LONGEST_KEY]): value for key, value in pairs}


@lru_cache(maxsize=256)
def _plain_key(key: str) -> str:
    """Each of Azure's SDKs spells a key in its own way: audio_offset, privAudioOffset."""
    return re.sub(r"(?<!-)[\s_()](?!-)|(?<! )-", "", key.lower()).removeprefix("priv")


def _voicevox(phrases: list[Entry]) -> Transcript:
    """Read an audio query, whose times follow from its moras' lengths and its settings."""

    def setting(key: str, default: float | None) -> Any:
        value = phrases[0].nearest(key)
        return default if value is None else to_time(value, 1, "entry")

    speed = setting("speedscale", 1)
    if speed <= 0:
        raise SpeechError("its speedScale is not above 0. Mend it.")
    rows: list[Row] = []
    now = round(setting("prephonemelength", 0) / speed * _FRAMES_A_SECOND, 0)
    sounds = (sound for phrase in phrases for sound in _voicevox_sounds(phrase.fields))
    for number, (label, given) in enumerate(sounds, 1):
        length = to_time(given, number, "phone")
        if label == "pau":
            length = setting("pauselength", length) * setting("pauselengthscale", 1)
        frames = round(length / speed * _FRAMES_A_SECOND, 0)
        rows.append(Row(now, now := now + frames, to_label(label), number))
    return Transcript("json", [Tier(rows)], (f"{_FRAMES_A_SECOND}fps",), ("romaji",), "phone")


def _voicevox_sounds(phrase: dict[str, Any]) -> Iterator[tuple[Any, Any]]:
    moras, pause = phrase.get("moras"), phrase.get("pausemora") or {}
    if not isinstance(moras, list) or not all(isinstance(m, dict) for m in [*moras, pause]):
        raise SpeechError("has an accent phrase whose moras are damaged. Query VOICEVOX again.")
    for mora in moras:
        if mora.get("consonant"):
            yield mora["consonant"], mora.get("consonantlength")
        yield mora.get("vowel"), mora.get("vowellength")
    if phrase.get("isinterrogative") and moras and moras[-1].get("pitch"):
        yield moras[-1].get("vowel"), _UPSPEAK
    if pause:
        yield "pau", pause.get("vowellength")
