"""Baking a shape's texture: its picture, resampled onto the canonical mesh."""

import numpy as np

from talkhead.kernels.dialect import Pointer, kernel, table
from talkhead.kernels.draw.mesh_map import Grid, fill_map
from talkhead.kernels.draw.mouth import box_of
from talkhead.kernels.draw.mouth_layout import TRACED_ROWS, Mouth, MouthWork
from talkhead.kernels.draw.skin import Surface
from talkhead.kernels.lanes import (
    BYTES_4,
    BYTES_16,
    INTS_4,
    INTS_16,
    clamp,
    convert,
    load,
    offset,
    shuffler,
    store,
)

_PHASES = 64


def _taps() -> Pointer:
    """Twice Catmull-Rom less linear, in 1024ths. It sharpens by what drawing's bilinear blurs."""
    t = np.arange(_PHASES) / _PHASES
    u = 1 - t
    taps = [-t * u * u, u + t * u * (2 - 3 * t), t + t * u * (2 - 3 * u), -u * t * t]
    sums = np.floor(1024 * np.column_stack(taps).cumsum(axis=1) + 0.500001)
    return table(np.diff(sums, prepend=0).astype(np.int32))


_TAPS = _taps()
_tap_for_each_channel = shuffler([min(n // 3, 3) for n in range(16)])
_pixel_0, _pixel_1, _pixel_2, _pixel_3 = (shuffler(range(3 * n, 3 * n + 4)) for n in range(4))


@kernel
def _filter_pixel(picture: Surface, x: int, y: int, out: Pointer) -> None:
    x, y = (x * _PHASES + 128) >> 8, (y * _PHASES + 128) >> 8
    start = (y // _PHASES - 1) * picture.stride + 3 * (x // _PHASES - 1)
    total = convert(INTS_16, 0)
    for row in range(4):
        pixels = convert(INTS_16, load(BYTES_16, picture.pixels, start + row * picture.stride))
        total = total + pixels * _TAPS[4 * (y % _PHASES) + row]
    total = total * _tap_for_each_channel(load(INTS_4, _TAPS, 4 * (x % _PHASES)))
    colour = _pixel_0(total) + _pixel_1(total) + _pixel_2(total) + _pixel_3(total)
    store(out, 0, convert(BYTES_4, clamp((colour + (1 << 19)) >> 20, 0, 255)))


@kernel
def resample_texture(mouth: Mouth, number: int, picture: Pointer, work: MouthWork) -> None:
    """Make the nth texture from a picture of the same size."""
    source = box_of(mouth, picture)
    out = box_of(mouth, offset(mouth.textures, number * mouth.texture_size))
    positions, line, top = offset(work.positions, TRACED_ROWS * mouth.pitch), mouth.pitch, 0
    while top < mouth.height:
        grid = Grid(0, top, 1, 1, mouth.width, min(mouth.map_rows, mouth.height - top))
        fill_map(mouth, mouth.canonical, mouth.shapes[number].mesh, grid, work.positions, positions)
        for row in range(grid.rows):
            start = (top + row) * mouth.stride
            for column in range(mouth.width):
                x, y = positions[2 * row * line + column], positions[(2 * row + 1) * line + column]
                _filter_pixel(source, x, y, offset(out.pixels, start + 3 * column))
            # Each pixel is written as four bytes, so the last spills into the margin.
            out.pixels[start + 3 * mouth.width] = source.pixels[start + 3 * mouth.width]
        top += grid.rows
