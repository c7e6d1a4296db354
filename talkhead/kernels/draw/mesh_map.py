"""Inverting a mesh warp with no solve: for points on a regular grid, where each comes from.

Every mesh row runs from left to right. So each is traced across the grid's columns, and then each
column is filled in between one row and the next.
"""

from typing import NamedTuple

from talkhead.kernels.dialect import Pointer, kernel
from talkhead.kernels.draw.mouth_layout import MESH_COLUMNS, MESH_ROWS, VERTICES, Mouth
from talkhead.kernels.lanes import (
    INTS_8,
    Vector,
    clamp,
    counting,
    divide,
    highest,
    if_less,
    load,
    lowest,
    maximum,
    minimum,
    offset,
    quotient,
    store,
)


class Grid(NamedTuple):
    """Regularly spaced points. Lengths are in whole pixels."""

    left: int
    top: int
    column_step: int
    row_step: int
    columns: int
    rows: int


@kernel
def _points_before(position: int, start: int, step: int, count: int) -> int:
    reach = max(position - (start << 8) + (step << 8) - 1, 0)
    return min(divide(reach, step << 8), count)


@kernel
def _part_way(start: Vector, end: Vector, share: Vector) -> Vector:
    return start + (((end - start) * share) >> 12)


@kernel
def trace_row(
    mesh: Pointer, source: Pointer, row: int, grid: Grid, out: Pointer, pitch: int
) -> None:
    """At each of the grid's columns, give a mesh row's y, and the offset of its source x and y."""
    done = 0
    end = (row + 1) * MESH_COLUMNS - 1
    for a in range(row * MESH_COLUMNS, end):
        b = a + 1
        if b < end and mesh[b] <= (grid.left + done * grid.column_step) << 8:
            continue
        reached = _points_before(mesh[b], grid.left, grid.column_step, grid.columns)
        reached = grid.columns if b == end else reached
        # Read before any store, since LLVM cannot know that `out` lies apart.
        xa, xb, ya, yb = mesh[a], mesh[b], mesh[VERTICES + a], mesh[VERTICES + b]
        dxa, dxb = source[a] - xa, source[b] - xb
        dya, dyb = source[VERTICES + a] - ya, source[VERTICES + b] - yb
        per_width = divide(1 << 24, max(xb - xa, 1))
        while done < reached:
            x = ((counting() + done) * grid.column_step + grid.left) << 8
            share = ((x - xa) * per_width) >> 12
            store(out, done, _part_way(ya, yb, share))
            store(out, pitch + done, _part_way(dxa, dxb, share))
            store(out, 2 * pitch + done, _part_way(dya, dyb, share))
            done += 8
        done = reached
        if done == grid.columns:
            break


@kernel
def _extent(mesh: Pointer, row: int) -> tuple[int, int]:
    start = VERTICES + row * MESH_COLUMNS
    low = high = load(INTS_8, mesh, start)
    for column in range(8, MESH_COLUMNS, 8):
        y = load(INTS_8, mesh, start + column)
        low, high = minimum(low, y), maximum(high, y)
    return lowest(low), highest(high)


@kernel
def _fill_band(mouth: Mouth, above: Pointer, below: Pointer, grid: Grid, out: Pointer) -> None:
    pitch = mouth.pitch
    for column in range(0, grid.columns, 8):
        # Spare lanes hold stale numbers, which must not widen the band.
        top = if_less(counting(), grid.columns - column, load(INTS_8, above, column), 1 << 30)
        bottom = maximum(load(INTS_8, below, column), top)
        store(below, column, bottom)
        last = highest(if_less(top, 1 << 30, bottom, 0))
        first_row = _points_before(lowest(top), grid.top, grid.row_step, grid.rows)
        end_row = _points_before(last + 1, grid.top, grid.row_step, grid.rows)
        if first_row >= end_row:
            continue
        per_height = quotient(1 << 24, maximum(bottom - top, 1))
        x = ((counting() + column) * grid.column_step + grid.left) << 8
        x_top, x_bottom = load(INTS_8, above, pitch + column), load(INTS_8, below, pitch + column)
        y_top = load(INTS_8, above, 2 * pitch + column)
        y_bottom = load(INTS_8, below, 2 * pitch + column)
        for row in range(first_row, end_row):
            y = (grid.top + row * grid.row_step) << 8
            share = ((y - top) * per_height) >> 12
            from_x = x + _part_way(x_top, x_bottom, share)
            from_y = _part_way(y_top, y_bottom, share)
            at = 2 * row * pitch + column
            from_x = if_less(y, top, load(INTS_8, out, at), from_x)
            from_y = if_less(y, top, load(INTS_8, out, at + pitch), from_y + y)
            # Clamping last keeps LLVM from making masked stores, which some CPUs run very slowly.
            store(out, at, clamp(from_x, 0, mouth.width << 8))
            store(out, at + pitch, clamp(from_y, 0, mouth.height << 8))


@kernel
def fill_map(
    mouth: Mouth, mesh: Pointer, source: Pointer, grid: Grid, traced: Pointer, out: Pointer
) -> None:
    """For each grid point under `mesh`, give the matching position under `source`.

    `out` gets, for each of the grid's rows, a line of x and a line of y. They lie in the box,
    however wild the meshes.
    """
    first = 0
    while first < MESH_ROWS - 2 and _extent(mesh, first + 1)[1] <= grid.top << 8:
        first += 1
    last_y = (grid.top + (grid.rows - 1) * grid.row_step) << 8
    above, below = traced, offset(traced, 3 * mouth.pitch)
    for row in range(first, MESH_ROWS):
        trace_row(mesh, source, row, grid, below, mouth.pitch)
        if row > first:
            _fill_band(mouth, above, below, grid, out)
            if _extent(mesh, row)[0] > last_y:
                break
        above, below = below, above
