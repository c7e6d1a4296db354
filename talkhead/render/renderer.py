"""Drawing poses, one after another, changing only what moves."""

import os
from collections.abc import Callable
from threading import RLock
from typing import TYPE_CHECKING

import numpy as np

from talkhead.errors import check_type
from talkhead.face.face import Face
from talkhead.face.mouth import Mouth
from talkhead.kernels.draw.mouth_layout import DRAWN
from talkhead.kernels.loader import bind
from talkhead.motion.pose import Pose
from talkhead.pose_layout import EYE_PART, HEAD_PART, MOUTH_PART, POSE_SIZE
from talkhead.rect import Rect
from talkhead.render.drawn import show_as_drawn
from talkhead.render.frame import Frame, Pixels
from talkhead.render.scene import RGB, RGBA, Scene, Target, rects_of

if TYPE_CHECKING:
    from talkhead.speech.captions import Caption

Captions = bool | str | os.PathLike[str]
"""Whether to draw captions, or the file of the font to draw them in."""

_MOUTH, _EYES = range(2)
_MOUTH_BYTES, _EYE_BYTES = slice(4 * MOUTH_PART.stop), slice(4 * EYE_PART.start, 4 * EYE_PART.stop)


class Renderer:
    """Draws one face on a canvas of its own."""

    def __init__(self, face: Face, captions: Captions = False) -> None:
        check_type(face, Face, "A Renderer needs a Face")
        self.face = face
        self.prefers_holding = False
        """Set by a screen that cannot take a head that always moves."""
        self.turning_cost = 0.0
        """Seconds that a screen has lately taken to show a frame in which the head moved."""
        self.head_moved = False
        self._lock = RLock()
        self._pose = np.zeros(POSE_SIZE, np.int32)
        self._pose_bytes = self._pose.data.cast("B")
        self._posed: bytes | None = None
        box, canvas = face.canvas.box, face.canvas.lend(self)
        matte = face.matte.lend(self) if face.matte else None
        self._mouths = [self._bind_mouth(face.mouth, canvas)]
        if face.matte_mouth and matte is not None:
            self._mouths.append(self._bind_mouth(face.matte_mouth, matte))
        origin, backdrop = (-box.left, -box.top), face.backdrop
        self.scene = Scene(
            face.size,
            canvas,
            origin,
            face.enlargement,
            face.relief,
            matte,
            backdrop,
            self._pose[HEAD_PART],
        )
        # The last strip of each row spills into one more column.
        self.scene.set_region(_MOUTH, face.mouth.box.grown(0, 1).within(box))
        self._draw_eyes: Callable[[], int] | None = None
        if eyes := face.eyes:
            self.scene.set_region(_EYES, eyes.box.within(box))
            buffers = eyes.pictures, canvas[eyes.box.within(box).slices], eyes.new_work()
            self._draw_eyes = bind("draw_eyes", eyes.table, self._pose[EYE_PART], *buffers)
        self._targets: dict[bool, Target] = {}
        self._is_first = True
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
            self.head_moved = self._take(frame)
            frame.changes = self.scene.take_changes()
            if self._is_first:
                frame.changes = np.array([0, 0, *self.face.size], np.int32).tobytes()
                self._is_first = False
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

    def _take(self, frame: "DrawnFrame") -> bool:
        """Bring the canvas and the scene to a frame, and say whether that moved the head."""
        state, before, regions = frame.state, self._posed, 0
        if self._painter is not None and frame.caption is not self._caption:
            self.scene.set_caption(*(self._painter.paint(frame.caption) or (None, None)))
            self._caption = frame.caption
        elif state == before:
            return False
        self._posed, self._pose_bytes[:] = None, state
        if self._draw_eyes and (before is None or state[_EYE_BYTES] != before[_EYE_BYTES]):
            while (missing := self._draw_eyes()) != DRAWN:
                self.face.load_layer(missing)
            regions = 1 << _EYES
        if before is None or state[_MOUTH_BYTES] != before[_MOUTH_BYTES]:
            for draw_mouth in self._mouths:
                while (missing := draw_mouth()) != DRAWN:
                    self.face.load_shape(missing)
            regions |= 1 << _MOUTH
        self._posed = state
        return self.scene.update(regions)

    def _bind_mouth(self, mouth: Mouth, canvas: Pixels) -> Callable[[], int]:
        return bind(
            "draw_mouth",
            *(mouth.sizes, mouth.geometry, mouth.shapes, mouth.textures, mouth.insides),
            *(self._pose, mouth.new_work(), np.zeros_like(mouth.textures[0])),
            canvas[mouth.box.within(self.face.canvas.box).slices],
            np.array(canvas.strides[:1], np.int32),
        )


class DrawnFrame(Frame):
    """A frame whose pixels are painted only if they are asked for. A display paints its own."""

    __slots__ = ("caption", "changes", "is_copy", "is_lent", "renderer", "state")

    def __init__(
        self, renderer: Renderer, pose: Pose, time: float, copy: bool, caption: "Caption | None"
    ) -> None:
        self.renderer, self.pose, self.time = renderer, pose, time
        self.is_copy, self.caption = copy, caption
        values = pose.values
        if drawings := renderer.face.drawings:
            show_as_drawn(values := values.copy(), drawings)
        self.state, self.changes = values.tobytes(), b""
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
