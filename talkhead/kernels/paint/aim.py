"""Finding where each group of a tile's pixels comes from, and with which filter."""

from typing import NamedTuple

from talkhead.kernels.dialect import Pointer, kernel
from talkhead.kernels.lanes import (
    SHORTS_16,
    USHORTS_8,
    load,
    minimum,
    offset,
    reinterpret,
    shuffler,
    store,
)
from talkhead.kernels.paint.filter import row_bytes
from talkhead.kernels.paint.formats import Tile
from talkhead.kernels.paint.layout import GROUP, Line, Painter, Scene, View
from talkhead.kernels.paint.taps import MOST_SLOPE, MOST_STEP, PHASES, WINDOW, WINDOW_BEFORE

Span = tuple[int, int]
"""From a first number up to an end."""

_HALF_A_PHASE = 128 // PHASES
_positions, _slopes = shuffler(range(GROUP)), shuffler(range(GROUP, 2 * GROUP))


class Map(NamedTuple):
    """Positions on the canvas, for each column of knots, in rows that lie `1 << shift` apart."""

    positions: Pointer
    column_pitch: int
    row_pitch: int
    shift: int
    pixels: Span
    """Those that a group's middle may lie in."""
    slopes: tuple[int, int]
    """The least and the most that there are filters for."""


@kernel
def _within(known: Map, position: int) -> int:
    return min(max(position, known.pixels[0] << 8), (known.pixels[1] << 8) - 2 * _HALF_A_PHASE)


@kernel
def _along(scene: Scene, known: Map, row: int, tile: Tile, zero: int, out: Line) -> None:
    """Find each group's middle, counted from the pixel `zero`, and its slope, from the least."""
    shift, knots = scene.knot_shift, offset(known.positions, row * known.row_pitch)
    least, most = known.slopes
    for group in range(tile.width // GROUP):
        x = tile.left + GROUP * group
        start = knots[(x >> shift) * known.column_pitch]
        change = knots[((x >> shift) + 1) * known.column_pitch] - start
        middle = start + ((change * (2 * (x & (1 << shift) - 1) + GROUP - 1)) >> shift + 1)
        out.positions[group] = _within(known, middle) + _HALF_A_PHASE - (zero << 8)
        out.slopes[group] = min(max(change >> shift, 4 * least), 4 * most) + 2 - 4 * least


@kernel
def _aim(
    scene: Scene,
    painter: Painter,
    known: Map,
    tile: Tile,
    rows: Span,
    zero: int,
    starts: Span,
    scale: int,
) -> None:
    """Aim some of a map's `rows`, whose groups lie near the pixel `zero`.

    A group's start is its pixel's place among `starts`, times `scale`.
    """
    shift, (first, end) = known.shift, rows
    first_cell, end_cell = first >> shift, ((end - 1) >> shift) + 1
    for cell in range(first_cell, end_cell + 1):
        _along(scene, known, cell, tile, zero, painter.lines[cell - first_cell])
    for cell in range(first_cell, end_cell):
        above = load(SHORTS_16, painter.lines[cell - first_cell].positions, 0)
        change = load(SHORTS_16, painter.lines[cell - first_cell + 1].positions, 0) - above
        # The change is taken in two parts, so that neither outgrows 16 bits.
        coarse, fine, top = change >> shift, change & (1 << shift) - 1, max(cell << shift, first)
        whole, part = above + coarse * (top - (cell << shift)), fine * (top - (cell << shift))
        for row in range(top, min(cell + 1 << shift, end)):
            here, aim = whole + (part >> shift), painter.aims[row - first]
            start = reinterpret(USHORTS_8, (_positions(here) >> 8) + (zero - starts[0]))
            store(aim.starts, 0, minimum(start, starts[1] - starts[0] - 1) * scale)
            slope = minimum(
                reinterpret(USHORTS_8, _slopes(here)) >> 2, known.slopes[1] - known.slopes[0]
            )
            store(
                aim.filters,
                0,
                slope << 8 | reinterpret(USHORTS_8, _positions(here)) & 256 - 256 // PHASES,
            )
            whole, part = whole + coarse, part + fine


@kernel
def aim_across(scene: Scene, view: View, painter: Painter, tile: Tile, rows: Span) -> None:
    """Aim the first pass at some of the canvas's rows."""
    pixels = WINDOW_BEFORE, scene.canvas_width - WINDOW + WINDOW_BEFORE + 1
    across = Map(view.across, scene.node_pitch, 1, scene.node_shift, pixels, (0, MOST_STEP))
    knot = (tile.left + tile.width // 2) >> scene.knot_shift
    middle = view.across[knot * scene.node_pitch + (rows[0] >> scene.node_shift)] >> 8
    _aim(scene, painter, across, tile, rows, middle, pixels, 1)


@kernel
def _down_map(scene: Scene, view: View) -> Map:
    pixels = 1, scene.canvas_height - 2
    return Map(view.down, 1, scene.knot_pitch, scene.knot_shift, pixels, (-MOST_SLOPE, MOST_SLOPE))


@kernel
def aim_down(scene: Scene, view: View, painter: Painter, tile: Tile, read: Span) -> None:
    """Aim the second pass at what the first has left of the rows that it `read`."""
    rows, starts = (tile.top, tile.top + tile.height), (read[0] + 1, read[1] - 2)
    middle = (read[0] + read[1]) >> 1
    _aim(scene, painter, _down_map(scene, view), tile, rows, middle, starts, row_bytes() >> 3)


@kernel
def _at_row(down: Map, knot: int, y: int) -> int:
    column = offset(down.positions, knot + (y >> down.shift) * down.row_pitch)
    above, below = _within(down, column[0]), _within(down, column[down.row_pitch])
    return above + ((below - above) * (y & (1 << down.shift) - 1) >> down.shift)


@kernel
def rows_read(scene: Scene, view: View, tile: Tile) -> Span:
    """The canvas's rows that a tile needs."""
    down, low, high = _down_map(scene, view), 1 << 30, 0
    for knot in range(tile.left >> down.shift, ((tile.left + tile.width - 1) >> down.shift) + 2):
        low = min(low, _at_row(down, knot, tile.top))
        high = max(high, _at_row(down, knot, tile.top + tile.height - 1))
    first = (low >> 8) - 1
    return first, max((high + _HALF_A_PHASE + 1 >> 8) + 3, first + 4)
