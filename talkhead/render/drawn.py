"""How a drawn face takes a pose: one drawing at a time, and never a blend of two."""

import numpy as np
from numpy.typing import NDArray

from talkhead.face.geometry import MOST_BEND, Drawings
from talkhead.pose_layout import (
    EXPRESSIONS,
    EYE_LAYERS,
    EYE_PART,
    ONE,
    POSE_ANCHORS,
    POSE_EYES,
    SHAPE_COUNT,
    WEIGHT_PART,
)

_BEND = round(MOST_BEND * ONE)
# Of the eye layers that are asked for, the one of the highest rank shows. Glances rank 1.
_RANKS = {"lids": 3, **dict.fromkeys(EXPRESSIONS, 2), "brows": 0}
_LAYER_RANKS = tuple(_RANKS.get(name, 1) for name in EYE_LAYERS)


def show_as_drawn(pose: NDArray[np.int32], drawings: Drawings) -> None:
    """Change a pose's values, in place, to those of the drawings that are nearest to it."""
    _choose_mouth(pose, drawings)
    _choose_eyes(pose, drawings)


def _choose_mouth(pose: NDArray[np.int32], drawings: Drawings) -> None:
    """Take the drawing that has the most weight, and bend it a little way toward the anchors."""
    totals = [0] * SHAPE_COUNT
    for shape, weight in enumerate(pose[WEIGHT_PART].tolist()):
        totals[drawings.shown[shape]] += weight
    chosen = totals.index(max(totals))
    pose[WEIGHT_PART] = 0
    pose[chosen] = ONE
    for at, drawn in enumerate(drawings.anchors[chosen], POSE_ANCHORS):
        pose[at] = min(max(pose[at], drawn - _BEND), drawn + _BEND)


def _choose_eyes(pose: NDArray[np.int32], drawings: Drawings) -> None:
    """Take one layer, at its nearest stage."""
    best = chosen = shown = 0
    for layer, amount in enumerate(pose[EYE_PART].tolist()):
        stages = drawings.stages[layer]
        stage = (min(amount, ONE) * stages + ONE // 2) // ONE
        claim = _LAYER_RANKS[layer] * ONE + amount
        if stage > 0 and claim > best:
            # Rounded up, since any less would let the stage before it show through.
            best, chosen, shown = claim, layer, (stage * ONE + stages - 1) // stages
    pose[EYE_PART] = 0
    pose[POSE_EYES + chosen] = shown
