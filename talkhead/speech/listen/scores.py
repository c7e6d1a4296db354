"""How well each frame suits each thing that the search through a text may take it for."""

from functools import cache
from typing import Any

import numpy as np

from talkhead.kernels.listen.layout import CLASS_COUNT, FAVOUR_FOR_SHUT, LEAST_CHANCE, REST, SHUT
from talkhead.speech.listen.classes import class_names, looks

Table = np.ndarray[Any, np.dtype[np.float32]]
"""One row for each frame."""

ANY_COLUMN = CLASS_COUNT
"""The columns are the classes, and then the best look, for sound that no text explains."""

# Nobody says a word just as the book has it, and the network confuses some sounds. So a sound of
# the text also accepts those that look like it or are made alike, and anything is possible.
_LOOK_ALIKE = 0.3
_MADE_ALIKE = {"ɹuoijɪeɛəaæ": 0.08, "mnŋ": 0.2, "ptk": 0.1, "bdv": 0.1}
# Otherwise pauses take the faint beginnings and ends of words.
_FAVOUR_FOR_PAUSE = 0.4


def log_scores(answers: np.ndarray[Any, Any]) -> Table:
    """From the ear's answers to the columns that the search reads."""
    return np.column_stack([np.log(answers["chances"] @ _acceptance()), answers["fit"]])


@cache
def _acceptance() -> Table:
    """Classes heard x classes of the text."""
    names = class_names()
    in_look = np.array([[name in group for group in looks()] for name in names], np.float32)
    accepted = np.maximum(np.eye(len(names)), in_look @ in_look.T * _LOOK_ALIKE)
    for group, share in _MADE_ALIKE.items():
        members = np.isin(names, list(group))
        accepted = np.maximum(accepted, np.outer(members, members) * share)
    accepted[:, REST] *= _FAVOUR_FOR_PAUSE
    accepted[:, in_look[:, SHUT] > 0] *= FAVOUR_FOR_SHUT
    return np.asarray(accepted + LEAST_CHANCE, np.float32)
