"""Saving phones so that they read back the same, here and in other tools."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from talkhead.errors import SpeechError
from talkhead.files import whole_file
from talkhead.speech.alphabets.alphabet import common, load_alphabet
from talkhead.speech.directions import Directions
from talkhead.speech.phones import SILENCE, UNKNOWN, Phone, Word, tile
from talkhead.speech.readers.interpret import NOTE, interpret
from talkhead.speech.readers.lines import is_number
from talkhead.speech.readers.rows import DIRECTIONS, Hints
from talkhead.speech.speech import Speech

ENDINGS = (".lab", ".textgrid")
_TICKS = 10_000_000


def save(speech: Speech, path: Path) -> None:
    """Write HTK labels or a TextGrid, by the ending of `path`, whole or not at all."""
    if path.suffix.lower() not in ENDINGS:
        raise SpeechError(f"{path}: phones are saved as .lab or .TextGrid. Use such an ending.")
    alphabet, phones = _labelled(speech)
    note = f"{NOTE} alphabet={alphabet} language={speech.language}"
    if path.suffix.lower() == ".textgrid":
        text = (
            "\n".join(_textgrid(phones, speech.words, speech.directions)) + f"\n! {note} unit=s\n"
        )
    else:
        text = "".join(_htk_lines(phones, speech.words))
        # HTK itself takes no comments, so there is a note only where detection would go wrong.
        ending = "" if _reads_back(text, phones, speech.language) else f"# {note} unit=100ns\n"
        text += "".join(f"# {_time(one.time)} {one}\n" for one in speech.directions) + ending
    with whole_file(path) as scratch:
        scratch.write_text(text, encoding="utf-8", errors="replace", newline="\n")


def _labelled(speech: Speech) -> tuple[str, Sequence[Phone]]:
    """Keep the labels if their alphabet gives each phone's sound. Otherwise, use IPA."""
    phones = speech.phones or (Phone(0, speech.duration, "", SILENCE),)
    alphabet = load_alphabet(speech.origin.alphabet)
    faithful = alphabet.name not in common("cues") and all(
        alphabet.ipa(label) == ipa and len(label.split()) < 2
        for label, ipa in {(phone.label, phone.ipa) for phone in phones}
    )
    if faithful:
        return alphabet.name, phones
    return "ipa", [p._replace(label="spn" if p.ipa == UNKNOWN else p.ipa) for p in phones]


def _htk_lines(phones: Sequence[Phone], words: Sequence[Word]) -> Iterator[str]:
    """Each word stands beside its first phone, as HTK's own aligner writes it."""
    waiting = sorted(words, key=lambda word: word.start)[::-1]
    last = next((phone for phone in reversed(phones) if phone.ipa), phones[-1])
    for phone in phones:
        begun = []
        middle = (phone.start + phone.end) / 2
        while waiting and (phone is last or (phone.ipa and waiting[-1].start <= middle)):
            begun.append(waiting.pop().text)
        times = f"{round(phone.start * _TICKS)} {round(phone.end * _TICKS)}"
        yield f"{times} {phone.label or 'sil'} {_escaped(' '.join(begun))}".rstrip() + "\n"


def _escaped(word: str) -> str:
    """Write in HTK's octal what would pass for a blank, a quote, a context or a score."""
    pattern = r"""[\s\\+\0]|^["']""" + ("|^." if is_number(word) else "")
    return re.sub(pattern, lambda odd: "".join(f"\\{byte:03o}" for byte in odd[0].encode()), word)


def _reads_back(text: str, phones: Sequence[Phone], language: str) -> bool:
    doubts: list[str] = []
    try:
        read = interpret(text, "", None, Hints(), doubts)
    except SpeechError:
        return False
    return (
        isinstance(read, Speech)
        and not doubts
        and read.origin.unit == "100ns"
        and read.language.partition("-")[0] == language.partition("-")[0]
        and [phone.ipa for phone in read.phones] == [phone.ipa for phone in phones]
    )


def _textgrid(
    phones: Sequence[Phone], words: Sequence[Word], directions: Directions
) -> Iterator[str]:
    tiers = {"phones": phones}
    if words:
        tiers = {"words": [Phone(*word, UNKNOWN) for word in words]} | tiers
    ends = [phone.end for tier in tiers.values() for phone in tier]
    end, size = max(ends + [one.time for one in directions]), len(tiers) + bool(directions)
    yield from ('File type = "ooTextFile"', 'Object class = "TextGrid"', "")
    yield from ("xmin = 0", f"xmax = {_time(end)}", "tiers? <exists>", f"size = {size}")
    yield "item []:"
    for number, (name, tier) in enumerate(tiers.items(), 1):
        # Praat's tiers have no gaps, and it drops intervals that last no time.
        tiled = tile([*tier, Phone(end, end, "", SILENCE)])
        intervals = [one for one in tiled if _time(one.end) != _time(one.start)] or tiled[-1:]
        yield from _tier_head(number, "IntervalTier", name, end)
        yield f"        intervals: size = {len(intervals)}"
        for count, interval in enumerate(intervals, 1):
            text = interval.label.replace('"', '""')
            yield f"        intervals [{count}]:"
            yield f"            xmin = {_time(interval.start)}"
            yield f"            xmax = {_time(interval.end)}"
            yield f'            text = "{text}"'
    if directions:
        # Praat keeps one point for each time.
        instants = groupby(directions, lambda direction: _time(direction.time))
        points = {time: " ".join(map(str, some)).replace('"', '""') for time, some in instants}
        yield from _tier_head(size, "TextTier", DIRECTIONS, end)
        yield f"        points: size = {len(points)}"
        for count, (time, text) in enumerate(points.items(), 1):
            yield f"        points [{count}]:"
            yield from (f"            number = {time}", f'            mark = "{text}"')


def _tier_head(number: int, kind: str, name: str, end: float) -> Iterator[str]:
    yield f"    item [{number}]:"
    yield from (f'        class = "{kind}"', f'        name = "{name}"')
    yield from ("        xmin = 0", f"        xmax = {_time(end)}")


def _time(seconds: float) -> str:
    # Some readers of TextGrids know no exponents.
    return f"{seconds:.9f}".rstrip("0").rstrip(".")
