"""Animated WebP, written frame by frame. Pillow's own writer would keep the whole file."""

from io import BytesIO
from pathlib import Path

# Naming the plug-in spares Pillow from loading all the others in search of it.
from PIL import Image, WebPImagePlugin

from talkhead.errors import TalkheadError
from talkhead.files import whole_file
from talkhead.outputs.files.clip import Clip
from talkhead.outputs.files.pages import CORNER, pages
from talkhead.outputs.files.progress import Progress
from talkhead.rect import Rect, round_up
from talkhead.render.frame import Pixels

MAX_BYTES = 2**32 - 2
_QUALITY = 88
_EFFORT = 2
_BLOCK = 16
_RIFF_HEADER_BYTES = 12
_EXTENDED_HEADER_BYTES = 18
_IS_ANIMATED, _HAS_ALPHA = 0x02, 0x10
_REPLACE_PIXELS = b"\x02"
_NO_BACKGROUND_AND_ENDLESS = bytes(6)


def write(clip: Clip, path: Path, progress: Progress | None) -> None:
    """Write a looping WebP in which each frame replaces only the blocks that change."""
    width, height = clip.size
    with whole_file(path) as scratch, scratch.open("wb") as file:
        file.seek(_RIFF_HEADER_BYTES + _EXTENDED_HEADER_BYTES)
        file.write(_chunk(b"ANIM", _NO_BACKGROUND_AND_ENDLESS))
        for page in pages(clip, 1, progress):
            rect = _whole_blocks(page.changed or CORNER, width, height)
            across, down = rect.size
            place = _numbers(rect.left // 2, rect.top // 2, across - 1, down - 1, page.ticks)
            file.write(_chunk(b"ANMF", place + _REPLACE_PIXELS + _encode(page.pixels[rect.slices])))
            if file.tell() > MAX_BYTES:
                raise TalkheadError(f"{path}: WebP holds at most 4 GB. Write .mp4 or .webm.")
        length = file.tell() - 8
        file.seek(0)
        file.write(b"RIFF" + length.to_bytes(4, "little") + b"WEBP")
        flags = _IS_ANIMATED | (_HAS_ALPHA if page.pixels.shape[2] == 4 else 0)
        file.write(_chunk(b"VP8X", flags.to_bytes(4, "little") + _numbers(width - 1, height - 1)))


def _whole_blocks(rect: Rect, width: int, height: int) -> Rect:
    # On the codec's own grid, still skin is coded much the same each time and does not shimmer.
    left, top, right, bottom = rect
    return Rect(
        left - left % _BLOCK,
        top - top % _BLOCK,
        min(width, round_up(right, _BLOCK)),
        min(height, round_up(bottom, _BLOCK)),
    )


def _encode(pixels: Pixels) -> bytes:
    still = BytesIO()
    Image.fromarray(pixels).save(
        still, WebPImagePlugin.WebPImageFile.format, quality=_QUALITY, method=_EFFORT
    )
    chunks = still.getvalue()[_RIFF_HEADER_BYTES:]
    return chunks[_EXTENDED_HEADER_BYTES:] if chunks.startswith(b"VP8X") else chunks


def _chunk(name: bytes, content: bytes) -> bytes:
    return name + len(content).to_bytes(4, "little") + content + bytes(len(content) % 2)


def _numbers(*values: int) -> bytes:
    return b"".join(value.to_bytes(3, "little") for value in values)
