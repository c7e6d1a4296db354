"""Stamping the blocks of the frame that a change shows in."""

from talkhead.kernels.common import Box
from talkhead.kernels.dialect import Pointer, kernel, stage
from talkhead.kernels.lanes import (
    INTS_8,
    convert,
    counting,
    divide,
    if_less,
    lane,
    load,
    maximum,
    minimum,
    offset,
    store,
)
from talkhead.kernels.paint.layout import BLOCK, BLOCKS, TILE, Scene, View
from talkhead.kernels.records import Array

# In 256ths of the canvas's pixels: the filter's reach, and the most that knots stray from nodes.
_REACH, _STRAY = 2 * 256, 3 * 256
# Through the knots and the filter, a node moves what lies up to this many cells beyond its own.
_SPREAD = 2
_LAST_VERSION = 1 << 30


@kernel
def include(boxes: Array[Box], left: int, top: int, right: int, bottom: int) -> None:
    """Grow the box of one row of tiles. An empty one is all zeros."""
    box = boxes[top // TILE]
    if box.right:
        left, top = min(left, box.left), min(top, box.top)
        right, bottom = max(right, box.right), max(bottom, box.bottom)
    box.left, box.top, box.right, box.bottom = left, top, right, bottom


@stage
def mark(scene: Scene, view: View, box: Box) -> None:
    """Stamp a part of the frame."""
    left, top, right, bottom = box.left, box.top, box.right, box.bottom
    if left < right and top < bottom:
        version, last = view.version, (right - 1) // BLOCK
        for row in range(top // BLOCK, (bottom - 1) // BLOCK + 1):
            line = offset(view.stamps, row * scene.tiles_across * BLOCKS)
            for column in range(left // BLOCK, last + 1, 8):
                old = load(INTS_8, line, column)
                store(line, column, if_less(last - column, counting(), old, version))
        for row in range(top // TILE, (bottom - 1) // TILE + 1):
            view.row_stamps[row] = version
            include(view.changes, left, max(top, row * TILE), right, min(bottom, (row + 1) * TILE))


@kernel
def next_version(scene: Scene, view: View) -> None:
    """Count up. The first version stamps everything, and the count starts again after a year."""
    view.version = view.version % _LAST_VERSION + 1
    if view.version == 1:
        stale = view.stale
        stale.left, stale.top, stale.right, stale.bottom = 0, 0, scene.width, scene.height


@kernel
def _in_frame(scene: Scene, position: int, start: int, size: int) -> int:
    """The number of the frame's pixels that lie before a position."""
    reach = min(max(position - start, 0), 1 << 22)
    count: int = divide((reach << 8) + scene.step - 1, scene.step)
    return min(count, size)


@kernel
def _move_range(scene: Scene, moves: Pointer, box: tuple[int, int, int, int]) -> tuple[int, int]:
    """The least and greatest of one coordinate's `moves`, among the nodes round a box."""
    shift, low, high = scene.node_shift, 1 << 22, -1 << 22
    end = ((box[3] - 1) >> shift) + 2
    for row in range(box[1] >> shift, end, 8):
        least, most = convert(INTS_8, low), convert(INTS_8, high)
        for column in range(box[0] >> shift, ((box[2] - 1) >> shift) + 2):
            eight = load(INTS_8, moves, 2 * column * scene.node_pitch + row)
            least, most = minimum(least, eight), maximum(most, eight)
        for number in range(min(end - row, 8)):
            low, high = min(low, lane(least, number)), max(high, lane(most, number))
    return low, high


@stage
def _cover(scene: Scene, view: View, box: Box, out: Box) -> None:
    """Give the frame's pixels that a box of the canvas's shows in."""
    left, top, right, bottom = box.left, box.top, box.right, box.bottom
    margin = 0 if view.is_copy else _REACH if view.is_level else _REACH + _STRAY
    # A row never folds, so its ends stay its ends.
    leftward = _move_range(scene, view.moves, (left, top, left + 1, bottom))[0]
    rightward = _move_range(scene, view.moves, (right - 1, top, right, bottom))[1]
    up, down = _move_range(scene, offset(view.moves, scene.node_pitch), (left, top, right, bottom))
    out.left = _in_frame(scene, (left << 8) + leftward - margin, scene.start_x, scene.width)
    out.top = _in_frame(scene, (top << 8) + up - margin, scene.start_y, scene.height)
    out.right = _in_frame(scene, (right << 8) + rightward + margin, scene.start_x, scene.width)
    out.bottom = _in_frame(scene, (bottom << 8) + down + margin, scene.start_y, scene.height)


@kernel
def mark_canvas(scene: Scene, view: View, box: Box) -> None:
    """Stamp where a part of the canvas shows."""
    _cover(scene, view, box, view.shown)
    mark(scene, view, view.shown)


@kernel
def mark_moved_rows(scene: Scene, view: View) -> None:
    """Stamp where each row of cells was and now is, if the nodes near it have moved."""
    for row in range(scene.node_rows - 1):
        has_moved = False
        for near in range(max(row - _SPREAD, 0), min(row + 2 + _SPREAD, scene.node_rows)):
            has_moved |= view.moved_at[near] == view.version
        if has_moved and scene.moving[row].left < scene.moving[row].right:
            mark(scene, view, view.covered[row])
            _cover(scene, view, scene.moving[row], view.covered[row])
            mark(scene, view, view.covered[row])
