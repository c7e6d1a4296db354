"""The innermost steps of the two passes: one row, for each kind of CPU. All give the same pixels.

Between the passes, x86 keeps each pixel beside the one above it, so that one instruction weighs
both. The others keep each group's rows together, and ARM's are less 128, to match the signed taps.
"""

from talkhead.kernels.catalogue import NEON, X86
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
from talkhead.kernels.paint.layout import COLOURS, GROUP, READ_ROWS, TILE, Aim
from talkhead.kernels.paint.taps import (
    FILTER_BYTES,
    MOST_SLOPE,
    MOST_STRAY,
    NEON_ACROSS,
    NEON_DOWN,
    PHASES,
    TAPS,
    WINDOW_BEFORE,
    X86_ACROSS,
    X86_DOWN,
)

_PAIRS = 2 * TILE
_STRIP = GROUP * READ_ROWS
_joined, _first_of_halves = shuffler(range(32)), shuffler([*range(8), *range(16, 24)])
_in_pairs = shuffler([n // 16 * 16 + n % 2 * 8 + n % 16 // 2 for n in range(32)])
_first, _second, _third, _fourth = (shuffler(range(n, n + 8)) for n in range(0, 32, 8))


@kernel
def row_bytes() -> int:
    """From one of the first pass's rows to the next."""
    return COLOURS * _PAIRS if vectors() == X86 else GROUP


@kernel
def _halves(memory: Pointer, first: int, second: int) -> Vector:
    return _joined(load(BYTES_16, memory, first), load(BYTES_16, memory, second))


@kernel
def _weigh_x86(upper: Vector, near: Vector, lower: Vector, far: Vector) -> Vector:
    """Sixteen pixels, from two pairs for each."""
    return scale(weigh_pairs(upper, near) + weigh_pairs(lower, far), convert(SHORTS_16, 512))


@kernel
def _across_x86(line: Pointer, gap: int, planes: int, aim: Aim, groups: int, out: Pointer) -> None:
    for group in range(0, groups, 2):
        left, right = aim.starts[group], aim.starts[group + 1]
        one, other = aim.filters[group], aim.filters[group + 1]
        near, far = _halves(X86_ACROSS, one, other), _halves(X86_ACROSS, one + 16, other + 16)
        picks = _halves(X86_ACROSS, one + 32, other + 32)
        for plane in range(planes):
            window = _halves(offset(line, plane * gap), left, right)
            pixels = _weigh_x86(look_up(window, picks), near, look_up(window, picks + 2), far)
            at = plane * _PAIRS + 2 * GROUP * group
            above = reinterpret(USHORTS_16, load(BYTES_32, out, at - row_bytes())) >> 8
            store(out, at, _in_pairs(saturate(above, pixels)))


@kernel
def _down_x86(rows: Pointer, planes: int, aim: Aim, groups: int, out: Pointer) -> None:
    for group in range(0, groups, 2):
        left, right = aim.starts[group], aim.starts[group + 1] + 2 * GROUP
        one, other = aim.filters[group], aim.filters[group + 1]
        near, far = _halves(X86_DOWN, one, other), _halves(X86_DOWN, one + 16, other + 16)
        for plane in range(planes):
            start = offset(rows, row_bytes() + plane * _PAIRS + 2 * GROUP * group)
            upper, lower = (
                _halves(start, left, right),
                _halves(offset(start, 2 * row_bytes()), left, right),
            )
            pixels = _weigh_x86(upper, near, lower, far)
            store(out, plane * TILE + GROUP * group, _first_of_halves(saturate(pixels, pixels)))


@kernel
def _weigh_neon(pixels: Vector, weights: Vector) -> Vector:
    """Eight pixels, from eight bytes for each tap."""
    total = convert(SHORTS_8, _first(pixels)) * convert(SHORTS_8, _first(weights))
    total = total + convert(SHORTS_8, _second(pixels)) * convert(SHORTS_8, _second(weights))
    total = total + convert(SHORTS_8, _third(pixels)) * convert(SHORTS_8, _third(weights))
    total = total + convert(SHORTS_8, _fourth(pixels)) * convert(SHORTS_8, _fourth(weights))
    return convert(BYTES_8, clamp((total + 32) >> 6, -128, 127))


@kernel
def _across_neon(line: Pointer, gap: int, planes: int, aim: Aim, groups: int, out: Pointer) -> None:
    for group in range(groups):
        start, chosen = aim.starts[group], offset(NEON_ACROSS, aim.filters[group])
        weights, picks = load(SIGNED_BYTES_32, chosen, 0), load(BYTES_32, chosen, 32)
        for plane in range(planes):
            window = load(BYTES_16, line, plane * gap + start) - 128
            pixels = reinterpret(SIGNED_BYTES_32, look_up(_joined(window, window), picks))
            store(out, (COLOURS * group + plane) * _STRIP, _weigh_neon(pixels, weights))


@kernel
def _down_neon(rows: Pointer, planes: int, aim: Aim, groups: int, out: Pointer) -> None:
    for group in range(groups):
        start = offset(rows, COLOURS * group * _STRIP + aim.starts[group])
        weights = load(SIGNED_BYTES_32, NEON_DOWN, aim.filters[group])
        for plane in range(planes):
            pixels = load(SIGNED_BYTES_32, start, plane * _STRIP)
            store(out, plane * TILE + GROUP * group, _weigh_neon(pixels, weights) + 128)


@kernel
def _line_of(chosen: int) -> tuple[Vector, Vector]:
    """The first lane's position and the step to the next, in 128ths, from a filter's number."""
    slope = convert(INTS_1, chosen // (PHASES * FILTER_BYTES))
    return convert(INTS_1, chosen // FILTER_BYTES % PHASES * (128 // PHASES)), slope


@kernel
def _weigh_one(
    pixels: Pointer, step: int, position: Vector, planes: int, gaps: tuple[int, int], out: Pointer
) -> None:
    weights = offset(TAPS, lane((position + MOST_STRAY) << 2, 0))
    a, b = convert(INTS_1, weights[0]), convert(INTS_1, weights[1])
    c, d = convert(INTS_1, weights[2]), convert(INTS_1, weights[3])
    for plane in range(planes):
        four = offset(pixels, plane * gaps[0])
        total = a * four[0] + b * four[step] + c * four[2 * step] + d * four[3 * step]
        out[plane * gaps[1]] = lane(clamp((total + 32) >> 6, 0, 255), 0)


@kernel
def _across_scalar(
    line: Pointer, gap: int, planes: int, aim: Aim, groups: int, out: Pointer
) -> None:
    for group in range(groups):
        window = offset(line, aim.starts[group] + WINDOW_BEFORE - 1)
        middle, slope = _line_of(aim.filters[group])
        for n in range(GROUP):
            position = (middle + slope * (2 * n + 1 - GROUP)) >> 1
            pixels, to = offset(window, lane(position >> 6, 0)), COLOURS * group * _STRIP + n
            _weigh_one(pixels, 1, position & 63, planes, (gap, _STRIP), offset(out, to))


@kernel
def _down_scalar(rows: Pointer, planes: int, aim: Aim, groups: int, out: Pointer) -> None:
    for group in range(groups):
        start = offset(rows, COLOURS * group * _STRIP + aim.starts[group])
        middle, slope = _line_of(aim.filters[group])
        for n in range(GROUP):
            position = (middle + (slope - MOST_SLOPE) * (2 * n + 1 - GROUP)) >> 1
            position, to = clamp(position, -MOST_STRAY, 64 + MOST_STRAY), GROUP * group + n
            _weigh_one(offset(start, n), GROUP, position, planes, (_STRIP, TILE), offset(out, to))


@kernel
def filter_across(
    line: Pointer, gap: int, planes: int, aim: Aim, groups: int, out: Pointer
) -> None:
    """Resample one row of the canvas, whose planes lie `gap` apart."""
    if vectors() == X86:
        _across_x86(line, gap, planes, aim, groups, out)
    elif vectors() == NEON:
        _across_neon(line, gap, planes, aim, groups, out)
    else:
        _across_scalar(line, gap, planes, aim, groups, out)


@kernel
def filter_down(rows: Pointer, planes: int, aim: Aim, groups: int, out: Pointer) -> None:
    """Make one row of a tile, from the first pass's."""
    if vectors() == X86:
        _down_x86(rows, planes, aim, groups, out)
    elif vectors() == NEON:
        _down_neon(rows, planes, aim, groups, out)
    else:
        _down_scalar(rows, planes, aim, groups, out)
