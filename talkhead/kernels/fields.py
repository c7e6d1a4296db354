"""Teaching Numba the records of records.py. A kernel holds a record as nothing but its address."""

import ctypes
import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    infer_getattr,
    intrinsic,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    overload,
    register_model,
    typeof_impl,
)

from talkhead.kernels.dialect import kernel
from talkhead.kernels.records import Constant, Record, Ring

_BYTE, _LONG = ir.IntType(8), ir.IntType(64)


class Place(types.Type):  # type: ignore[misc]
    """The type of a record, or of an array of anything but numbers."""

    def __init__(self, layout: Any) -> None:
        self.layout = layout
        super().__init__(f"{layout.__module__}.{layout.__name__}")


register_model(Place)(lambda owner, kind: models.PrimitiveModel(owner, kind, _BYTE.as_pointer()))
typeof_impl.register(type(Record))(lambda layout, _: types.TypeRef(Place(layout)))


def _is_number(layout: Any) -> bool:
    return not issubclass(layout, Record | ctypes.Array)


def numba_type(layout: Any) -> Any:
    """How a kernel holds a ctypes type. An array of numbers is a Pointer."""
    if _is_number(layout):
        return from_dtype(np.dtype(layout))
    if issubclass(layout, ctypes.Array) and _is_number(layout._type_):
        return types.CPointer(numba_type(layout._type_))
    return Place(layout)


def _stored(record: Place, name: str) -> Any:
    return numba_type(dict(record.layout._fields_)[name])


def _read_as(record: Place, name: str) -> Any:
    if name in record.layout.references:
        return numba_type(record.layout.references[name].item)
    # Numba would turn the sum of a signed and an unsigned number into a double.
    stored = _stored(record, name)
    return types.int64 if isinstance(stored, types.Integer) else stored


def _field(context: Any, builder: Any, record: Place, start: Any, name: str) -> Any:
    stored = _stored(record, name)
    address = builder.gep(start, [_LONG(getattr(record.layout, name).offset)], inbounds=True)
    held = context.get_value_type(stored)
    return builder.bitcast(address, held.as_pointer() if isinstance(stored, types.Number) else held)


@infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = Place

    def generic_resolve(self, record: Place, name: str) -> Any:
        return _read_as(record, name) if name in dict(record.layout._fields_) else None


@lower_getattr_generic(Place)  # type: ignore[untyped-decorator]
def _read(context: Any, builder: Any, record: Place, start: Any, name: str) -> Any:
    stored, wanted = _stored(record, name), _read_as(record, name)
    field = _field(context, builder, record, start, name)
    if not isinstance(stored, types.Number):
        return field
    value, reference = builder.load(field), record.layout.references.get(name)
    if issubclass(record.layout, Constant):
        value.set_metadata("invariant.load", builder.module.add_metadata([]))
    if reference is None:
        return context.cast(builder, value, stored, wanted)
    if reference.is_offset:
        return builder.bitcast(builder.gep(start, [value]), context.get_value_type(wanted))
    return builder.inttoptr(value, context.get_value_type(wanted))


@lower_setattr_generic(Place)  # type: ignore[untyped-decorator]
def _write(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    (record, given), (start, value) = signature.args, values
    if name in record.layout.references:
        value, given = builder.ptrtoint(value, _LONG), types.int64
    value = context.cast(builder, value, given, _stored(record, name))
    builder.store(value, _field(context, builder, record, start, name))


@intrinsic  # type: ignore[untyped-decorator]
def _item(_context: Any, array: Any, _index: Any) -> Any:
    item = array.layout._type_

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = builder.gep(values[0], [builder.mul(values[1], _LONG(ctypes.sizeof(item)))])
        return builder.bitcast(address, context.get_value_type(signature.return_type))

    return numba_type(item)(array, types.int64), emit


@overload(operator.getitem)
def _index(array, index):  # type: ignore[no-untyped-def]  # Numba compares the signatures.
    if not isinstance(array, Place):
        return None
    if issubclass(array.layout, ctypes.Array):
        return lambda array, index: _item(array, index)
    mask = _stored(array, "items").layout._length_ - 1
    return lambda array, index: _item(array.items, index & mask)


@overload(len)
def _length(ring):  # type: ignore[no-untyped-def]
    if not isinstance(ring, Place):
        return None
    length = _stored(ring, "items").layout._length_
    return lambda ring: length


@kernel
def room(ring: Ring[Any]) -> int:
    """How many more items it can take."""
    return len(ring) - (ring.end - ring.first)  # type: ignore[arg-type]


@kernel
def push(ring: Ring[Any]) -> Any:
    """Add an item of zeros, and give it. A full ring loses its oldest."""
    ring.first += room(ring) == 0
    ring.end += 1
    clear(ring[ring.end - 1])
    return ring[ring.end - 1]


@intrinsic  # type: ignore[untyped-decorator]
def clear(_context: Any, record: Any) -> Any:
    """Fill a record with zeros."""
    size = _LONG(ctypes.sizeof(record.layout))
    return types.none(record), lambda _, builder, __, at: cgutils.memset(builder, at[0], size, 0)


@intrinsic  # type: ignore[untyped-decorator]
def copy(_context: Any, target: Any, _source: Any) -> Any:
    """Make the first record equal the second."""
    size = _LONG(ctypes.sizeof(target.layout))
    return types.none(target, target), lambda _, builder, __, at: cgutils.raw_memcpy(
        builder, *at, size, 1
    )


@intrinsic  # type: ignore[untyped-decorator]
def cast(_context: Any, kind: Any, place: Any) -> Any:
    """The same memory as a record of another kind, or as a Pointer to such as `np.uint8`."""
    wanted = kind.instance_type
    wanted = types.CPointer(wanted) if isinstance(wanted, types.Number) else wanted
    return wanted(kind, place), lambda context, builder, _, values: builder.bitcast(
        values[1], context.get_value_type(wanted)
    )


@intrinsic  # type: ignore[untyped-decorator]
def address(_context: Any, place: Any) -> Any:
    """Where a record or a Pointer is, as a number."""
    return types.int64(place), lambda _, builder, __, at: builder.ptrtoint(at[0], _LONG)


@intrinsic  # type: ignore[untyped-decorator]
def nothing(_context: Any) -> Any:
    """C's null pointer."""
    return types.CPointer(types.uint8)(), lambda *_: ir.Constant(_BYTE.as_pointer(), None)
