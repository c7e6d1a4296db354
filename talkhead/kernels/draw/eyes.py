"""The eyes: layers laid over each other, and then the irises, so that no blink disturbs them."""

from talkhead.kernels.common import Box
from talkhead.kernels.dialect import Pointer, kernel, stage
from talkhead.kernels.draw import eyes_layout as at
from talkhead.kernels.draw.eyes_layout import Eyes, Layer
from talkhead.kernels.draw.sampling import sample_8, store_8
from talkhead.kernels.lanes import (
    BYTES_8,
    BYTES_16,
    INTS_8,
    USHORTS_16,
    Vector,
    any_less,
    clamp,
    convert,
    counting,
    load,
    load_wide,
    offset,
    shuffler,
    store,
)
from talkhead.pose_layout import LAYER_COUNT, LIDS, LOOK_DOWN, LOOK_LEFT, LOOK_RIGHT, LOOK_UP, ONE

# From a byte for each of sixteen pixels, one for each channel of each third of them.
_first, _second, _third = (shuffler([(16 * k + n) // 3 for n in range(16)]) for k in range(3))


@kernel
def _by_channel(grey: Vector) -> tuple[Vector, Vector, Vector]:
    wide = USHORTS_16
    return convert(wide, _first(grey)), convert(wide, _second(grey)), convert(wide, _third(grey))


@kernel
def _mix(start: Vector, end: Vector, share: Vector) -> Vector:
    return ((start << 8) + (end - start) * share + 128) >> 8


@kernel
def _lay(out: Pointer, earlier: Pointer, later: Pointer, n: int, share: int, cover: Vector) -> None:
    picture = _mix(load_wide(earlier, n), load_wide(later, n), share)
    store(out, 0, convert(BYTES_16, _mix(load_wide(out, 0), picture, cover + (cover >> 7))))


@kernel
def _iris_area(eyes: Eyes) -> int:
    return eyes.irises.width * eyes.irises.rows


@kernel
def _draw_layer(
    eyes: Eyes,
    box: Box,
    layer: Layer,
    amount: int,
    pictures: Pointer,
    surface: Pointer,
    opening: Pointer,
) -> None:
    """Lay the picture that is `amount` of the way through the stages, by the layer's mask."""
    count, width, area = layer.stages, layer.width, layer.width * layer.rows
    position = amount * count >> 8
    position = (position + 128) & ~255 if count >= at.FEWEST_STEPS else position
    stage = min(position >> 8, count - 1)
    share, before = position - (stage << 8), max(stage - 1, 0)
    # The first stage fades in over whatever lies beneath.
    strength = share if stage == 0 else 256
    mask = offset(pictures, layer.start)
    earlier, later = offset(mask, (1 + 3 * before) * area), offset(mask, (1 + 3 * stage) * area)
    bottom = min(layer.top + layer.rows, box.bottom) if strength else 0
    for y in range(max(layer.top, box.top), bottom):
        row = y - layer.top
        for column in range(0, width, 16):
            n, x = row * width + column, layer.left + column
            cover = (load_wide(mask, n) * strength + 128) >> 8
            if not any_less(0, cover):
                continue
            covers = _by_channel(convert(BYTES_16, cover))
            out = offset(surface, y * 3 * eyes.rest.width + 3 * x)
            for k in range(3):
                _lay(offset(out, 16 * k), earlier, later, 3 * n + 16 * k, share, covers[k])
    if eyes.gaze == at.SLIDING:
        mask, area = offset(mask, (1 + 3 * count) * area), _iris_area(eyes)
        earlier, later = offset(mask, (1 + before) * area), offset(mask, (1 + stage) * area)
        for n in range(0, area, 16):
            cover = (load_wide(mask, n) * strength + 128) >> 8
            _lay(offset(opening, n), earlier, later, n, share, cover)


@kernel
def _restore(eyes: Eyes, box: Box, pictures: Pointer, surface: Pointer, opening: Pointer) -> None:
    width, rows = eyes.rest.width, eyes.rest.rows
    rest = offset(pictures, eyes.rest.start)
    for byte in range(3 * box.top * width, 3 * box.bottom * width, 16):
        store(surface, byte, load(BYTES_16, rest, byte))
    if eyes.gaze == at.SLIDING:
        for byte in range(0, _iris_area(eyes), 16):
            store(opening, byte, load(BYTES_16, rest, 3 * rows * width + byte))


@kernel
def _slide(eyes: Eyes, x: int, y: int, tint: Pointer, surface: Pointer, opening: Pointer) -> None:
    """Tint the whites by the irises, moved right and down by 256ths of a pixel."""
    box, pad = eyes.irises, eyes.pad
    stride, x, y = 3 * (box.width + 2 * pad), (pad << 8) - x, (pad << 8) - y
    for row in range(box.rows):
        line = offset(tint, (row + (y >> 8)) * stride + 3 * (x >> 8))
        out = offset(surface, (box.top + row) * 3 * eyes.rest.width + 3 * box.left)
        shown = offset(opening, row * box.width)
        for column in range(0, box.width, 16):
            openings = _by_channel(load(BYTES_16, shown, column))
            for k in range(3):
                n = 3 * column + 16 * k
                above = _mix(load_wide(line, n), load_wide(line, n + 3), x & 255)
                below = _mix(load_wide(line, n + stride), load_wide(line, n + stride + 3), x & 255)
                shade = (_mix(above, below, y & 255) * openings[k] + 255) >> 8
                light = (load_wide(out, n) * (256 - shade) + 128) >> 8
                store(out, n, convert(BYTES_16, light))


@kernel
def _warp(eyes: Eyes, shift: int, weights: Pointer, surface: Pointer, spare: Pointer) -> None:
    """Move each pixel sideways by its weight's share of a shift, in 256ths of a pixel."""
    box = eyes.irises
    width = box.width
    for row in range(box.rows):
        out = offset(surface, (box.top + row) * 3 * eyes.rest.width + 3 * box.left)
        for byte in range(0, 3 * width, 16):
            store(spare, byte, load(BYTES_16, out, byte))
        for column in range(0, width, 8):
            weight = convert(INTS_8, load(BYTES_8, weights, row * width + column))
            if any_less(0, weight):
                x = ((counting() + column) << 8) - ((weight * shift) >> 8)
                first, second = sample_8(spare, 0, clamp(x, 0, width - 1 << 8), convert(INTS_8, 0))
                store_8(out, 3 * column, first, second)


@kernel
def _amount(amounts: Pointer, layer: int) -> int:
    return int(min(max(amounts[layer], 0), ONE))


@kernel
def _shown(eyes: Eyes, amounts: Pointer, layer: int) -> int:
    """Lids follow sliding irises only past the first fifth of a glance."""
    amount = _amount(amounts, layer)
    if eyes.gaze == at.SLIDING and (layer == LOOK_UP) | (layer == LOOK_DOWN):
        return max(5 * amount - ONE, 0) >> 2
    return amount


@kernel
def missing_layer(eyes: Eyes, amounts: Pointer) -> int:
    """The first layer that is wanted and not yet loaded, or -1."""
    for layer in range(LAYER_COUNT):
        if _shown(eyes, amounts, layer) and eyes.layers[layer].stages == at.UNLOADED:
            return layer
    return -1


@kernel
def _include(box: Box, layer: Layer) -> None:
    if layer.rows:
        box.left, box.right = min(box.left, layer.left), max(box.right, layer.left + layer.width)
        box.top, box.bottom = min(box.top, layer.top), max(box.bottom, layer.top + layer.rows)


@kernel
def find_change(eyes: Eyes, before: Pointer, amounts: Pointer, is_first: bool, box: Box) -> None:
    """Find the part of the eye box that can differ between two poses. It may be empty."""
    box.left, box.top, box.right, box.bottom = eyes.rest.width, eyes.rest.rows, 0, 0
    _include(box, eyes.rest if is_first else eyes.irises)
    for number in range(LAYER_COUNT):
        if _shown(eyes, before, number) != _shown(eyes, amounts, number):
            _include(box, eyes.layers[number])


@stage
def draw_eyes(
    eyes: Eyes, box: Box, amounts: Pointer, pictures: Pointer, surface: Pointer, opening: Pointer
) -> None:
    """Draw at least a part of the eye box, on a surface of its size. `opening` is room to work."""
    _restore(eyes, box, pictures, surface, opening)
    for number in range(LAYER_COUNT):
        layer, amount = eyes.layers[number], _shown(eyes, amounts, number)
        if amount and layer.stages > 0:
            _draw_layer(eyes, box, layer, amount, pictures, surface, opening)
    x = (_amount(amounts, LOOK_RIGHT) - _amount(amounts, LOOK_LEFT)) * eyes.reach_x >> 16
    y = (_amount(amounts, LOOK_DOWN) - _amount(amounts, LOOK_UP)) * eyes.reach_y >> 16
    irises = offset(pictures, eyes.irises.start)
    if eyes.gaze == at.SLIDING:
        _slide(eyes, x, y, irises, surface, opening)
    elif eyes.gaze == at.WARPED and x:
        # Shut lids must not be dragged.
        shift = x * min(4 * (ONE - _amount(amounts, LIDS)), ONE) >> 16
        _warp(eyes, shift, irises, surface, opening)
