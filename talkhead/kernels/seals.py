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
# What each value of each byte of a word adds to a CRC-32.
_WORDS = [(value << 8 * byte).to_bytes(4, "little") for byte in range(4) for value in range(256)]
_CRC = table(np.array([zlib.crc32(word, _ALL_BITS) ^ _ALL_BITS for word in _WORDS], "u4"))
_SEAL_SIZE = np.dtype(Seal).itemsize


@kernel
def _checksum(seal: Seal) -> int:
    words, remainder = cast(np.uint32, seal), np.uint32(_ALL_BITS)
    for number in range(1, max(seal.checked, _SEAL_SIZE) >> 2):
        word, remainder = np.uint32(remainder ^ words[number]), np.uint32(0)
        for byte in range(4):
            remainder = np.uint32(remainder ^ _CRC[256 * byte + np.uint8(word >> 8 * byte)])
    return int(np.int64(remainder)) ^ _ALL_BITS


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
    if _checksum(seal) != seal.checksum:
        return at.DAMAGED
    return at.OK if seal.engine == _ENGINE else at.OTHER_VERSION


@kernel
def is_open(head: Head) -> bool:
    """Whether `open` has made a head of this memory."""
    return is_placed(address(head)) and head.opened == at.HEAD + address(head)
