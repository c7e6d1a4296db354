"""Resampling one tile of the frame from the canvas: across, and then down."""

from typing import NamedTuple

from talkhead.kernels.dialect import Pointer, kernel, stage
from talkhead.kernels.fields import copy
from talkhead.kernels.lanes import (
    BYTES_16,
    INTS_8,
    Vector,
    clamp,
    load,
    offset,
    prefetch,
    store,
)
from talkhead.kernels.paint.canvas import row_of
from talkhead.kernels.paint.filter import filter_across, filter_down, row_bytes
from talkhead.kernels.paint.layout import (
    BLOCK,
    COLOURS,
    GROUP,
    MATTE,
    READ_ROWS,
    TILE,
    Aim,
    Painter,
    Scene,
    View,
)
from talkhead.kernels.paint.taps import FILTER_BYTES, MOST_SLOPE, MOST_STEP, PHASES, WINDOW_BEFORE

LINE = 4 * TILE
"""The bytes of one of a tile's rows."""
_HALF_A_PHASE = 128 // PHASES


class Tile(NamedTuple):
    """A part of the frame. Its left and top, and its width, are multiples of BLOCK."""

    left: int
    top: int
    width: int
    height: int


class Destination(NamedTuple):
    """Where a tile goes in a screen's memory."""

    start: Pointer
    pitch: int
    width: int
    """In the screen's pixels, after turning."""
    height: int
    depth: int


@kernel
def _along(scene: Scene, knots: Pointer, tile: Tile, out: Aim) -> None:
    """For each group, a map's value at its middle, and its slope in 256ths."""
    shift = scene.knot_shift
    for group in range(tile.width // GROUP):
        x = tile.left + GROUP * group
        start = knots[x >> shift]
        change = knots[(x >> shift) + 1] - start
        middle = (change * (2 * (x & (1 << shift) - 1) + GROUP - 1)) >> shift + 1
        out.starts[group], out.filters[group] = (
            start + middle + _HALF_A_PHASE,
            (change >> shift) + 2,
        )


@kernel
def _filters(positions: Vector, slopes: Vector) -> Vector:
    phases = (positions & 256 - 256 // PHASES) * (FILTER_BYTES * PHASES // 256)
    return slopes * (PHASES * FILTER_BYTES) + phases


@kernel
def _aim(
    scene: Scene,
    painter: Painter,
    knots: Pointer,
    shift: int,
    tile: Tile,
    rows: tuple[int, int],
    limits: tuple[int, int, int, int],
    starts: tuple[int, int],
) -> None:
    """Find where each group of some `rows` comes from, by a map whose rows lie `1 << shift` apart.

    `limits` are those of a position and of a slope. A start is a scale, and the pixel that has 0.
    """
    above, below, (first, end) = painter.above, painter.below, rows
    _along(scene, offset(knots, (first >> shift) * scene.knot_columns), tile, below)
    for cell in range(first >> shift, ((end - 1) >> shift) + 1):
        copy(above, below)
        _along(scene, offset(knots, (cell + 1) * scene.knot_columns), tile, below)
        top = max(cell << shift, first)
        position, slope = load(INTS_8, above.starts, 0), load(INTS_8, above.filters, 0)
        moving, bending = (
            load(INTS_8, below.starts, 0) - position,
            load(INTS_8, below.filters, 0) - slope,
        )
        position = (position << shift) + moving * (top - (cell << shift))
        slope = (slope << shift) + bending * (top - (cell << shift))
        for row in range(top, min(cell + 1 << shift, end)):
            aim, here = painter.aims[row - first], clamp(position >> shift, limits[0], limits[1])
            slopes = clamp(slope >> shift + 2, limits[2], limits[3]) - limits[2]
            store(aim.starts, 0, ((here >> 8) - starts[1]) * starts[0])
            store(aim.filters, 0, _filters(here, slopes))
            position, slope = position + moving, slope + bending


@kernel
def _rows_read(scene: Scene, view: View, tile: Tile) -> tuple[int, int]:
    shift, knots, down = scene.knot_shift, scene.knot_columns, view.down
    low, high = 1 << 30, 0
    for knot in range(tile.left >> shift, ((tile.left + tile.width - 1) >> shift) + 2):
        low = min(low, _at_row(offset(down, knot), knots, shift, tile.top))
        high = max(high, _at_row(offset(down, knot), knots, shift, tile.top + tile.height - 1))
    first = min(max((low >> 8) - 1, 0), scene.canvas_height - 4)
    return first, min(max((high + 2 * _HALF_A_PHASE >> 8) + 3, first + 4), scene.canvas_height)


@kernel
def _at_row(column: Pointer, pitch: int, shift: int, y: int) -> int:
    above, below = column[(y >> shift) * pitch], column[((y >> shift) + 1) * pitch]
    return int(above + ((below - above) * (y & (1 << shift) - 1) >> shift))


@kernel
def _both_passes(
    scene: Scene,
    view: View,
    painter: Painter,
    tile: Tile,
    to: Destination,
    planes: tuple[int, int],
    out: Pointer,
) -> None:
    """Resample so many `planes`, from one on."""
    (first, end), width, groups = (
        _rows_read(scene, view, tile),
        scene.canvas_width,
        tile.width // GROUP,
    )
    end, rows = min(end, first + READ_ROWS), offset(painter.rows, row_bytes())
    limits = WINDOW_BEFORE << 8, (width - 16 + WINDOW_BEFORE << 8) + 255, 0, MOST_STEP
    _aim(
        scene,
        painter,
        view.across,
        scene.node_shift,
        tile,
        (first, end),
        limits,
        (1, WINDOW_BEFORE),
    )
    for row in range(end - first):
        line = offset(row_of(scene, view, first + row), planes[1] * width)
        filter_across(
            line, width, planes[0], painter.aims[row], groups, offset(rows, row * row_bytes())
        )

    limits, bottom = (
        (first + 1 << 8, (end - 2 << 8) - 1, -MOST_SLOPE, MOST_SLOPE),
        tile.top + tile.height,
    )
    _aim(
        scene,
        painter,
        view.down,
        scene.knot_shift,
        tile,
        (tile.top, bottom),
        limits,
        (row_bytes(), first + 1),
    )
    for row in range(tile.height):
        # A screen's memory is larger than the cache, so it is fetched while there is work.
        for byte in range(0, LINE, 64):
            prefetch(to.start, row * to.pitch + byte)
        filter_down(
            rows, planes[0], painter.aims[row], groups, offset(out, row * LINE + planes[1] * TILE)
        )


@stage
def _resample(
    scene: Scene, view: View, painter: Painter, tile: Tile, to: Destination, out: Pointer
) -> None:
    _both_passes(scene, view, painter, tile, to, (COLOURS, 0), out)
    if scene.planes > COLOURS:
        _both_passes(scene, view, painter, tile, to, (1, MATTE), out)


@kernel
def _copy(scene: Scene, view: View, tile: Tile, out: Pointer) -> None:
    left, top = (scene.start_x >> 8) + tile.left, (scene.start_y >> 8) + tile.top
    width, last_row = scene.canvas_width, scene.canvas_height - 1
    for row in range(tile.height):
        line = row_of(scene, view, min(max(top + row, 0), last_row))
        for x in range(0, tile.width, 16):
            # Past the canvas's sides, its margin repeats.
            start, to = offset(line, min(max(left + x, 0), width - 16)), offset(out, row * LINE + x)
            for plane in range(COLOURS):
                store(to, plane * TILE, load(BYTES_16, start, plane * width))
            if scene.planes > COLOURS:
                store(to, MATTE * TILE, load(BYTES_16, start, MATTE * width))


@kernel
def fill_tile(scene: Scene, view: View, painter: Painter, tile: Tile, to: Destination) -> None:
    """Fill the painter's tile."""
    if view.is_copy:
        _copy(scene, view, tile, painter.tile)
        return
    first, end = _rows_read(scene, view, tile)
    # Where the canvas is much squeezed, a whole tile's rows would not fit.
    height, done = TILE if end - first <= READ_ROWS else BLOCK, 0
    while done < tile.height:
        piece = Tile(tile.left, tile.top + done, tile.width, min(height, tile.height - done))
        _resample(scene, view, painter, piece, to, offset(painter.tile, done * LINE))
        done += height
