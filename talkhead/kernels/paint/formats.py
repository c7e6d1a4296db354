"""Writing sixteen pixels in one of the usual formats, and where they go."""

from collections.abc import Callable
from typing import Any, NamedTuple

from talkhead.kernels.dialect import Pointer, kernel
from talkhead.kernels.lanes import (
    BYTES_16,
    BYTES_32,
    BYTES_64,
    USHORTS_16,
    Vector,
    convert,
    load_wide,
    reinterpret,
    shuffler,
    store,
)
from talkhead.kernels.paint.layout import BGRX, DEPTHS, RGB, RGB565, TILE

Colours = tuple[Vector, Vector, Vector]
"""Red, green and blue, each from 0 to 255 in sixteen USHORTS."""

LINE = 4 * TILE
"""The bytes of one of a tile's rows."""
PLANES = -1
"""In place of a format: that of a painter's tile."""

_joined = shuffler(range(32))
_in_threes = shuffler([n % 3 * 16 + n // 3 for n in range(48)])
_in_twos = shuffler([n % 2 * 16 + n // 2 for n in range(32)])


class Tile(NamedTuple):
    """A part of the frame. Its left and top, and its width, are multiples of BLOCK."""

    left: int
    top: int
    width: int
    height: int


class Destination(NamedTuple):
    """Where a tile goes in memory."""

    start: Pointer
    pitch: int
    width: int
    """In the screen's pixels, after turning."""
    height: int
    format: int


@kernel
def depth_of(kind: int) -> int:
    """The bytes from one pixel to the next."""
    return 1 if kind == PLANES else DEPTHS[kind]


@kernel
def colours_at(line: Pointer, gap: int) -> Colours:
    """Sixteen pixels, from planes that lie `gap` apart."""
    return load_wide(line, 0), load_wide(line, gap), load_wide(line, 2 * gap)


@kernel
def in_fours(first: Vector, second: Vector, third: Vector, fourth: Vector) -> Vector:
    """Sixteen pixels of four bytes."""
    return reinterpret(BYTES_64, _in_twos(first | second << 8, third | fourth << 8))


@kernel
def rgb565(colours: Colours) -> Vector:
    """Sixteen words."""
    red, green, blue = colours
    return red << 8 & 0xF800 | green << 3 & 0x7E0 | blue >> 3


@kernel
def is_usual(kind: int) -> bool:
    """Whether `put` knows a screen's format."""
    return kind in (BGRX, RGB565, RGB)


@kernel
def put(kind: int, colours: Colours, out: Pointer) -> None:
    """Write sixteen pixels in a usual format, or as PLANES."""
    red = convert(BYTES_16, colours[0])
    green = convert(BYTES_16, colours[1])
    blue = convert(BYTES_16, colours[2])
    if kind == BGRX:
        store(out, 0, in_fours(colours[2], colours[1], colours[0], convert(USHORTS_16, 255)))
    elif kind == RGB565:
        store(out, 0, reinterpret(BYTES_32, rgb565(colours)))
    elif kind == RGB:
        store(out, 0, _in_threes(_joined(red, green), _joined(blue, blue)))
    else:
        store(out, 0, red)
        store(out, TILE, green)
        store(out, 2 * TILE, blue)


@kernel
def by_format(work: Callable[..., None], kind: int, other: int, arguments: tuple[Any, ...]) -> None:
    """Call `work`, which is compiled apart for each usual format, or else give it `other`."""
    if kind == BGRX:
        work(BGRX, *arguments)
    elif kind == RGB565:
        work(RGB565, *arguments)
    elif kind == RGB:
        work(RGB, *arguments)
    else:
        work(other, *arguments)
