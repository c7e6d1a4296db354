"""The timed units of speech. Times are in seconds."""

from collections.abc import Iterable
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple

from talkhead.errors import SpeechError

SILENCE = ""
UNKNOWN = "?"
"""Speech whose sound is not known. The mouth moves neutrally."""
MAX_SECONDS = 24 * 3600

# Sums and roundings of times leave gaps far shorter than any pause.
_SLIVER = 0.0015


class Phone(NamedTuple):
    """One phone, or a pause."""

    start: float
    end: float
    label: str
    """As the source wrote it."""
    ipa: str
    """In NFD, with no stress, tone or tie marks; or SILENCE or UNKNOWN."""


class Word(NamedTuple):
    """One word, for captions."""

    start: float
    end: float
    text: str


class RestOfWord(str):
    """Text that completes the last Word, whose sound came before all of its letters."""


def tile(phones: Iterable[Phone]) -> tuple[Phone, ...]:
    """Order phones by their starts, cut each where the next begins, and fill gaps with silence."""
    tiled: list[Phone] = []
    now = 0.0
    ordered = tuple(phones) if isinstance(phones, Iterable) else (phones,)
    if not set(map(type, ordered)) <= {Phone}:
        raise SpeechError("To make a Speech, use Speech.read, from_phones or from_text.")
    if any(a[:2] > b[:2] for a, b in pairwise(ordered)):
        ordered = tuple(sorted(ordered, key=itemgetter(0, 1)))
    for phone in ordered:
        start, end = phone.start, phone.end
        if not 0 <= start <= end <= MAX_SECONDS:
            raise SpeechError(
                f"A phone cannot run from {start:g} s to {end:g} s. Times must go forwards, "
                f"from 0 to {MAX_SECONDS:g} s."
            )
        if start > now + (_SLIVER if tiled else 0):
            tiled.append(Phone(now, start, "", SILENCE))
        elif start != now:
            tiled[-1] = tiled[-1]._replace(end=start)
        tiled.append(phone)
        now = end
    return tuple(tiled)
