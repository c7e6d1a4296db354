"""Telling a transcript's format by its content, and calling its reader."""

import re
from collections import Counter
from importlib import import_module
from itertools import islice, pairwise

from talkhead.errors import SpeechError
from talkhead.files import UNDECODED
from talkhead.speech.alphabets.detect import detect
from talkhead.speech.readers.layouts.table import find_header
from talkhead.speech.readers.lines import (
    HEAD,
    header_end,
    is_context,
    is_number,
    json_start,
    split_lines,
)
from talkhead.speech.readers.rows import PLAIN_TEXT, Transcript, quoted
from talkhead.speech.readers.timing import TIMIT_UNIT
from talkhead.speech.speech import Origin

# Each reader's module is imported only when a file needs it.
READERS = {
    "intervals": "htk.read",
    "htk_mlf": "htk.read_mlf",
    "xlabel": "xlabel.read",
    "textgrid": "textgrid.read",
    "ctm": "table.read_ctm",
    "mbrola": "xlabel.read_mbrola",
    "table": "table.read",
    "starts": "cues.read_starts",
    "flite": "xlabel.read_flite",
    "elan": "table.read_elan",
    "maus": "maus.read",
    "subtitles": "subtitles.read",
    "pgo": "cues.read_project",
    "rhubarb": "cues.read_rhubarb",
    "papagayo": "cues.read_papagayo",
    "azure": "cues.read_azure",
    "json": "jsons.read",
}
# Formats that are lines of start, end and label, with the unit that each name implies.
_INTERVALS = {
    "htk_lab": "100ns",
    "hts_full": None,
    "hts_state": None,
    "timit": TIMIT_UNIT,
    "seconds_lab": "s",
    "julius": "s",
    "audacity": "s",
}
_XML = {"rhubarb": "xmls.read_rhubarb", "elan": "xmls.read_elan"}
_JSON = ("gentle", "polly", "mfa")
FORMATS = (*_INTERVALS, *READERS, PLAIN_TEXT, *_JSON)

# What the start of a file holds, in lower case. The first that is found names the format.
_SIGNATURES = {
    "textgrid": '"ootextfile|"praat chronological',
    "htk_mlf": "#!mlf!#",
    "papagayo": "mohoswitch",
    "rhubarb": "<rhubarbresult",
    "elan": "<annotation_document",
    "pgo": "lipsync version 1",
    "subtitles": r"\Awebvtt|\d:\d\d\S* *-->",
    "maus": r"lhd: partitur|^(?=.*\bbegin\b)(?=.*\btoken\b).*\bmau\b",
    "flite": r"^pau:\d|^([a-z]{1,3}:\d+\.\d+\s+){4}",
    "azure": r"viseme[ _]?id([^\w\n]{1,3}\d|\W*offset)|offset.*viseme[ _]?id",
}
# A tier, times and a label. CTM too has two times after two names, but its second is never empty.
_ELAN_ROW = r"(?m)^[^\W\d][^\t\n]*\t([^\t\n]*(\t[\d.,:]+)+|\d+[.,:]\S+)?(\t[\d.,:]+){2}\t[^\d;(]"
_SAMPLE_LINES = 100
_FEWEST_PHONES = 4
_MOST_JUNK = 0.1
_NAN_ROW = re.compile(r"(?i)\s*([\d.]+\s+)?-?(nan|inf)\s+(-?(nan|inf|[\d.]+)\s+)?\S+\s*$")


def read_format(text: str, wanted: str | None) -> Transcript:
    """Read text in the format `wanted`, or in the one that it seems to have."""
    name = _recognise(text) if wanted is None else str(wanted).lower().replace("-", "_")
    name = "htk_lab" if name == "htk" else name
    if name not in FORMATS:
        raise SpeechError(f"there is no format {quoted(wanted)}. Choose from: {' '.join(FORMATS)}.")
    if name == PLAIN_TEXT:
        return _read_untimed(text)
    as_json = name in _JSON or (name in ("rhubarb", "azure") and json_start(text) is not None)
    reader = READERS["json" if as_json else "intervals" if name in _INTERVALS else name]
    if name in _XML and re.search("<(mouthCue|rhubarbResult|ANNOTATION_DOCUMENT)", text[:HEAD]):
        reader = _XML[name]
    module, function = reader.split(".")
    read = getattr(import_module(f"{__package__}.layouts.{module}"), function)
    transcript: Transcript = read(text)
    if unit := _INTERVALS.get(name):
        return transcript._replace(format=name, units=(unit,))
    return transcript


def name_intervals(origin: Origin, name: str) -> str:
    """Name a file of start, end and label, now that its unit and alphabet are known."""
    unit = origin.unit or ""
    if unit == "s" and name.lower().endswith(".txt"):
        return "audacity"
    if unit == "s":
        return "julius" if origin.alphabet == "romaji" else "seconds_lab"
    return "htk_lab" if unit == "100ns" else "timit" if unit.endswith("Hz") else "intervals"


def _recognise(text: str) -> str:
    if json_start(text) is not None:
        return "json"
    head = text.lstrip()[:HEAD].lower()
    for name, signature in _SIGNATURES.items():
        if re.search(signature, head, re.MULTILINE):
            return name
    header = header_end(text)
    sample = [fields for _, fields in islice(split_lines(text, header), _SAMPLE_LINES)]
    shapes = [_shape(fields) for fields in sample]
    contexts = bool(sample) and is_context(sample[-1][-1])
    if not (header or contexts) and shapes[:1] == [None] and find_header(text):
        return "table"
    if re.search(_ELAN_ROW, head):
        return "elan"
    votes = Counter(filter(None, shapes)).most_common(1)
    if not votes or (4 * votes[0][1] < len(sample) and not contexts):
        return "text"
    shape = votes[0][0]
    if len(sample) == 1 and shape != "intervals" and re.search(r"\b[a-z]{4,}\b", head):
        # Such as "Room 101".
        return "text"
    rows = [fields for fields, found in zip(sample, shapes, strict=True) if found == shape]
    return _refine(shape, rows, bool(header))


def _shape(fields: list[str]) -> str | None:
    """The format that one line looks most like."""
    numeric = [bool(is_number(field)) for field in fields[:5]]
    if numeric[2:4] == [True, True] and len(fields) > 4:
        # MBROLA's lines have a short label, then an odd count of numbers.
        like_mbrola = len(fields[0]) < 5 and numeric[1] and numeric[4] and len(fields) % 2 == 0
        return "mbrola" if like_mbrola else "ctm"
    if numeric[:2] == [True, True]:
        return "intervals"
    if numeric == [True, False]:
        return "starts"
    if numeric[:2] == [False, True] and (all(numeric[2:]) or fields[2][:1] in "(;"):
        return "mbrola"
    return None


def _refine(shape: str, rows: list[list[str]], has_header: bool) -> str:
    """Tell apart the formats whose lines look alike, by how their numbers run."""

    def column(index: int) -> list[float]:
        return [float(fields[index].replace(",", ".")) for fields in rows]

    if shape == "intervals":
        colours = column(1)
        whole = all(colour.is_integer() and colour < 1000 for colour in colours)
        constant = len(rows) > 1 and len(set(colours)) == 1 and len(set(column(0))) > 1
        rising = len(rows) > 1 and all(a < b for a, b in pairwise(colours))
        coloured = whole and (constant or (has_header and not rising))
        return "xlabel" if coloured and (len(rows) > 2 or column(0)[0] > 0) else shape
    if shape == "mbrola" and all(len(fields) == 3 and is_number(fields[2]) for fields in rows):
        # Points of pitch come in pairs, so these are a label, a start and an end.
        return "table"
    if shape == "starts":
        labels = {fields[1].upper() for fields in rows}
        if has_header:
            return "xlabel"
        if 4 * len(labels & set("ABCDEFGHX")) > 3 * len(labels):
            return "rhubarb"
        if labels & {"MBP", "ETC", "FV", "WQ", "EHSZ", "NLTDR"}:
            return "papagayo"
    return shape


def _read_untimed(text: str) -> Transcript:
    """Accept plain text, which has no tiers, and refuse anything else."""
    head = text.strip()[:HEAD]
    words = head.split()
    align = "give the recording and its words: talkhead say speech.wav --text '...'"
    if not words:
        raise SpeechError("is empty.")
    junk = sum(c == UNDECODED or not c.isprintable() for c in "".join(words))
    if junk > _MOST_JUNK * len(head):
        raise SpeechError("not a text file. If it is one, save it as UTF-8.")
    if 2 * sum(map(is_context, words)) > len(words):
        raise SpeechError(
            "holds HTS labels with no times, as a synthesiser takes them. Use the labels that it "
            "writes out (hts_engine -od), or aligned ones."
        )
    if len(words) >= _FEWEST_PHONES and detect(words).share > 0.9:
        raise SpeechError(f"holds phones with no times. Add a start and an end to each, or {align}")
    lines = head.splitlines()
    if 2 * sum(bool(_NAN_ROW.match(line)) for line in lines) > len(lines):
        raise SpeechError("has NaN or infinity for its times. Align it again.")
    letters = sum(character.isalpha() for character in head)
    timed_lines = len(re.findall(r"(?m)^[^\d\n]*\d+[^\d\n]{1,3}\d", head))
    tabular = timed_lines > 2 and 2 * timed_lines > head.count("\n")
    is_code = head.startswith(("<?", "<!", "{")) and "<speak" not in head
    if tabular or is_code or 2 * letters < len("".join(words)):
        raise SpeechError(
            "is not a transcript in any format that talkhead knows. "
            "The simplest has lines of start, end and phone, such as: 0.25 0.31 m"
        )
    return Transcript(PLAIN_TEXT, [])
