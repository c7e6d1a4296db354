"""Labels with one time each: the end for Festival, ESPS and Flite, and a duration for MBROLA."""

import re
from itertools import pairwise
from sys import intern

from talkhead.errors import SpeechError
from talkhead.speech.readers.lines import (
    data_lines,
    header_end,
    is_number,
    numbered_lines,
    split_lines,
)
from talkhead.speech.readers.rows import Row, Tier, Transcript, check_count, to_time

# Durations that rise so many times running are clock times.
_MOST_RISES = 6


def read(text: str) -> Transcript:
    """Read a header, then each label's end, colour and name. The first starts at 0."""
    lines = split_lines(text, header_end(text))
    rows: list[Row] = []
    start = 0.0
    expected = "an end time, a colour and a label"
    for number, fields in data_lines(lines, lambda fields: is_number(fields[0]), expected):
        end = to_time(fields[0], number)
        coloured = len(fields) > 2 or (len(fields) == 2 and is_number(fields[1]))
        # After a semicolon come further fields, such as Buckeye's marks of doubt.
        label = " ".join(fields[2 if coloured else 1 :]).partition(";")[0].strip()
        rows.append(Row(start, end, intern(label), number))
        start = end
    return Transcript("xlabel", [Tier(rows)], ("s", "ms"))


def read_flite(text: str) -> Transcript:
    """Read what `flite -psdur` prints: phone:end for each phone, and a line for each utterance."""
    rows: list[Row] = []
    start = 0.0
    for number, line in numbered_lines(text):
        pairs = [field.rpartition(":") for field in line.split()]
        check_count(len(rows) + len(pairs))
        if rows or all(label and is_number(end) for label, _, end in pairs):
            # Each utterance counts from its own start.
            offset = start if pairs[0][0] == "pau" and len(pairs) > 1 else 0.0
            for label, _, end in pairs:
                rows.append(Row(start, start := offset + to_time(end, number), label, number))
    return Transcript("flite", [Tier(rows)])


def _duration(fields: list[str]) -> str:
    """A point of pitch or a comment may follow it with no blank between."""
    return fields[1].partition("(")[0].partition(";")[0]


def _is_row(fields: list[str]) -> object:
    return len(fields) > 1 and is_number(_duration(fields)) and not "".join(fields[2:3]).isalpha()


def read_mbrola(text: str) -> Transcript:
    """Read a label, its milliseconds and points of pitch. `;; T=ratio` scales what follows it."""
    commands = ((n, re.match(r";;\s*T\s*=\s*(-?[\d.,]+)", x)) for n, x in numbered_lines(text))
    ratios = [(number, to_time(ratio[1], number)) for number, ratio in commands if ratio][::-1]
    flushes = set(re.findall(r";;[ \t]*FLUSH[ \t]+(\S+)", text))
    lines = (line for line in split_lines(text) if line[1][0] not in flushes)
    rows: list[Row] = []
    start, ratio = 0.0, 1.0
    for number, fields in data_lines(lines, _is_row, "a label and a duration"):
        while ratios and ratios[-1][0] < number:
            ratio = ratios.pop()[1]
        end = start + ratio * to_time(_duration(fields), number)
        rows.append(Row(start, end, intern(fields[0]), number))
        start = end
    rises = [b.end - b.start > a.end - a.start for a, b in pairwise(rows)]
    if len(rises) >= _MOST_RISES and all(rises):
        raise SpeechError(
            "each label has one number, which keeps rising: is it a start or an end? "
            "Write each line as start, end and label."
        )
    return Transcript("mbrola", [Tier(rows)], ("ms", "s"))
