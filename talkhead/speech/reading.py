"""Rewriting a sentence as it is said: by the user's own words, and by its language's rules."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import accumulate, pairwise
from typing import Any
from unicodedata import normalize

from talkhead.data import DATABASE, load_table, load_yaml
from talkhead.errors import SpeechError, printable
from talkhead.files import UNDECODED, to_path
from talkhead.speech.ipa import sounds
from talkhead.speech.markdown import SPACED

Parts = tuple[str, ...]
"""What is read out for each word of a sentence."""
_Change = tuple[int, int, str]
"""Where something starts and ends in a sentence, and what is said for it."""

PHONES = re.compile("\x02([^\x02\x03]*)\x03")
"""Finds IPA, in NFD, in a part. It stands between control characters, which no text can hold."""
_LONGEST_ENTRY = 200
_ENTRY = re.compile(f"[^\0-\x1f\ud800-\udfff]{{1,{_LONGEST_ENTRY}}}")
_WITHIN_WORD = re.compile(f"(?<={SPACED}){SPACED}")
_HAN = "\u3005\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_KANA = "\u3041-\u30fa\u30fc-\u30ff"
# Elsewhere, espeak-ng says "Chinese letter" or "Japanese letter" for each.
_UNREADABLE = {"cmn": _KANA, "yue": _KANA, "zh": _KANA, "ja": _HAN}
_SIGN = re.compile(
    r"(?P<times>(?<=[\d)])\*(?=[\d(])(?!\d*[*#]\B)|(?<=[\d)] )\*(?= [\d(]))"
    r"|(?P<sharp>(?<=\b[A-G])#)|(?P<hash>#)|(?P<star>\*)"
)


class Pronunciations:
    """The user's own words, from a mapping or a YAML file of `written: said`, checked once."""

    def __init__(self, given: "Pronounce") -> None:
        self._said: dict[str, str] = {}
        if isinstance(given, Pronunciations):
            self._said = given._said
        elif isinstance(given, Mapping):
            self._said = dict(_entry(*pair, "pronounce") for pair in given.items())
        elif given is not None:
            pairs = load_yaml(to_path(given, SpeechError), SpeechError, as_text=True).items()
            self._said = dict(_entry(*pair, given) for pair in pairs)
        self._lengths = sorted(set(map(len, self._said)), reverse=True)

    def applied(self, parts: Parts, with_phones: bool = True) -> Parts:
        """Rewrite the words that are listed. Those in small letters match in any case."""
        changes = self._changes("".join(parts).replace("’", "'"))
        return _changed(parts, (one for one in changes if with_phones or not PHONES.match(one[2])))

    def _changes(self, text: str) -> Iterator[_Change]:
        done = 0
        edges = {at for at in range(len(text) + 1) if not _WITHIN_WORD.match(text, at)}
        for start in sorted(edges):
            for end in (start + length for length in self._lengths):
                if start >= done and end in edges:
                    written = text[start:end]
                    if said := self._said.get(written) or self._said.get(written.lower()):
                        yield start, (done := end), said


Pronounce = Pronunciations | Mapping[str, str] | str | os.PathLike[str] | None


def _entry(written: object, said: object, source: object) -> tuple[str, str]:
    texts = [" ".join(x.split()) if isinstance(x, str) else "" for x in (written, said)]
    where = f"{printable(source, 300)}: '{printable(written, 40)}'"
    if not all(map(_ENTRY.fullmatch, texts)):
        raise SpeechError(
            f"{where} must be a word and how it is said, each of at most {_LONGEST_ENTRY} "
            "characters, as in 'Nguyen: win'."
        )
    if UNDECODED in "".join(texts):
        raise SpeechError(f"{where} is not Unicode text. Save the file as UTF-8.")
    word, value = (normalize("NFC", text) for text in texts)
    if len(value) > 1 and value[0] == value[-1] == "/":
        phones = normalize("NFD", value[1:-1]).split()
        if not (phones and all(map(sounds, phones))):
            raise SpeechError(f"{where}: {value} is not IPA. Write phones as in /ˈtiti/.")
        value = " ".join(f"\x02{word}\x03" for word in phones)
    return word.replace("’", "'"), value


def readable(parts: Parts, language: str) -> Parts:
    """Spell out prices, times, years and signs, and drop what espeak-ng cannot read."""
    primary = language.partition("-")[0]
    if any(map(str.isdigit, "".join(parts))):
        for pattern, said in _rules(primary):
            found = pattern.finditer("".join(parts))
            parts = _changed(parts, ((*one.span(), _filled(said, one, primary)) for one in found))
    names = load_table("voices/espeak.yaml")["signs"].get(primary, {})
    signs = (sign for sign in _SIGN.finditer("".join(parts)) if sign.lastgroup in names)
    parts = _changed(parts, ((*sign.span(), f" {names[sign.lastgroup]} ") for sign in signs))
    return tuple(_unreadable(language).sub(" ", part) for part in parts)


@cache
def _reading(language: str) -> Any:
    name = f"languages/{language}.yaml"
    return (load_table(name) if (DATABASE / name).is_file() else {}).get("reading", {})


@cache
def _rules(language: str) -> list[tuple[re.Pattern[str], str]]:
    def term(name: re.Match[str]) -> str:
        return f"(?P<{name[1]}>{_reading(language)['terms'][name[1]]})"

    rules = _reading(language).get("rules", {})
    return [(re.compile(re.sub(r"<(\w+)>", term, rule)), said) for rule, said in rules.items()]


def _filled(said: str, found: re.Match[str], language: str) -> str:
    def field(name: re.Match[str]) -> str:
        text = found[name[1]] or ""
        return str(_reading(language)["words"][name[2]].get(text, text)) if name[2] else text

    return re.sub(r"<(\w+) ?(\w*)>", field, said)


def _changed(parts: Parts, changes: Iterable[_Change]) -> Parts:
    """Make changes that may span parts. Each part keeps a share of the new words, for its time."""
    letters, edges = list("".join(parts)), list(accumulate(map(len, parts), initial=0))
    for start, end, said in changes:
        places, words = [start, *(at for at in edges if start < at < end)], said.split(" ")
        letters[start:end] = [""] * (end - start)
        for number, word in enumerate(words):
            letters[places[number * len(places) // len(words)]] += f" {word}" if number else word
    return tuple("".join(letters[start:end]) for start, end in pairwise(edges))


def unreadable(text: str, language: str) -> str:
    """Say which characters `readable` drops, and what to do. It is empty if there are none."""
    found = printable("".join(dict.fromkeys(_unreadable(language).findall(text))), 20)
    if not found:
        return ""
    if language.startswith("ja"):
        return f"espeak-ng cannot read kanji, and leaves out {found}. Write them in kana."
    return (
        f"A voice for {language} cannot read {found}, and leaves it out. "
        "For Chinese give --lang zh. For Japanese give --lang ja, and write kanji in kana."
    )


def _unreadable(language: str) -> re.Pattern[str]:
    return re.compile(f"[{_UNREADABLE.get(language.partition('-')[0], _HAN + _KANA)}]")
