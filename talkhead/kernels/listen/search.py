"""Viterbi's search through a text's states, deciding each frame a fixed time after it."""

from talkhead.kernels.dialect import Pointer, kernel
from talkhead.kernels.lanes import offset
from talkhead.kernels.listen.layout import ARCS, IMPOSSIBLE, Search

# For each frame of a word that lies outside the time that was given for it.
_UNTIMELY = 3.0


@kernel
def _choices_at(search: Search, frame: int) -> Pointer:
    return offset(search.choices, (frame & (search.depth - 1)) * search.room)


@kernel
def trace(search: Search, frames: int) -> int:
    """The state that the best path was in, so many frames ago."""
    state = search.best
    for back in range(frames):
        slot = state & (search.room - 1)
        state -= search.states[slot].sources[_choices_at(search, search.now - back)[slot]]
    return state


@kernel
def _take_frame(search: Search, scores: Pointer) -> None:
    low, high, slots, now = search.low, search.high, search.room - 1, search.now + 1
    past, present = search.totals, offset(search.totals, search.room)
    states, choices = search.states, _choices_at(search, now)
    best, best_total = low, 2.0 * IMPOSSIBLE
    for number in range(low, high):
        state, choice, total = states[number & slots], 0, IMPOSSIBLE
        for arc in range(ARCS):
            source = number - state.sources[arc]
            reached = past[source & slots] - state.costs[arc]
            if (reached > total) & (source >= low):
                choice, total = arc, reached
        total += scores[state.column]
        if (now < state.opens) | (now > state.closes):
            total -= _UNTIMELY
        choices[number & slots], present[number & slots] = choice, total
        if total > best_total:
            best, best_total = number, total
    for number in range(low, high):
        past[number & slots] = present[number & slots] - best_total
    search.now, search.best = now, best


@kernel
def search_frames(search: Search, scores: Pointer, frames: int, decided: Pointer) -> None:
    """Take frames of log scores, and write a decided state for each."""
    for frame in range(frames):
        _take_frame(search, offset(scores, frame * search.columns))
        decided[frame] = trace(search, search.lag)
