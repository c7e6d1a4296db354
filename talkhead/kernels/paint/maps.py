"""Where a pose takes each part of the canvas, and so where each part of the frame comes from."""

from typing import NamedTuple

from talkhead.kernels.common import Pose
from talkhead.kernels.dialect import Pointer, kernel, stage
from talkhead.kernels.lanes import (
    INTS_8,
    SHORTS_8,
    Vector,
    any_less,
    clamp,
    convert,
    if_less,
    lane,
    load,
    maximum,
    offset,
    quotient,
    store,
)
from talkhead.kernels.paint.layout import BASES, Scene, View
from talkhead.pose_layout import HEAD_COUNT, MAX_PITCH, MAX_ROLL, MAX_YAW, ONE, PITCH, ROLL, YAW

_LIMITS = tuple(round(ONE * limit) for limit in (MAX_YAW, MAX_PITCH, MAX_ROLL, 0.15, 0.15, 1, 1.5))
# From 65536ths of a degree to 16384ths of a radian, in 2 ** -20.
_RADIANS = 4575
# Breath and lean go in steps of a fifth of a pixel or less, so that the chest often keeps still.
_STEPS = (1, 1, 1, 1, 1, 1024, 256)


class Lines(NamedTuple):
    """Eight lines of nodes: how far each has moved along its line, and some other number."""

    moves: Pointer
    others: Pointer
    nodes: int
    pitch: int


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
def _move_nodes(scene: Scene, view: View, first_row: int) -> bool:
    """Move eight rows of them, and say whether any now lies elsewhere."""
    count, amounts, changed = 2 * scene.node_columns, view.amounts, convert(INTS_8, 0)
    moves, bases = offset(view.moves, first_row), offset(scene.bases, first_row * count * BASES)
    for line in range(count):
        total = convert(INTS_8, 512)
        for basis in range(BASES):
            shift = convert(INTS_8, load(SHORTS_8, bases, 8 * (line * BASES + basis)))
            total = total + shift * amounts[basis]
        changed = changed | (total >> 10) - load(INTS_8, moves, line * scene.node_pitch)
        store(moves, line * scene.node_pitch, total >> 10)
    changed = convert(INTS_8, 1) if view.version == 1 else if_less(changed, 0, 1, changed)
    before = load(INTS_8, view.moved_at, first_row)
    store(view.moved_at, first_row, if_less(0, changed, view.version, before))
    return bool(any_less(0, changed))


@kernel
def _place(scene: Scene, lines: Lines, node: int) -> Vector:
    return load(INTS_8, lines.moves, node * lines.pitch) + (node << 8 + scene.node_shift)


@kernel
def _trace(scene: Scene, lines: Lines, target: int, node: int) -> tuple[int, Vector, Vector]:
    """Find a position along eight lines of moved nodes, from `node` on.

    Gives the node to go on from, where the position lay at rest, and `others` there.
    """
    last, others, pitch = lines.nodes - 2, lines.others, lines.pitch
    while node < last and not any_less(target, _place(scene, lines, node + 1)):
        node += 1
    cell = convert(INTS_8, node)
    low = _place(scene, lines, node)
    high = _place(scene, lines, node + 1)
    start, end = load(INTS_8, others, node * pitch), load(INTS_8, others, (node + 1) * pitch)
    later = node + 1
    while later <= last and any_less(high, target + 1):
        cell = if_less(target, high, cell, later)
        low = if_less(target, high, low, high)
        start = if_less(target, high, start, end)
        end = if_less(target, high, end, load(INTS_8, others, (later + 1) * pitch))
        high, later = if_less(target, high, high, _place(scene, lines, later + 1)), later + 1
    width = maximum(high - low, 1)
    share = quotient(clamp(target - low, 0, width) << 12, width)
    at_rest = ((((cell << 12) + share) << scene.node_shift) + 8) >> 4
    return node, at_rest, start + (((end - start) * share + 2048) >> 12)


@kernel
def _knot_at(scene: Scene, start: int, knot: int) -> int:
    return start + ((knot * scene.step << scene.knot_shift) >> 8)


@kernel
def _scan_across(scene: Scene, view: View, first_row: int) -> None:
    xs, pitch, node = offset(view.moves, first_row), scene.node_pitch, 0
    lines = Lines(xs, offset(xs, pitch), scene.node_columns, 2 * pitch)
    for knot in range(scene.knot_columns):
        node, at_rest, drops = _trace(scene, lines, _knot_at(scene, scene.start_x, knot), node)
        store(view.across, knot * pitch + first_row, at_rest)
        for row in range(8):
            view.drops[(first_row + row) * scene.knot_pitch + knot] = lane(drops, row)


@kernel
def _scan_down(scene: Scene, view: View, first_knot: int) -> None:
    drops, pitch, node = offset(view.drops, first_knot), scene.knot_pitch, 0
    lines = Lines(drops, drops, scene.node_rows, pitch)
    for knot in range(scene.knot_rows):
        node, at_rest, _ = _trace(scene, lines, _knot_at(scene, scene.start_y, knot), node)
        store(view.down, knot * pitch + first_knot, at_rest)


@stage
def move_head(scene: Scene, view: View, pose: Pose) -> None:
    """Move the nodes, and invert their grid in two scans: along each row, and down each column."""
    is_turned = _take_amounts(view.amounts, pose)
    on_pixels = scene.step == ONE and (scene.start_x | scene.start_y) & 255 == 0
    view.is_level, view.is_copy = not is_turned, on_pixels and not is_turned
    for first_row in range(0, scene.node_pitch, 8):
        if _move_nodes(scene, view, first_row):
            _scan_across(scene, view, first_row)
    for first_knot in range(0, scene.knot_pitch, 8):
        _scan_down(scene, view, first_knot)
