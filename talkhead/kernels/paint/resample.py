"""Resampling one tile of the frame from the canvas: across, and then down."""

from typing import NamedTuple

from talkhead.kernels.catalogue import NEON, SCALAR
from talkhead.kernels.dialect import Pointer, kernel, stage
from talkhead.kernels.lanes import (
    BYTES_16,
    SHORTS_8,
    SHORTS_16,
    Vector,
    clamp,
    convert,
    load,
    offset,
    prefetch,
    shuffler,
    store,
    vectors,
)
from talkhead.kernels.paint.canvas import row_of
from talkhead.kernels.paint.filter import filter_across, filter_down, filter_level, row_bytes
from talkhead.kernels.paint.formats import (
    LINE,
    PLANES,
    Destination,
    Tile,
    by_format,
    colours_at,
    depth_of,
    put,
)
from talkhead.kernels.paint.layout import (
    BLOCK,
    COLOURS,
    GROUP,
    MATTE,
    READ_ROWS,
    TILE,
    Line,
    Painter,
    Scene,
    View,
)
from talkhead.kernels.paint.taps import MOST_SLOPE, MOST_STEP, PHASES, WINDOW_BEFORE

_FETCH_AHEAD = 4
_HALF_A_PHASE = 128 // PHASES
_positions, _slopes, _joined = shuffler(range(8)), shuffler(range(8, 16)), shuffler(range(16))


class Map(NamedTuple):
    """Positions on the canvas, for each column of knots, in rows that lie `1 << shift` apart."""

    positions: Pointer
    column_pitch: int
    row_pitch: int
    shift: int


@kernel
def _along(scene: Scene, known: Map, row: int, tile: Tile, zero: int, out: Line) -> None:
    """Find a map's value at each group's middle, less `zero`, and its slope, in 256ths."""
    shift, knots = scene.knot_shift, offset(known.positions, row * known.row_pitch)
    for group in range(tile.width // GROUP):
        x = tile.left + GROUP * group
        start = knots[(x >> shift) * known.column_pitch]
        change = knots[((x >> shift) + 1) * known.column_pitch] - start
        middle = (change * (2 * (x & (1 << shift) - 1) + GROUP - 1)) >> shift + 1
        out.positions[group], out.slopes[group] = start + middle - zero, change >> shift


@kernel
def _aim(
    scene: Scene,
    painter: Painter,
    known: Map,
    tile: Tile,
    rows: tuple[int, int],
    pixels: tuple[int, int, int],
    slopes: tuple[int, int],
    starts: tuple[int, int],
) -> None:
    """Find where each group of some `rows` comes from.

    It lies near the first of `pixels`, and is kept within the other two. So is its slope within
    `slopes`. A start is its pixel less the first of `starts`, times the second.
    """
    shift, (first, end), zero = known.shift, rows, pixels[0]
    first_cell, end_cell = first >> shift, ((end - 1) >> shift) + 1
    for cell in range(first_cell, end_cell + 1):
        _along(
            scene, known, cell, tile, (zero << 8) - _HALF_A_PHASE, painter.lines[cell - first_cell]
        )
    low = _side_by_side(max(pixels[1] - zero, -127) << 8, slopes[0] * 4 - 2)
    high = _side_by_side((min(pixels[2] - zero, 127) << 8) + 255, slopes[1] * 4 + 1)
    for cell in range(first_cell, end_cell):
        above = load(SHORTS_16, painter.lines[cell - first_cell].positions, 0)
        change = load(SHORTS_16, painter.lines[cell - first_cell + 1].positions, 0) - above
        # The change is taken in two parts, so that neither outgrows 16 bits.
        coarse, fine, top = change >> shift, change & (1 << shift) - 1, max(cell << shift, first)
        whole, part = above + coarse * (top - (cell << shift)), fine * (top - (cell << shift))
        for row in range(top, min(cell + 1 << shift, end)):
            here, whole, part = (
                clamp(whole + (part >> shift), low, high),
                whole + coarse,
                part + fine,
            )
            position, slope = _positions(here), _slopes(here) - (slopes[0] * 4 - 2)
            aim = painter.aims[row - first]
            store(aim.starts, 0, ((position >> 8) + (zero - starts[0])) * starts[1])
            store(aim.filters, 0, slope >> 2 << 8 | position & 256 - 256 // PHASES)


@kernel
def _side_by_side(position: int, slope: int) -> Vector:
    return _joined(convert(SHORTS_8, position), convert(SHORTS_8, slope))


@kernel
def _rows_read(scene: Scene, view: View, tile: Tile) -> tuple[int, int]:
    shift, knots, down = scene.knot_shift, scene.knot_pitch, view.down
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
def _aim_across(
    scene: Scene, view: View, painter: Painter, tile: Tile, rows: tuple[int, int]
) -> None:
    across = Map(view.across, scene.node_pitch, 1, scene.node_shift)
    knot = (tile.left + tile.width // 2) >> scene.knot_shift
    middle = view.across[knot * scene.node_pitch + (rows[0] >> scene.node_shift)] >> 8
    pixels = middle, WINDOW_BEFORE, scene.canvas_width - 16 + WINDOW_BEFORE
    _aim(scene, painter, across, tile, rows, pixels, (0, MOST_STEP), (WINDOW_BEFORE, 1))


@kernel
def _aim_down(
    scene: Scene, view: View, painter: Painter, tile: Tile, rows: tuple[int, int]
) -> None:
    down, (first, end) = Map(view.down, 1, scene.knot_pitch, scene.knot_shift), rows
    pixels, starts = ((first + end) >> 1, first + 1, end - 3), (first + 1, row_bytes() >> 3)
    wanted = tile.top, tile.top + tile.height
    _aim(scene, painter, down, tile, wanted, pixels, (-MOST_SLOPE, MOST_SLOPE), starts)


@kernel
def _across(
    scene: Scene,
    view: View,
    painter: Painter,
    tile: Tile,
    rows: tuple[int, int],
    planes: tuple[int, int],
) -> None:
    """Resample the canvas's `rows` in so many `planes`, from one on."""
    (first, end), (count, plane), width = rows, planes, scene.canvas_width
    # While the head is level, one aim serves every row.
    step = 0 if view.is_level else 1
    _aim_across(scene, view, painter, tile, (first, end if step else first + 1))
    for row in range(end - first):
        line = offset(row_of(scene, view, first + row), plane * width)
        kept = offset(painter.rows, (row + 1) * row_bytes())
        # x86 runs ahead by itself, and is faster without this.
        for later in range(count if vectors() == NEON else 0):
            ahead = (_FETCH_AHEAD * scene.planes + later) * width + painter.aims[0].starts[0]
            prefetch(line, ahead)
            prefetch(line, ahead + 64)
        filter_across(line, width, count, painter.aims[row * step], tile.width // GROUP, kept)


@kernel
def _down(kind: int, painter: Painter, is_level: bool, to: Destination) -> None:
    rows, groups = offset(painter.rows, row_bytes()), to.width // GROUP
    for row in range(to.height):
        aim, out = painter.aims[row], offset(to.start, row * to.pitch)
        if is_level and vectors() != SCALAR:
            filter_level(rows, aim, groups, kind, out)
        else:
            filter_down(rows, COLOURS, aim, groups, kind, out)


@stage
def _resample(scene: Scene, view: View, painter: Painter, tile: Tile, to: Destination) -> None:
    first, end = _rows_read(scene, view, tile)
    rows = first, min(end, first + READ_ROWS)
    _across(scene, view, painter, tile, rows, (COLOURS, 0))
    _aim_down(scene, view, painter, tile, rows)
    kind = PLANES if vectors() == SCALAR else to.format
    by_format(_down, kind, PLANES, (painter, view.is_level != 0, to))
    if scene.planes > COLOURS:
        _across(scene, view, painter, tile, rows, (1, MATTE))
        _aim_down(scene, view, painter, tile, rows)
        for row in range(tile.height):
            out, kept = (
                offset(to.start, row * LINE + MATTE * TILE),
                offset(painter.rows, row_bytes()),
            )
            filter_down(kept, 1, painter.aims[row], tile.width // GROUP, PLANES, out)


@kernel
def _copy(kind: int, scene: Scene, view: View, tile: Tile, to: Destination) -> None:
    left, top = (scene.start_x >> 8) + tile.left, (scene.start_y >> 8) + tile.top
    width, last_row = scene.canvas_width, scene.canvas_height - 1
    for row in range(tile.height):
        line = row_of(scene, view, min(max(top + row, 0), last_row))
        for x in range(0, tile.width, 16):
            # Past the canvas's sides, its margin repeats.
            start = offset(line, min(max(left + x, 0), width - 16))
            out = offset(to.start, row * to.pitch + x * depth_of(kind))
            put(kind, colours_at(start, width), out)
            if kind == PLANES and scene.planes > COLOURS:
                store(out, MATTE * TILE, load(BYTES_16, start, MATTE * width))


@stage
def fill_tile(scene: Scene, view: View, painter: Painter, tile: Tile, to: Destination) -> None:
    """Write a tile in a usual format, or as PLANES."""
    if view.is_copy:
        by_format(_copy, to.format, PLANES, (scene, view, tile, to))
        return
    first, end = _rows_read(scene, view, tile)
    # Where the canvas is much squeezed, a whole tile's rows would not fit.
    most, done = TILE if end - first <= READ_ROWS else BLOCK, 0
    while done < tile.height:
        piece = Tile(tile.left, tile.top + done, tile.width, min(most, tile.height - done))
        part = Destination(
            offset(to.start, done * to.pitch), to.pitch, to.width, piece.height, to.format
        )
        _resample(scene, view, painter, piece, part)
        done += most
