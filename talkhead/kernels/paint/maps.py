"""Where a pose takes each part of the canvas, and so where each part of the frame comes from."""

from talkhead.kernels.common import Pose
from talkhead.kernels.dialect import Pointer, kernel, stage
from talkhead.kernels.lanes import (
    INTS_8,
    SHORTS_8,
    convert,
    divide,
    highest,
    if_less,
    load,
    offset,
    store,
)
from talkhead.kernels.paint.layout import BASES, Scene, View
from talkhead.pose_layout import HEAD_COUNT, MAX_PITCH, MAX_ROLL, MAX_YAW, ONE, PITCH, ROLL, YAW

_LIMITS = tuple(round(ONE * limit) for limit in (MAX_YAW, MAX_PITCH, MAX_ROLL, 0.15, 0.15, 1, 1.5))
# From 65536ths of a degree to 16384ths of a radian, in 2 ** -20.
_RADIANS = 4575
# Breath and lean go in steps of a fifth of a pixel or less, so that the chest often keeps still.
_STEPS = (1, 1, 1, 1, 1, 1024, 256)


@kernel
def _take_amounts(amounts: Pointer, pose: Pose) -> bool:
    """Find how much of each of the BASES a pose has, and whether it has any."""
    is_turned = False
    for part in range(HEAD_COUNT):
        value, step = min(max(pose.head[part], -_LIMITS[part]), _LIMITS[part]), _STEPS[part]
        value = (value * _RADIANS) >> 20 if part <= ROLL else value >> 2
        amounts[part] = (value + (step >> 1)) & -step
        is_turned |= amounts[part] != 0
    # At such small angles a sine is the angle, and a cosine falls by half its square.
    roll = amounts[ROLL] * amounts[ROLL]
    amounts[HEAD_COUNT] = (amounts[YAW] * amounts[YAW] + roll) >> 15
    amounts[HEAD_COUNT + 1] = (amounts[PITCH] * amounts[PITCH] + roll) >> 15
    return is_turned


@kernel
def _move_nodes(scene: Scene, view: View, row: int) -> bool:
    """Move one row of them, and say whether any now lies elsewhere."""
    count, amounts, changes = 2 * scene.node_pitch, view.amounts, convert(INTS_8, 0)
    moves, bases = offset(view.moves, row * count), offset(scene.bases, row * count * BASES)
    for node in range(0, count, 8):
        total = convert(INTS_8, 512)
        for basis in range(BASES):
            shift = convert(INTS_8, load(SHORTS_8, bases, node * BASES + 8 * basis))
            total = total + shift * amounts[basis]
        changes = changes | (total >> 10) - load(INTS_8, moves, node)
        store(moves, node, total >> 10)
    return bool(highest(if_less(changes, 0, 1, changes)))


@kernel
def _trace(
    scene: Scene,
    moves: Pointer,
    others: Pointer,
    nodes: tuple[int, int],
    knots: tuple[int, int, int],
    out: Pointer,
    others_out: Pointer,
) -> None:
    """Find each knot along a line of moved nodes: where it lay at rest, and `others` there.

    `nodes` is their count and pitch, and `knots` their count, pitch and first position.
    """
    shift, (count, pitch) = scene.node_shift, nodes
    node, cell = 0, 256 << shift
    low, high = moves[0] + 0, cell + moves[pitch]
    for knot in range(knots[0]):
        target = knots[2] + ((knot * scene.step << scene.knot_shift) >> 8)
        while high <= target and node < count - 2:
            node += 1
            low, high = high, (node + 1) * cell + moves[(node + 1) * pitch]
        width = max(high - low, 1)
        share = divide(min(max(target - low, 0), width) << 12, width)
        start = others[node * pitch]
        other = start + (((others[(node + 1) * pitch] - start) * share + 2048) >> 12)
        others_out[knot * knots[1]] = other
        out[knot * knots[1]] = ((((node << 12) + share) << shift) + 8) >> 4


@stage
def move_head(scene: Scene, view: View, pose: Pose) -> None:
    """Move the nodes, and invert their grid in two scans: along each row, and down each column."""
    is_turned, knots = _take_amounts(view.amounts, pose), scene.knot_columns
    on_pixels = scene.step == ONE and (scene.start_x | scene.start_y) & 255 == 0
    view.is_copy = on_pixels and not is_turned
    for row in range(scene.node_rows):
        if _move_nodes(scene, view, row) or view.version == 1:
            view.moved_at[row] = view.version
            xs = offset(view.moves, 2 * row * scene.node_pitch)
            ys, nodes = offset(xs, scene.node_pitch), (scene.node_columns, 1)
            across, drops = offset(view.across, row * knots), offset(view.drops, row * knots)
            _trace(scene, xs, ys, nodes, (knots, 1, scene.start_x), across, drops)
    for knot in range(knots):
        ys, down = offset(view.drops, knot), offset(view.down, knot)
        line = scene.knot_rows, knots, scene.start_y
        _trace(scene, ys, ys, (scene.node_rows, knots), line, down, down)
