"""Laying frames in a screen's memory: fitting, centring, turning and packing only what changed."""

import math

import numpy as np
from PIL import Image

from talkhead.errors import TalkheadError
from talkhead.face.relief import Relief
from talkhead.face.scene import add_scene, finish, lay_out_head
from talkhead.kernels.blocks import Block
from talkhead.kernels.layout import Face
from talkhead.kernels.paint.layout import BASES
from talkhead.outputs.changes import differences
from talkhead.rect import Rect
from talkhead.render.crew import thread_count
from talkhead.render.frame import Frame, Pixels
from talkhead.render.renderer import DrawnFrame
from talkhead.render.scene import RGB, PixelFormat, Scene, Target

ROTATIONS = (0, 90, 180, 270)

# Marking one more rectangle takes about as long as painting this many pixels.
_RECT_COST = 4000
_MARGIN = 16


def fitted_size(size: tuple[int, int], room: tuple[int, int]) -> tuple[int, int]:
    """The largest size of the same shape that fits in `room`."""
    scale = min(room[0] / size[0], room[1] / size[1])
    return max(round(size[0] * scale), 1), max(round(size[1] * scale), 1)


def turned_size(size: tuple[int, int], rotate: int) -> tuple[int, int]:
    """A width and height after turning by `rotate` degrees."""
    if rotate not in ROTATIONS:
        raise TalkheadError(f"rotate must be 0, 90, 180 or 270 degrees, not {rotate!r}.")
    return (size[1], size[0]) if rotate % 180 else size


def turned(rect: Rect, size: tuple[int, int], rotate: int) -> Rect:
    """Where a rectangle on a screen of `size` goes when that is turned clockwise by `rotate`."""
    width, height = size
    for _ in range(rotate // 90):
        rect = Rect(height - rect.bottom, rect.left, height - rect.top, rect.right)
        width, height = height, width
    return rect


class Screen:
    """A device's `memory`, as rows x columns x bytes, on which frames are centred on black.

    A renderer's frames are painted straight into it. Any other pixels, such as a copy that has
    been drawn on, are compared with the last. With `enlarge`, a small frame grows to fit.
    With `repair`, each so many frames between them write the whole screen again.
    So many `threads` paint it, or with None as many as repay it.
    """

    def __init__(
        self,
        memory: Pixels,
        rotate: int = 0,
        layout: PixelFormat = RGB,
        enlarge: bool = False,
        repair: int = 0,
        threads: int | None = 1,
    ) -> None:
        self.memory, self._layout, self._enlarge = memory, layout, enlarge
        self.size = turned_size((memory.shape[1], memory.shape[0]), rotate)
        self._rotate, self._threads = int(rotate), thread_count(threads, math.prod(self.size))
        self._pictures: _PictureScene | None = None
        self._repair, self._shown = repair, 0
        self.forget()

    def forget(self) -> None:
        """Make the next frame cover the whole screen."""
        self._scene: Scene | None = None

    def show(self, frame: Frame) -> bool:
        """Bring the memory to a frame, and say whether any of it was written."""
        self._is_new, self._shown = False, self._shown + 1
        if self._shown == self._repair:
            self._shown = 0
            if self._scene is not None:
                self._blacken()
        if isinstance(frame, DrawnFrame) and not frame.is_lent:
            scene = frame.renderer.scene
            if scene is self._scene:
                return frame.renderer.paint(frame, self._target) > 0
            if self._fitted(scene.size) == scene.size:
                return frame.renderer.paint(frame, self._target_for(scene)) > 0
        return self._target_for(self._picture_scene(frame.pixels)).paint() > 0

    def changed(self) -> list[Rect]:
        """The parts of the memory that the last `show` wrote."""
        if self._is_new:
            return [Rect(0, 0, *self.memory.shape[1::-1])]
        placed = (rect.moved(*self._place[:2]) for rect in self._target.painted())
        return [turned(rect, self.size, self._rotate) for rect in placed]

    def _fitted(self, size: tuple[int, int]) -> tuple[int, int]:
        spare = min(self.size[0] - size[0], self.size[1] - size[1])
        return fitted_size(size, self.size) if spare < 0 or (spare and self._enlarge) else size

    def _target_for(self, scene: Scene) -> Target:
        if scene is not self._scene:
            left, top = (
                (room - side) // 2 for room, side in zip(self.size, scene.size, strict=True)
            )
            self._place = Rect(0, 0, *scene.size).moved(left, top)
            memory = self.memory[turned(self._place, self.size, self._rotate).slices]
            self._target = Target(
                scene, memory, self._layout, self._rotate // 90, self._repair, self._threads
            )
            self._scene, self._is_new = scene, True
            self._blacken()
        return self._target

    def _blacken(self) -> None:
        left, top, right, bottom = turned(self._place, self.size, self._rotate)
        black = list(self._layout.opaque.to_bytes(4, "little")[: self.memory.shape[2]])
        for side in np.s_[:top], np.s_[bottom:], np.s_[:, :left], np.s_[:, right:]:
            self.memory[side] = black if self._layout.opaque else 0

    def _picture_scene(self, pixels: Pixels) -> Scene:
        if pixels.dtype != np.uint8 or pixels.shape[2:] not in ((3,), (4,)) or not pixels.size:
            raise TalkheadError("A frame's pixels must be height x width x 3 or 4, of type uint8.")
        if pixels.shape[2] == 4:
            pixels = np.asarray(Image.fromarray(pixels).convert("RGBa"))[..., :3]
        size = self._fitted((pixels.shape[1], pixels.shape[0]))
        if size < pixels.shape[1::-1] or size[1] < len(pixels):
            pixels = np.asarray(Image.fromarray(pixels).resize(size, Image.Resampling.BILINEAR))
        if self._pictures is None or self._pictures.shape != pixels.shape:
            self._pictures = _PictureScene(pixels.shape, size)
        return self._pictures.take(pixels)


class _PictureScene:
    """A scene whose canvas is whatever pixels it was last given."""

    def __init__(self, shape: tuple[int, ...], size: tuple[int, int]) -> None:
        self.shape, self._enlargement = shape, max(size) / max(shape[:2])
        inner = Rect(0, 0, shape[1], shape[0])
        canvas = inner.grown(_MARGIN, 2 * _MARGIN).rounded_up(_MARGIN, _MARGIN)
        (width, height), block = canvas.size, Block(Face)
        bases = np.zeros((BASES, 2, height // _MARGIN + 1, width // _MARGIN + 1), np.int16)
        flat = Relief(4, bases, np.zeros((height // _MARGIN, 4), np.int32))
        rows = add_scene(block, size, canvas, self._enlargement, flat, Rect(0, 0, 0, 0), False)
        lay_out_head(block.header, 0, 0)
        finish(block)
        planes = block.memory[rows].reshape(height, 3, width).transpose(0, 2, 1)
        self._padded = planes[inner.grown(2, 2).within(canvas).slices]
        self._shown, self._scene = np.zeros(shape, np.uint8), Scene(block)

    def take(self, pixels: Pixels) -> Scene:
        for rect in differences(self._shown, pixels, _RECT_COST):
            self._shown[rect.slices] = self._padded[rect.moved(2, 2).slices] = pixels[rect.slices]
            # The filter reads two pixels past each edge.
            for lines in (self._padded, self._padded.swapaxes(0, 1)):
                lines[:2], lines[-2:] = lines[2], lines[-3]
            reach = rect if self._enlargement == 1 else rect.grown(3, 3)
            self._scene.touch(Rect(*(round(edge * self._enlargement) for edge in reach)))
            self._scene.draw()
        self._scene.draw()
        return self._scene
