"""The served pictures. Each is drawn and encoded only on demand, and once for all its viewers."""

import asyncio
import io
import struct
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property
from math import log, sqrt
from weakref import WeakValueDictionary

import numpy as np
from PIL import Image

from talkhead.errors import TalkheadError
from talkhead.face.face import Face
from talkhead.face.manifest import MAX_SIDE
from talkhead.playback.head import Head
from talkhead.rect import Rect
from talkhead.render.frame import Frame, Pixels
from talkhead.render.renderer import Captions, Renderer

Size = tuple[int, int]

MOST_PIXELS = 1920 * 1080
MAX_SIZES = 3
"""Windows of further sizes share the picture that is nearest in shape."""

_QUALITY = 88
# A patch on the edges of JPEG's blocks is encoded as it would be within the whole picture.
_BLOCK = 16
# A head is narrower than its shoulders, so each of these strips has a patch of its own.
_STRIPS = 4
# A viewer of a still face is answered after so long, since its window may have changed.
_LONGEST_WAIT = 1.0
# One thread does all the drawing, so that neither the event loop nor the screen waits for it.
_painter = ThreadPoolExecutor(1, "pictures")


class PictureFeed:
    """The frames that `draw` gives of a face, at most `fps` times a second."""

    def __init__(self, face: Face, draw: Callable[[], Frame], fps: float) -> None:
        self.size, self.mouth = face.size, face.mouth_reach
        self._draw, self._interval = draw, 1 / fps
        self._number, self._due = 0, 0.0
        self._encoded: dict[str, bytes] = {}

    async def after(self, seen: int, as_patches: bool) -> tuple[int, bytes]:
        """The number and content of a picture newer than `seen`, or the same one after a while.

        It is a JPEG, or what a page needs to bring the picture that it has seen up to date. Each
        patch is its left and top (uint16), two lengths (uint32), and then those two files: a JPEG,
        and a matte that is empty unless the background is transparent.
        """
        loop, deadline = asyncio.get_running_loop(), time.monotonic() + _LONGEST_WAIT
        while True:
            number, content = await loop.run_in_executor(_painter, self._newest, seen, as_patches)
            if number != seen or self._due > deadline:
                return number, content
            await asyncio.sleep(self._due - time.monotonic())

    def _newest(self, seen: int, as_patches: bool) -> tuple[int, bytes]:
        if (now := time.monotonic()) >= self._due or not self._number:
            self._due = max(self._due + self._interval, now + self._interval / 2)
            if (frame := self._draw()).dirty:
                self._frame, self._number, self._encoded = frame, self._number + 1, {}
        if seen == self._number and as_patches:
            return seen, b""
        kind = "jpeg" if not as_patches else "changes" if seen == self._number - 1 else "whole"
        if kind not in self._encoded:
            pixels, whole = self._frame.pixels, Rect(0, 0, *self.size)
            if as_patches:
                boxes = _boxes(self._frame.dirty, whole) if kind == "changes" else [whole]
                self._encoded[kind] = b"".join(_patch(box, _copied(pixels, box)) for box in boxes)
            else:
                self._encoded[kind] = _jpeg(_on_white(_copied(pixels, whole)))
        return self._number, self._encoded[kind]


class Pictures:
    """The feeds of one head. `load` gives its face at a size of up to `most_pixels`."""

    def __init__(
        self,
        head: Head,
        fps: float,
        captions: Captions,
        load: Callable[[Size], Face],
        most_pixels: int,
    ) -> None:
        self._head, self._fps, self._captions = head, fps, captions
        self._load, self._most_pixels = load, most_pixels
        self._feeds: WeakValueDictionary[Size, PictureFeed] = WeakValueDictionary()
        self._loading = asyncio.Lock()

    @cached_property
    def usual(self) -> PictureFeed:
        """At the head's own size, with any captions that it draws."""
        return self._feed(self._head.face, self._captions)

    async def for_window(self, window: Size | None) -> PictureFeed:
        """In the shape of a page's window. It is freed with its last viewer."""
        face = self._head.face
        width, height = window or face.size
        scale = min(1, sqrt(self._most_pixels / (width * height)), MAX_SIDE / max(width, height))
        size = round(width * scale), round(height * scale)
        async with self._loading:
            if size in self._feeds or len(self._feeds) >= MAX_SIZES:
                feeds = self._feeds.values()
                return self._feeds.get(size) or min(feeds, key=lambda f: _unlike(f.size, size))
            # A window may be too small for a face, or the face's files may have gone.
            with suppress(TalkheadError):
                face = face if size == face.size else await asyncio.to_thread(self._load, size)
            feed = self._feeds[size] = self._feed(face, captions=False)
            return feed

    def _feed(self, face: Face, captions: Captions) -> PictureFeed:
        head, draw = self._head, Renderer(face, captions).draw
        return PictureFeed(face, lambda: draw(head.pose(), 0.0, False, head.caption), self._fps)


def _unlike(one: Size, other: Size) -> float:
    return abs(log(one[0] * other[1] / (one[1] * other[0])))


def _boxes(changes: Sequence[Rect], whole: Rect) -> Iterator[Rect]:
    """Cover the changes with a box in each strip."""
    blocks = np.array(changes)
    blocks[:, :2] -= blocks[:, :2] % _BLOCK
    blocks[:, 2:] += -blocks[:, 2:] % _BLOCK
    step = -(-whole.bottom // (_STRIPS * _BLOCK)) * _BLOCK
    for top in range(0, whole.bottom, step):
        strip = Rect(0, top, whole.right, min(top + step, whole.bottom))
        inside = blocks[(blocks[:, 1] < strip.bottom) & (blocks[:, 3] > top)]
        if len(inside):
            around = Rect(*inside[:, :2].min(0).tolist(), *inside[:, 2:].max(0).tolist())
            yield from filter(None, [around.overlap(strip)])


def _copied(pixels: Pixels, box: Rect) -> Image.Image:
    # Read in place, row by row. Image.fromarray would first make a copy of its own.
    _, width, channels = pixels.shape
    mode, stride = "RGBA"[:channels], width * channels
    rows = pixels.reshape(-1)[box.top * stride + box.left * channels :]
    return Image.frombytes(mode, box.size, rows.data, "raw", mode, stride)


def _on_white(image: Image.Image) -> Image.Image:
    if image.mode == "RGB":
        return image
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)


def _patch(box: Rect, image: Image.Image) -> bytes:
    files = _jpeg(image), _matte(image) if image.mode == "RGBA" else b""
    return b"".join([struct.pack("<HHII", box.left, box.top, *map(len, files)), *files])


def _jpeg(image: Image.Image) -> bytes:
    file = io.BytesIO()
    (image if image.mode == "RGB" else image.convert("RGB")).save(file, "JPEG", quality=_QUALITY)
    return file.getvalue()


def _matte(image: Image.Image) -> bytes:
    """A PNG of the alpha alone. With a JPEG, it takes a fifth of the time of one WebP."""
    file, alpha, levels = io.BytesIO(), image.getchannel("A"), bytes(range(256))
    alpha.putpalette(bytes(3 * len(levels)))
    alpha.save(file, "PNG", transparency=levels, compress_level=1)
    return file.getvalue()
