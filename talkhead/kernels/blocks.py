"""Making the engine's blocks in Python: laying out their parts, and sealing them."""

import ctypes
import zlib
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from talkhead.errors import TalkheadError
from talkhead.kernels import layout as at
from talkhead.kernels.catalogue import fingerprint
from talkhead.kernels.loader import entry
from talkhead.kernels.paint.layout import PAINTER_SIZE
from talkhead.kernels.records import Record
from talkhead.memory import unwritten
from talkhead.rect import round_up

Bytes = NDArray[np.uint8]
Header = TypeVar("Header", bound=Record)

LINE = 64
"""Parts start at multiples of this, since a vector that straddles two cache lines loads slowly."""


def numbers(record: Any, kind: DTypeLike) -> NDArray[Any]:
    """A record or one of its arrays as NumPy's, in the same memory."""
    return np.frombuffer(record, kind)


def fill(array: Any, values: ArrayLike) -> None:
    """Set a record's array of numbers, or of records of floats, from any that has as many."""
    item = array._type_
    while issubclass(item, ctypes.Array):
        item = item._type_
    numbers(array, np.float32 if issubclass(item, Record) else item)[:] = np.ravel(values)


class Block(Generic[Header]):
    """A record and its parts. Fill in `header`, `add` the parts, and then `allocate`."""

    def __init__(self, kind: type[Header]) -> None:
        self.header = kind()
        self.size = round_up(ctypes.sizeof(kind), LINE)
        self._contents: list[tuple[int, Bytes]] = []
        self.memory: Bytes = np.empty(0, np.uint8)

    def add(self, record: Record, field: str, content: NDArray[Any] | int) -> slice:
        """Make room for a part of the header or a record in it: an array, or so many zero bytes.

        Gives where that will lie in `memory`.
        """
        start, length = self.size, content if isinstance(content, int) else content.nbytes
        setattr(record, field, start - ctypes.addressof(record) + ctypes.addressof(self.header))
        if not isinstance(content, int):
            self._contents.append((start, np.ravel(content).view(np.uint8)))
        self.size += round_up(length, LINE)
        return slice(start, start + length)

    def allocate(self, sparse: bool = False) -> None:
        """Make `memory`, in which `header` then lies. If `sparse`, unused pages cost nothing."""
        # A kernel may read one vector past a part's last element.
        self.size += LINE
        self.memory = unwritten(self.size) if sparse else np.zeros(self.size, np.uint8)
        for start, content in [(0, numbers(self.header, np.uint8)), *self._contents]:
            self.memory[start : start + len(content)] = content
        self.header, self._contents = type(self.header).from_buffer(self.memory.data), []


def seal(memory: Bytes, kind: int, checked: int) -> None:
    """Have the engine accept a block, for as long as its first `checked` bytes stay as they are."""
    found = at.Seal.from_buffer(memory.data)
    found.kind, found.engine, found.size, found.checked = kind, fingerprint(), len(memory), checked
    found.checksum = zlib.crc32(memory[ctypes.sizeof(ctypes.c_uint32) : checked].data)


def checked(result: int) -> int:
    """What an entry point gave, unless it refused. Python checks users' input before that."""
    if result < 0:
        raise TalkheadError(f"The engine refused a call ({result}). Install talkhead again.")
    return result


def open_head(face: Block[at.Face], painters: int = 1) -> at.Head:
    """A new head, whose memory costs nothing until it is used. The caller keeps the face alive."""
    size = face.header.head_size + painters * PAINTER_SIZE
    head = at.Head.from_buffer(unwritten(size).data)
    checked(entry("open")(ctypes.byref(head), size, ctypes.byref(face.header), face.size))
    return head
