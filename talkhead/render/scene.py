"""A head's picture, and the memory that it is painted into."""

from ctypes import byref, sizeof
from functools import partial
from typing import NamedTuple

import numpy as np

from talkhead.kernels import layout
from talkhead.kernels.blocks import Block, fill, open_head
from talkhead.kernels.common import Box
from talkhead.kernels.loader import entry, pointer
from talkhead.kernels.paint import layout as at
from talkhead.rect import Rect
from talkhead.render.crew import Crew
from talkhead.render.frame import Pixels


class PixelFormat(NamedTuple):
    """How a pixel lies in a little-endian word: the offset and length of each channel's bits."""

    red: tuple[int, int]
    green: tuple[int, int]
    blue: tuple[int, int]
    opaque: int = 0
    """Bits that are always set."""


RGB = PixelFormat((0, 8), (8, 8), (16, 8))
RGBA = RGB._replace(opaque=-1)
"""Straight alpha in the fourth byte."""
BGRX = PixelFormat((16, 8), (8, 8), (0, 8))
RGB565 = PixelFormat((11, 5), (5, 6), (0, 5))
_FAST_FORMATS = {
    (RGB, 3): at.RGB,
    (RGBA, 4): at.RGBA,
    (BGRX, 4): at.BGRX,
    (BGRX._replace(opaque=0xFF << 24), 4): at.BGRX,
    (RGB565, 2): at.RGB565,
}
_WORDS = {2: at.WORDS_16, 3: at.WORDS_24, 4: at.WORDS_32}


class Scene:
    """One of the engine's heads, used only to draw."""

    def __init__(self, face: Block[layout.Face]) -> None:
        self._face, self.head = face, open_head(face, layout.MOST_PAINTERS)
        self.size = face.header.scene.width, face.header.scene.height
        self.draw = partial(entry("draw"), byref(self.head))
        """Takes up `head.pose`. Gives DRAWN, or what the face must load first."""
        self._changes = _boxes(self.head.picture.changes, self.size)
        self._unchanged = bytes(self._changes)
        self._caption: Pixels | None = None

    def touch(self, rect: Rect) -> None:
        """Have the next `draw` count a part of the frame as changed."""
        picture = self.head.picture
        rect = rect.union(_rect(picture.stale)) if picture.stale.right else rect
        picture.stale = Box(*rect.overlap(Rect(0, 0, *self.size)) or ())

    def set_caption(self, rect: Rect | None, pixels: Pixels | None) -> None:
        """Lay straight RGBA over a part of the frame, from the next `draw` on."""
        picture = self.head.picture
        if self._caption is not None:
            self.touch(_rect(picture.caption))
        picture.caption, self._caption = Box(), None
        if rect is not None and pixels is not None:
            box = rect._replace(left=rect.left // at.BLOCK * at.BLOCK).rounded_up(at.BLOCK)
            self._caption = planes = np.zeros((box.size[1], 4, box.size[0]), np.uint8)
            planes.transpose(0, 2, 1)[rect.within(box).slices] = pixels
            picture.caption, picture.caption_pixels = Box(*box), planes.ctypes.data  # type: ignore[assignment]
            self.touch(box)

    def take_changes(self) -> bytes:
        """Where the frame has changed since the last call, for `rects_of`."""
        changes, self._changes[:] = bytes(self._changes), self._unchanged
        return changes


class Target:
    """Memory that a scene keeps up to date. It remembers which changes it has been given.

    With `repair`, so many calls of `paint` between them write all of it again, changed or not.
    """

    def __init__(
        self,
        scene: Scene,
        memory: Pixels,
        layout: PixelFormat,
        turns: int = 0,
        repair: int = 0,
        threads: int = 1,
    ) -> None:
        self.memory, self._scene = memory, scene
        (height, width, depth), pitch = memory.shape, memory.strides[0]
        kind = _FAST_FORMATS.get((layout, depth), _WORDS[depth])
        self._screens = [at.Screen(kind, pitch, turns, n, threads, repair) for n in range(threads)]
        for screen in self._screens:
            screen.opaque = layout.opaque
            fill(screen.drops, [max(8 - length, 0) for _, length in layout[:3]])
            fill(screen.offsets, [offset + max(length - 8, 0) for offset, length in layout[:3]])
        paint = partial(entry("paint"), byref(scene.head))
        size = (height - 1) * pitch + width * depth
        bands = [partial(paint, byref(screen), pointer(memory), size) for screen in self._screens]
        self.paint = bands[0] if threads == 1 else Crew(bands).paint
        """Paints what has changed, and gives the number of tiles."""

    def painted(self) -> tuple[Rect, ...]:
        """The parts of the frame that the last `paint` wrote."""
        boxes = (bytes(_boxes(screen.painted, self._scene.size)) for screen in self._screens)
        return tuple(rect for band in boxes for rect in rects_of(band))


def _rect(box: Box) -> Rect:
    return Rect(box.left, box.top, box.right, box.bottom)


def _boxes(boxes: object, size: tuple[int, int]) -> memoryview:
    """The bytes of those that a frame's rows of tiles have."""
    return memoryview(boxes).cast("B")[: -(-size[1] // at.TILE) * sizeof(Box)]  # type: ignore[arg-type]


def rects_of(boxes: bytes) -> tuple[Rect, ...]:
    """The rectangles in a box for each row of tiles. Those that line up are joined."""
    rects: list[Rect] = []
    edges = iter(memoryview(boxes).cast("i"))
    for left, top, right, bottom in zip(edges, edges, edges, edges, strict=True):
        if right and rects and rects[-1][::2] == (left, right) and rects[-1].bottom == top:
            rects[-1] = Rect(left, rects[-1].top, right, bottom)
        elif right:
            rects.append(Rect(left, top, right, bottom))
    return tuple(rects)
