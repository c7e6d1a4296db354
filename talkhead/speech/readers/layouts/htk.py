"""Lines of start, end and label, with HTK's contexts, states, scores and words if they have any."""

import re
from collections.abc import Iterable
from functools import lru_cache
from sys import intern

from talkhead.errors import SpeechError
from talkhead.speech.alphabets.alphabet import is_word
from talkhead.speech.readers.lines import (
    Line,
    data_lines,
    is_context,
    is_number,
    numbered_lines,
    split_lines,
    unexpected,
)
from talkhead.speech.readers.rows import WORDS, Row, Tier, Transcript, quoted, to_time
from talkhead.speech.readers.timing import ANY_UNIT


def _has_two_times(fields: list[str]) -> bool:
    """Whether a line begins with a start and an end."""
    return len(fields) > 1 and bool(is_number(fields[0]) and is_number(fields[1]))


def read(text: str) -> Transcript:
    """Read one label a line. The format's name waits until the time unit is known."""
    lines = data_lines(split_lines(text), _has_two_times, "a start time, an end time and a label")
    kind, (phones, words) = _read_labels(lines)
    last = phones.rows[-1:]
    if last and not last[0].label and text[-1].isdigit():
        raise SpeechError(f"line {last[0].line}: has no label. The file seems to be cut off.")
    if not any(row.label for row in phones.rows):
        raise SpeechError("has times but no labels. Write each line as start, end and phone.")
    comments = re.findall(r"(?m)^# (\d+(?:\.\d*)?) (\[.*)", text)
    directions = [Row(float(time), float(time), label, 0) for time, label in comments]
    return Transcript(kind or "intervals", [phones, words], ANY_UNIT, directions=directions)


def read_mlf(text: str) -> Transcript:
    """Read a master label file, with each utterance as a tier, named after its file."""
    tiers: list[Tier] = []
    name: str | None = None
    lines: list[Line] = []
    skipping = False
    for number, line in numbered_lines(text, max(0, text.find("#!MLF!#"))):
        fields = line.split()
        if line.startswith("#"):
            continue
        if name is None:
            name = line.strip().strip('"').replace("\\", "/").rpartition("/")[2].rsplit(".", 1)[0]
            if _has_two_times(fields):
                raise unexpected((number, fields), "a file's name in quotes")
        elif fields == ["."]:
            tiers += _read_labels(lines, name)[1]
            name, lines, skipping = None, [], False
        elif skipping or fields == ["///"]:
            # What follows is a recogniser's second guess.
            skipping = True
        elif _has_two_times(fields):
            lines.append((number, fields))
        else:
            raise SpeechError(
                f"line {number}: {quoted(line)} has no times, so this is a list of words or "
                "phones. Align it first (HVite -a -m), or give the recording with --text."
            )
    if name is not None:
        raise SpeechError(f"the utterance {quoted(name)} lacks its closing '.'. Is it cut off?")
    return Transcript("htk_mlf", tiers, ANY_UNIT)


def _read_labels(lines: Iterable[Line], name: str = "") -> tuple[str | None, list[Tier]]:
    """Read lines of `start end label [score] [word]` into phones and words.

    The first result is "hts_state" or "hts_full" if the labels are of those kinds.
    """
    rows: list[Row] = []
    words: list[Row] = []
    contexts = states = False
    last_state = 0
    for number, fields in lines:
        start, end = to_time(fields[0], number), to_time(fields[1], number)
        label, *names = fields[2:3] or [""]
        if len(fields) > 5 and fields[3] == fields[1] and is_number(fields[4]):
            raise SpeechError(f"line {number}: holds several rows. Put each phone on its own line.")
        if len(fields) > 3:
            names = [field for field in fields[3:] if field and not is_number(field)]
        if label[-1:].isdigit() and re.fullmatch(r"s\d", label) and (names or last_state):
            # HVite names a state's phone only beside the first state.
            label = f"{names.pop(0) if names else rows[-1].label}[{label[1]}]"
        phone, state, in_context = _parts(label)
        contexts, states = contexts or in_context, states or bool(state)
        if 0 < last_state < state and rows[-1].label == phone:
            rows[-1] = rows[-1]._replace(end=end)
        else:
            rows.append(Row(start, end, phone, number))
        last_state = state
        if names and not is_context(names[-1]) and not (state and names[-1] == phone):
            words.append(Row(start, end, _unescape(names[-1]), number))
        elif words and is_word(phone):
            words[-1] = words[-1]._replace(end=end)
    if contexts:
        rows = [row._replace(label=_without_neighbour(row.label)) for row in rows]
    kind = "hts_state" if states else "hts_full" if contexts else None
    return kind, [Tier(rows, name, owner=name), Tier(words, role=WORDS, owner=name)]


def _parts(label: str) -> tuple[str, int, bool]:
    """The phone, the number of the state or 0, and whether the phone stood in a context."""
    state = 0
    if label.endswith("]") and (match := re.search(r".\[(\d{1,2})\]$", label[-5:])):
        label, state = label.rpartition("[")[0], int(match[1])
    if is_context(label):
        return intern(_unescape(label.partition("-")[2].partition("+")[0])), state, True
    return intern(_unescape(label)), state, False


@lru_cache(maxsize=256)
def _without_neighbour(label: str) -> str:
    """At the edge of a word, a context has one side only: a+b or a-b."""
    return label.rpartition("-")[2].partition("+")[0] or label


def _unescape(label: str) -> str:
    """HTK writes in octal each byte beyond ASCII, and any other that would be misread."""
    if "\\" not in label:
        return label

    def decode(run: re.Match[str]) -> str:
        return bytes(int(code, 8) for code in run[0].split("\\")[1:]).decode(errors="replace")

    return re.sub(r"(\\[0-3][0-7]{2})+", decode, label)
