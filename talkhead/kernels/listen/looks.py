"""The mouth's looks from sound alone, by Viterbi's search.

Each look is a chain of SHORTEST_LOOK states, whose last may be held or be left for any other look.
"""

import numpy as np
import yaml

from talkhead.kernels.catalogue import VOICES
from talkhead.kernels.dialect import kernel, stage, table
from talkhead.kernels.fields import copy
from talkhead.kernels.listen import layout as at
from talkhead.kernels.listen.layout import LOOK_COUNT, REST, SHORTEST_LOOK, Answer, Ear, Path
from talkhead.kernels.listen.numbers import log

_LOOKS = yaml.safe_load((VOICES / "classes.yaml").read_bytes())["looks"]
_FIRST_CLASSES = table(np.cumsum([0, *(len(look.split(" ")) for look in _LOOKS)], dtype="i2"))

# In the logarithm of a chance. A knock or a note may pass for a moment's speech.
_COST_OF_CHANGE, _COST_OF_SPEAKING = 3.0, 6.0
# The network loses a word's faint end about this many frames early.
_FADING = 2
_LAST, _BITS = SHORTEST_LOOK - 1, 5


@kernel
def start_looks(ear: Ear) -> None:
    """Begin in silence."""
    for look in range(LOOK_COUNT):
        for state in range(SHORTEST_LOOK):
            ear.paths[look][state].total = at.IMPOSSIBLE
    ear.paths[REST][_LAST].total, ear.held = 0.0, SHORTEST_LOOK


@kernel
def _score(answer: Answer, look: int) -> float:
    chance = 0.0
    for number in range(_FIRST_CLASSES[look], _FIRST_CLASSES[look + 1]):
        chance += answer.chances[number]
    return log((at.FAVOUR_FOR_SHUT if look == at.SHUT else 1.0) * chance + at.LEAST_CHANCE)


@kernel
def _ways_out(ear: Ear) -> tuple[int, tuple[float, int], tuple[float, int]]:
    """The best look to leave, then that path and the next best, each less its cost."""
    best, first, second = REST, (2.0 * at.IMPOSSIBLE, 0), (2.0 * at.IMPOSSIBLE, 0)
    for look in range(LOOK_COUNT):
        path = ear.paths[look][_LAST]
        total = path.total - (_COST_OF_SPEAKING if look == REST else _COST_OF_CHANGE)
        if total > first[0]:
            best, first, second = look, (total, path.looks), first
        elif total > second[0]:
            second = total, path.looks
    return best, first, second


@kernel
def _go_on(path: Path, before: tuple[float, int], look: int, score: float) -> None:
    path.total = max(before[0] + score, at.IMPOSSIBLE)
    path.looks = (before[1] & (1 << _BITS * at.LAG) - 1) << _BITS | look


@stage
def search_looks(ear: Ear, answer: Answer) -> None:
    """Take the newest frame."""
    best_look, first, second = _ways_out(ear)
    lead, ear.best.total, answer.fit = ear.best.total, 2.0 * at.IMPOSSIBLE, at.IMPOSSIBLE
    for look in range(LOOK_COUNT):
        paths, score = ear.paths[look], _score(answer, look)
        answer.fit = max(answer.fit, score)
        for state in range(_LAST, -1, -1):
            before = second if look == best_look else first
            if state:
                is_held = state == _LAST and paths[state].total >= paths[state - 1].total
                source = paths[state] if is_held else paths[state - 1]
                before = source.total, source.looks
            _go_on(paths[state], before, look, score - lead)
            if paths[state].total > ear.best.total:
                copy(ear.best, paths[state])


@kernel
def decide_looks(ear: Ear, end: int) -> None:
    """Decide the frames before `end` by the best path so far, which may change again."""
    for number in range(ear.decided, end):
        look = ear.best.looks >> _BITS * (ear.answers.end - 1 - number) & (1 << _BITS) - 1
        ear.quiet = min(ear.quiet, _FADING) + 1 if look == REST else 0
        is_fading = 0 < ear.quiet <= _FADING
        if look != ear.look and ear.held >= SHORTEST_LOOK and not is_fading:
            ear.look, ear.held = look, 0
        ear.held = min(ear.held + 1, SHORTEST_LOOK)
        ear.answers[number].look, ear.decided = ear.look, number + 1
