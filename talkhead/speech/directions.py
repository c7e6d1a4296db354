"""What a text tells the face to do, and when."""

from collections.abc import Iterable
from typing import NamedTuple

from talkhead.errors import SpeechError, printable
from talkhead.speech.phones import MAX_SECONDS

VALUES = {
    "expression": ("neutral", "happy", "concerned", "thinking", "surprised"),
    "gesture": ("nod", "shake", "laugh"),
    "look": ("left", "right", "up", "down", "back"),
}
"""The kinds of direction that move the face, with their values."""


class Direction(NamedTuple):
    """Something that happens at an instant of a speech."""

    time: float
    kind: str
    """One of VALUES, or "pause" or "mark"."""
    value: str
    """A pause's is its seconds, which the speech already holds as silence. A mark's is its name."""


def in_order(directions: Iterable[Direction]) -> tuple[Direction, ...]:
    """Check directions and sort them by time. Those of one instant keep their order."""
    given = tuple(directions)
    for one in given:
        is_timed = isinstance(one, Direction) and 0 <= one.time <= MAX_SECONDS
        if not (
            is_timed and (one.kind in ("pause", "mark") or one.value in VALUES.get(one.kind, ()))
        ):
            raise SpeechError(f"{printable(one, 80)} is not a direction. See docs/acting.md.")
    return tuple(sorted(given, key=lambda direction: direction.time))
