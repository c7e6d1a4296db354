"""What a picture shows, by the name that its artist or their tool gave it."""

import re
from collections.abc import Iterable

from talkhead.data import load_table
from talkhead.pose_layout import EYE_LAYERS, SHAPES

BASE, OPEN_EYES, COMBINED = "base", "eyes", "combined"


class Names:
    """Reads the names of one set of pictures, which together tell whose names they are."""

    def __init__(self, labels: Iterable[str]) -> None:
        table = load_table("authoring/names.yaml")
        self._ignored = table["ignored"]
        endings = {ending for label in labels for ending in self._endings(label)}
        own = {name: name.replace("_", "") for name in (BASE, OPEN_EYES, *SHAPES, *EYE_LAYERS)}
        sets = [
            tool["aliases"] for tool in table["sets"].values() if {*tool["known_by"]} <= endings
        ]
        self._parts: dict[str, str] = {
            alias: part
            for aliases in (table["aliases"], own, *sets)
            for part, others in aliases.items()
            for alias in others.split()
        }

    def key(self, label: str) -> str | None:
        """The longest ending of a label that is a known name."""
        return next((ending for ending in self._endings(label) if ending in self._parts), None)

    def part(self, label: str) -> str | None:
        """A shape, an eye layer, BASE, OPEN_EYES or COMBINED."""
        return self._parts.get(self.key(label) or "")

    def _endings(self, label: str) -> list[str]:
        words = re.findall(r"[^\W_]+", label.lower())
        while words and (words[-1].isdigit() or words[-1] in self._ignored):
            words.pop()
        return ["".join(words[start:]) for start in range(len(words))]
