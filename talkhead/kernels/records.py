"""Records: one declaration of a layout in memory, which Python, NumPy, Numba and C all read.

A record is a ctypes structure, so `np.dtype(Key)` works too. A kernel gets it by address.
"""

import ctypes
from typing import TYPE_CHECKING, Annotated, Any, Generic, NamedTuple, TypeVar, get_args, get_origin

if TYPE_CHECKING:
    from _ctypes import _PyCStructType as _StructureType
else:
    _StructureType = type(ctypes.Structure)

Item = TypeVar("Item")

Byte = Annotated[int, ctypes.c_uint8]
Flag = Byte
SignedByte = Annotated[int, ctypes.c_int8]
Short = Annotated[int, ctypes.c_int16]
Int = Annotated[int, ctypes.c_int32]
Unsigned = Annotated[int, ctypes.c_uint32]
Long = Annotated[int, ctypes.c_int64]
Real = Annotated[float, ctypes.c_float]
Address = Annotated[Item, "address"]
"""Where something outside the record's block is. It takes 64 bits on every CPU."""


class Array(Generic[Item]):
    """As many items as the field's `sized` says. No index is checked."""

    def __getitem__(self, index: int) -> Item:
        raise NotImplementedError

    def __setitem__(self, index: int, item: Item) -> None:
        raise NotImplementedError


class Ring(Array[Item]):
    """A queue of the items numbered from `first` up to `end`. Its size is a power of two."""

    first: int
    end: int
    items: Any


class Part(Array[Item]):
    """An array of any length, later in the block. The field holds its offset from the record."""


class Reference(NamedTuple):
    """A field that says where its items are."""

    item: Any
    is_offset: bool


def sized(*lengths: int) -> Any:
    """The default that gives an Array or a Ring its length."""
    return lengths


def c_type(annotation: Any, lengths: tuple[int, ...] = ()) -> Any:
    """The ctypes type of a field, an item or an argument."""
    kind, arguments = get_origin(annotation), get_args(annotation)
    if kind is Annotated:
        return arguments[1]
    if kind is Array:
        return c_type(arguments[0], lengths[1:]) * (lengths[0] if lengths else 0)
    if kind is Ring:
        fields = {"first": Long, "end": Long, "items": Array.__class_getitem__(arguments[0])}  # type: ignore[attr-defined]
        # Numba tells types apart by their names.
        name = f"RingOf{lengths[0]}{arguments[0].__name__}"
        return _Declared(name, (Record,), {"__annotations__": fields, "items": lengths})
    return annotation


class _Declared(_StructureType):
    """Turns a class's annotations into its fields."""

    def __init__(cls, name: str, bases: tuple[type, ...], namespace: dict[str, Any]) -> None:
        super().__init__(name, bases, namespace)
        cls.references: dict[str, Reference] = {}
        fields = []
        for field, annotation in cls.__annotations__.items():
            kind: Any = get_origin(annotation)
            if kind is Part:
                cls.references[field] = Reference(c_type(get_args(annotation)[0]) * 0, True)
                annotation = Int
            elif get_args(annotation)[1:] == ("address",):
                cls.references[field] = Reference(c_type(get_args(annotation)[0]), False)
                annotation = Long
            fields.append((field, c_type(annotation, namespace.get(field, ()))))
        if fields:
            cls._fields_ = fields


class Record(ctypes.Structure, metaclass=_Declared):
    """Its annotations are its fields, laid out as C would."""


class Constant(Record):
    """A record that no kernel changes, so that a loop need read its fields only once."""
