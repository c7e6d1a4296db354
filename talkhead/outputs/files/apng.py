"""Animated PNG, written frame by frame. Pillow's own writer would keep every frame."""

import struct
import zlib
from itertools import count
from pathlib import Path

import numpy as np

from talkhead.files import whole_file
from talkhead.outputs.files.clip import Clip
from talkhead.outputs.files.pages import CORNER, pages
from talkhead.outputs.files.progress import Progress
from talkhead.render.frame import Pixels

_KEEP_AND_REPLACE = bytes(2)
_ENDLESS = 0
_HEADER_BYTES = 33
_START = b"\x89PNG\r\n\x1a\n"
_COLOUR_TYPES = {3: 2, 4: 6}
_LESS_THE_ROW_ABOVE = 2


def write(clip: Clip, path: Path, progress: Progress | None) -> None:
    """Write a lossless looping PNG. A program that cannot animate it shows the first frame."""
    serials = (serial.to_bytes(4) for serial in count())
    with whole_file(path) as scratch, scratch.open("wb") as file:
        for number, page in enumerate(pages(clip, 1, progress)):
            rect = page.changed or CORNER
            data = _compressed(page.pixels[rect.slices])
            if not number:
                file.write(_header(page.pixels) + _chunk(b"acTL", bytes(8)))
            place = struct.pack(">4I2H", *rect.size, rect.left, rect.top, page.ticks, 1000)
            file.write(_chunk(b"fcTL", next(serials) + place + _KEEP_AND_REPLACE))
            file.write(_chunk(b"fdAT", next(serials) + data) if number else _chunk(b"IDAT", data))
        file.write(_chunk(b"IEND"))
        file.seek(_HEADER_BYTES)
        file.write(_chunk(b"acTL", struct.pack(">II", number + 1, _ENDLESS)))


def still(pixels: Pixels, text: bytes) -> bytes:
    """A PNG of one picture, with a note."""
    content = _chunk(b"tEXt", text) + _chunk(b"IDAT", _compressed(pixels))
    return _header(pixels) + content + _chunk(b"IEND")


def _header(pixels: Pixels) -> bytes:
    height, width, channels = pixels.shape
    return _START + _chunk(
        b"IHDR", struct.pack(">2I2B3x", width, height, 8, _COLOUR_TYPES[channels])
    )


def _compressed(pixels: Pixels) -> bytes:
    """With one filter for all rows. Pillow tries each, which takes twice as long to save 5%."""
    rows = pixels.reshape(len(pixels), -1)
    filtered = np.insert(rows, 0, _LESS_THE_ROW_ABOVE, axis=1)
    filtered[1:, 1:] -= rows[:-1]
    packer = zlib.compressobj(strategy=zlib.Z_RLE)
    return packer.compress(filtered.data) + packer.flush()


def _chunk(name: bytes, content: bytes = b"") -> bytes:
    return len(content).to_bytes(4) + name + content + zlib.crc32(name + content).to_bytes(4)
