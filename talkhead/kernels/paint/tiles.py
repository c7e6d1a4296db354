"""Painting whatever a screen has not seen: the face, then its backdrop, then its caption."""

from talkhead.kernels.catalogue import SCALAR
from talkhead.kernels.common import Box
from talkhead.kernels.dialect import Pointer, kernel, stage
from talkhead.kernels.fields import address, clear
from talkhead.kernels.lanes import (
    BYTES_16,
    Vector,
    any_less,
    convert,
    divide,
    load_wide,
    minimum,
    offset,
    remainder,
    store,
    vectors,
)
from talkhead.kernels.paint.aim import Span
from talkhead.kernels.paint.formats import LINE, PLANES, Destination, Tile, is_usual
from talkhead.kernels.paint.layout import (
    BLOCK,
    BLOCKS,
    COLOURS,
    DEPTHS,
    MATTE,
    TILE,
    Painter,
    Scene,
    Screen,
    View,
)
from talkhead.kernels.paint.marks import include
from talkhead.kernels.paint.pack import deliver, placed
from talkhead.kernels.paint.resample import fill_tile

_MOST_REPAIR = 1 << 16


@kernel
def _share(values: Vector) -> Vector:
    """Divide by 255, rounding."""
    return (values + 128 + ((values + 128) >> 8)) >> 8


@kernel
def _lay_on_backdrop(scene: Scene, tile: Tile, pixels: Pointer) -> None:
    for row in range(tile.height):
        behind = offset(scene.backdrop, COLOURS * (tile.top + row) * scene.width + tile.left)
        for x in range(0, tile.width, 16):
            figure = offset(pixels, row * LINE + x)
            showing = load_wide(figure, MATTE * TILE)
            for plane in range(COLOURS if any_less(0, showing) else 0):
                shown = _share(load_wide(behind, plane * scene.width + x) * showing)
                both = minimum(load_wide(figure, plane * TILE) + shown, 255)
                store(figure, plane * TILE, convert(BYTES_16, both))


@kernel
def _lay_caption(view: View, tile: Tile, pixels: Pointer) -> None:
    box = view.caption
    width, left = box.right - box.left, max(box.left, tile.left)
    for y in range(max(box.top, tile.top), min(box.bottom, tile.top + tile.height)):
        for x in range(left, min(box.right, tile.left + tile.width), 16):
            over = offset(view.caption_pixels, 4 * (y - box.top) * width + x - box.left)
            under = offset(pixels, (y - tile.top) * LINE + x - tile.left)
            alpha = load_wide(over, MATTE * width)
            for plane in range(COLOURS + 1):
                both = load_wide(under, plane * TILE) * (255 - alpha)
                if plane < COLOURS:
                    both = both + load_wide(over, plane * width) * alpha
                store(under, plane * TILE, convert(BYTES_16, _share(both)))


@stage
def _paint_tile(
    scene: Scene, view: View, painter: Painter, tile: Tile, screen: Screen, to: Destination
) -> None:
    caption = view.caption
    is_captioned = caption.top < tile.top + tile.height and tile.top < caption.bottom
    is_plain = not (screen.turns or is_captioned or scene.planes > COLOURS or to.width % 16)
    if is_plain and is_usual(to.format) and vectors() != SCALAR:
        fill_tile(scene, view, painter, tile, to)
        return
    planes = Destination(painter.tile, LINE, tile.width, tile.height, PLANES)
    fill_tile(scene, view, painter, tile, planes)
    if scene.has_backdrop:
        _lay_on_backdrop(scene, tile, painter.tile)
    _lay_caption(view, tile, painter.tile)
    deliver(scene, painter, tile, screen, to)


@kernel
def _unseen_columns(scene: Scene, view: View, seen: int, column: int, row: int) -> Span:
    """Which of a tile's blocks in one of their rows need painting."""
    stamps = offset(view.stamps, row * scene.tiles_across * BLOCKS)
    first, end = column * BLOCKS, min((column + 1) * BLOCKS, (scene.width - 1) // BLOCK + 1)
    while first < end and stamps[first] <= seen:
        first += 1
    while first < end and stamps[end - 1] <= seen:
        end -= 1
    return first, end


@kernel
def _unseen(scene: Scene, view: View, seen: int, column: int, row: int) -> tuple[Tile, int]:
    """The first rows of blocks, from one on within its tile, that need just the same painting.

    They may need none. Also gives the row after them.
    """
    (first, end), after = _unseen_columns(scene, view, seen, column, row), row + 1
    while after % BLOCKS and _unseen_columns(scene, view, seen, column, after) == (first, end):
        after += 1
    height = min(after * BLOCK, scene.height) - row * BLOCK if first < end else 0
    return Tile(first * BLOCK, row * BLOCK, (end - first) * BLOCK, height), after


@kernel
def _seen(view: View, screen: Screen) -> int:
    """A screen that has seen the future is from before the versions started again."""
    return screen.seen if 0 <= screen.seen <= view.version else 0


@kernel
def _is_screen(screen: Screen, pixels: Pointer) -> bool:
    is_there = address(screen) != 0 and address(screen) % 4 == 0 and address(pixels) != 0
    return is_there and 0 <= screen.format < len(DEPTHS) and 0 <= screen.turns < 4


@kernel
def _pitch(scene: Scene, screen: Screen) -> tuple[int, int, int]:
    """The bytes from row to row, the bytes of a row, and the rows."""
    whole = placed(scene, Tile(0, 0, scene.width, scene.height), screen.turns)
    length = whole.width * DEPTHS[screen.format]
    return screen.pitch or length, length, whole.height


@kernel
def fits_screen(scene: Scene, screen: Screen, pixels: Pointer, size: int) -> bool:
    """Whether a screen makes sense, and the frame fits in its `size` bytes."""
    if not (_is_screen(screen, pixels) and 0 <= screen.band < max(screen.bands, 1)):
        return False
    pitch, length, rows = _pitch(scene, screen)
    is_sensible = length <= pitch and 0 <= screen.repair <= _MOST_REPAIR
    return is_sensible and (rows - 1) * pitch + length <= size


@kernel
def fits_tile(screen: Screen, pixels: Pointer, size: int, box: Box) -> bool:
    """The same for the largest tile."""
    is_there = _is_screen(screen, pixels) and address(box) != 0 and address(box) % 4 == 0
    return is_there and size >= TILE * TILE * DEPTHS[screen.format]


@kernel
def _tiles_to_repair(scene: Scene, screen: Screen) -> tuple[int, int]:
    if not screen.repair:
        return 0, 0
    tiles, turn = scene.tiles_across * scene.tiles_down, remainder(screen.cursor, screen.repair)
    screen.cursor = turn + 1
    return divide(turn * tiles, screen.repair), divide((turn + 1) * tiles, screen.repair)


@kernel
def _paint_in_place(scene: Scene, view: View, screen: Screen, pixels: Pointer, tile: Tile) -> None:
    left, top, width, height = placed(scene, tile, screen.turns)
    pitch = _pitch(scene, screen)[0]
    start = offset(pixels, top * pitch + left * DEPTHS[screen.format])
    to = Destination(start, pitch, width, height, screen.format)
    _paint_tile(scene, view, view.painters[screen.band], tile, screen, to)
    right = min(tile.left + tile.width, scene.width)
    include(screen.painted, tile.left, tile.top, right, tile.top + tile.height)


@kernel
def paint_band(scene: Scene, view: View, screen: Screen, pixels: Pointer) -> int:
    """Paint a screen's share of the rows of tiles, and give the number of tiles."""
    first_repair, end_repair = _tiles_to_repair(scene, screen)
    across, count = scene.tiles_across, 0
    for row in range(scene.tiles_down):
        clear(screen.painted[row])
        has_repairs = first_repair < (row + 1) * across and row * across < end_repair
        is_stale = has_repairs or view.row_stamps[row] > _seen(view, screen)
        if not is_stale or remainder(row, max(screen.bands, 1)) != screen.band:
            continue
        for column in range(across):
            seen = 0 if first_repair <= row * across + column < end_repair else _seen(view, screen)
            block_row = row * BLOCKS
            while block_row < (row + 1) * BLOCKS:
                tile, block_row = _unseen(scene, view, seen, column, block_row)
                if tile.height > 0:
                    _paint_in_place(scene, view, screen, pixels, tile)
                    count += 1
    screen.seen = view.version
    return count


@kernel
def paint_next_tile(scene: Scene, view: View, screen: Screen, pixels: Pointer, box: Box) -> int:
    """Go on through the tiles' rows of blocks until some need painting. Gives 0 at their end."""
    if screen.cursor <= 0:
        screen.cursor, screen.began = 0, view.version
    while screen.cursor < scene.tiles_across * scene.tiles_down * BLOCKS:
        number, across = screen.cursor // BLOCKS, scene.tiles_across
        row = divide(number, across) * BLOCKS + screen.cursor % BLOCKS
        tile, after = _unseen(scene, view, _seen(view, screen), remainder(number, across), row)
        screen.cursor += after - row
        if tile.height > 0:
            left, top, width, height = placed(scene, tile, screen.turns)
            to = Destination(pixels, width * DEPTHS[screen.format], width, height, screen.format)
            _paint_tile(scene, view, view.painters[0], tile, screen, to)
            box.left, box.top, box.right, box.bottom = left, top, left + width, top + height
            return 1
    screen.cursor, screen.seen = 0, screen.began
    return 0
