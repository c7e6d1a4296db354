"""Telling the alphabet of a file as a whole, since one label can mean different things."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from talkhead.speech.alphabets.alphabet import Alphabet, common, load_alphabet, pause_or_unknown
from talkhead.speech.ipa import Vowel, sounds

# Telling alphabets apart takes no more than this, however many different words a file has.
_LABELS_WEIGHED = 500
_CHARACTERS_WEIGHED = 16
# Aligners drop a vowel now and then, so this share of labels may stand outside a syllable.
_STRAY_SHARE = 0.05
# So many labels, and so many different ones, seldom keep to one language's syllables by chance.
_LONG_RUN, _VARIED = 10, 7
_PINYIN_ACCENTS = dict.fromkeys(map(ord, "\u0304\u0301\u030c\u0300\u0308"))
_SEEN = {
    "bilabial": "shut",
    "labiodental": "teeth",
    "dental": "tongue",
    "postalveolar": "flared",
    "retroflex": "flared",
}


class Detection(NamedTuple):
    """The alphabet that fits some labels best."""

    alphabet: Alphabet
    share: float
    """Of the spoken labels, from 0 to 1, that are its phones."""
    rival: tuple[str, str] | None = None
    """Another alphabet that fits as well, and a label that would look different in it."""


def spoken(labels: Sequence[str]) -> Counter[str]:
    """Count the labels, without pauses and unnamed speech."""
    counts = Counter(labels).most_common()
    return Counter({label: n for label, n in counts if pause_or_unknown(label) is None})


def share_of_phones(alphabet: Alphabet, counts: Counter[str]) -> float:
    """The share of counted labels that are phones of `alphabet`; 1 if there are none."""
    weighed = counts.most_common(_LABELS_WEIGHED)
    known = sum(n for label, n in weighed if alphabet.has_phone(label))
    return known / counts.total() if counts else 1.0


def detect(labels: Sequence[str], names: Sequence[str] = (), language: str = "") -> Detection:
    """Choose among the alphabets `names`, or among all. `language` settles ties."""
    counts = spoken(labels)
    # Accents apart, only IPA goes beyond ASCII, so the usual file in it needs no other table.
    letters = unicodedata.normalize("NFD", "".join(counts)).translate(_PINYIN_ACCENTS)
    if not (names or letters.isascii()) and share_of_phones(load_alphabet("ipa"), counts) == 1:
        return Detection(load_alphabet("ipa"), 1.0)
    head = [label[:_CHARACTERS_WEIGHED] for label in labels[:_LABELS_WEIGHED]]
    text = unicodedata.normalize("NFD", f" {' '.join(head)} ")
    shares: dict[Alphabet, float] = {}
    for alphabet in map(load_alphabet, names or common("detected")):
        if alphabet.needs_signs and not names and not _has_signs(alphabet, text):
            continue
        shares[alphabet] = share_of_phones(alphabet, counts)
        # ARPAbet's vowels are like no other's, so there is no need to look further.
        if shares[alphabet] == 1 and alphabet.any_case and not alphabet.needs_signs:
            return Detection(alphabet, 1.0)
    best = max(shares.values())
    tied = [alphabet for alphabet, share in shares.items() if share == best]
    primary = language.partition("-")[0]
    native = [one for one in tied if one.language and one.language.partition("-")[0] == primary]
    tied = native or [one for one in tied if _keeps_to_syllables(one, head)] or tied
    signed = [one for one in tied if _has_signs(one, text)]
    general = [one for one in tied if one.language is None and language]
    # A language that was given counts for more than the signs of another.
    tied = [one for one in signed if not (general and one.syllable)] or general or tied
    is_long = counts.total() >= _LONG_RUN and len(counts) >= _VARIED
    by_syllables = is_long or not any(alphabet.spelled for alphabet in tied)
    pairs = Counter(pairwise(head))
    chosen = min(
        tied, key=lambda one: (_vowels_in_a_row(one, pairs), not (by_syllables and one.syllable))
    )
    rivals = (
        (other.name, label)
        for other in tied
        for label, _ in counts.most_common(_LABELS_WEIGHED)
        if other is not chosen and _look(other, label) != _look(chosen, label)
    )
    return Detection(chosen, best, next(rivals, None))


def _has_signs(alphabet: Alphabet, text: str) -> bool:
    return bool(alphabet.signs and re.search(alphabet.signs, text))


def _keeps_to_syllables(alphabet: Alphabet, labels: Sequence[str]) -> bool:
    """Whether labels that are each legal also follow one another as in the alphabet's language."""
    if alphabet.syllable is None:
        return True
    phones = [label for label in labels if alphabet.ipa(label)]
    text = unicodedata.normalize("NFD", " ".join(phones))
    strays = re.sub(rf"(?<!\S)({alphabet.syllable})(?!\S)", "", text).split()
    return len(strays) <= _STRAY_SHARE * len(phones)


def _vowels_in_a_row(alphabet: Alphabet, pairs: Counter[tuple[str, str]]) -> int:
    """Languages shun these, so many of them show that a glide such as y was taken for a vowel."""
    return sum(
        n for pair, n in pairs.items() if all(_look(alphabet, x)[:1] == ("vowel",) for x in pair)
    )


def _look(alphabet: Alphabet, label: str) -> tuple[str | bool, ...]:
    """What a viewer would notice of a label's first sound."""
    for sound in sounds(alphabet.ipa(label) or ""):
        if isinstance(sound, Vowel):
            return "vowel", sound.rounded
        return _SEEN.get(sound.place, ""), sound.rounded
    return ()
