"""How a drawn face takes a pose: one drawing at a time, and never a blend of two."""

from talkhead.kernels.common import Pose
from talkhead.kernels.dialect import kernel
from talkhead.kernels.draw.mouth_layout import Drawings
from talkhead.kernels.lanes import divide
from talkhead.pose_layout import (
    COORDINATE_COUNT,
    EXPRESSIONS,
    EYE_LAYERS,
    LAYER_COUNT,
    ONE,
    SHAPE_COUNT,
)

# Of the eye layers that are asked for, the one of the highest rank shows. Glances rank 1.
_RANKS = {"lids": 3, **dict.fromkeys(EXPRESSIONS, 2), "brows": 0}
_LAYER_RANKS = tuple(_RANKS.get(name, 1) for name in EYE_LAYERS)


@kernel
def _choose_mouth(shown: Pose, pose: Pose, drawings: Drawings) -> None:
    """Take the drawing that has the most weight, and bend it a little way toward the anchors."""
    chosen = 0
    for shape in range(SHAPE_COUNT):
        shown.weights[drawings.shown[shape]] += pose.weights[shape]
    for shape in range(SHAPE_COUNT):
        chosen = shape if shown.weights[shape] > shown.weights[chosen] else chosen
    for shape in range(SHAPE_COUNT):
        shown.weights[shape] = ONE if shape == chosen else 0
    for at in range(COORDINATE_COUNT):
        drawn = drawings.anchors[chosen][at]
        shown.anchors[at] = min(max(pose.anchors[at], drawn - drawings.bend), drawn + drawings.bend)


@kernel
def _choose_eyes(shown: Pose, pose: Pose, drawings: Drawings) -> None:
    """Take one layer, at its nearest stage."""
    best = chosen = amount = 0
    for layer in range(LAYER_COUNT):
        stages, asked = drawings.stages[layer], min(pose.eyes[layer], ONE)
        stage, claim = (asked * stages + ONE // 2) // ONE, _LAYER_RANKS[layer] * ONE + asked
        if stage > 0 and claim > best:
            # Rounded up, since any less would let the stage before it show through.
            best, chosen, amount = claim, layer, divide(stage * ONE + stages - 1, stages)
    shown.eyes[chosen] = amount


@kernel
def choose_drawings(shown: Pose, pose: Pose, drawings: Drawings) -> None:
    """Fill in the mouth and eyes of a pose of zeros, with the drawings nearest to another's."""
    _choose_mouth(shown, pose, drawings)
    _choose_eyes(shown, pose, drawings)
