"""A face's mouth shapes at one size, in the flat buffers that the kernels read."""

import math
from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import ImageFilter

from talkhead.errors import FaceError
from talkhead.face import points as guide
from talkhead.face.bending import Bending
from talkhead.face.canvas import Canvas
from talkhead.face.geometry import Geometry
from talkhead.face.manifest import Manifest
from talkhead.face.mesh import build_meshes, openings
from talkhead.face.placement import Placement
from talkhead.face.points import Points
from talkhead.kernels.draw import mouth_layout as layout
from talkhead.kernels.loader import bind
from talkhead.memory import unwritten
from talkhead.pose_layout import ONE
from talkhead.rect import Rect

MAX_TEXTURE_BYTES = 512 << 20
# In 256ths of a pixel. A sharper edge than this would show stairs.
_LEAST_FEATHER = 192
# The jaw swings back as it opens, so the lower teeth drop further than the chin's outline.
_TEETH_PER_CHIN = 1.2
# A kernel may read one vector past a buffer's last element.
_SLACK = 64
# Teeth are sampled between pixels, which blurs them by as much as this sharpens. It shows only
# when the canvas is enlarged, and past _MOST_SHARPENED times the cure would show stairs.
_MOST_SHARPENED = 3
_SHARPEN = ImageFilter.Kernel((3, 3), (0, -2, 0, -1, 22, -1, 0, -2, 0))


class Mouth:
    """The shapes of one face. A shape's picture is decoded when `load` asks for it."""

    def __init__(self, manifest: Manifest, geometry: Geometry, placement: Placement) -> None:
        self._patches = [(path, manifest.mouth_box) for path in manifest.shape_pictures.values()]
        self._sharpens = 1 < placement.enlargement < _MOST_SHARPENED
        box = placement.rect(manifest.mouth_box)
        self.box = box.rounded_up(layout.CELL_WIDTH, layout.CELL_HEIGHT)
        """The pixels of the canvas that the mouth draws."""
        self.area = self.box.grown(layout.MARGIN_BEFORE, layout.MARGIN_AFTER)
        """The pixels that its kernels may touch."""

        (left, top), (width, height) = self.box[:2], self.box.size
        points = placement.points(np.array(list(manifest.shape_points.values()))) - (left, top)
        scale = float(placement.scale[1])
        unit = geometry.unit * scale
        feather = max(round(manifest.feather * scale * 256), _LEAST_FEATHER)
        self._inside = self._inside_of(points, feather)
        self.spec = self._make_spec(points, round(unit * 256), feather)
        self.sizes = np.array(self.spec, np.int32)
        count = len(points)
        if count * self.spec.texture_size > MAX_TEXTURE_BYTES:
            raise FaceError(
                f"At this size the face would take over {MAX_TEXTURE_BYTES >> 20} MB. "
                "Load it smaller."
            )

        nose_base = placement.points(manifest.nose_base) - (left, top)
        # The last cell reaches past the face's own box, and must draw nothing into it from there.
        moving = (max(width - layout.CELL_WIDTH, 1), max(height - layout.CELL_HEIGHT, 1))
        meshes = (
            Bending(points, moving, unit)
            if manifest.drawn
            else build_meshes(points, nose_base, moving, unit)
        )
        rest = points[geometry.records[0]]
        bite = _bite_line(rest, width + _SLACK) + manifest.bite * scale
        parts = [_fixed(meshes.canonical), _fixed(meshes.riders(), 4096), _fixed(bite)]
        self.geometry = np.concatenate([geometry.records, *parts], axis=None, dtype=np.int32)

        self._points = points
        self._meshes, self._rest, self._anchors = meshes, rest, geometry.record_anchors
        self.shapes = np.zeros((count, self.spec.record_size), np.int32)
        self.textures = unwritten(count, self.spec.texture_size)
        self.insides = unwritten(count, self.spec.inside_size)

    def new_work(self) -> NDArray[np.int32]:
        """Scratch space for one caller of the kernels."""
        spec = self.spec
        rows = max(layout.MAP_ROWS, spec.height // layout.CELL_HEIGHT + 1)
        return np.zeros(layout.WORK_ROWS + (layout.TRACED_ROWS + 2 * rows) * spec.pitch, np.int32)

    def load(self, record: int, canvas: Canvas) -> None:
        """Decode one shape's picture, if that is not done yet."""
        shape = self.shapes[record]
        if shape[layout.SHAPE_READY]:
            return
        image = canvas.patched(self.area, *self._patches[record])
        picture = np.asarray(image)
        self._describe(record)
        image = image.crop(self._inside.moved(*self.box[:2]).within(self.area))
        inside = np.asarray(image.filter(_SHARPEN) if self._sharpens else image)
        self.insides[record, : inside.size] = inside.ravel()
        texture = self.textures[record]
        texture[: picture.size] = picture.ravel()
        buffers = self.sizes, self.geometry, shape, _filter_taps(), picture, self.new_work()
        bind("make_texture", *buffers, texture)()
        shape[layout.SHAPE_READY] = 1

    def _describe(self, record: int) -> None:
        shape, points = self.shapes[record], self._points[record]
        gap = _fixed(_TEETH_PER_CHIN * (points[guide.CHIN, 1] - self._rest[guide.CHIN, 1]))
        shape[layout.SHAPE_TOOTH_GAP] = np.maximum(gap, layout.LEAST_TOOTH_GAP)
        shape[layout.SHAPE_OPENING] = _fixed(openings(points))
        anchors = _fixed(self._anchors[record], ONE).ravel()
        shape[layout.SHAPE_ANCHORS : layout.SHAPE_ANCHORS + len(anchors)] = anchors
        shape[layout.SHAPE_MESH : layout.SHAPE_EDGES] = _fixed(
            self._meshes.of_shape(points)
        ).ravel()
        steps = np.arange(self.spec.inside_width * layout.EDGE_STEPS) / layout.EDGE_STEPS
        contours = (points[run].T for run in (guide.UPPER_CONTOUR, guide.LOWER_CONTOUR))
        edges = [np.interp(self._inside.left + steps, x, y) for x, y in contours]
        shape[layout.SHAPE_EDGES :] = _fixed(edges).ravel()

    def _inside_of(self, points: Points, feather: int) -> Rect:
        lips = points[:, : guide.INNER_LOWER.stop].reshape(-1, 2)
        margin = math.ceil(feather / 256)
        tight = Rect(*map(math.floor, (*lips.min(axis=0), *lips.max(axis=0))))
        room = self.area.within(self.box)
        return tight.grown(margin, margin + 2).overlap(room) or room

    def _make_spec(self, points: Points, unit: int, feather: int) -> layout.MouthSpec:
        (width, height), (inside_width, inside_height) = self.box.size, self._inside.size
        stride = 3 * self.area.size[0]
        return layout.MouthSpec(
            width=width,
            height=height,
            stride=stride,
            texture_size=_round_up(stride * self.area.size[1], layout.BLEND_CHUNK),
            record_size=layout.SHAPE_EDGES + 2 * inside_width * layout.EDGE_STEPS,
            inside_left=self._inside.left,
            inside_top=self._inside.top,
            inside_width=inside_width,
            inside_height=inside_height,
            inside_size=3 * inside_width * inside_height + _SLACK,
            unit=unit,
            feather=feather,
            widest=int(openings(points).argmax()),
            pitch=_round_up(width, 8) + 16,
        )


def _round_up(length: int, step: int) -> int:
    return -(-length // step) * step


def _fixed(values: ArrayLike, one: int = 256) -> NDArray[np.int32]:
    # The nudge settles exact halves, which floating point leaves to the CPU's last bit.
    return np.floor(np.multiply(values, one) + 0.500001).astype(np.int32)


def _bite_line(rest: Points, columns: int) -> Points:
    """The parabola through the resting mouth's corners and middle."""
    (x0, y0), (x1, y1), (x2, y2) = rest[
        [guide.LEFT_CORNER, guide.UPPER_LIP, guide.RIGHT_CORNER]
    ].tolist()
    x = np.arange(columns).clip(x0 - (x2 - x0) / 4, x2 + (x2 - x0) / 4)
    slope = (y2 - y0) / (x2 - x0)
    sag = (y1 - y0 - slope * (x1 - x0)) / max((x1 - x0) * (x2 - x1), 1)
    return np.asarray(y0 + slope * (x - x0) + sag * (x - x0) * (x2 - x))


@cache
def _filter_taps() -> NDArray[np.int32]:
    """Twice Catmull-Rom less linear: it sharpens by just what drawing's bilinear sample blurs."""
    t = np.arange(layout.FILTER_PHASES) / layout.FILTER_PHASES
    u = 1 - t
    taps = np.column_stack(
        [-t * u * u, u + t * u * (2 - 3 * t), t + t * u * (2 - 3 * u), -u * t * t]
    )
    return np.diff(_fixed(taps.cumsum(axis=1), 1024), prepend=np.int32(0))
