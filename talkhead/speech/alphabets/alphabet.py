"""One alphabet: its labels, and the IPA for each."""

import re
import unicodedata
from functools import cache, cached_property
from typing import Any

from talkhead.data import load_table
from talkhead.errors import SpeechError, printable
from talkhead.speech.ipa import Consonant, Vowel, normalize, sounds
from talkhead.speech.phones import SILENCE, UNKNOWN

_LONGEST_LABEL = 16
_MOST_SOUNDS = 4
_BRACKETS = ("<>", "[]", "{}", "()", "++")


@cache
def common(key: str) -> tuple[str, ...]:
    """One of the lists in common.yaml."""
    return tuple(load_table("alphabets/common.yaml")[key].split())


def pause_or_unknown(label: str) -> str | None:
    """SILENCE for a pause or a noise, UNKNOWN for unnamed speech, and None for the rest."""
    lower = label.lower()
    bare = lower.strip("".join(_BRACKETS))
    if bare in common("unknown"):
        return UNKNOWN
    return SILENCE if lower in common("noises") or not is_word(label) else None


def is_word(label: str) -> bool:
    """Whether a label stands for anything spoken."""
    bracketed = len(label) > 2 and label[0] + label[-1] in _BRACKETS
    return bool(label) and not bracketed and label.lower() not in common("pauses")


class Alphabet:
    """An alphabet of phones, or of a tool's mouth cues. common.yaml explains its table."""

    def __init__(self, name: str) -> None:
        table = _table(name)
        self.name = name
        self.language: str | None = table.get("language")
        self.signs: str | None = table.get("signs")
        self.needs_signs = bool(table.get("needs_signs"))
        self.syllable: str | None = table.get("syllable")
        self.spelled = bool(table.get("spelled"))
        self.any_case = bool(table.get("any_case"))
        self._marks = dict.fromkeys(map(ord, table.get("marks", "")))
        self._unlikely = table.get("unlikely", "").split()
        self._takes_ipa = "ipa" in (name, table.get("extends"))
        words = unicodedata.normalize("NFD", table["phones"]).split()
        self._phones = dict(zip(words[::2], words[1::2], strict=True))
        words = table.get("releases", "").split()
        triples = zip(words[::3], words[1::3], words[2::3], strict=True)
        self.releases = {(closure, label): burst for closure, label, burst in triples}
        """The IPA of a burst, by its closure's label and its own, in lower case."""

    def ipa(self, label: str) -> str | None:
        """The IPA for a label, SILENCE or UNKNOWN; or None if the alphabet lacks the label."""
        if (special := pause_or_unknown(label)) is not None:
            return special
        if len(label) > _LONGEST_LABEL:
            return None
        if self.spelled:
            return self._spell(label)
        key = label.lower() if self.any_case else label
        found = self._phones.get(key)
        if found is None and self._marks:
            found = self._phones.get(unicodedata.normalize("NFD", key).translate(self._marks))
        return SILENCE if found == "-" else found

    def has_phone(self, label: str) -> bool:
        """Whether a label is one phone. Most short words can be spelled out, so `ipa` won't do."""
        ipa = None if label in self._unlikely else self.ipa(label)
        return ipa is not None and (not self.spelled or _is_one_phone(ipa))

    @cached_property
    def _symbol(self) -> re.Pattern[str]:
        longest_first = sorted(self._phones, key=len, reverse=True)
        return re.compile("|".join([*map(re.escape, longest_first), "."]), re.DOTALL)

    def _spell(self, label: str) -> str | None:
        text = label
        if self._phones:
            symbols = self._symbol.findall(label)
            if not (self._takes_ipa or all(symbol in self._phones for symbol in symbols)):
                return None
            text = "".join(self._phones.get(symbol, symbol) for symbol in symbols)
        ipa = normalize(text)
        # Three plain letters are a word or a note sooner than a run of sounds.
        if label.isascii() and sum(map(str.isalpha, label)) > 2 and not _is_one_phone(ipa):
            return None
        return ipa if 0 < len(sounds(ipa)) <= _MOST_SOUNDS else None


def _is_one_phone(ipa: str) -> bool:
    """One sound, or a vowel that runs into others or into a glide, or pf."""
    parts = sounds(ipa)
    if len(parts) < 2:
        return bool(parts)
    glides = all(isinstance(part, Vowel) or part.manner == "approximant" for part in parts)
    return (glides and not isinstance(parts[0], Consonant)) or ipa == "pf"


def _table(name: str) -> dict[str, Any]:
    if name == "ipa":
        return {"spelled": True, "phones": ""}
    table: dict[str, Any] = load_table(f"alphabets/{name}.yaml")
    if "extends" not in table:
        return table
    base = _table(table["extends"])
    return base | table | {"phones": f"{base['phones']} {table['phones']}"}


_load = cache(Alphabet)


def load_alphabet(name: str) -> Alphabet:
    """Find an alphabet by its name or an alias, in any letter case."""
    aliases = dict(zip(common("aliases")[::2], common("aliases")[1::2], strict=True))
    key = str(name).lower()
    key = aliases.get(key, key)
    names = dict.fromkeys(common("detected") + common("cues"))
    if key not in names:
        raise SpeechError(
            f"There is no alphabet '{printable(name, 40)}'. Choose from: {' '.join(names)}."
        )
    return _load(key)
