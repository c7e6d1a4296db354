"""Drawing poses, one after another, changing only what moves."""

import os
from threading import RLock
from typing import TYPE_CHECKING

import numpy as np

from talkhead.errors import check_type
from talkhead.face.face import Face
from talkhead.kernels.layout import DRAWN, NEEDS_LAYER, NEEDS_SHAPE
from talkhead.motion.pose import Pose
from talkhead.rect import Rect
from talkhead.render.frame import Frame, Pixels
from talkhead.render.scene import RGB, RGBA, Scene, Target, rects_of

if TYPE_CHECKING:
    from talkhead.speech.captions import Caption

Captions = bool | str | os.PathLike[str]
"""Whether to draw captions, or the file of the font to draw them in."""


class Renderer:
    """Draws one face on a canvas of its own."""

    def __init__(self, face: Face, captions: Captions = False) -> None:
        check_type(face, Face, "A Renderer needs a Face")
        self.face, self.scene = face, Scene(face.block)
        self._lock = RLock()
        self._pose = memoryview(self.scene.head.pose).cast("B")
        self._posed: bytes | None = None
        self._targets: dict[bool, Target] = {}
        self._caption: Caption | None = None
        self._painter = None
        if captions is not False:
            from talkhead.render.captions import CaptionPainter

            font = None if captions is True else captions
            self._painter = CaptionPainter(face.size, face.mouth_reach, font)

    def draw(
        self, pose: Pose, time: float = 0.0, copy: bool = True, caption: "Caption | None" = None
    ) -> Frame:
        """Draw a pose. Unless `copy` is set, the next frame overwrites this one's pixels."""
        check_type(pose, Pose, "draw needs a Pose")
        frame = DrawnFrame(self, pose, time, copy, caption)
        with self._lock:
            self._take(frame)
            frame.changes = self.scene.take_changes()
        return frame

    def paint(self, frame: "DrawnFrame", target: Target) -> int:
        """Bring a target of `scene` to one of this renderer's frames. Gives the tiles painted."""
        with self._lock:
            self._take(frame)
            return target.paint()

    def pixels(self, frame: "DrawnFrame") -> Pixels:
        """Paint a frame as plain pixels."""
        with self._lock:
            # Copies are made apart, so that they never disturb a view.
            if (target := self._targets.get(frame.is_copy)) is None:
                (width, height), channels = self.face.size, self.face.channels
                memory = np.empty((height, width, channels), np.uint8)
                target = Target(self.scene, memory, RGBA if channels == 4 else RGB)
                self._targets[frame.is_copy], memory.flags.writeable = target, False
            self.paint(frame, target)
            return target.memory.copy() if frame.is_copy else target.memory

    def _take(self, frame: "DrawnFrame") -> None:
        """Bring the scene to a frame."""
        if self._painter is not None and frame.caption is not self._caption:
            self.scene.set_caption(*(self._painter.paint(frame.caption) or (None, None)))
            self._caption = frame.caption
        elif frame.state == self._posed:
            return
        self._posed, self._pose[:] = None, frame.state
        while (needs := self.scene.draw()) != DRAWN:
            if needs >= NEEDS_SHAPE:
                self.face.load_shape(needs - NEEDS_SHAPE)
            else:
                self.face.load_layer(needs - NEEDS_LAYER)
        self._posed = frame.state


class DrawnFrame(Frame):
    """A frame whose pixels are painted only if they are asked for. A display paints its own."""

    __slots__ = ("caption", "changes", "is_copy", "is_lent", "renderer", "state")

    def __init__(
        self, renderer: Renderer, pose: Pose, time: float, copy: bool, caption: "Caption | None"
    ) -> None:
        self.renderer, self.pose, self.time = renderer, pose, time
        self.is_copy, self.caption = copy, caption
        self.state, self.changes = pose.values.tobytes(), b""
        self.is_lent = False
        """Whether the caller has had pixels that it may have drawn on."""

    @property
    def pixels(self) -> Pixels:
        """See Frame."""
        if not self.is_lent:
            self._pixels, self.is_lent = self.renderer.pixels(self), self.is_copy
        return self._pixels

    @property
    def dirty(self) -> tuple[Rect, ...]:
        """See Frame."""
        return rects_of(self.changes)
