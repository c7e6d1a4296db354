"""The search kernel, with its buffers."""

from collections.abc import Sequence
from ctypes import byref, sizeof
from typing import NamedTuple

import numpy as np

from talkhead.kernels.blocks import Block
from talkhead.kernels.listen import layout as at
from talkhead.kernels.loader import entry, pointer
from talkhead.speech.listen.scores import ANY_COLUMN, Table

ALWAYS = (-(2**31), 2**31 - 1)
_MOST_FRAMES = 128


class State(NamedTuple):
    """One step of what may be said."""

    column: int
    """Of the scores."""
    arcs: Sequence[tuple[int, float]]
    """The ways into it: from how many states back, and at what cost."""
    frames: tuple[int, int] = ALWAYS
    """The first and last in which it is expected."""


class Search:
    """Follows a stream through states, which are numbered from 0 as they are added.

    It holds the last `room` of them, and decides each frame `lag` frames after it.
    """

    def __init__(self, room: int, lag: int) -> None:
        self._room, self._lag, block = room, lag, Block(at.Search)
        block.header.room, block.header.lag = room, lag
        block.header.columns, block.header.depth = ANY_COLUMN + 1, 1 << lag.bit_length()
        states = block.add(block.header, "states", room * sizeof(at.State))
        totals = block.add(block.header, "totals", np.zeros((2, room), np.float32))
        block.add(block.header, "choices", block.header.depth * room)
        block.allocate(sparse=True)
        self._search, self._states = block.header, block.memory[states].view(np.dtype(at.State))
        self._totals = block.memory[totals].view(np.float32)[:room]
        self._decided = np.empty(max(_MOST_FRAMES, lag), np.int32)
        self._undecided = 0

    @property
    def best(self) -> int:
        """The likeliest state now."""
        return self._search.best

    def put(self, first: int, states: Sequence[State]) -> None:
        """Make these the states from `first` on. No path has reached them yet."""
        slots = np.arange(first, first + len(states)) % self._room
        unused = [(0, -at.IMPOSSIBLE)] * at.ARCS
        self._states[slots] = [
            (column, *frames, *zip(*[*arcs, *unused][: at.ARCS], strict=True))
            for column, arcs, frames in states
        ]
        self._totals[slots] = at.IMPOSSIBLE
        self._search.high = first + len(states)

    def start_at(self, state: int, frame: int = 0) -> None:
        """Drop every path, and be in `state` before `frame`."""
        self._totals[:] = at.IMPOSSIBLE
        self._totals[state % self._room] = 0
        self._search.best, self._search.now = state, frame - 1

    def advance(self, scores: Table, lowest: int = 0) -> None:
        """Take frames of log scores, leaving out the states before `lowest`."""
        self._search.low = lowest
        entry("search")(byref(self._search), pointer(scores), len(scores), pointer(self._decided))

    def decide(self, scores: Table, lowest: int = 0) -> list[int]:
        """Advance, and give the state of each further frame that is now decided."""
        self.advance(scores, lowest)
        count = max(self._undecided + len(scores) - self._lag, 0)
        self._undecided += len(scores) - count
        decided: list[int] = self._decided[len(scores) - count : len(scores)].tolist()
        return decided

    def settle(self) -> list[int]:
        """Decide all the other frames at once. More may follow."""
        self.advance(np.empty(0, np.float32), self._search.low)
        count, self._undecided = self._undecided, 0
        decided: list[int] = self._decided[:count][::-1].tolist()
        return decided
