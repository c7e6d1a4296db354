"""Refusing a face or a speech that is cut off, damaged or made for another engine."""

import zlib

import numpy as np

from talkhead.kernels import layout as at
from talkhead.kernels.catalogue import fingerprint
from talkhead.kernels.dialect import kernel, stage, table
from talkhead.kernels.fields import address, cast
from talkhead.kernels.layout import Head, Seal

_ENGINE = fingerprint()
_ALL_BITS = 0xFFFFFFFF
_CRC = table(np.array([zlib.crc32(bytes([n]), _ALL_BITS) ^ _ALL_BITS for n in range(256)], "u4"))
_SEAL_SIZE, _FIRST_CHECKED = np.dtype(Seal).itemsize, Seal.kind.offset  # type: ignore[attr-defined]


@kernel
def is_placed(start: int) -> bool:
    """Whether a block can lie at this address."""
    return start != 0 and start % at.ALIGNMENT == 0


@stage
def check(seal: Seal, size: int, kind: int) -> int:
    """OK, or what is wrong with a block of `size` bytes."""
    if not is_placed(address(seal)):
        return at.BAD_ARGUMENT
    if size < _SEAL_SIZE:
        return at.CUT_OFF
    if seal.kind != kind or seal.checked > seal.size:
        return at.DAMAGED
    if seal.size > size:
        return at.CUT_OFF
    content, remainder = cast(np.uint8, seal), np.uint32(_ALL_BITS)
    for byte in range(_FIRST_CHECKED, max(seal.checked, _SEAL_SIZE)):
        remainder = np.uint32(_CRC[np.uint8(remainder) ^ content[byte]] ^ np.uint32(remainder >> 8))
    if np.int64(remainder) ^ _ALL_BITS != seal.checksum:
        return at.DAMAGED
    return at.OK if seal.engine == _ENGINE else at.OTHER_VERSION


@kernel
def is_open(head: Head) -> bool:
    """Whether `open` has made a head of this memory."""
    return is_placed(address(head)) and head.opened == at.HEAD + address(head)
