"""A face, loaded at the size at which it is drawn."""

import math
import os
import warnings
from collections.abc import Collection, Iterable
from functools import reduce
from numbers import Integral
from pathlib import Path
from threading import Lock

import numpy as np
from PIL import Image

from talkhead.errors import FaceError, TalkheadWarning, check_type, printable
from talkhead.face.background import Background, BackgroundName, read_background
from talkhead.face.canvas import SHOULDER_ROOM, Canvas
from talkhead.face.eyes import Eyes
from talkhead.face.geometry import Geometry, Lips
from talkhead.face.manifest import (
    BUNDLED,
    MANIFEST,
    MAX_SIDE,
    Manifest,
    check_inside,
    read_manifest,
)
from talkhead.face.mouth import Mouth
from talkhead.face.pictures import (
    WHITE,
    Rgb,
    has_matte,
    open_matte,
    open_picture,
    parse_colour,
    picture_size,
)
from talkhead.face.placement import PLACES, Placement
from talkhead.face.points import CHIN, OUTER_LEFT, OUTER_RIGHT, OUTER_TOP, UPPER_LIP
from talkhead.face.relief import Relief, build_relief
from talkhead.face.scene import add_scene, finish, lay_out_head
from talkhead.files import to_path
from talkhead.kernels import layout
from talkhead.kernels.blocks import LINE, Block, Bytes
from talkhead.kernels.draw.eyes_layout import COLUMN_STEP
from talkhead.memory import release_freed_memory
from talkhead.motion.movement import set_movement
from talkhead.motion.pose import Pose
from talkhead.motion.visemes import shapes_of
from talkhead.pose_layout import EXPRESSIONS, EYE_LAYERS, EYE_PART, POSE_SIZE, WEIGHT_PART
from talkhead.rect import Rect

MIN_SIDE = 16
ZOOMS = ("face", "mouth")
# In L: the most that a pose moves any part of a head.
_TRAVEL = 0.4
# A whole cell of the warp must lie between the picture and the edge of the canvas.
_LEAST_MARGIN = 28
_CELL = 16
# In levels of a matte.
_FAINTEST_GAP = 8


class Face:
    """A face's pictures and geometry. Any number of heads, on any threads, may share one."""

    def __init__(
        self,
        manifest: Manifest,
        size: tuple[int, int] | None,
        background: BackgroundName | None,
        zoom: str | None,
        place: str,
        shapes: Collection[str],
    ) -> None:
        manifest = manifest if background is None else manifest.cut_out()
        self._geometry = geometry = Geometry(manifest)
        self.articulation = geometry.articulation
        """How the face moves, without its pixels."""
        whole = Rect(0, 0, *picture_size(manifest.picture))
        for box in filter(None, (manifest.mouth_box, manifest.eye_box, manifest.frame)):
            if whole.union(box) != whole:
                raise FaceError(f"{manifest.picture}: too small to hold the box {list(box)}.")
        shown = (
            (manifest.frame or whole) if zoom is None else _region(manifest, geometry.unit, zoom)
        )
        self.size = size or _checked_size(shown.size)
        """A frame's width and height."""
        own, cut_out = parse_colour(manifest.background), has_matte(manifest.picture)
        behind = Background(own) if background is None else read_background(background, own)
        if not cut_out:
            _say_it_has_no_matte(manifest, behind, own)
        self.background = behind.colour
        self.channels = 4 if behind.transparent else 3
        """Of a frame's pixels."""
        placement = Placement(whole.size, shown, self.size, place, zoom is not None)
        self.enlargement = placement.enlargement
        self.mouth_reach = placement.in_frame(_mouth_reach(manifest, geometry.unit))
        """The part of the frame that the lips and chin may reach."""

        self.mouth = Mouth(manifest, geometry, placement, shapes)
        unit = geometry.unit * float(placement.scale[1])
        eye_box = _eye_box(manifest, placement, self.mouth.box)
        drawn = [self.mouth.area, *filter(None, [eye_box])]
        where = placement, _canvas_box(placement, unit, drawn), drawn, unit, cut_out

        def decode(path: Path, scale: float) -> Image.Image:
            return open_picture(path, behind.colour, own, scale)

        canvas = Canvas(manifest.picture, decode, behind.colour, *where)
        matte = Canvas(manifest.picture, open_matte, WHITE, *where) if behind.needs_matte else None
        self._eyes = eye_box and Eyes(manifest, placement, canvas, eye_box, unit)
        self._mouths = {"mouth": canvas}
        # Where a jaw moves over the background, its matte is morphed as a second mouth.
        if matte and np.asarray(matte.plain(self.mouth.area)).max() > _FAINTEST_GAP:
            self._mouths["matte_mouth"] = matte
        relief = build_relief(manifest, placement, matte or canvas, self.mouth.area)
        self.block = self._bake(relief, canvas, matte, behind)
        """The face as the engine reads it."""
        self._loading = Lock()

    def _bake(
        self, relief: Relief, canvas: Canvas, matte: Canvas | None, behind: Background
    ) -> Block[layout.Face]:
        block, box, eyes = Block(layout.Face), canvas.box, self._eyes
        face = block.header
        set_movement(face.movement, self.articulation)
        if drawings := self._geometry.drawings:
            face.is_drawn, face.drawings = True, drawings
        drawn = self.mouth.box.union(eyes.box) if eyes else self.mouth.box
        scene = add_scene(block, self.size, box, self.enlargement, relief, drawn, matte is not None)
        rows = (self.size[1], 3, self.size[0])
        backdrop = block.add(face.scene, "backdrop", math.prod(rows) if behind.backdrop else 0)
        face.scene.has_backdrop = behind.backdrop is not None
        for field in self._mouths:
            self.mouth.add_to(block, field, box)
        if eyes:
            eyes.add_to(block, box)
        surface = max(self.mouth.sizes.texture_size, eyes.surface_size if eyes else 0)
        lay_out_head(face, self.mouth.work_size, surface)
        finish(block)
        planes = block.memory[scene].reshape(box.size[1], -1, box.size[0])
        planes[:, :3] = canvas.pixels.transpose(0, 2, 1)
        del canvas.pixels
        if matte:
            planes[:, 3] = matte.pixels[..., 0]
            del matte.pixels
        if behind.backdrop:
            release_freed_memory()
            behind.backdrop(block.memory[backdrop].reshape(rows))
        if eyes:
            eyes.start(block.memory)
        return block

    @classmethod
    def load(
        cls,
        face: str | os.PathLike[str] = "default",
        size: tuple[int, int] | None = None,
        *,
        background: BackgroundName | None = None,
        zoom: str | None = None,
        place: str = "center",
        lazy: bool = False,
        visemes: str = "context",
    ) -> "Face":
        """Load a bundled face by name, or any face from its folder.

        The face is fitted into `size` (width, height), at the `place` "left", "center" or "right".
        `background` is a colour, a picture's path or "transparent". `zoom` ("face" or "mouth")
        fills the frame with that part. With `lazy`, each picture is decoded when it is first
        drawn: the first frame comes sooner, and later ones less evenly. With `visemes="simple"`,
        the pictures that only "context" shows are left out.
        """
        manifest = checked_manifest(face)
        if not isinstance(place, str) or place not in PLACES:
            raise FaceError(f"place must be {' or '.join(PLACES)}, not '{printable(place, 40)}'.")
        size = None if size is None else _checked_size(size)
        loaded = cls(manifest, size, background, zoom, place, shapes_of(visemes))
        release_freed_memory()
        if not lazy:
            loaded.prepare()
        return loaded

    def measure(self, pose: Pose) -> Lips:
        """How far a pose opens and spreads this face's lips, and drops its jaw."""
        check_type(pose, Pose, "measure needs a Pose")
        return self._geometry.measure(pose)

    def prepare(self, poses: Iterable[Pose] | None = None) -> None:
        """Decode what a lazy load has left: all of it, or what `poses` and idle eyes need."""
        shown = np.any([pose.values for pose in poses], 0) if poses else np.ones(POSE_SIZE)
        # The layers need more room as they load, so they come while there is most.
        for layer, name in enumerate(EYE_LAYERS):
            if shown[EYE_PART][layer] or name not in EXPRESSIONS:
                self.load_layer(layer)
        release_freed_memory()
        mouth = self.mouth.sizes
        needed = {mouth.pictures[shape] for shape in np.flatnonzero(shown[WEIGHT_PART]).tolist()}
        for number in needed | {mouth.widest}:
            self.load_shape(number)
        release_freed_memory()

    def load_shape(self, number: int) -> None:
        """Make one of the mouth's pictures ready to draw."""
        with self._loading:
            # The mouth comes last, since the engine takes it as the sign that both are ready.
            for field, canvas in reversed(self._mouths.items()):
                self.mouth.load(self.block, field, number, canvas)

    def load_layer(self, layer: int) -> None:
        """Make one of EYE_LAYERS ready to draw."""
        with self._loading:
            if self._eyes:
                self._eyes.load(layer)

    def baked(self) -> Bytes:
        """A copy of the whole block, with every picture in it and no room to spare."""
        self.prepare()
        spare = self._eyes.spare if self._eyes else 0
        return self.block.memory[: self.block.size - spare // LINE * LINE].copy()


def bundled_faces() -> list[str]:
    """The names of the faces that ship with talkhead."""
    return sorted(path.parent.name for path in BUNDLED.glob(f"*/{MANIFEST}"))


def face_folder(face: str | os.PathLike[str]) -> Path:
    """The folder of a face. A bundled name wins over a folder: write ./NAME for that."""
    if face in bundled_faces():
        return BUNDLED / face
    path = to_path(face, FaceError)
    folder = path.parent if path.name == MANIFEST else path
    if not os.path.lexists(folder / MANIFEST):
        raise FaceError(
            f"There is no face '{printable(face, 200)}'. Give a folder that holds {MANIFEST}, "
            f"or one of: {', '.join(bundled_faces())}."
        )
    return folder


def checked_manifest(face: str | os.PathLike[str]) -> Manifest:
    """A face's manifest, if all its files are there and within its folder."""
    folder = face_folder(face)
    if folder.parent == BUNDLED:
        return read_manifest(folder)
    check_inside([folder / MANIFEST], folder)
    manifest = read_manifest(folder)
    check_inside(manifest.files(), folder)
    return manifest


def _checked_size(size: object) -> tuple[int, int]:
    match size:
        case (Integral() as width, Integral() as height) if all(
            MIN_SIDE <= int(side) <= MAX_SIDE for side in (width, height)
        ):
            return int(width), int(height)
    raise FaceError(
        f"A size is a width and a height, each a whole number from {MIN_SIDE} to {MAX_SIDE}, "
        f"not {printable(size, 40)}."
    )


def _region(manifest: Manifest, unit: float, zoom: str) -> Rect:
    rest = manifest.shape_points["sil"]
    x, y = (rest[OUTER_LEFT, 0] + rest[OUTER_RIGHT, 0]) / 2, rest[UPPER_LIP, 1]
    half_width = abs(rest[OUTER_RIGHT, 0] - rest[OUTER_LEFT, 0]) / 2
    if zoom == "mouth":
        half, top, bottom = half_width + 0.3 * unit, y - 0.5 * unit, y + 0.8 * unit
    elif zoom == "face":
        half, top, bottom = 1.5 * unit, manifest.eye_midpoint[1] - unit, y + 1.4 * unit
    else:
        raise FaceError(f"zoom must be {' or '.join(ZOOMS)}, not '{printable(zoom, 40)}'.")
    left, top = round(x - half), round(top)
    return Rect(left, top, max(round(x + half), left + 1), max(round(bottom), top + 1))


def _say_it_has_no_matte(manifest: Manifest, behind: Background, own: Rgb) -> None:
    problem = f"{manifest.picture.parent}: this face has no matte, so its own background stays"
    if behind.needs_matte:
        raise FaceError(f"{problem}. Use a bundled face, or one made from cut-out pictures.")
    if behind.colour != own:
        warnings.warn(
            f"{problem}, and the colour shows only beside it.", TalkheadWarning, stacklevel=4
        )


def _mouth_reach(manifest: Manifest, unit: float) -> Rect:
    points = np.array(list(manifest.shape_points.values()))
    sides, travel = points[:, [OUTER_LEFT, OUTER_RIGHT], 0], _TRAVEL * unit / 2
    edges = sides.min(), points[:, OUTER_TOP, 1].min(), sides.max(), points[:, CHIN, 1].max()
    return Rect(*np.rint(edges + travel * np.array([-1, -1, 1, 1])).astype(int).tolist())


def _eye_box(manifest: Manifest, placement: Placement, mouth: Rect) -> Rect | None:
    if manifest.eye_box is None:
        return None
    box = placement.rect(manifest.eye_box).rounded_up(COLUMN_STEP)
    # Scaling may give the two boxes a row in common.
    return box._replace(bottom=min(box.bottom, mouth.top)) if box.top < mouth.top else None


def _canvas_box(placement: Placement, unit: float, drawn: list[Rect]) -> Rect:
    """All of the picture that any pose can bring into the frame, and whatever is drawn."""
    margin = max(math.ceil(_TRAVEL * unit), _LEAST_MARGIN)
    shoulders = math.ceil(SHOULDER_ROOM * unit)
    left, top, right, bottom = placement.extent
    figure = Rect(left - shoulders, top, right + shoulders, bottom)
    seen = (placement.visible.overlap(figure) or figure).grown(margin, margin)
    return reduce(Rect.union, drawn, seen).rounded_up(_CELL, _CELL)
