"""A face's shapes in normalised units, whatever its size: for motion, lip tracks and servos."""

from collections.abc import Container
from typing import NamedTuple

import numpy as np

from talkhead.face import points as guide
from talkhead.face.manifest import Manifest
from talkhead.kernels.blocks import fill
from talkhead.kernels.draw.mouth_layout import Drawings
from talkhead.motion.pose import Articulation, Pose
from talkhead.motion.visemes import fallback_chain
from talkhead.pose_layout import ANCHOR_PART, EYE_LAYERS, ONE, POSE_SIZE, SHAPES, WEIGHT_PART

# In degrees across, and up or down: what the reach of sliding irises stands for.
_SLIDING_REACH = (28.0, 20.0)
MOST_BEND = 0.12
"""In L: how far a drawing's anchors are displaced toward a pose's."""
_WIDE_OPEN = ("a", "ae", "ah")
_VOWELS = (*_WIDE_OPEN, "i1", "i2", "e", "eh", "oh", "o", "u", "ih", "uh", "er")


class Lips(NamedTuple):
    """Measures of the mouth, in L: the distance from the nose base to the eyes' midpoint."""

    opening: float
    """Between the inner lips' middles."""
    v_stretch: float
    """Between the outer lips' middles."""
    h_stretch: float
    """Between the outer corners."""
    jaw: float
    """From the nose base to the chin."""


def stand_in(shape: str, names: Container[str], drawn: bool) -> str:
    """Which of the shapes that a face has shows `shape`."""
    nearest = next(name for name in (shape, *fallback_chain(shape)) if name in names)
    # A drawing that is only open or shut would otherwise gape through whole sentences.
    return "sil" if drawn and nearest in _WIDE_OPEN and shape not in _VOWELS else nearest


class Geometry:
    """Which of a face's pictures draws each shape, and where that puts the lips."""

    def __init__(self, manifest: Manifest) -> None:
        names = list(manifest.shape_points)
        shown = [stand_in(shape, names, manifest.drawn) for shape in SHAPES]
        self.records = [names.index(name) for name in shown]
        """For each of SHAPES, its place in the manifest, or its nearest fallback's."""
        self.unit = float(np.sqrt(np.square(manifest.nose_base - manifest.eye_midpoint).sum()))
        """L, in pixels of the base picture."""
        pixels = np.array(list(manifest.shape_points.values()))
        points = (pixels - manifest.nose_base) * (1, -1) / self.unit
        self.record_anchors = points[:, guide.ANCHOR_POINTS]
        self.articulation = Articulation(self.record_anchors[self.records], manifest.stretch_limit)
        if manifest.irises:
            self.articulation = self.articulation._replace(gaze_reach=_SLIDING_REACH)
        self.drawings = None
        if manifest.drawn:
            self.drawings = drawings = Drawings(bend=round(MOST_BEND * ONE))
            fill(drawings.shown, [*map(SHAPES.index, shown)])
            fill(drawings.anchors, np.rint(ONE * self.articulation.anchors))
            fill(drawings.stages, [len(manifest.eye_layers.get(name, ())) for name in EYE_LAYERS])

        # Each measured point moves with one anchor, so all are linear in a pose's numbers.
        measured = [
            guide.UPPER_LIP,
            guide.LOWER_LIP,
            guide.OUTER_TOP,
            guide.OUTER_BOTTOM,
            guide.OUTER_LEFT,
            guide.OUTER_RIGHT,
            guide.CHIN,
        ]
        ridden = [0, 1, 0, 1, 2, 3, 4]
        off_anchor = points[:, measured] - self.record_anchors[:, ridden]
        positions = np.zeros((POSE_SIZE, len(measured), 2))
        positions[WEIGHT_PART] = off_anchor[self.records]
        positions[ANCHOR_PART] = np.eye(10).reshape(10, 5, 2)[:, ridden]
        spans = np.concatenate([positions[:, 0:6:2] - positions[:, 1:6:2], positions[:, 6:]], 1)
        self._spans = spans.reshape(POSE_SIZE, -1) / ONE

    def measure(self, pose: Pose) -> Lips:
        """The measures of the very pose that is drawn."""
        spans = (pose.values @ self._spans).reshape(-1, 2)
        lengths = np.hypot(*spans.T).tolist()
        return Lips(max(float(spans[0, 1]), 0.0), *lengths[1:])
