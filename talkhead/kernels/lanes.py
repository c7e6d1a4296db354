"""Short integer vectors for Numba.

Numba widens arithmetic to 64 bits and vectorises only the simplest loops. These types map straight
to LLVM's vectors, which it lowers to AVX2, SSE2, NEON or plain instructions with the same results.
Arithmetic wraps round, and a plain number beside a vector stands for that number in every lane.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.extending import intrinsic, models, overload, register_model

from talkhead.kernels.dialect import Pointer, kernel
from talkhead.kernels.instructions import SIGNATURES, shuffle

Vector = Any
_Emit = Callable[..., Any]
_INDEX = ir.IntType(32)


class Lanes(types.Type):  # type: ignore[misc]
    """The type of a vector of `count` integers."""

    def __init__(self, element: Any, count: int) -> None:
        self.element, self.count = element, count
        self.llvm = ir.VectorType(ir.IntType(element.bitwidth), count)
        super().__init__(f"{element}x{count}")


register_model(Lanes)(lambda manager, lanes: models.PrimitiveModel(manager, lanes, lanes.llvm))

BYTES_4, BYTES_8 = Lanes(types.uint8, 4), Lanes(types.uint8, 8)
BYTES_16, BYTES_32, BYTES_48, BYTES_64 = (Lanes(types.uint8, 16 * n) for n in (1, 2, 3, 4))
SHORTS_8, SHORTS_16 = Lanes(types.int16, 8), Lanes(types.int16, 16)
USHORTS_8, USHORTS_16, USHORTS_64 = (Lanes(types.uint16, count) for count in (8, 16, 64))
INTS_4, INTS_8, INTS_16 = Lanes(types.int32, 4), Lanes(types.int32, 8), Lanes(types.int32, 16)
SIGNED_BYTES_32 = Lanes(types.int8, 32)
INTS_1 = Lanes(types.int32, 1)
"""One number that stays 32 bits wide."""


def _operation(typing: Callable[..., tuple[Any, _Emit]]) -> Any:
    """Make an intrinsic from a function of types that gives the result's type and its emitter."""

    def definition(_context: Any, *packed: Any) -> Any:
        result, emit = typing(*packed)

        def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
            unpacked = [builder.extract_value(values[0], n) for n in range(len(packed))]
            value = emit(builder, *unpacked)
            return context.get_dummy_value() if result is types.none else value

        return result(types.StarArgTuple.from_types(packed)), generate

    return intrinsic(definition)


def _resize(builder: Any, value: Any, signed: bool, wanted: Any) -> Any:
    have, want = (getattr(kind, "element", kind).width for kind in (value.type, wanted))
    if have == want:
        return value
    return (builder.trunc if have > want else builder.sext if signed else builder.zext)(
        value, wanted
    )


def _as_lanes(builder: Any, value: Any, kind: Any, lanes: Lanes) -> Any:
    if isinstance(kind, Lanes):
        return _resize(builder, value, kind.element.signed, lanes.llvm)
    number = _resize(builder, value, kind.signed, lanes.llvm.element)
    first = builder.insert_element(ir.Constant(lanes.llvm, ir.Undefined), number, _INDEX(0))
    return shuffle(builder, first, first, [0] * lanes.count)


def _address(builder: Any, pointer: Any, index: Any, lanes: Lanes) -> Any:
    return builder.bitcast(builder.gep(pointer, [index]), lanes.llvm.as_pointer())


@_operation
def offset(pointer: Any, _index: Any) -> tuple[Any, _Emit]:
    """A pointer to `pointer[index]`."""
    return pointer, lambda builder, start, index: builder.gep(start, [index])


@_operation
def load(kind: Any, _pointer: Any, _index: Any) -> tuple[Any, _Emit]:
    """The vector that starts at `pointer[index]`."""
    lanes = kind.instance_type
    return lanes, lambda builder, _, pointer, index: builder.load(
        _address(builder, pointer, index, lanes), align=lanes.element.bitwidth // 8
    )


@_operation
def store(_pointer: Any, _index: Any, lanes: Any) -> tuple[Any, _Emit]:
    """Write a vector from `pointer[index]` on."""
    return types.none, lambda builder, pointer, index, value: builder.store(
        value, _address(builder, pointer, index, lanes), align=lanes.element.bitwidth // 8
    )


@_operation
def prefetch(_pointer: Any, _index: Any) -> tuple[Any, _Emit]:
    """Start fetching `pointer[index]` into the cache. Any address is safe."""

    def emit(builder: Any, pointer: Any, index: Any) -> Any:
        address = builder.gep(pointer, [index])
        signature = ir.FunctionType(ir.VoidType(), [address.type, _INDEX, _INDEX, _INDEX])
        function = get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
        return builder.call(function, [address, _INDEX(0), _INDEX(2), _INDEX(1)])

    return types.none, emit


@_operation
def convert(kind: Any, source: Any) -> tuple[Any, _Emit]:
    """Widen or truncate each lane, or repeat a number in every lane."""
    lanes = kind.instance_type
    return lanes, lambda builder, _, value: _as_lanes(builder, value, source, lanes)


@_operation
def reinterpret(kind: Any, _source: Any) -> tuple[Any, _Emit]:
    """The same bits as other lanes, least significant first."""
    lanes = kind.instance_type
    return lanes, lambda builder, _, value: builder.bitcast(value, lanes.llvm)


@_operation
def lane(lanes: Any, _index: Any) -> tuple[Any, _Emit]:
    """One lane, as a number."""
    return lanes.element, lambda builder, value, index: builder.extract_element(value, index)


@kernel
def load_wide(pixels: Pointer, index: int) -> Vector:
    """Sixteen bytes, as USHORTS."""
    return convert(USHORTS_16, load(BYTES_16, pixels, index))


def _by_cpu(operation: str, result: Any) -> Any:
    name = f"talkhead.{operation}"

    def emit(builder: Any, *values: Any) -> Any:
        function = get_or_insert_function(builder.module, SIGNATURES[name], name)
        found = builder.call(function, [builder.bitcast(value, BYTES_32.llvm) for value in values])
        return builder.bitcast(found, result.llvm) if values else found

    return _operation(lambda *_: (result, emit))


vectors = _by_cpu("vectors", types.int32)
"""`vectors()` is SCALAR, X86 or NEON. It is known when compiling, so a test of it costs nothing."""
look_up = _by_cpu("look_up", BYTES_32)
"""`look_up(table, picks)` picks bytes from 0 to 15 within each half. Only for X86 and NEON."""
weigh_pairs = _by_cpu("weigh_pairs", SHORTS_16)
"""`weigh_pairs(bytes, signed_bytes)` adds each pair's products. This and the next are for X86."""
scale = _by_cpu("scale", SHORTS_16)
"""`scale(shorts, shares)` multiplies by 32768ths, rounding."""
saturate = _by_cpu("saturate", BYTES_32)
"""`saturate(first, second)` gives each half eight bytes from the shorts of each."""


def constant(lanes: Lanes, values: Sequence[int]) -> Any:
    """Make a function of no arguments that gives these lanes."""
    return _operation(lambda: (lanes, lambda _: ir.Constant(lanes.llvm, list(values))))


def shuffler(order: Sequence[int]) -> Any:
    """Make a function that picks lanes from one vector, or from two laid end to end."""

    def typing(lanes: Any, *_second: Any) -> tuple[Any, _Emit]:
        result = Lanes(lanes.element, len(order))
        return result, lambda builder, *values: shuffle(builder, values[0], values[-1], order)

    return _operation(typing)


def _lanewise(emit: _Emit) -> Any:
    def typing(*kinds: Any) -> tuple[Any, _Emit]:
        (lanes,) = {kind for kind in kinds if isinstance(kind, Lanes)}

        def spread(builder: Any, *values: Any) -> Any:
            pairs = zip(values, kinds, strict=True)
            operands = (_as_lanes(builder, value, kind, lanes) for value, kind in pairs)
            return emit(builder, lanes.element.signed, *operands)

        return lanes, spread

    return _operation(typing)


def _if_less(builder: Any, signed: bool, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    compare = builder.icmp_signed if signed else builder.icmp_unsigned
    return builder.select(compare("<", a, b), then, otherwise)


def _clamp(builder: Any, signed: bool, values: Any, low: Any, high: Any) -> Any:
    raised = _if_less(builder, signed, values, low, low, values)
    return _if_less(builder, signed, raised, high, raised, high)


if_less = _lanewise(_if_less)
"""`if_less(a, b, then, otherwise)`, lane by lane."""
minimum = _lanewise(lambda builder, signed, a, b: _if_less(builder, signed, a, b, a, b))
maximum = _lanewise(lambda builder, signed, a, b: _if_less(builder, signed, a, b, b, a))
clamp = _lanewise(_clamp)
"""`clamp(values, low, high)`."""
counting = constant(INTS_8, range(8))


def _divide_as_floats(builder: Any, _signed: bool, a: Any, b: Any) -> Any:
    floats = ir.VectorType(ir.FloatType(), a.type.count)
    return builder.fptosi(
        builder.fdiv(builder.sitofp(a, floats), builder.sitofp(b, floats)), a.type
    )


quotient = _lanewise(_divide_as_floats)
"""`a // b` to 24 bits, for `a` of 0 or more and `b` of 1 or more. No vector divides integers."""


@_operation
def any_less(first: Any, second: Any) -> tuple[Any, _Emit]:
    """Whether `first < second` in any lane."""
    lanes = first if isinstance(first, Lanes) else second

    def emit(builder: Any, a: Any, b: Any) -> Any:
        compare = builder.icmp_signed if lanes.element.signed else builder.icmp_unsigned
        less = compare(
            "<", _as_lanes(builder, a, first, lanes), _as_lanes(builder, b, second, lanes)
        )
        bits = ir.IntType(lanes.count)
        return builder.icmp_unsigned("!=", builder.bitcast(less, bits), bits(0))

    return types.boolean, emit


def _in_32_bits(name: str) -> Any:
    def emit(builder: Any, *values: Any) -> Any:
        narrowed = (_resize(builder, value, False, _INDEX) for value in values)
        return builder.zext(getattr(builder, name)(*narrowed), ir.IntType(64))

    return _operation(lambda *_: (types.int64, emit))


divide, remainder = _in_32_bits("udiv"), _in_32_bits("urem")
"""`//` and `%` for unsigned 32-bit numbers. In 64 bits, small CPUs would call a library."""


def _reduction(name: str) -> Any:
    def typing(lanes: Any) -> tuple[Any, _Emit]:
        def emit(builder: Any, value: Any) -> Any:
            signature = ir.FunctionType(lanes.llvm.element, [lanes.llvm])
            symbol = f"llvm.vector.reduce.{name}.v{lanes.count}i{lanes.element.bitwidth}"
            return builder.call(get_or_insert_function(builder.module, signature, symbol), [value])

        return lanes.element, emit

    return _operation(typing)


lowest, highest = _reduction("smin"), _reduction("smax")


def _define_operator(symbol: Any, signed_name: str, unsigned_name: str) -> None:
    operation = _lanewise(
        lambda builder, signed, a, b: getattr(builder, signed_name if signed else unsigned_name)(
            a, b
        )
    )

    def implementation(a, b):  # type: ignore[no-untyped-def]  # Numba compares the signatures.
        if isinstance(a, Lanes) or isinstance(b, Lanes):
            return lambda a, b: operation(a, b)
        return None

    overload(symbol, jit_options={"_nrt": False})(implementation)


for _name in ("add", "sub", "mul", "and_", "or_"):
    _define_operator(getattr(operator, _name), _name, _name)
_define_operator(operator.lshift, "shl", "shl")
_define_operator(operator.rshift, "ashr", "lshr")
