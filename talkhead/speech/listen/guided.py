"""Following a known text through its sound.

Each word is a chain of states, and then a gap of two: a pause, and speech that the text does not
explain. A path may go from gap to gap and so leave a word out, and that is how it gets past text
that is wrong, missing or extra.
"""

from collections import deque
from collections.abc import Callable
from math import inf
from typing import NamedTuple

from talkhead.kernels.listen.layout import REST
from talkhead.speech.ipa import sounds
from talkhead.speech.listen.classes import class_of
from talkhead.speech.listen.expected import ExpectedText, ExpectedWord
from talkhead.speech.listen.scores import ANY_COLUMN, Table
from talkhead.speech.listen.search import ALWAYS, Search, State
from talkhead.speech.phones import SILENCE

Frames = tuple[int, int]
Timing = Callable[[str], tuple[Frames, Frames]]
"""Given each word in turn, says when it is expected, and when the gap after it is."""

# In states, of which a word has about 14. The search keeps those around the best path's.
_BEHIND, _AHEAD, _ROOM = 400, 1000, 4096
# More than an unfinished sentence, which may be pronounced again.
_WORDS_KEPT = 500
_STATES_A_SOUND = 3
_GAP = 2
# In the logarithm of a chance. Tuned on talkers that the network had not heard, so that under 3%
# of speech strays from its own text, and most of it from another's.
_COST_OF_PAUSE = 4.0
_COST_OF_STRAYING = 26.0
_COST_OF_RETURNING = 12.0
_COST_OF_WORD_IN_PAUSE = 16.0
_COST_OF_WORD_IN_STRAY = 3.0
_COST_OF_STRAY_FRAME = 1.1
# Text that comes late is matched against this many past frames.
_HISTORY = 1500


class Place(NamedTuple):
    """Where in the text a frame is."""

    words: int
    """How many words have begun."""
    number: int
    """Tells one phone from the next. It is -1 between words."""
    phone: str | None
    """None where the text does not explain the sound."""
    sound: str | None
    """The phone, or the part of a diphthong."""


class _Past(NamedTuple):
    frame: int
    state: int
    """The best one before these frames."""
    scores: Table


class Guided:
    """Gives a Place for each frame, `lag` frames after it."""

    def __init__(self, text: ExpectedText, lag: int, timing: Timing | None = None) -> None:
        self.text = text
        self._timing: Timing = timing or (lambda _: (ALWAYS, ALWAYS))
        self._search = Search(_ROOM, lag)
        self._places = dict(enumerate(_gap_places(0)))
        self._search.put(0, _gap_states(None, (ALWAYS[0], self._timing("")[1][1])))
        self._search.start_at(0)
        self.entries: dict[int, ExpectedWord] = {}
        """The words so far pronounced, by number, until they are forgotten."""
        self._starts = {0: _GAP}
        """The first state of each word that the search has, and of the next."""
        self.count = 0
        """How many words the search has been given."""
        self._lowest = self._frames = 0
        self._past: deque[_Past] = deque()

    def decide(self, scores: Table) -> list[Place]:
        """Take frames, and give those that are now decided."""
        # Letters fit their sound badly, and would soon be given up.
        scores[:, ANY_COLUMN] -= _COST_OF_STRAY_FRAME * (2 if self.text.is_spelled else 1)
        search = self._search
        self._past.append(_Past(self._frames, search.best, scores))
        self._frames += len(scores)
        while self._past[0].frame < self._frames - _HISTORY:
            self._past.popleft()
        self._lowest = max(self._lowest, search.best - _BEHIND)
        return self._at(search.decide(scores, self._lowest))

    def settle(self) -> list[Place]:
        """Give all the others."""
        return self._at(self._search.settle())

    def words_from(self, number: int) -> list[ExpectedWord]:
        """The words from this one on, pronounced or not, and an empty one for the text's end."""
        first, (*last_words, end) = self.text.last_words()
        pronounced = [self.entries[each] for each in range(number, first)]
        return [*pronounced, *last_words[max(number - first, 0) :], end]

    def forget(self, words: int) -> None:
        """Free the words that are well before this number."""
        while (first := next(iter(self.entries), words)) < words - _WORDS_KEPT:
            del self.entries[first], self._starts[first]

    def read_on(self) -> None:
        """Give the search as much of the text as it needs. Only this waits for espeak-ng."""
        changed, best = inf, self._search.best
        while self._starts[self.count] < best + _AHEAD:
            if self.count in self.entries:
                changed = min(changed, self.count)
                self._add_word()
            elif self.text.has_more:
                self._take_words(*self.text.next_words())
            else:
                break
        if changed < self.count and self._starts[int(changed)] < best + _AHEAD // 2:
            self._listen_again(int(changed))

    def _at(self, states: list[int]) -> list[Place]:
        places = [self._places[state % _ROOM] for state in states]
        if self.text.is_spelled or not self.count:
            return [Place(place.words, place.number, None, None) for place in places]
        return places

    def _take_words(self, first: int, entries: list[ExpectedWord]) -> None:
        """More text may change the words before it, whose states are then made afresh."""
        for number, entry in enumerate(entries, first):
            if self.entries.get(number) != entry:
                self.entries[number], self.count = entry, min(self.count, number)

    def _add_word(self) -> None:
        entry, first = self.entries[self.count], self._starts[self.count]
        self.count += 1
        during, after = self._timing(entry.text)
        columns, places = _chain(entry, self.count, first)
        if columns:
            places += _gap_places(self.count)
            self._places |= {state % _ROOM: place for state, place in enumerate(places, first)}
            self._search.put(
                first, _word_states(columns, during) + _gap_states(len(columns), after)
            )
        self._starts[self.count] = first + len(places)

    def _listen_again(self, changed: int) -> None:
        """If the sound had run past the text, go back to where it last kept to it."""
        search, doubted = self._search, self._starts.get(changed - 1, 0)

        def is_lost(state: int) -> bool:
            return state >= doubted or self._places[state % _ROOM].number < 0

        if not (self._past and is_lost(search.best)):
            return
        again = [self._past.pop()]
        while self._past and is_lost(again[-1].state):
            again.append(self._past.pop())
        state = min(again[-1].state, self._starts[changed] - 1)
        self._lowest = min(self._lowest, max(state - _GAP, self._starts[self.count] - _ROOM, 0))
        search.start_at(max(state, self._lowest), again[-1].frame)
        for past in reversed(again):
            self._past.append(past._replace(state=search.best))
            search.advance(past.scores, self._lowest)


def _chain(entry: ExpectedWord, words: int, number: int) -> tuple[list[int], list[Place]]:
    columns, places = [], []
    for phone in entry.phones:
        parts = sounds(phone) or sounds("ə")
        for sound in parts:
            place = Place(words, number, phone, phone if len(parts) == 1 else sound.symbol)
            length = _STATES_A_SOUND - (len(parts) > 1)
            columns += [class_of(sound)] * length
            places += [place] * length
        number += 1
    return columns, places


def _gap_places(words: int) -> list[Place]:
    return [Place(words, -1, SILENCE, SILENCE), Place(words, -1, None, None)]


def _word_states(columns: list[int], frames: Frames) -> list[State]:
    onward = [(0, 0.0), (1, 0.0)]
    # From itself, the word before, the pause, and stray speech.
    entering = [(0, 0.0), (_GAP + 1, 0.0), (2, 0.0), (1, _COST_OF_RETURNING)]
    return [State(column, onward if n else entering, frames) for n, column in enumerate(columns)]


def _gap_states(after: int | None, frames: Frames) -> list[State]:
    """`after` is the length of the word before, if there is one."""
    pause = [(0, 0.0), (-1, _COST_OF_RETURNING)]
    stray = [(0, 0.0), (1, _COST_OF_STRAYING)]
    if after is not None:
        pause += [(1, _COST_OF_PAUSE), (after + _GAP, _COST_OF_WORD_IN_PAUSE)]
        stray += [(2, _COST_OF_STRAYING), (after + _GAP, _COST_OF_WORD_IN_STRAY)]
    return [State(REST, pause, frames), State(ANY_COLUMN, stray, frames)]
