"""Telling a file's time unit from its phones and its recording, and putting times in seconds."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from math import log
from typing import NamedTuple
from unicodedata import normalize

from talkhead.errors import SpeechError
from talkhead.speech.alphabets.alphabet import is_word
from talkhead.speech.audio import Audio
from talkhead.speech.phones import MAX_SECONDS, SILENCE, Phone, Word
from talkhead.speech.readers.rows import Row, Transcript, quoted

# Seconds. Aligners round each time on its own, to as much as a frame of 10 ms.
_ROUNDING = 0.0201
_NEARLY_ZERO = 0.001
# A long file may have a few worse overlaps, where an aligner joined its pieces.
_STRAY_OVERLAPS = 0.02
_LAST_CUE_SECONDS = 0.1
_LONGEST_PHONE, _LONGEST_PAUSE = 60.0, 600.0
TIMIT_UNIT = "16000Hz"
PAPAGAYO_UNIT = "24fps"
SAMPLES = "samples"
"""Of the recording. A format lists it after the rate to assume where there is none."""
ANY_UNIT = ("s", "100ns", "ms", TIMIT_UNIT)
AZURE_UNITS = ("100ns", "ms", "s")

# All of these are seconds of a longish phone: one at the third quartile of a file.
_TYPICAL = 0.11
_SPOKEN = (0.03, 0.8)
_POSSIBLE = (0.009, 5.0)
# Of units that a file does not owe to its format, more is asked.
_POSSIBLE_IN = {"ms": (0.025, 1.5), TIMIT_UNIT: (0.025, 0.75)}
# These are too near the others to be chosen without a recording.
_RARE_UNITS = ("10ms", "5ms", "us")
# The share of its recording that a transcript covers.
_FITTING = (0.8, 1.1)
# Fewer phones say little about the pace of speech.
_ENOUGH_PHONES = 4

_PER_SECOND = {"s": 1.0, "ms": 1e3, "us": 1e6, "ns": 1e9}


class Unit(NamedTuple):
    """A time unit."""

    name: str
    per_second: float


class Pace(NamedTuple):
    """What a file's times show, in its own unit."""

    phone: float
    """How long a longish phone lasts."""
    phones: int
    end: float


def parse_unit(name: str, audio: Audio | None = None) -> Unit:
    """Read a unit such as s, 100ns, 10ms, 16000Hz, 25fps, or samples (of the recording)."""
    text = str(name).lower().replace(" ", "").replace("µ", "u").replace("seconds", "s")
    if text == SAMPLES:
        return parse_unit(TIMIT_UNIT if audio is None else f"{audio.sample_rate}Hz")
    match = re.fullmatch(r"(\d{1,9}(?:\.\d{1,9})?)?([mun]?s|k?hz|fps)", text)
    if match and (count := float(match[1] or 1)):
        if match[2] in _PER_SECOND:
            return Unit(text, _PER_SECOND[match[2]] / count)
        if match[1]:
            return Unit(text.replace("hz", "Hz"), count * (1000 if match[2] == "khz" else 1))
    raise SpeechError(
        f"There is no time unit {quoted(name)}. Give one such as s, ms, 100ns, 16000Hz or 25fps."
    )


def choose_unit(names: Sequence[str], pace: Pace, audio: Audio | None) -> tuple[Unit, bool]:
    """Choose among the units that a format may have, and say whether the recording agrees."""
    units = [parse_unit(name) for name in names]
    if audio is not None and audio.duration:
        rare = (f"{audio.sample_rate}Hz", *_RARE_UNITS) if TIMIT_UNIT in names else ()
        cover = {
            u: pace.end / u.per_second / audio.duration for u in (*units, *map(parse_unit, rare))
        }
        fitting = [
            unit
            for unit, share in cover.items()
            if _within(share, _FITTING) and _within(pace.phone / unit.per_second, _SPOKEN)
        ]
        if fitting:
            return min(fitting, key=lambda unit: abs(cover[unit] - 1)), True
    ranges = _POSSIBLE_IN if TIMIT_UNIT in names else {}
    possible = [
        u for u in units if _within(pace.phone / u.per_second, ranges.get(u.name, _POSSIBLE))
    ]
    if not possible and pace.phones >= _ENOUGH_PHONES:
        raise SpeechError(
            f"its longer phones last about {pace.phone:.6g} time units, which fits speech in none "
            f"of: {', '.join(names)}. Give --unit, such as 10ms, us or 44100Hz."
        )
    usual = possible or [unit for unit in units if unit.name not in ranges] or units
    length = log(pace.phone or _TYPICAL)
    return min(usual, key=lambda unit: abs(length - log(unit.per_second * _TYPICAL))), False


def _doubt_about_pace(unit: Unit, pace: Pace, stated: bool) -> str | None:
    """Say so if the phones are oddly long or short. A `stated` unit gets more trust."""
    seconds = pace.phone / unit.per_second
    lenient = stated or pace.phones < _ENOUGH_PHONES
    if not pace.phones or _within(seconds, _POSSIBLE if lenient else _SPOKEN):
        return None
    return (
        f"with times in {unit.name}, its longer phones last about {seconds:.3g} s, which is odd "
        "for speech. If the unit is wrong, give --unit."
    )


def doubt_about_audio(last_sound: float, end: float, audio: Audio) -> str | None:
    """Say so if a transcript and its recording differ much in length. Times are in seconds."""
    overruns = last_sound > audio.duration * 1.02 + 0.2
    if overruns or end < min(audio.duration / 2, audio.duration - 2):
        return (
            f"its phones end at {last_sound if overruns else end:.2f} s, but the recording lasts "
            f"{audio.duration:.2f} s. Check that they belong together, and the time unit (--unit)."
        )
    return None


def _within(value: float, bounds: tuple[float, float]) -> bool:
    return bounds[0] <= value <= bounds[1]


def check_direction(rows: list[Row], counted_in: str) -> None:
    """Refuse a row that ends before it starts."""
    for row in rows:
        if not row.end >= row.start - 1e-9 * abs(row.start):
            raise SpeechError(
                f"{counted_in} {row.line}: {quoted(row.label)} ends at {row.end:.10g}, before it "
                f"starts at {row.start:.10g}. Times must go forwards. If the second column holds "
                "durations, put the line 'start duration phone' first."
            )


def find_unit(
    rows: list[Row],
    ipa: list[str],
    transcript: Transcript,
    wanted: str | None,
    audio: Audio | None,
) -> tuple[Unit, str | None]:
    """Give the time unit, and any doubt about it."""
    lengths = [row.end - row.start for row, sound in zip(rows, ipa, strict=True) if sound]
    if len(lengths) > 1 and not any(lengths):
        raise SpeechError("its labels are points in time. Give each phone a start and an end.")
    lengths = sorted(length for length in lengths if length > 0)
    end = max((row.end for row in rows), default=0)
    pace = Pace(lengths[len(lengths) * 3 // 4] if lengths else max(end, 0), len(lengths), end)
    if wanted is not None:
        unit = parse_unit(wanted, audio)
        return unit, _doubt_about_pace(unit, pace, stated=True)
    if SAMPLES in transcript.units:
        unit = parse_unit(SAMPLES if audio else transcript.units[0], audio)
        return unit, None if audio else _assumed_rate(unit)
    unit, confirmed = choose_unit(transcript.units, pace, audio)
    if transcript.format == "papagayo":
        return unit, "states no frame rate, so 24 is assumed. For another, give --unit 30fps."
    if confirmed:
        return unit, None
    guessed = len(transcript.units) > 1
    if guessed and unit.name == TIMIT_UNIT and not any(row.label.lower() == "h#" for row in rows):
        return unit, _assumed_rate(unit)
    return unit, _doubt_about_pace(unit, pace, stated=not guessed)


def _assumed_rate(unit: Unit) -> str:
    rate = f"{unit.per_second / 1000:g} kHz"
    return f"its times seem to be samples, at {rate}. For another rate, give --unit."


def timed_phones(
    rows: list[Row], ipa: list[str], unit: Unit, transcript: Transcript, remarks: list[str]
) -> Iterator[Phone]:
    """Make phones of rows. `rows` is emptied as they go, so that both are never held at once."""
    _check_overlaps(rows, unit, transcript.counted_in, remarks)
    rows.reverse()
    end = 0.0
    for sound in ipa:
        row = rows.pop()
        start = _seconds(row.start, row, unit, transcript.counted_in)
        # Sharing the one float saves a fifth of a long transcript's memory.
        start = end if start == end else start
        end = max(start, _seconds(row.end, row, unit, transcript.counted_in))
        yield Phone(start, end, row.label, sound)
    if transcript.open_ended and ipa and ipa[-1] != SILENCE:
        yield Phone(end, end + _LAST_CUE_SECONDS, "", ipa[-1])


def timed_words(rows: list[Row], unit: Unit, counted_in: str) -> tuple[Word, ...]:
    """Make words of the rows that are spoken."""
    check_direction(rows, counted_in)
    seconds = partial(_seconds, unit=unit, counted_in=counted_in)
    # Among words, round brackets are punctuation.
    kept = (row for row in rows if is_word(row.label) or row.label.startswith("("))
    words = [Word(seconds(r.start, r), seconds(r.end, r), _as_written(r.label)) for r in kept]
    return tuple(sorted(words, key=lambda word: word.start))


def _as_written(word: str) -> str:
    """Sphinx numbers a word's other pronunciations, as in the(2), and Macs take accents apart."""
    word = normalize("NFC", word)
    return re.sub(r"(?<=[a-zA-Z])\([2-9]\)$", "", word) if word.endswith(")") else word


def _seconds(time: float, row: Row, unit: Unit, counted_in: str) -> float:
    seconds = time / unit.per_second
    if not -_NEARLY_ZERO < seconds <= MAX_SECONDS:
        raise SpeechError(
            f"{counted_in} {row.line}: {quoted(row.label)} has the time {seconds:.6g} s. Times "
            f"run from 0 to {MAX_SECONDS / 3600:g} hours: mend it, or check the unit ({unit.name})."
        )
    # Nine places hide the error of sums, and keep every digit that files have.
    return round(seconds, 9) if seconds > 0 else 0.0


def _check_overlaps(rows: list[Row], unit: Unit, counted_in: str, remarks: list[str]) -> None:
    allowed = _ROUNDING * unit.per_second
    overlaps = [(a, b) for a, b in pairwise(sorted(rows)) if a.end - b.start > allowed]
    if not overlaps:
        return
    first, second = overlaps[0]
    fault = (
        f"{counted_in} {second.line}: {quoted(second.label)} starts "
        f"{(first.end - second.start) / unit.per_second:.3g} s before {quoted(first.label)} "
        f"({counted_in} {first.line}) ends."
    )
    if len(overlaps) > _STRAY_OVERLAPS * len(rows):
        raise SpeechError(f"{fault} Phones must follow each other: keep one speaker's, once.")
    remarks.append(
        f"{fault} Each phone is cut short where the next starts ({len(overlaps)} in all)."
    )


def find_long_stretch(phones: Iterable[Phone]) -> str | None:
    """Name a phone or pause so long that a time was probably mistyped."""
    for start, end, label, ipa in phones:
        if end - start > (_LONGEST_PHONE if ipa else _LONGEST_PAUSE):
            what = quoted(label) if ipa else "the pause"
            return f"{what} at {start:g} s lasts {end - start:,.0f} s. Check the times there."
    return None
