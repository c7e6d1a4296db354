"""Files that time words, phrases or letters, which a recording can turn into phones."""

import re
from itertools import pairwise
from typing import NamedTuple

from talkhead.errors import SpeechError
from talkhead.speech.alphabets.alphabet import common, is_word, pause_or_unknown
from talkhead.speech.audio import Audio
from talkhead.speech.phones import Word
from talkhead.speech.readers.labels import Reading
from talkhead.speech.readers.rows import LETTERS, WORDS, Row, Tier, Transcript, quoted
from talkhead.speech.readers.timing import (
    Pace,
    check_direction,
    choose_unit,
    parse_unit,
    timed_words,
)

_ROWS_WEIGHED = 500
_FEWEST_LABELS = 4
# Mean letters in a word. Phones and syllables have fewer.
_SHORTEST_MEAN = 2.5
_LONGEST_RUN = 200
# Voices that time their words may start the first a little before the sound.
_EARLIEST = -0.5
_UNSPACED_STOPS = "。，、！？；："
_PUNCTUATION = ".,;:!?…" + _UNSPACED_STOPS
_BLANKS = ("", "|", "_")


class TimedWords(NamedTuple):
    """What a file holds in place of phones. A subtitle's whole phrase is one `Word`."""

    words: tuple[Word, ...]
    language: str | None


def find_words(tier: Tier, words: list[Row], reading: Reading) -> list[Row] | None:
    """Give the rows of words if `tier` holds words or their letters, and None otherwise."""
    labels = [row.label for row in tier.rows[:_ROWS_WEIGHED] if pause_or_unknown(row.label) is None]
    # wav2vec 2.0 times single letters, with a bar for each blank.
    has_bars = any(row.label == "|" for row in tier.rows[:_ROWS_WEIGHED])
    if tier.role == LETTERS or (has_bars and all(len(label) == 1 for label in labels)):
        return words or _runs_of_letters(tier.rows)
    if tier.role == WORDS:
        return None if reading.found.share == 1 and len(labels) >= _FEWEST_LABELS else tier.rows
    if reading.are_phones:
        return None
    # Names of phones hold digits, underscores or IPA's own letters.
    wordy = [x for x in labels if " " in x or not re.search(r"[\d_\u0250-\u02ff]", x)]
    is_long = sum(map(_count_letters, wordy)) >= _SHORTEST_MEAN * len(wordy)
    has_short_words = len({label.lower() for label in labels} & set(common("short_words"))) > 1
    return tier.rows if 2 * len(wordy) > len(labels) and (is_long or has_short_words) else None


def time_words(
    rows: list[Row], transcript: Transcript, wanted: str | None, audio: Audio | None
) -> tuple[Word, ...]:
    """Put the spoken rows in seconds, with their punctuation."""
    check_direction(rows, transcript.counted_in)
    rows = _with_punctuation(rows)
    if not rows:
        raise SpeechError("holds no words.")
    # A letter lasts about as long as a phone.
    paces = [(row.end - row.start) / (_count_letters(row.label) or 1) for row in rows]
    paces = sorted(filter(None, paces)) or [0]
    pace = Pace(paces[len(paces) * 3 // 4], len(rows), max(row.end for row in rows))
    if wanted is None and len(transcript.units) > 1:
        unit = choose_unit(transcript.units, pace, audio)[0]
    else:
        unit = parse_unit(wanted or transcript.units[0], audio)
    for before, row in pairwise(rows):
        if row.end < before.start:
            raise SpeechError(
                f"{transcript.counted_in} {row.line}: {quoted(row.label)} ends before "
                f"{quoted(before.label)} starts. Times must go forwards, through one recording."
            )
    if _EARLIEST * unit.per_second < rows[0].start < 0:
        rows[0] = rows[0]._replace(start=0, end=max(0, rows[0].end))
    if transcript.open_ended and audio is not None:
        rows[-1] = rows[-1]._replace(end=max(rows[-1].end, audio.duration * unit.per_second))
    return timed_words(rows, unit, transcript.counted_in)


def _count_letters(text: str) -> int:
    """A character of Chinese, Japanese or Korean is a syllable, so it counts for three."""
    return sum(3 if letter > "\u3000" else 1 for letter in text[:_LONGEST_RUN] if letter.isalnum())


def _runs_of_letters(rows: list[Row]) -> list[Row]:
    """Join letters up to each blank or pause, and each gap unless most letters have one."""
    gaps_part = 2 * sum(a.end >= b.start for a, b in pairwise(rows)) > len(rows)
    runs: list[Row] = []
    is_open, now = False, 0.0
    for row in rows:
        is_blank = row.label in _BLANKS or (len(row.label) > 1 and not is_word(row.label))
        is_apart = gaps_part and row.start - now > (row.end - row.start) / 2 and row.label.isalnum()
        if is_open and not (is_blank or is_apart):
            end = runs[-1].end if row.label in _PUNCTUATION else row.end
            runs[-1] = runs[-1]._replace(end=end, label=runs[-1].label + row.label)
        elif not is_blank:
            runs.append(row)
        is_over = is_blank or row.label in _UNSPACED_STOPS
        is_open, now = not is_over and len(runs[-1].label) < _LONGEST_RUN, row.end
    return runs


def _with_punctuation(rows: list[Row]) -> list[Row]:
    """Keep the spoken rows. A mark that was timed apart joins the word before it."""
    kept: list[Row] = []
    for row in rows:
        if any(map(str.isalnum, row.label)) or row.label in ("&", "%", "+", "=", "@"):
            if is_word(row.label):
                kept.append(row)
        elif kept and not row.label.strip(_PUNCTUATION) and kept[-1].label[-3:].strip(_PUNCTUATION):
            kept[-1] = kept[-1]._replace(label=kept[-1].label + row.label)
    return kept
