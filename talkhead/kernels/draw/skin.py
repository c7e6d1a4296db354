"""Warping the blended texture onto the frame: in cells on the skin, pixel by pixel on the lips."""

from typing import NamedTuple

from talkhead.kernels.dialect import Pointer, kernel, stage
from talkhead.kernels.draw import mouth_layout as layout
from talkhead.kernels.draw.mesh_map import Grid, fill_map
from talkhead.kernels.draw.mouth_layout import Mouth
from talkhead.kernels.draw.sampling import between, bilinear, narrowed, sample_8, store_8, widened
from talkhead.kernels.lanes import (
    INTS_8,
    SHORTS_16,
    USHORTS_16,
    Vector,
    clamp,
    constant,
    convert,
    divide,
    load,
    offset,
    store,
)

# How far the lips' zone reaches past their inner edges, in 256ths of L.
_BESIDE, _ABOVE, _BELOW = 36, 56, 64

# In 256ths of a pixel. A cell that moves sideways by no more is drawn as if it did not.
_UNSEEN_SHIFT = 32

# A strip is five pixels: one vector, whose last byte the next strip writes again.
_STRIP = layout.CELL_WIDTH // 2
_from_middle = constant(SHORTS_16, [n // 3 - 2 for n in range(16)])


class Surface(NamedTuple):
    """Packed RGB pixels, from the top left of the mouth's box."""

    pixels: Pointer
    stride: int


class Corners(NamedTuple):
    """One coordinate of where a cell's corners come from."""

    top_left: int
    top_right: int
    bottom_left: int
    bottom_right: int


@kernel
def _corners(cells: Pointer, at: int, next_row: int) -> Corners:
    return Corners(cells[at], cells[at + 1], cells[at + next_row], cells[at + next_row + 1])


@kernel
def _course(corners: Corners, strip: int) -> tuple[int, int]:
    """Where a strip's middle starts, and its step for each row, in 65536ths of a pixel."""
    across = 51 + 128 * strip
    top = (corners.top_left << 8) + (corners.top_right - corners.top_left) * across
    bottom = (corners.bottom_left << 8) + (corners.bottom_right - corners.bottom_left) * across
    return top + 512, (bottom - top) >> 3


@kernel
def _skew(corners: Corners, expected: int) -> Vector:
    """How far each lane's source lies off the middle's, in 64ths of a pixel."""
    rise = corners.top_right - corners.top_left + corners.bottom_right - corners.bottom_left
    per_pixel = min(max(((rise - 2 * expected) * 205) >> 10, -512), 512)
    return clamp((_from_middle() * per_pixel + 8) >> 4, -48, 48)


@kernel
def _fraction(position: Vector) -> Vector:
    return convert(SHORTS_16, position >> 10)


@kernel
def _draw_cell(texture: Surface, out: Surface, left: int, xs: Corners, ys: Corners) -> None:
    # A strip's pixels share one whole-pixel offset, so they load as one vector. Each lane keeps its
    # own fraction, which may stray a little outside 0 to 1.
    near, far = left << 8, (left + layout.CELL_WIDTH) << 8
    on_left = max(abs(xs.top_left - near), abs(xs.bottom_left - near))
    upright = max(on_left, abs(xs.top_right - far), abs(xs.bottom_right - far)) <= _UNSEEN_SHIFT
    skew_y = _skew(ys, 0)
    source, stride = texture.pixels, texture.stride
    for strip in range(2):
        start = 3 * (left + _STRIP * strip)
        y, y_step = _course(ys, strip)
        y_lanes = convert(USHORTS_16, y)
        if upright:
            for row in range(layout.CELL_HEIGHT):
                at = (y >> 16) * stride + start
                down = _fraction(y_lanes) + skew_y
                value = between(widened(source, at), widened(source, at + stride), down)
                store(out.pixels, row * out.stride + start, narrowed(value))
                y, y_lanes = y + y_step, y_lanes + y_step
        else:
            x, x_step = _course(xs, strip)
            x_lanes = convert(USHORTS_16, x)
            skew_x = _skew(xs, layout.CELL_WIDTH << 8)
            for row in range(layout.CELL_HEIGHT):
                at = (y >> 16) * stride + 3 * ((x >> 16) - 2)
                a, b = widened(source, at), widened(source, at + 3)
                c, d = widened(source, at + stride), widened(source, at + stride + 3)
                right, down = _fraction(x_lanes) + skew_x, _fraction(y_lanes) + skew_y
                value = bilinear(a, b, c, d, right, down)
                store(out.pixels, row * out.stride + start, narrowed(value))
                x, x_lanes = x + x_step, x_lanes + x_step
                y, y_lanes = y + y_step, y_lanes + y_step


@kernel
def _cells_before(position: int, size: int, count: int) -> int:
    return min(divide(max(position, 0), size << 8), count)


@kernel
def _lip_zone(mouth: Mouth, mesh: Pointer, columns: int, rows: int) -> tuple[int, int, int, int]:
    """The cells round the lips, where the warp is cut or steep: left, top, right and bottom."""
    upper = layout.UPPER_LIP_ROW * layout.MESH_COLUMNS
    lower = layout.LOWER_LIP_ROW * layout.MESH_COLUMNS
    top = bottom = mesh[layout.VERTICES + upper + layout.LEFT_CORNER_COLUMN]
    for column in range(layout.LEFT_CORNER_COLUMN, layout.RIGHT_CORNER_COLUMN + 1):
        top = min(top, mesh[layout.VERTICES + upper + column])
        bottom = max(bottom, mesh[layout.VERTICES + lower + column])
    beside = mouth.unit * _BESIDE >> 8
    return (
        _cells_before(mesh[upper + layout.LEFT_CORNER_COLUMN] - beside, layout.CELL_WIDTH, columns),
        _cells_before(top - (mouth.unit * _ABOVE >> 8), layout.CELL_HEIGHT, rows),
        _cells_before(
            mesh[upper + layout.RIGHT_CORNER_COLUMN] + beside, layout.CELL_WIDTH, columns - 1
        )
        + 1,
        _cells_before(bottom + (mouth.unit * _BELOW >> 8), layout.CELL_HEIGHT, rows - 1) + 1,
    )


@stage
def warp(
    mouth: Mouth, mesh: Pointer, canonical: Pointer, texture: Surface, out: Surface, work: Pointer
) -> None:
    """Draw `texture`, which lies under the canonical mesh, as it lies under `mesh`."""
    positions = offset(work, layout.TRACED_ROWS * mouth.pitch)
    columns, rows = divide(mouth.width, layout.CELL_WIDTH), divide(mouth.height, layout.CELL_HEIGHT)
    left, top, right, bottom = _lip_zone(mouth, mesh, columns, rows)

    cells = Grid(0, 0, layout.CELL_WIDTH, layout.CELL_HEIGHT, columns + 1, rows + 1)
    fill_map(mouth, mesh, canonical, cells, work, positions)
    line = mouth.pitch
    for row in range(rows):
        band = Surface(offset(out.pixels, row * layout.CELL_HEIGHT * out.stride), out.stride)
        for column in range(columns):
            if not (top <= row < bottom and left <= column < right):
                at = 2 * row * line + column
                xs, ys = _corners(positions, at, 2 * line), _corners(positions, at + line, 2 * line)
                _draw_cell(texture, band, column * layout.CELL_WIDTH, xs, ys)

    width = max(right - left, 0) * layout.CELL_WIDTH
    y, end = top * layout.CELL_HEIGHT, bottom * layout.CELL_HEIGHT
    while y < end:
        lips = Grid(left * layout.CELL_WIDTH, y, 1, 1, width, min(mouth.map_rows, end - y))
        fill_map(mouth, mesh, canonical, lips, work, positions)
        for row in range(lips.rows):
            start = (y + row) * out.stride + 3 * lips.left
            for group in range(0, width, 8):
                column = min(group, width - 8)
                from_x = load(INTS_8, positions, 2 * row * line + column)
                from_y = load(INTS_8, positions, (2 * row + 1) * line + column)
                first, second = sample_8(texture.pixels, texture.stride, from_x, from_y)
                store_8(out.pixels, start + 3 * column, first, second)
        y += lips.rows
