"""One drawn picture."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from talkhead.motion.pose import Pose
from talkhead.rect import Rect

Pixels = NDArray[np.uint8]


class Frame:
    """The face at one instant, `time` seconds from the start."""

    __slots__ = ("_dirty", "_pixels", "pose", "time")

    def __init__(self, time: float, pixels: Pixels, dirty: tuple[Rect, ...], pose: Pose) -> None:
        self.time, self._pixels, self._dirty, self.pose = time, pixels, dirty, pose

    @property
    def pixels(self) -> Pixels:
        """Height x width x RGB, contiguous. A transparent background gives straight RGBA.

        Unless it was copied, it is a read-only view that the next frame overwrites.
        """
        return self._pixels

    @property
    def dirty(self) -> tuple[Rect, ...]:
        """Where it may differ from the frame before. The first frame is dirty all over."""
        return self._dirty

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return Frame, (self.time, self.pixels, self.dirty, self.pose)
