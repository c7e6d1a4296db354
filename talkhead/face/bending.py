"""The mesh of a drawn mouth: one uncut grid for every drawing, which the anchors bend smoothly."""

import numpy as np

from talkhead.face import points as guide
from talkhead.face.geometry import MOST_BEND
from talkhead.face.points import Points
from talkhead.kernels.draw import mouth_layout as layout

# In bends: the room that a full bend needs, between the mouths and the edge of their box.
ROOM = 2.5
# The last row and column lie far outside, and hold still whatever is drawn past the edge.
_FAR = 64


class Bending:
    """Stands in for `Meshes`. A drawing whose anchors are not displaced is copied exactly."""

    def __init__(self, points: Points, size: tuple[int, int], unit: float) -> None:
        self._size, self._room = size, ROOM * MOST_BEND * unit
        lips = points[:, guide.ANCHOR_POINTS[:-1]].reshape(-1, 2)
        self._low = lips.min(axis=0)
        self._high = np.maximum(lips.max(axis=0), self._low + 1)
        x = np.append(np.linspace(0, size[0], layout.MESH_COLUMNS - 1), size[0] + _FAR)
        y = np.append(np.linspace(0, size[1], layout.MESH_ROWS - 2), size[1] + _FAR)
        # The rows on either side of the cut coincide, so it never opens.
        y = np.insert(y, layout.LOWER_LIP_ROW, y[layout.UPPER_LIP_ROW])
        self.canonical: Points = np.array(np.meshgrid(x, y))

    def of_shape(self, _points: Points) -> Points:
        """Every drawing lies on the same mesh."""
        return self.canonical

    def riders(self) -> Points:
        """For each anchor, the share of its displacement that each vertex takes in x and in y."""
        (left, right), (upper, lower) = self._shares(0), self._shares(1)
        columns, rows = left + right, upper + lower
        # Where there is less room, the bend is less, so that nothing folds.
        room = np.clip(np.array([self._low, self._size - self._high]) / self._room, 0, 1)
        across, (up, down) = room[:, 0].min(), room[:, 1]
        # The lips scale the drawing. Corners curve it only by as much as they leave its middle.
        curve = min(up, down) * rows * (right - left) ** 2 / np.maximum(columns, 1e-6) ** 2
        none = np.zeros_like(curve)
        return np.array(
            [
                (none, columns * (up * upper - curve / 2)),
                (none, columns * (down * lower - curve / 2)),
                (across * left * rows, left * curve),
                (across * right * rows, right * curve),
                (none, none),
            ]
        )

    def _shares(self, axis: int) -> tuple[Points, Points]:
        """How far each vertex follows the mouths' near edge along an axis, and their far edge."""
        low, high, length = self._low[axis], self._high[axis], self._size[axis]
        places, knots = self.canonical[axis], (0, low, high, max(length, high + 1))
        return np.interp(places, knots, (0, 1, 0, 0)), np.interp(places, knots, (0, 0, 1, 0))
