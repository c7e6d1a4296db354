"""Taking a finished tile to a screen's memory: turning it by quarters, and packing its pixels."""

from talkhead.kernels.dialect import Pointer, kernel, stage
from talkhead.kernels.lanes import (
    BYTES_8,
    BYTES_16,
    BYTES_32,
    BYTES_64,
    INTS_16,
    SHORTS_16,
    Vector,
    any_less,
    convert,
    if_less,
    load,
    load_wide,
    maximum,
    minimum,
    offset,
    quotient,
    reinterpret,
    shuffler,
    store,
)
from talkhead.kernels.paint import layout as at
from talkhead.kernels.paint.formats import (
    LINE,
    Destination,
    Tile,
    by_format,
    colours_at,
    depth_of,
    in_fours,
    is_usual,
    put,
    rgb565,
)
from talkhead.kernels.paint.layout import MATTE, TILE, Painter, Scene, Screen

_backwards = shuffler(range(15, -1, -1))
_three_of_four = shuffler([n for n in range(64) if n % 4 < 3])
_zip_8 = shuffler([n % 2 * 8 + n // 2 for n in range(16)])
_low_16, _high_16, _low_32, _high_32 = (
    shuffler([half + n // (2 * size) * size + n % size + 16 * (n // size % 2) for n in range(16)])
    for size in (2, 4)
    for half in (0, 8)
)
_low_8, _high_8 = shuffler(range(8)), shuffler(range(8, 16))


@kernel
def _two_rows(start: Pointer, pitch: int, first: int) -> Vector:
    return _zip_8(load(BYTES_8, start, first * pitch), load(BYTES_8, start, (first + 1) * pitch))


@kernel
def _store_two(out: Pointer, first: int, columns: Vector) -> None:
    store(out, first * LINE, _low_8(columns))
    store(out, (first + 1) * LINE, _high_8(columns))


@kernel
def _transpose(pixels: Pointer, pitch: int, tile: Tile, out: Pointer) -> None:
    """One plane, in squares of eight."""
    for y in range(0, tile.height, 8):
        for x in range(0, tile.width, 8):
            start, to = offset(pixels, y * pitch + x), offset(out, x * LINE + y)
            a, b = _two_rows(start, pitch, 0), _two_rows(start, pitch, 2)
            c, d = _two_rows(start, pitch, 4), _two_rows(start, pitch, 6)
            p, q, r, s = _low_16(a, b), _high_16(a, b), _low_16(c, d), _high_16(c, d)
            _store_two(to, 0, _low_32(p, r))
            _store_two(to, 2, _high_32(p, r))
            _store_two(to, 4, _low_32(q, s))
            _store_two(to, 6, _high_32(q, s))


@kernel
def _mirror(pixels: Pointer, tile: Tile, width: int, out: Pointer) -> None:
    for y in range(tile.height):
        for x in range(0, width, 16):
            store(out, y * LINE + x, _backwards(load(BYTES_16, pixels, y * LINE + width - 16 - x)))


@kernel
def _straighten(line: Pointer) -> None:
    """Take sixteen pixels from colours on black, and how much shows behind, to straight alpha."""
    alpha = 255 - convert(INTS_16, load(BYTES_16, line, MATTE * TILE))
    store(line, MATTE * TILE, convert(BYTES_16, alpha))
    is_edge = any_less(0, alpha * (255 - alpha))
    for plane in range(at.COLOURS):
        colour = convert(INTS_16, load(BYTES_16, line, plane * TILE))
        if is_edge:
            colour = minimum(quotient(colour * 255 + (alpha >> 1), maximum(alpha, 1)), 255)
        store(line, plane * TILE, convert(BYTES_16, if_less(0, alpha, colour, 0)))


@kernel
def _words(screen: Screen, line: Pointer) -> Vector:
    words = convert(INTS_16, screen.opaque)
    for plane in range(at.COLOURS):
        colour = convert(INTS_16, load(BYTES_16, line, plane * TILE))
        words = words | colour >> (screen.drops[plane] & 7) << (screen.offsets[plane] & 31)
    return words


@kernel
def _pack_16(screen: Screen, kind: int, line: Pointer, out: Pointer) -> None:
    if is_usual(kind):
        put(kind, colours_at(line, TILE), out)
    elif kind == at.RGB565_SWAPPED:
        words = rgb565(colours_at(line, TILE))
        store(out, 0, reinterpret(BYTES_32, words << 8 | words >> 8))
    elif kind == at.RGBA:
        _straighten(line)
        red, green, blue = colours_at(line, TILE)
        alpha = load_wide(line, MATTE * TILE)
        store(out, 0, in_fours(red, green, blue, alpha))
    elif kind == at.WORDS_16:
        store(out, 0, reinterpret(BYTES_32, convert(SHORTS_16, _words(screen, line))))
    elif kind == at.WORDS_24:
        store(out, 0, _three_of_four(reinterpret(BYTES_64, _words(screen, line))))
    else:
        store(out, 0, reinterpret(BYTES_64, _words(screen, line)))


@kernel
def _pack_as(kind: int, screen: Screen, pixels: Pointer, pitch: int, to: Destination) -> None:
    for row in range(to.height):
        line, out = offset(pixels, row * pitch), offset(to.start, row * to.pitch)
        for x in range(0, to.width, 16):
            _pack_16(screen, kind, offset(line, x), offset(out, x * depth_of(kind)))


@stage
def _pack(screen: Screen, pixels: Pointer, pitch: int, to: Destination) -> None:
    """Write rows of pixels, in sixteens."""
    by_format(_pack_as, to.format, to.format, (screen, pixels, pitch, to))


@kernel
def placed(scene: Scene, tile: Tile, turns: int) -> Tile:
    """Where the part of a tile that lies within the frame goes on a screen that is turned."""
    width, height = min(tile.width, scene.width - tile.left), tile.height
    right, below = scene.width - tile.left - width, scene.height - tile.top - height
    if turns & 1:
        return (
            Tile(below, tile.left, height, width)
            if turns == 1
            else Tile(tile.top, right, height, width)
        )
    return Tile(right, below, width, height) if turns else Tile(tile.left, tile.top, width, height)


@kernel
def deliver(scene: Scene, painter: Painter, tile: Tile, screen: Screen, to: Destination) -> None:
    """Write the painter's tile."""
    pixels, pitch, turns = painter.tile, LINE, screen.turns
    for plane in range(scene.planes if turns else 0):
        source, turned = offset(pixels, plane * TILE), offset(painter.rows, plane * TILE)
        if turns == 2:
            _mirror(source, tile, to.width, turned)
        elif turns == 1:
            _transpose(offset(source, (tile.height - 1) * LINE), -LINE, tile, turned)
        else:
            _transpose(source, LINE, tile, turned)
    pixels = painter.rows if turns else pixels
    if turns >= 2:
        pixels, pitch = offset(pixels, (to.height - 1) * LINE), -LINE
    whole = to.width & ~15
    _pack(screen, pixels, pitch, Destination(to.start, to.pitch, whole, to.height, to.format))
    if whole < to.width:
        # A whole vector would run past a ragged edge, so that is packed apart and copied.
        spare = offset(painter.rows, TILE * LINE)
        _pack(
            screen, offset(pixels, whole), pitch, Destination(spare, 64, 16, to.height, to.format)
        )
        for row in range(to.height):
            out = offset(to.start, row * to.pitch + whole * depth_of(to.format))
            for byte in range((to.width - whole) * depth_of(to.format)):
                out[byte] = spare[64 * row + byte]
