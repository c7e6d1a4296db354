"""Choosing the phones, and their words, among a file's tiers or utterances."""

import re
from collections.abc import Sequence
from operator import attrgetter
from unicodedata import normalize

from talkhead.errors import SpeechError
from talkhead.speech.alphabets.detect import detect, spoken
from talkhead.speech.readers.rows import LETTERS, PHONES, WORDS, Row, Tier, quoted

# Whole names only: UFPAlign's "silabas-fonemas" holds syllables.
_ROLES = {
    PHONES: r"(phone|phon[eè]me|phonetic|phonem|phon|pho|mau|fonema|fonemea|fone|segment|seg)s?",
    WORDS: r"(word|ort|ort-mau|palavra|palavras-grafema|grafema|pal_orto|palabra|mot|wort|text)s?",
    LETTERS: r"(letter|character|char)s?",
}
_TIERS_WEIGHED = 32
_ROWS_WEIGHED = 2000
_NAMES_SHOWN = 4


def named_tier(name: str, rows: list[Row]) -> Tier:
    """Make a tier whose role is told by its name, as in "phones", "Ana - words" or "words@Ana"."""
    owner, _, kind = name.rpartition(" - ")
    if "@" in kind:
        kind, _, owner = kind.partition("@")
    roles = (role for role, names in _ROLES.items() if re.fullmatch(names, _key(kind)))
    return Tier(rows, name, next(roles, None), owner)


def named_tiers(found: dict[str, list[Row]]) -> list[Tier]:
    """Make tiers of a table's rows. A name that is typed on every row is not always typed alike."""
    tiers: dict[str, Tier] = {}
    for name, rows in found.items():
        tiers.setdefault(_key(name), named_tier(name, [])).rows.extend(rows)
    for tier in tiers.values():
        tier.rows.sort(key=attrgetter("line"))
    return list(tiers.values())


def holds_phones(rows: Sequence[Row]) -> bool:
    """Whether some rows are spoken, and mostly phones."""
    labels = _labels(rows)
    return bool(spoken(labels)) and detect(labels).share > 0.5


def choose_tiers(
    tiers: list[Tier], wanted: str | None, remarks: list[str]
) -> tuple[Tier, list[Row]]:
    """Give the phones' tier and its words. `wanted` is a tier's name, or its number from 1."""
    if not any(tier.rows for tier in tiers):
        raise SpeechError("holds no labels.")
    chosen = _best(tiers, remarks) if wanted is None else _find(tiers, str(wanted))
    theirs = (t for t in tiers if _key(t.owner) == _key(chosen.owner) and t is not chosen)
    # In EMU's databases, "Word" only marks content and function words, and "Text" spells them.
    words = (tier.rows for tier in theirs if tier.role == WORDS)
    return chosen, max(words, key=lambda rows: len(set(_labels(rows))), default=[])


def _key(name: str) -> str:
    return normalize("NFC", name).lower().replace(".", "")


def _labels(rows: Sequence[Row]) -> list[str]:
    return [row.label for row in rows[:_ROWS_WEIGHED]]


def _names(tiers: Sequence[Tier]) -> str:
    shown = ", ".join(quoted(tier.name) for tier in tiers[:_NAMES_SHOWN])
    more = len(tiers) - _NAMES_SHOWN
    return f"{shown} and {more:,} more" if more > 0 else shown


def _find(tiers: list[Tier], wanted: str) -> Tier:
    named = [tier for tier in tiers if tier.name]
    key = wanted.strip().lower()
    matches = (
        [tier for tier in named if tier.name == wanted]
        or [tier for tier in named if tier.name.lower() == key]
        or [tier for tier in named if tier.role == PHONES and tier.owner.lower() == key]
        or [tier for number, tier in enumerate(named, 1) if str(number) == key]
    )
    if not matches:
        remedy = f"Choose from: {_names(named)}" if named else "It has no tiers: leave --tier out"
        raise SpeechError(f"has no tier {quoted(wanted)}. {remedy}.")
    return matches[0]


def _best(tiers: list[Tier], remarks: list[str]) -> Tier:
    filled = [tier for tier in tiers if tier.rows]
    if len(filled) == 1:
        return filled[0]
    used = [tier for tier in filled if any(row.label for row in tier.rows)] or filled
    found = [tier for tier in used if tier.role == PHONES]
    unnamed = [tier for tier in used if tier.role is None][:_TIERS_WEIGHED]
    if unnamed and not (found and holds_phones(found[0].rows)):
        found = _by_content(unnamed) or found
    found = found or [tier for tier in used if tier.role == WORDS] or used
    if len(found) > 1:
        remarks.append(
            f"has more than one speaker or utterance. Only {quoted(found[0].name)} is read; "
            f"give --tier for {_names(found[1:])}.",
        )
    return found[0]


def _by_content(tiers: list[Tier]) -> list[Tier]:
    """The tiers of phones. One of C and V, or of tones, has far fewer different labels."""
    varieties = [len(set(_labels(tier.rows))) * holds_phones(tier.rows) for tier in tiers]
    return [tier for tier, n in zip(tiers, varieties, strict=True) if 2 * n > max(varieties)]
