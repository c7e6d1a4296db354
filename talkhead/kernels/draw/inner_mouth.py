"""What shows between the lips.

Teeth do not stretch with the lips, so this reads the shapes' own, unwarped pictures. The upper
teeth stay with the skull, the lower ones follow the jaw, and only the gap between them stretches.
Each pixel comes from the shapes that show it, which keeps the teeth solid.
"""

from typing import NamedTuple

from talkhead.kernels.dialect import kernel, stage
from talkhead.kernels.draw import mouth_layout as layout
from talkhead.kernels.draw.mesh_map import Grid, trace_row
from talkhead.kernels.draw.mouth_layout import InsideKey, Mouth, MouthWork
from talkhead.kernels.draw.sampling import between, load_4, sample_8, spread, store_8
from talkhead.kernels.draw.skin import Surface
from talkhead.kernels.lanes import (
    INTS_8,
    SHORTS_16,
    USHORTS_16,
    Vector,
    any_less,
    clamp,
    convert,
    counting,
    divide,
    highest,
    if_less,
    load,
    lowest,
    maximum,
    minimum,
    offset,
    quotient,
    store,
)

_LEFT = layout.UPPER_LIP_ROW * layout.MESH_COLUMNS + layout.LEFT_CORNER_COLUMN
_RIGHT = layout.UPPER_LIP_ROW * layout.MESH_COLUMNS + layout.RIGHT_CORNER_COLUMN

# A mouth that is less open than the key lets in less light: up to this many 256ths less.
_DIMMING = 26
# Each lip shades what lies within a tenth of L of it, by up to this many 256ths.
_UPPER_SHADOW, _LOWER_SHADOW = 77, 51
# The widest shape joins in where the keys' claims on a pixel, out of 1 << 18, fall short of this.
_ENOUGH_CLAIM = 1 << 14


class Opening(NamedTuple):
    """The lips and teeth of the frame, at eight columns."""

    top: Vector
    bottom: Vector
    bite: Vector
    gap: int
    per_gap: int
    per_feather: int
    shadow: int
    per_shadow: int


@kernel
def _ramp(distance: Vector, length: int, per_length: int) -> Vector:
    """0 to 256, as `distance` goes from 0 to `length`. `per_length` is (1 << 24) / length."""
    return (clamp(distance, 0, length) * per_length + (1 << 15)) >> 16


@kernel
def _light(lips: Opening, below_top: Vector, above_bottom: Vector) -> Vector:
    upper, lower = clamp(below_top, 0, lips.shadow), clamp(above_bottom, 0, lips.shadow)
    return ((upper * _UPPER_SHADOW + lower * _LOWER_SHADOW) * (lips.per_shadow >> 2)) >> 22


@kernel
def _choose_keys(mouth: Mouth, work: MouthWork, gap: int) -> int:
    """Set up the pictures that are open, and the widest one last. Give their number."""
    opening = keys = 0
    for n in range(work.count):
        opening += work.weights[n] * mouth.shapes[work.pictures[n]].opening >> 8
    for n in range(work.count + 1):
        shape = mouth.shapes[work.pictures[n]]
        if n < work.count and shape.opening == 0:
            continue
        key = work.keys[keys]
        keys += 1
        fit = min(divide(shape.tooth_gap << 8, gap), 256)
        light = divide((opening + mouth.feather) << 8, shape.opening + mouth.feather)
        key.picture, key.weight = work.pictures[n], work.weights[n]
        key.gap_shift, key.gap_fit = shape.tooth_gap - gap, fit * fit >> 8
        key.shade = 256 - (_DIMMING * (256 - min(light, 256)) >> 8)
        key.left_shift = shape.mesh[_LEFT] - work.mesh[_LEFT]
        key.right_shift = shape.mesh[_RIGHT] - work.mesh[_RIGHT]
    return keys


@kernel
def _aim_key(mouth: Mouth, key: InsideKey, x: Vector, side: Vector) -> None:
    """Find eight columns in the key's picture. `side` runs from -256 to 256 between the corners."""
    # The incisors stay put, and the dark corners follow the lips.
    shift = if_less(side, 0, key.left_shift, key.right_shift) * ((side * side * 3) >> 10)
    from_x = clamp(x + (shift >> 8) - (mouth.inside_left << 8), 0, (mouth.inside_width - 2) << 8)
    store(key.x, 0, from_x)
    edges = offset(mouth.edges, key.picture * 2 * mouth.inside_width * layout.EDGE_STEPS)
    for n in range(8):
        step = (key.x[n] * layout.EDGE_STEPS + 128) >> 8
        key.top[n] = edges[step]
        key.bottom[n] = edges[mouth.inside_width * layout.EDGE_STEPS + step]


@kernel
def _claim(mouth: Mouth, key: InsideKey, lips: Opening, y: int) -> Vector:
    """Find a row of eight pixels in the key's picture, and give how well the key shows each."""
    feather = mouth.feather
    top, bottom = load(INTS_8, key.top, 0), load(INTS_8, key.bottom, 0)
    below_bite = y - lips.bite
    from_y = y + ((_ramp(below_bite, lips.gap, lips.per_gap) * key.gap_shift) >> 8)
    height = bottom - top
    shown = _ramp(minimum(from_y - top, bottom - from_y), feather, lips.per_feather) << 2
    nearly = (clamp(height, 0, 3 * feather) * (lips.per_feather * 68 >> 8)) >> 16
    # A key with closed teeth cannot fill the gap between open ones.
    in_gap = clamp(minimum(below_bite, lips.gap - below_bite) + 128, 0, 256)
    fit = 256 + ((in_gap * (key.gap_fit - 256)) >> 8)
    # Stay off the key's own lips, but no further than the frame's pixel is off the frame's.
    clear = minimum(height >> 1, feather)
    from_y = maximum(from_y, top + minimum(y - lips.top, clear))
    from_y = minimum(from_y, bottom - minimum(lips.bottom - y, clear))
    store(key.y, 0, clamp(from_y - (mouth.inside_top << 8), 0, (mouth.inside_height - 2) << 8))
    store(key.light, 0, key.shade - _light(lips, from_y - top, bottom - from_y))
    return (((shown + nearly + 1) * fit * key.weight) >> 8) + 1


@kernel
def _mix_row(
    mouth: Mouth, work: MouthWork, keys: int, lips: Opening, y: int
) -> tuple[Vector, Vector]:
    total = convert(INTS_8, 0)
    for n in range(keys):
        key = work.keys[n]
        claim = _claim(mouth, key, lips, y)
        if n == keys - 1:
            edge = _ramp(minimum(y - lips.top, lips.bottom - y), mouth.feather, lips.per_feather)
            wanted = (maximum(_ENOUGH_CLAIM - total, 0) * edge) >> 10
            claim = ((wanted * (claim >> 2)) >> 14) + if_less(total, 1, 1, 0)
        store(key.claim, 0, claim)
        total = total + claim
    per_total = quotient(1 << 30, total)
    light = _light(lips, y - lips.top, lips.bottom - y)
    first = second = convert(USHORTS_16, 64)
    for n in range(keys):
        key = work.keys[n]
        # In 128ths. The key's own shadows come off, and the frame's go on.
        share = (load(INTS_8, key.claim, 0) * per_total) >> 14
        share = (share * (load(INTS_8, key.light, 0) + light) + (1 << 16)) >> 17
        if any_less(0, share):
            picture = offset(mouth.insides, key.picture * mouth.inside_size)
            x, from_y = load(INTS_8, key.x, 0), load(INTS_8, key.y, 0)
            colours, shares = sample_8(picture, 3 * mouth.inside_width, x, from_y), spread(share)
            first = first + convert(USHORTS_16, colours[0] * shares[0])
            second = second + convert(USHORTS_16, colours[1] * shares[1])
    return convert(SHORTS_16, first >> 7), convert(SHORTS_16, second >> 7)


@stage
def draw_inside(mouth: Mouth, work: MouthWork, gap: int, out: Surface) -> None:
    """Draw over the opening, from the pictures in `work`, with the teeth `gap` apart."""
    mesh = work.mesh
    left = min(max((mesh[_LEFT] >> 8) + 1, 0), mouth.width)
    columns = min((mesh[_RIGHT] >> 8) + 1, mouth.width) - left
    grid = Grid(left, 0, 1, 1, columns, 1)
    upper, lower = work.positions, offset(work.positions, 3 * mouth.pitch)
    trace_row(mesh, mesh, layout.UPPER_LIP_ROW, grid, upper, mouth.pitch)
    trace_row(mesh, mesh, layout.LOWER_LIP_ROW, grid, lower, mouth.pitch)
    keys = _choose_keys(mouth, work, gap)
    per_width = divide(1 << 24, max(mesh[_RIGHT] - mesh[_LEFT], 1))
    per_gap, per_feather = divide(1 << 24, gap), divide(1 << 24, mouth.feather)
    shadow, edge = max(divide(mouth.unit, 10), 256), max(mouth.feather >> 1, 192)
    per_shadow, per_edge = divide(1 << 24, shadow), divide(1 << 24, edge)
    for column in range(0, columns, 8):
        top = load(INTS_8, upper, column)
        bottom = if_less(counting(), columns - column, load(INTS_8, lower, column), top)
        first_row = max((lowest(if_less(top, bottom, top, 1 << 30)) >> 8) + 1, 0)
        end_row = min((highest(if_less(top, bottom, bottom, 0)) + 255) >> 8, mouth.height)
        if first_row >= end_row:
            continue
        x = (counting() + (left + column)) << 8
        side = (((x - mesh[_LEFT]) * per_width) >> 15) - 256
        for n in range(keys):
            _aim_key(mouth, work.keys[n], x, side)
        teeth = load(INTS_8, mouth.bite, left + column)
        lips = Opening(top, bottom, teeth, gap, per_gap, per_feather, shadow, per_shadow)
        # Teeth in a slit of a pixel or two would show as a row of dots.
        slit = (bottom - top - 128) >> 2
        for row in range(first_row, end_row):
            y = row << 8
            first, second = _mix_row(mouth, work, keys, lips, y)
            depth = minimum(minimum(y - top, bottom - y), slit)
            cover = spread(_ramp(depth, edge, per_edge) >> 2)
            at = row * out.stride + 3 * (left + column)
            first = between(load_4(out.pixels, at), first, cover[0])
            second = between(load_4(out.pixels, at + 12), second, cover[1])
            store_8(out.pixels, at, first, second)
