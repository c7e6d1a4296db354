"""Where a face's picture lies on the canvas, and the canvas in the frame."""

import math

import numpy as np

from talkhead.face.points import Points
from talkhead.rect import Rect

PLACES = {"left": 0.0, "center": 0.5, "right": 1.0}
# On a tall screen, this share of the spare height goes above the head, and the rest is chest.
_HEADROOM = 0.12


class Placement:
    """The picture is fitted, never stretched, and stands on the frame's bottom edge.

    Mouth and eyes are drawn on a canvas that is never finer than the face's own pictures. A larger
    frame is enlarged from it. The two share their top left corner.
    """

    def __init__(
        self, picture: tuple[int, int], shown: Rect, frame: tuple[int, int], place: str, zoom: bool
    ) -> None:
        scale = min(wanted / have for wanted, have in zip(frame, shown.size, strict=True))
        self.enlargement = max(scale, 1.0)
        """The frame's pixels to one of the canvas's."""
        scale, (across, down) = min(scale, 1.0), (side / self.enlargement for side in frame)
        self.visible = Rect(0, 0, math.ceil(round(across, 6)), math.ceil(round(down, 6)))
        """The frame, on the canvas."""
        width, height = (max(round(side * scale), 1) for side in picture)
        self.scale: Points = np.array([width, height]) / picture
        spare_x, spare_y = across - shown.size[0] * scale, down - shown.size[1] * scale
        left = round(PLACES[place] * spare_x - shown.left * scale)
        top = round((0.5 if zoom else _HEADROOM) * spare_y - shown.top * scale)
        if zoom:
            left = max(min(left, 0), self.visible.right - width) if width >= across else left
            top = min(top, 0)
        top = max(top, self.visible.bottom - height)
        self.extent = Rect(left, top, left + width, top + height)
        """The picture, on the canvas."""

    def points(self, points: Points) -> Points:
        """Positions on the canvas, from positions in the base picture."""
        return np.asarray((points + 0.5) * self.scale - 0.5 + self.extent[:2])

    def rect(self, rect: Rect) -> Rect:
        """The pixels of the canvas that a rectangle of the base picture touches."""
        return _touched(np.tile(self.scale, 2) * rect).moved(*self.extent[:2])

    def in_frame(self, rect: Rect) -> Rect:
        """The pixels of the frame that a rectangle of the base picture touches."""
        return _touched(np.multiply(self.rect(rect), self.enlargement))

    def source_edges(self, rect: Rect) -> Points:
        """Where the edges of a rectangle of the canvas lie in the base picture."""
        return np.asarray(rect.within(self.extent) / np.tile(self.scale, 2))


def _touched(edges: Points) -> Rect:
    left, top, right, bottom = np.round(edges, 6).tolist()
    return Rect(math.floor(left), math.floor(top), math.ceil(right), math.ceil(bottom))
