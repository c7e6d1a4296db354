"""Resampling one tile of the frame from the canvas: across, and then down."""

from talkhead.kernels.catalogue import NEON, SCALAR
from talkhead.kernels.dialect import kernel, stage
from talkhead.kernels.lanes import BYTES_16, load, offset, prefetch, store, vectors
from talkhead.kernels.paint.aim import Span, aim_across, aim_down, rows_read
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
    Painter,
    Scene,
    View,
)

_FETCH_AHEAD = 4


@kernel
def _across(
    scene: Scene, view: View, painter: Painter, tile: Tile, rows: Span, planes: tuple[int, int]
) -> None:
    """Resample the canvas's `rows` in so many `planes`, from one on."""
    (first, end), (count, plane), width = rows, planes, scene.canvas_width
    # While the head is level, one aim serves every row.
    step = 0 if view.is_level else 1
    aim_across(scene, view, painter, tile, (first, end if step else first + 1))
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
    first, end = rows_read(scene, view, tile)
    rows = first, min(end, first + READ_ROWS)
    _across(scene, view, painter, tile, rows, (COLOURS, 0))
    aim_down(scene, view, painter, tile, rows)
    kind = PLANES if vectors() == SCALAR else to.format
    by_format(_down, kind, PLANES, (painter, view.is_level != 0, to))
    if scene.planes > COLOURS:
        _across(scene, view, painter, tile, rows, (1, MATTE))
        aim_down(scene, view, painter, tile, rows)
        for row in range(tile.height):
            out = offset(to.start, row * LINE + MATTE * TILE)
            kept = offset(painter.rows, row_bytes())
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
    first, end = rows_read(scene, view, tile)
    # Where the canvas is much squeezed, a whole tile's rows would not fit.
    most, done = TILE if end - first <= READ_ROWS else BLOCK, 0
    while done < tile.height:
        piece = Tile(tile.left, tile.top + done, tile.width, min(most, tile.height - done))
        part = Destination(
            offset(to.start, done * to.pitch), to.pitch, to.width, piece.height, to.format
        )
        _resample(scene, view, painter, piece, part)
        done += most
