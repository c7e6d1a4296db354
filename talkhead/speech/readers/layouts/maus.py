"""WebMAUS's own formats: the BAS Partitur (.par), and CSV. Times are in samples."""

import re
from itertools import dropwhile, groupby

from talkhead.errors import SpeechError
from talkhead.speech.readers.lines import MAX_LINE_LENGTH, numbered_lines, unexpected
from talkhead.speech.readers.rows import WORDS, Row, Tier, Transcript, to_time
from talkhead.speech.readers.timing import SAMPLES, TIMIT_UNIT

Linked = tuple[str, Row]
"""A phone, after the number of its word."""

_PHONE_TIERS = ("MAU", "SAP")


def _read_partitur(text: str) -> Transcript:
    """Read lines of `MAU: begin duration word phone`, and of `ORT: word text`."""
    units: tuple[str, ...] = (TIMIT_UNIT, SAMPLES)
    words: dict[str, str] = {}
    tiers: dict[str, list[Linked]] = {}
    for number, line in numbered_lines(text):
        key, _, rest = line.partition(":")
        key, fields = key.upper(), rest.split()
        if key == "SAM":
            units = (f"{to_time(rest.strip(), number):.9g}Hz",)
        elif key == "ORT" and fields:
            words[fields[0]] = " ".join(fields[1:])
        elif key in _PHONE_TIERS:
            tiers.setdefault(key, []).append(_phone(fields, number))
    if not tiers:
        raise SpeechError("is a BAS Partitur with no MAU tier. Run it through WebMAUS first.")
    return _transcript(next(tiers[key] for key in _PHONE_TIERS if key in tiers), words, units)


def _read_csv(text: str) -> Transcript:
    """Read the columns BEGIN, DURATION, TOKEN and MAU, and ORT if it is among the rest."""
    lines = dropwhile(lambda line: "TOKEN" not in line[1].upper(), numbered_lines(text))
    header = next(lines, (0, ""))[1].upper()
    separator = max(";,|\t", key=header.count)

    def split(line: str) -> list[str]:
        # A quote is SAMPA's mark of stress, unless it stands on both sides.
        return [re.sub(r'^"(.*)"$', r"\1", cell.strip()) for cell in line.split(separator)]

    names = split(header)
    words: dict[str, str] = {}
    phones = []
    for number, line in lines:
        cells = dict(zip(names, split(line[:MAX_LINE_LENGTH]), strict=False))
        if any(cells.values()):
            fields = [cells.get(name, "") for name in ("BEGIN", "DURATION", "TOKEN", "MAU")]
            phones.append(_phone(fields, number))
            words[fields[2]] = cells.get("ORT", "")
    return _transcript(phones, words, (TIMIT_UNIT, SAMPLES))


def read(text: str) -> Transcript:
    """Read whichever of the two the text is."""
    return _read_partitur(text) if "LHD:" in text.upper() else _read_csv(text)


def _phone(fields: list[str], number: int) -> Linked:
    if len(fields) < 4 or not (fields[0] + fields[1]).isdigit():
        raise unexpected((number, fields), "a begin and a duration in samples, a word and a phone")
    # A duration leaves out the segment's first sample.
    start = to_time(fields[0], number)
    return fields[2], Row(start, start + to_time(fields[1], number) + 1, fields[3], number)


def _transcript(phones: list[Linked], words: dict[str, str], units: tuple[str, ...]) -> Transcript:
    spans = []
    for link, group in groupby(phones, lambda phone: phone[0].partition(",")[0]):
        rows = [row for _, row in group]
        spans.append(rows[0]._replace(end=rows[-1].end, label=words.get(link, "")))
    return Transcript("maus", [Tier([row for _, row in phones]), Tier(spans, role=WORDS)], units)
