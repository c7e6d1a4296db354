"""The innermost steps of the two passes: one row, for each kind of CPU. All give the same pixels.

Between the passes, x86 keeps each pixel beside the one above it, so that one instruction weighs
both. The others keep each group's rows together, and ARM's are less 128, to match the signed taps.
"""

from collections.abc import Callable
from typing import Any

from talkhead.kernels.catalogue import SCALAR, X86
from talkhead.kernels.dialect import Pointer, kernel
from talkhead.kernels.lanes import (
    BYTES_8,
    BYTES_16,
    BYTES_32,
    INTS_1,
    SHORTS_8,
    SHORTS_16,
    SIGNED_BYTES_32,
    USHORTS_16,
    Vector,
    clamp,
    convert,
    lane,
    load,
    look_up,
    offset,
    reinterpret,
    saturate,
    scale,
    shuffler,
    store,
    vectors,
    weigh_pairs,
)
from talkhead.kernels.paint.formats import Colours, depth_of, put
from talkhead.kernels.paint.layout import COLOURS, GROUP, READ_ROWS, TILE, Aim
from talkhead.kernels.paint.taps import (
    FURTHEST,
    MOST_SLOPE,
    NEON_ACROSS,
    NEON_DOWN,
    PHASES,
    TAPS,
    WINDOW_BEFORE,
    X86_ACROSS,
    X86_DOWN,
)

Choice = tuple[int, int]
"""Where a group's rows start for the second pass, and where its filter does."""

Line = tuple[Vector, Vector]
"""A group's middle, in 128ths of a pixel, and its slope as the tables count it."""

_PAIRS = 2 * TILE
_STRIP = GROUP * READ_ROWS
_joined, _sixteen = shuffler(range(32)), shuffler(range(16))
_in_pairs = shuffler([n // 16 * 16 + n % 2 * 8 + n % 16 // 2 for n in range(32)])
_first, _second, _third, _fourth = (shuffler(range(n, n + 8)) for n in range(0, 32, 8))


@kernel
def row_bytes() -> int:
    """From one of the first pass's rows to the next."""
    return COLOURS * _PAIRS if vectors() == X86 else GROUP


@kernel
def _place(group: int, plane: int) -> int:
    """Where a group's plane lies within one of those rows."""
    if vectors() == X86:
        return 2 * GROUP * group + plane * _PAIRS
    return (COLOURS * group + plane) * _STRIP


@kernel
def _filter_of(aim: Aim, group: int) -> int:
    return int(aim.filters[group]) * 8


@kernel
def _choice(aim: Aim, group: int) -> Choice:
    return int(aim.starts[group]) * 8, _filter_of(aim, group)


@kernel
def _halves(memory: Pointer, first: int, second: int) -> Vector:
    return _joined(load(BYTES_16, memory, first), load(BYTES_16, memory, second))


@kernel
def _weigh_x86(upper: Vector, near: Vector, lower: Vector, far: Vector) -> Vector:
    """Sixteen pixels, from two pairs for each."""
    return scale(weigh_pairs(upper, near) + weigh_pairs(lower, far), convert(SHORTS_16, 512))


@kernel
def _across_x86(line: Pointer, aim: Aim, group: int, out: Pointer) -> Vector:
    one, other = _filter_of(aim, group), _filter_of(aim, group + 1)
    near, far = _halves(X86_ACROSS, one, other), _halves(X86_ACROSS, one + 16, other + 16)
    picks = _halves(X86_ACROSS, one + 32, other + 32)
    window = _halves(line, aim.starts[group], aim.starts[group + 1])
    pixels = _weigh_x86(look_up(window, picks), near, look_up(window, picks + 2), far)
    above = reinterpret(USHORTS_16, load(BYTES_32, out, -row_bytes())) >> 8
    return _in_pairs(saturate(above, pixels))


@kernel
def _down_x86(rows: Pointer, left: Choice, right: Choice) -> Vector:
    near, far = _halves(X86_DOWN, left[1], right[1]), _halves(X86_DOWN, left[1] + 16, right[1] + 16)
    upper = _halves(offset(rows, row_bytes()), left[0], right[0] + 2 * GROUP)
    lower = _halves(offset(rows, 3 * row_bytes()), left[0], right[0] + 2 * GROUP)
    return reinterpret(USHORTS_16, clamp(_weigh_x86(upper, near, lower, far), 0, 255))


@kernel
def _weigh_neon(pixels: Vector, weights: Vector) -> Vector:
    """Eight pixels, from eight bytes for each tap."""
    total = convert(SHORTS_8, _first(pixels)) * convert(SHORTS_8, _first(weights))
    total = total + convert(SHORTS_8, _second(pixels)) * convert(SHORTS_8, _second(weights))
    total = total + convert(SHORTS_8, _third(pixels)) * convert(SHORTS_8, _third(weights))
    total = total + convert(SHORTS_8, _fourth(pixels)) * convert(SHORTS_8, _fourth(weights))
    return convert(BYTES_8, clamp((total + 32) >> 6, -128, 127))


@kernel
def _across_neon(line: Pointer, aim: Aim, group: int) -> Vector:
    chosen, window = _filter_of(aim, group), load(BYTES_16, line, aim.starts[group]) - 128
    pixels = look_up(_joined(window, window), load(BYTES_32, NEON_ACROSS, chosen + 32))
    weights = load(SIGNED_BYTES_32, NEON_ACROSS, chosen)
    return _weigh_neon(reinterpret(SIGNED_BYTES_32, pixels), weights)


@kernel
def _down_neon(rows: Pointer, choice: Choice) -> Vector:
    pixels = load(SIGNED_BYTES_32, rows, choice[0])
    return _weigh_neon(pixels, load(SIGNED_BYTES_32, NEON_DOWN, choice[1]))


@kernel
def _sixteen_across(line: Pointer, aim: Aim, group: int, out: Pointer) -> Vector:
    if vectors() == X86:
        return _across_x86(line, aim, group, out)
    both = _sixteen(_across_neon(line, aim, group), _across_neon(line, aim, group + 1))
    return _joined(both, both)


@kernel
def _keep_sixteen(out: Pointer, pixels: Vector) -> None:
    if vectors() == X86:
        store(out, 0, pixels)
    else:
        store(out, 0, _first(pixels))
        store(out, _place(1, 0), _second(pixels))


@kernel
def _sixteen_down(rows: Pointer, left: Choice, right: Choice) -> Vector:
    if vectors() == X86:
        return _down_x86(rows, left, right)
    both = _sixteen(_down_neon(rows, left), _down_neon(offset(rows, _place(1, 0)), right))
    return convert(USHORTS_16, both + 128)


@kernel
def _line_of(aim: Aim, group: int) -> Line:
    chosen = convert(INTS_1, aim.filters[group]) >> 3
    return (chosen & PHASES - 1) * (128 // PHASES), chosen >> 5


@kernel
def _weigh_one(
    pixels: Pointer, step: int, position: Vector, planes: int, gaps: tuple[int, int], out: Pointer
) -> None:
    weights = offset(TAPS, lane((position + FURTHEST) << 2, 0))
    a, b = convert(INTS_1, weights[0]), convert(INTS_1, weights[1])
    c, d = convert(INTS_1, weights[2]), convert(INTS_1, weights[3])
    for plane in range(planes):
        four = offset(pixels, plane * gaps[0])
        total = a * four[0] + 32 + b * four[step] + c * four[2 * step] + d * four[3 * step]
        out[plane * gaps[1]] = lane(clamp(total >> 6, 0, 255), 0)


@kernel
def _one_across(n: int, window: Pointer, line: Line, planes: int, gap: int, out: Pointer) -> None:
    position = (line[0] + line[1] * (2 * n + 1 - GROUP)) >> 1
    pixels = offset(window, lane(position >> 6, 0))
    _weigh_one(pixels, 1, position & 63, planes, (gap, _STRIP), offset(out, n))


@kernel
def _one_down(n: int, rows: Pointer, line: Line, planes: int, out: Pointer) -> None:
    position = (line[0] + (line[1] - MOST_SLOPE) * (2 * n + 1 - GROUP)) >> 1
    _weigh_one(offset(rows, n), GROUP, position, planes, (_STRIP, TILE), offset(out, n))


@kernel
def _each_lane(work: Callable[..., object], arguments: tuple[Any, ...]) -> None:
    """A loop would count in 64 bits, and take a quarter of a microcontroller's time."""
    work(0, *arguments), work(1, *arguments), work(2, *arguments), work(3, *arguments)
    work(4, *arguments), work(5, *arguments), work(6, *arguments), work(7, *arguments)


@kernel
def filter_across(
    line: Pointer, gap: int, planes: int, aim: Aim, groups: int, out: Pointer
) -> None:
    """Resample one plane or three of a row of the canvas. They lie `gap` apart."""
    for group in range(groups if vectors() == SCALAR else 0):
        window = offset(line, aim.starts[group] + WINDOW_BEFORE - 1)
        to = offset(out, _place(group, 0))
        _each_lane(_one_across, (window, _line_of(aim, group), planes, gap, to))
    for group in range(0, 0 if vectors() == SCALAR else groups, 2):
        to, step = offset(out, _place(group, 0)), _place(0, 1)
        # All are worked out before any is stored, so that a CPU that cannot reorder is kept busy.
        red = _sixteen_across(line, aim, group, to)
        if planes > 1:
            green = _sixteen_across(offset(line, gap), aim, group, offset(to, step))
            blue = _sixteen_across(offset(line, 2 * gap), aim, group, offset(to, 2 * step))
            _keep_sixteen(offset(to, step), green)
            _keep_sixteen(offset(to, 2 * step), blue)
        _keep_sixteen(to, red)


@kernel
def _three_down(rows: Pointer, left: Choice, right: Choice) -> Colours:
    green, blue = offset(rows, _place(0, 1)), offset(rows, _place(0, 2))
    return (
        _sixteen_down(rows, left, right),
        _sixteen_down(green, left, right),
        _sixteen_down(blue, left, right),
    )


@kernel
def filter_down(rows: Pointer, planes: int, aim: Aim, groups: int, kind: int, out: Pointer) -> None:
    """Make one row of a tile from the first pass's, in a format that `put` knows."""
    for group in range(groups if vectors() == SCALAR else 0):
        start = offset(rows, _place(group, 0) + _choice(aim, group)[0])
        _each_lane(_one_down, (start, _line_of(aim, group), planes, offset(out, GROUP * group)))
    for group in range(0, 0 if vectors() == SCALAR else groups, 2):
        start, to = offset(rows, _place(group, 0)), offset(out, GROUP * group * depth_of(kind))
        left, right = _choice(aim, group), _choice(aim, group + 1)
        if planes > 1:
            put(kind, _three_down(start, left, right), to)
        else:
            store(to, 0, convert(BYTES_16, _sixteen_down(start, left, right)))


@kernel
def filter_level(rows: Pointer, aim: Aim, groups: int, kind: int, out: Pointer) -> None:
    """The same where every group has the first one's aim, which spares half of the loading."""
    choice = _choice(aim, 0)
    for group in range(0, groups, 2):
        colours = _three_down(offset(rows, _place(group, 0)), choice, choice)
        put(kind, colours, offset(out, GROUP * group * depth_of(kind)))
