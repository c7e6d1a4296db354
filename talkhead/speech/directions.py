"""What a text tells the face to do, and when. viseme_db/directions.yaml has the other spellings."""

import re
import warnings
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from talkhead.data import load_table
from talkhead.errors import SpeechError, TalkheadWarning, printable
from talkhead.speech.phones import MAX_SECONDS

VALUES = {
    "expression": ("neutral", "happy", "concerned", "thinking", "surprised"),
    "gesture": ("nod", "shake", "laugh"),
    "look": ("left", "right", "up", "down", "back"),
}
"""The kinds of direction that move the face, with their values."""
MAX_PAUSE, MAX_PAUSES = 5.0, 60.0
"""Seconds of one pause, and of all those in a text."""
MAX_MARKS, MAX_MARK_LENGTH = 1000, 64

_PAUSE = re.compile(r"pause[\s:=]+(\d*[.,]?\d+) ?(ms|s|secs?|seconds?)?( [a-z-]+)?", re.I | re.A)
_LONGEST_ASIDE = 12


class Direction(NamedTuple):
    """Something that happens at an instant of a speech."""

    time: float
    kind: str
    """One of VALUES, or "pause" or "mark"."""
    value: str
    """A pause's is its seconds, which the speech already holds as silence. A mark's is its name."""

    def __str__(self) -> str:
        is_bare = self.kind in ("expression", "gesture")
        return f"[{self.value}]" if is_bare else f"[{self.kind} {self.value}]"


Directions = tuple[Direction, ...]


def in_order(directions: Iterable[Direction]) -> Directions:
    """Check directions and sort them by time. Those of one instant keep their order."""
    given = tuple(directions)
    for one in given:
        is_timed = isinstance(one, Direction) and 0 <= one.time <= MAX_SECONDS
        if not (
            is_timed and (one.kind in ("pause", "mark") or one.value in VALUES.get(one.kind, ()))
        ):
            raise SpeechError(f"{printable(repr(one), 80)} is not a direction. See docs/acting.md.")
    return tuple(sorted(given, key=lambda direction: direction.time))


def parse_directions(text: str, time: float = 0.0) -> Directions:
    """Read directions as they are saved: "[happy] [mark whales]"."""
    found = (in_brackets(inside) or () for inside in re.findall(r"\[([^][]*)\]", text))
    return tuple(one._replace(time=time) for some in found for one in some)


def in_brackets(text: str) -> Directions | None:
    """Read what stands in square brackets. It is None for ordinary words, as in "Gate [B]"."""
    text = " ".join(text.split())
    if pause := _PAUSE.fullmatch(text):
        seconds = float(pause[1].replace(",", ".")) / (1000 if pause[2] in ("ms", "MS") else 1)
        return (Direction(0.0, "pause", f"{min(seconds, MAX_PAUSE):g}"),)
    # With a capital, it is somebody's name.
    if text.startswith("mark "):
        name = "".join(c for c in text[5:] if c.isprintable() and c not in "[]")
        return (Direction(0.0, "mark", name[:MAX_MARK_LENGTH].strip()),) if name.strip() else ()
    for kind, values in VALUES.items():
        for direction in (Direction(0.0, kind, value) for value in values):
            if str(direction) == f"[{text.lower()}]":
                return (direction,)
    return in_aside(text, is_bracketed=True)


def in_aside(text: str, is_bracketed: bool = False) -> Directions | None:
    """Read a stage direction such as "smiles warmly". It is None for ordinary words."""
    words = [word for word in re.findall(r"\w+", text.lower()) if not is_listed(word, "fillers")]
    if not 0 < len(words) <= _LONGEST_ASIDE:
        return None
    actions, known, phrases = _phrases("actions"), _phrases("actions") | _phrases("words"), []
    while words:
        phrases.append(pair if (pair := " ".join(words[:2])) in known else words[0])
        del words[: len(phrases[-1].split())]
    # "Gently nods" begins with an action too, and so, in brackets, does "door slams" end.
    first = next((one for one in phrases if one not in _phrases("words")), None)
    if first in actions or (is_bracketed and (first is None or phrases[-1] in actions)):
        found = parse_directions("".join(known.get(phrase, "") for phrase in phrases))
        return tuple(dict.fromkeys(found))
    return None


def may_begin_aside(word: str) -> bool:
    """Whether it is worth waiting for the end of an aside that begins with this word."""
    phrases = (*_phrases("actions"), *_phrases("words"))
    return any(phrase.partition(" ")[0] == word.lower() for phrase in phrases)


def of_tag(name: str, attributes: dict[str, str]) -> Directions:
    """Read a tag of SSML or the like. Most do nothing."""
    template = load_table("directions.yaml")["tags"].get(name, name)
    return in_brackets(re.sub(r"\{(\w+)\}", lambda key: attributes.get(key[1], ""), template)) or ()


def of_emoji(character: str) -> Directions:
    """Read one character. Most do nothing."""
    table = load_table("directions.yaml")["emoji"]
    return parse_directions("".join(key for key, emoji in table.items() if character in emoji))


def is_listed(word: str, group: str) -> bool:
    """Whether a word is among the table's fillers, inline tags or block tags."""
    return word in load_table("directions.yaml")[group].split()


@cache
def _phrases(group: str) -> dict[str, str]:
    table = load_table("directions.yaml")[group]
    return {phrase: key for key, phrases in table.items() for phrase in phrases.split(", ")}


class Allowance:
    """What is left of one text's pauses and marks."""

    def __init__(self) -> None:
        self._left = {"pause": MAX_PAUSES, "mark": MAX_MARKS}

    def grants(self, direction: Direction) -> bool:
        """Count a direction, and say whether it is within the limits."""
        if direction.kind not in self._left:
            return True
        before = self._left[direction.kind]
        self._left[direction.kind] -= float(direction.value) if direction.kind == "pause" else 1
        if self._left[direction.kind] < 0 <= before:
            limits = f"{MAX_PAUSES:g} s of pauses and {MAX_MARKS:,} marks"
            message = f"A text may have {limits}. The rest are left out, so give it in parts."
            warnings.warn(message, TalkheadWarning, stacklevel=2)
        return self._left[direction.kind] >= 0
