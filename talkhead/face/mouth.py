"""A face's mouth shapes at one size, baked for the engine."""

import math
from collections.abc import Collection
from ctypes import byref, sizeof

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
from talkhead.kernels.blocks import Block, fill
from talkhead.kernels.common import Box
from talkhead.kernels.draw import mouth_layout as layout
from talkhead.kernels.layout import Face
from talkhead.kernels.loader import entry, pointer
from talkhead.motion.visemes import fallback_chain
from talkhead.pose_layout import ONE, SHAPES
from talkhead.rect import Rect, round_up

MAX_TEXTURE_BYTES = 512 << 20
# In 256ths of a pixel. A sharper edge than this would show stairs.
_LEAST_FEATHER = 192
# The jaw swings back as it opens, so the lower teeth drop further than the chin's outline.
_TEETH_PER_CHIN = 1.2
# A kernel may read one vector past a buffer's last element.
_SLACK = 64
# It is laid on the canvas in whole vectors.
_LEAST_WIDTH = 16
# Teeth are sampled between pixels, which blurs them by as much as this sharpens. It shows only
# when the canvas is enlarged, and past _MOST_SHARPENED times the cure would show stairs.
_MOST_SHARPENED = 3
_SHARPEN = ImageFilter.Kernel((3, 3), (0, -2, 0, -1, 22, -1, 0, -2, 0))


class Mouth:
    """The shapes of one face. A shape's picture is decoded when `load` asks for it."""

    def __init__(
        self, manifest: Manifest, geometry: Geometry, placement: Placement, shapes: Collection[str]
    ) -> None:
        self._sharpens = 1 < placement.enlargement < _MOST_SHARPENED
        box = placement.rect(manifest.mouth_box)
        box = box._replace(right=max(box.right, box.left + _LEAST_WIDTH))
        self.box = box.rounded_up(layout.CELL_WIDTH, layout.CELL_HEIGHT)
        """The pixels of the canvas that the mouth draws."""
        self.area = self.box.grown(layout.MARGIN_BEFORE, layout.MARGIN_AFTER)
        """The pixels that its kernels may touch."""

        (left, top), (width, height) = self.box[:2], self.box.size
        points = placement.points(np.array(list(manifest.shape_points.values()))) - (left, top)
        scale = float(placement.scale[1])
        unit = geometry.unit * scale
        feather = max(round(manifest.feather * scale * 256), _LEAST_FEATHER)
        kept, pictures = _kept_pictures(geometry, shapes, int(openings(points).argmax()))
        paths = list(manifest.shape_pictures.values())
        self.patches = [(paths[number], manifest.mouth_box) for number in kept]
        """The pictures that it holds. Leaving others out changes nothing in how these are drawn."""
        self._points, self._anchors = points[kept], geometry.record_anchors[kept]
        self._inside = self._inside_of(points, feather)
        self.sizes = self._make_sizes(round(unit * 256), feather)
        fill(self.sizes.pictures, pictures)
        if len(kept) * self.sizes.texture_size > MAX_TEXTURE_BYTES:
            raise FaceError(
                f"At this size the face would take over {MAX_TEXTURE_BYTES >> 20} MB. "
                "Load it smaller."
            )
        rows = layout.TRACED_ROWS + 2 * self.sizes.map_rows
        self.work_size = sizeof(layout.MouthWork) + 4 * rows * self.sizes.pitch
        """The bytes that its kernels need to work in."""

        nose_base = placement.points(manifest.nose_base) - (left, top)
        # The last cell reaches past the face's own box, and must draw nothing into it from there.
        moving = (max(width - layout.CELL_WIDTH, 1), max(height - layout.CELL_HEIGHT, 1))
        self._meshes = (
            Bending(points, moving, unit)
            if manifest.drawn
            else build_meshes(points, nose_base, moving, unit)
        )
        self._rest = points[geometry.records[0]]
        self._bite = _bite_line(self._rest, width + _SLACK) + manifest.bite * scale
        self._copies: dict[str, dict[str, slice]] = {}

    def add_to(self, block: Block[Face], field: str, canvas: Rect) -> None:
        """Make room for it as the face's "mouth", or its "matte_mouth"."""
        setattr(block.header, field, self.sizes)
        record, count = getattr(block.header, field), len(self._points)
        record.box = Box(*self.box.within(canvas))
        block.add(record, "canonical", _fixed(self._meshes.canonical))
        block.add(record, "riders", _fixed(self._meshes.riders(), 4096))
        block.add(record, "bite", _fixed(self._bite))
        each = {
            "shapes": sizeof(layout.Shape),
            "edges": 4 * 2 * record.inside_width * layout.EDGE_STEPS,
            "textures": record.texture_size,
            "insides": record.inside_size,
        }
        self._copies[field] = {part: block.add(record, part, count * n) for part, n in each.items()}

    def load(self, block: Block[Face], field: str, number: int, canvas: Canvas) -> None:
        """Decode one shape's picture, if that is not done yet."""
        parts = {
            part: block.memory[place].reshape(len(self._points), -1)[number]
            for part, place in self._copies[field].items()
        }
        shape = layout.Shape.from_buffer(parts["shapes"].data)
        if shape.is_ready:
            return
        image = canvas.patched(self.area, *self.patches[number])
        picture = np.asarray(image)
        self._describe(shape, number)
        parts["edges"].view(np.int32)[:] = self._lip_edges(number)
        image = image.crop(self._inside.moved(*self.box[:2]).within(self.area))
        inside = np.asarray(image.filter(_SHARPEN) if self._sharpens else image)
        parts["insides"][: inside.size] = inside.ravel()
        parts["textures"][: picture.size] = picture.ravel()
        work = pointer(np.zeros(self.work_size, np.uint8))
        entry("make_texture")(byref(getattr(block.header, field)), number, pointer(picture), work)
        shape.is_ready = True

    def _describe(self, shape: layout.Shape, number: int) -> None:
        points = self._points[number]
        gap = _fixed(_TEETH_PER_CHIN * (points[guide.CHIN, 1] - self._rest[guide.CHIN, 1]))
        shape.tooth_gap = max(int(gap), layout.LEAST_TOOTH_GAP)
        shape.opening = int(_fixed(openings(points)))
        fill(shape.anchors, _fixed(self._anchors[number], ONE))
        fill(shape.mesh, _fixed(self._meshes.of_shape(points)))

    def _lip_edges(self, number: int) -> NDArray[np.int32]:
        steps = np.arange(self.sizes.inside_width * layout.EDGE_STEPS) / layout.EDGE_STEPS
        runs = guide.UPPER_CONTOUR, guide.LOWER_CONTOUR
        contours = (self._points[number][run].T for run in runs)
        return _fixed([np.interp(self._inside.left + steps, x, y) for x, y in contours]).ravel()

    def _inside_of(self, points: Points, feather: int) -> Rect:
        lips = points[:, : guide.INNER_LOWER.stop].reshape(-1, 2)
        margin = math.ceil(feather / 256)
        tight = Rect(*map(math.floor, (*lips.min(axis=0), *lips.max(axis=0))))
        room = self.area.within(self.box)
        return tight.grown(margin, margin + 2).overlap(room) or room

    def _make_sizes(self, unit: int, feather: int) -> layout.Mouth:
        (width, height), (inside_width, inside_height) = self.box.size, self._inside.size
        stride = 3 * self.area.size[0]
        return layout.Mouth(
            width=width,
            height=height,
            stride=stride,
            texture_size=round_up(stride * self.area.size[1], layout.BLEND_CHUNK),
            inside_left=self._inside.left,
            inside_top=self._inside.top,
            inside_width=inside_width,
            inside_height=inside_height,
            inside_size=3 * inside_width * inside_height + _SLACK,
            unit=unit,
            feather=feather,
            widest=int(openings(self._points).argmax()),
            pitch=round_up(width, 8) + 16,
            # The lips seldom take more of the box's rows than this.
            map_rows=height // 3 + 1,
        )


def _kept_pictures(
    geometry: Geometry, shapes: Collection[str], widest: int
) -> tuple[list[int], list[int]]:
    """The manifest's pictures that draw `shapes`, and which of those draws each of SHAPES."""
    records = dict(zip(SHAPES, geometry.records, strict=True))
    kept = sorted({widest, *map(records.__getitem__, shapes)})
    chains = ((shape, *fallback_chain(shape)) for shape in SHAPES)
    nearest = (next(name for name in chain if name in shapes) for chain in chains)
    return kept, [kept.index(records[name]) for name in nearest]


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
