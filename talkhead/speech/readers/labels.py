"""Turning a tier's labels into IPA, or saying what they are instead."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from talkhead.errors import SpeechError
from talkhead.speech.alphabets.alphabet import Alphabet, is_word, load_alphabet
from talkhead.speech.alphabets.detect import Detection, detect, share_of_phones, spoken
from talkhead.speech.phones import UNKNOWN
from talkhead.speech.readers.rows import Hints, Row, Tier, Transcript, quoted

_LABELS_SHOWN = 5
# No alphabet has so many, even with tones and positions.
_MOST_LABELS = 5000
# Below this share of phones, a file is refused; below the next, if many labels are strange.
_MOSTLY = 0.5
_NEARLY_ALL = 0.75
_CLEARLY_BETTER = 0.1
_POSITIONS = ("_B", "_I", "_E", "_S")
ALIGN = "Give the recording and its words to align them: talkhead say speech.wav --text '...'"
_STRESS = ("ˈ", "ˌ")
_MODIFIERS = ("ː", "ˑ", "ʰ", "ʲ", "ʷ", "˞", "\u0303", "\u0329", "\u032a", "\u032f", "\u0327")
_PUNCTUATION = ("?", ":", '"', "“", "”", "(", ")", "—", "¿", "¡")
_LONGEST_LABEL = 20
# A blank that lasts more than this many symbols is a pause, and not just the end of a word.
_LONGEST_BLANK = 3


class Reading(NamedTuple):
    """A tier's labels, without what tools put around them, and the alphabet that fits best."""

    labels: list[str]
    found: Detection
    are_phones: bool


def identify(tier: Tier, transcript: Transcript, options: Hints) -> Reading:
    """Find the alphabet, and whether the labels are phones at all."""
    counts = Counter(row.label for row in tier.rows)
    if len(counts) > _MOST_LABELS:
        common = [label for label, _ in counts.most_common(_MOST_LABELS)]
        return Reading(common, Detection(load_alphabet("ipa"), 0), False)
    bare = _bare_labels(counts)
    labels = [bare[row.label] for row in tier.rows]
    if options.alphabet is None:
        labels, found = _detect(labels, transcript.alphabets, options.language or "")
    else:
        found = _with_share(load_alphabet(options.alphabet), labels)
    doubtful = options.alphabet is None and found.share < _NEARLY_ALL
    many = doubtful and len(_strange(labels, found.alphabet)) >= _LABELS_SHOWN
    return Reading(labels, found, found.share >= _MOSTLY and not many)


def translate(
    reading: Reading, tier: Tier, transcript: Transcript, options: Hints, remarks: list[str]
) -> list[str]:
    """Give the IPA of each row, or refuse labels that are not phones."""
    labels, found, alphabet = reading.labels, reading.found, reading.found.alphabet
    if not reading.are_phones:
        where = f"the labels of {quoted(tier.name)}" if tier.name else "its labels"
        detected = options.alphabet is None
        raise SpeechError(f"{where} {_what_they_are(labels, alphabet, detected, transcript)}")
    if found.rival:
        remarks.append(
            f"read as {alphabet.name}, but it could be {found.rival[0]}, where "
            f"{quoted(found.rival[1])} is another sound. Give --alphabet or --lang to settle it.",
        )
    if options.alphabet and len(counts := spoken(labels)) > _LABELS_SHOWN:
        other = detect(labels)
        if other.share - share_of_phones(alphabet, counts) > _CLEARLY_BETTER:
            remarks.append(f"read as asked, but {other.alphabet.name} fits better.")
    if strange := _strange(labels, alphabet):
        shown = ", ".join(
            f"{quoted(row.label)} ({transcript.counted_in} {row.line})"
            for row in (tier.rows[labels.index(label)] for label in strange[:_LABELS_SHOWN])
        )
        more = f" and {len(strange) - _LABELS_SHOWN} more" if strange[_LABELS_SHOWN:] else ""
        remarks.append(
            f"not in the alphabet {alphabet.name}: {shown}{more}. The mouth moves neutrally. "
            "For the right shapes, label each stretch with one phone of that alphabet."
        )
    return _to_ipa(labels, alphabet)


def _strange(labels: list[str], alphabet: Alphabet) -> list[str]:
    return [label for label in spoken(labels) if alphabet.ipa(label) is None]


def _bare_labels(counts: Counter[str]) -> dict[str, str]:
    """Take off what tools put around a phone: Kaldi's _B, _I, _E and _S, /slashes/, and more."""
    # In SAMPA t_S is one phone, so the suffixes must be the rule in this file.
    suffixed = sum(n for label, n in counts.items() if label[-2:].upper() in _POSITIONS)
    positions = 2 * suffixed > sum(n for label, n in counts.items() if is_word(label))

    def bare(label: str) -> str:
        if positions and label[-2:-1] == "_":
            return label[:-2]
        if 2 < len(label) < 6 and label[0] + label[-1] == "//":
            return label[1:-1]
        # DiffSinger names the language, avatars their blend shapes, and Multisyn a stop's closure.
        label = label[3:] if label[2:3] == "/" and label[3:] else label.removeprefix("viseme_")
        return label.removesuffix("+1").removesuffix("_cl")

    return {label: bare(label) for label in counts}


def _detect(labels: list[str], names: Sequence[str], language: str) -> tuple[list[str], Detection]:
    found = detect(labels, names, language)
    counts = spoken(labels)
    if not names and 2 * sum(n for label, n in counts.items() if label.isdigit()) > counts.total():
        # SAMPA has digits, but never as most of its phones.
        return labels, found._replace(share=0)
    if found.alphabet.name == "sampa" and len(counts) > 3 and "".join(counts).isupper():
        # Nor does any language get by on SAMPA's capitals alone.
        cues = detect(labels, ["rhubarb"])
        return (
            (labels, cues)
            if cues.share == 1
            else _detect([x.lower() for x in labels], names, language)
        )
    return labels, found


def _with_share(alphabet: Alphabet, labels: list[str]) -> Detection:
    counts = spoken(labels)
    known = sum(n for label, n in counts.items() if alphabet.ipa(label) is not None)
    return Detection(alphabet, known / counts.total() if counts else 1.0)


def _to_ipa(labels: list[str], alphabet: Alphabet) -> list[str]:
    table = {label: alphabet.ipa(label) for label in set(labels)}
    ipa = [UNKNOWN if (found := table[label]) is None else found for label in labels]
    if alphabet.releases:
        for index, (closure, label) in enumerate(pairwise(labels), 1):
            ipa[index] = alphabet.releases.get((closure.lower(), label.lower()), ipa[index])
    return ipa


def _what_they_are(
    labels: list[str], alphabet: Alphabet, detected: bool, transcript: Transcript
) -> str:
    common = [label for label, _ in spoken(labels).most_common(200)]
    odd = [label for label in common if not alphabet.has_phone(label)] or common
    examples = f"({', '.join(map(quoted, odd[:3]))})"

    def mostly(pattern: str) -> bool:
        return 2 * sum(bool(re.fullmatch(pattern, label[:200])) for label in odd) > len(odd)

    if transcript.alphabets:
        return f"{examples} are not mouth cues that talkhead knows. Check --format and --alphabet."
    if not detected and (other := detect(labels)).share >= _NEARLY_ALL and not mostly(r"\d+"):
        return f"{examples} are not {alphabet.name}. They seem to be {other.alphabet.name}."
    if mostly(r"[-\d.]+"):
        return (
            f"{examples} are numbers, not phones. Put the phones' names in their place; for "
            "Kaldi's ids: utils/int2sym.pl -f 5 phones.txt"
        )
    if mostly(r"(?s)\S+\s+\S.*"):
        return f"{examples} are sentences or phrases, not phones. {ALIGN}"
    kind = "syllables or words" if mostly(r"[^\W\d]{1,3}\d?") else "words or other notes"
    return (
        f"{examples} seem to be {kind}, not phones. {ALIGN}. If they are phones, "
        "give --alphabet, or write them in IPA."
    )


def join_symbols(rows: list[Row]) -> list[Row]:
    """Join to a phone the stress marks, other marks and blanks that Piper and Kokoro time apart."""
    if {row.label for row in rows}.isdisjoint((*_STRESS, *_MODIFIERS, "^")):
        return rows
    longest = _LONGEST_BLANK * sorted(row.end - row.start for row in rows)[len(rows) // 2]
    joined: list[Row] = []
    for row in rows:
        last = joined[-1] if joined and is_word(joined[-1].label) else None
        is_blank = not row.label and row.end - row.start <= longest and row is not rows[-1]
        if row.label in _PUNCTUATION:
            joined.append(row._replace(label=""))
        elif last and (last.label in _STRESS or row.label in _MODIFIERS or is_blank):
            joined[-1] = last._replace(end=row.end, label=(last.label + row.label)[:_LONGEST_LABEL])
        else:
            joined.append(row)
    return joined
