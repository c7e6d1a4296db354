"""Reading and checking `face.yaml`. A face is data from a stranger."""

import os
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from talkhead.data import DATABASE, check_mapping, load_table, load_yaml
from talkhead.errors import FaceError, TalkheadError, check_range, printable
from talkhead.face import points as guide
from talkhead.face.points import Points
from talkhead.pose_layout import EYE_LAYERS, SHAPES
from talkhead.rect import Rect

BUNDLED = DATABASE / "faces"
FORMATS = (1, 2, 3)
MANIFEST = "face.yaml"
MAX_SIDE = 4096
MIN_BOX_SIDE = 8
MAX_STAGES = 8
MAX_IRIS_REACH = 256
DEFAULT_STRETCH_LIMIT = 0.25


class Irises(NamedTuple):
    """Irises that slide over the whites of the eyes. Both pictures are of exactly the eye box."""

    picture: Path
    whites: Path
    reach: tuple[float, float]
    """How far they move in a full glance, across and down."""


class Manifest(NamedTuple):
    """A checked `face.yaml`. Lengths are in pixels of the base picture."""

    picture: Path
    background: str
    eye_midpoint: Points
    nose_base: Points
    bite: float
    feather: float
    stretch_limit: float
    mouth_box: Rect
    shape_pictures: dict[str, Path]
    shape_points: dict[str, Points]
    eye_box: Rect | None
    eye_layers: dict[str, list[Path]]
    frame: Rect | None
    irises: Irises | None
    drawn: bool
    """Whether its pictures are shown one at a time, and never blended."""

    def cut_out(self) -> "Manifest":
        """The same face without its own scenery, if it has pictures for that."""

        def chosen(picture: Path) -> Path:
            return cutout_of(picture) if os.path.lexists(cutout_of(picture)) else picture

        return self._replace(
            picture=chosen(self.picture),
            shape_pictures={name: chosen(path) for name, path in self.shape_pictures.items()},
            eye_layers={name: [*map(chosen, paths)] for name, paths in self.eye_layers.items()},
            irises=self.irises and self.irises._replace(whites=chosen(self.irises.whites)),
        )

    def files(self) -> list[Path]:
        """Every picture of the face, with its cut-out, matte and eyes' opening if it has them."""
        eyes = [stage for layer in self.eye_layers.values() for stage in layer]
        pictures = [self.picture, *self.shape_pictures.values(), *eyes]
        if self.irises:
            eyes.append(self.irises.whites)
            pictures += self.irises[:2]
        pictures += filter(os.path.lexists, [*map(cutout_of, pictures)])
        masks = [*map(matte_of, pictures), *map(opening_of, eyes)]
        return pictures + [mask for mask in masks if os.path.lexists(mask)]


def cutout_of(picture: Path) -> Path:
    """Where a picture that has scenery lies again without it."""
    return picture.parent / f"{picture.stem}.cutout{picture.suffix}"


def matte_of(picture: Path) -> Path:
    """Where a picture's matte lies: white over the face, and black over the background."""
    return picture.parent / f"{picture.stem}.matte.png"


def opening_of(picture: Path) -> Path:
    """Where a picture of the eyes has its opening: white where an iris would show."""
    return picture.parent / f"{picture.stem.removesuffix('.cutout')}.opening.png"


def read_manifest(folder: Path) -> Manifest:
    """Read the manifest of the face in `folder`."""
    path = folder / MANIFEST
    # Our own faces need no guarding, which would double the time that this takes.
    content = load_table(path) if folder in BUNDLED.iterdir() else load_yaml(path, FaceError)
    try:
        return _check(content, folder)
    except TalkheadError as error:
        raise FaceError(f"{path}: {error}") from None


def _check(content: dict[Any, Any], folder: Path) -> Manifest:
    if content.get("format") not in FORMATS:
        raise FaceError(
            f"its format is {printable(repr(content.get('format')), 20)}, and this talkhead reads "
            f"formats up to {FORMATS[-1]}. If the face is newer, upgrade talkhead."
        )
    known = {"format", "credit", "license", "shapes", *Manifest._fields}
    check_mapping(content, "the file", sorted(known - {"shape_pictures", "shape_points"}))
    mouth_box = _box(content.get("mouth_box"), "mouth_box")
    shapes = {
        name: check_mapping(shape, f"shape {name}", ["picture", "points"])
        for name, shape in check_mapping(content.get("shapes"), "shapes", SHAPES).items()
    }
    if "sil" not in shapes:
        raise FaceError("shapes lacks sil, the mouth at rest.")
    layers = check_mapping(content.get("eye_layers", {}), "eye_layers", EYE_LAYERS)
    irises = _irises(content["irises"], folder) if "irises" in content else None
    eye_box = _box(content.get("eye_box"), "eye_box") if layers or irises else None
    if eye_box and eye_box.bottom > mouth_box.top:
        raise FaceError("eye_box must lie wholly above mouth_box.")
    eye_midpoint = _points(content.get("eye_midpoint"), "eye_midpoint", 1)[0]
    nose_base = _points(content.get("nose_base"), "nose_base", 1)[0]
    if nose_base[1] - eye_midpoint[1] < 2:
        raise FaceError("eye_midpoint must lie above nose_base.")
    if not isinstance(content.get("drawn", False), bool):
        raise FaceError("drawn must be true or false.")
    limit = content.get("stretch_limit", DEFAULT_STRETCH_LIMIT)
    return Manifest(
        picture=_file(content.get("picture"), "picture", folder),
        background=str(content.get("background", "#000000")),
        eye_midpoint=eye_midpoint,
        nose_base=nose_base,
        bite=check_range("bite", content.get("bite"), -mouth_box.size[1], mouth_box.size[1]),
        feather=check_range("feather", content.get("feather"), 0.1, 64),
        stretch_limit=check_range("stretch_limit", limit, 0.01, 1),
        mouth_box=mouth_box,
        shape_pictures={
            name: _file(shape.get("picture"), f"the picture of {name}", folder)
            for name, shape in shapes.items()
        },
        shape_points={
            name: _guides(shape.get("points"), f"the points of {name}", mouth_box)
            for name, shape in shapes.items()
        },
        eye_box=eye_box,
        eye_layers={name: _stages(stages, name, folder) for name, stages in layers.items()},
        frame=_box(content["frame"], "frame") if "frame" in content else None,
        irises=irises,
        drawn=content.get("drawn", False),
    )


def _irises(value: object, folder: Path) -> Irises:
    fields = check_mapping(value, "irises", Irises._fields)
    across, down = (
        check_range("The irises' reach", length, 0, MAX_IRIS_REACH)
        for length in _points(fields.get("reach"), "The irises' reach", 1)[0].tolist()
    )
    picture, whites = (
        _file(fields.get(name), f"The irises' {name}", folder) for name in ("picture", "whites")
    )
    return Irises(picture, whites, (across, down))


def _box(value: object, what: str) -> Rect:
    if not isinstance(value, list) or [type(edge) for edge in value] != [int] * 4:
        raise FaceError(f"{what} must be four whole numbers: [left, top, right, bottom].")
    box = Rect(*(int(check_range(f"An edge of {what}", edge, 0, MAX_SIDE)) for edge in value))
    if min(box.size) < MIN_BOX_SIDE:
        raise FaceError(f"{what} must be at least {MIN_BOX_SIDE} pixels wide and high.")
    return box


def _points(value: object, what: str, count: int) -> Points:
    try:
        points = np.array(str(value).replace(",", " ").split(), float).reshape(count, 2)
    except ValueError:
        raise FaceError(f"{what} must be {count} of 'x,y', with blanks between.") from None
    if not np.abs(points).max() <= MAX_SIDE:
        raise FaceError(f"{what} must lie on the picture.")
    return points


def _guides(value: object, what: str, box: Rect) -> Points:
    points = _points(value, what, guide.POINT_COUNT)
    lips = points[: guide.INNER_LOWER.stop]
    if (lips <= box[:2]).any() or (lips + 1 >= box[2:]).any():
        raise FaceError(f"{what} put the lips outside mouth_box.")
    if points[guide.RIGHT_CORNER, 0] - points[guide.LEFT_CORNER, 0] < 2:
        raise FaceError(f"{what} must give the left corner first, then the right.")
    # Trackers let closed lips cross.
    upper, lower = points[guide.INNER_UPPER], points[guide.INNER_LOWER]
    crossed = lower[:, 1] < upper[:, 1]
    if crossed.any():
        upper[crossed] = lower[crossed] = (upper[crossed] + lower[crossed]) / 2
    return points


def _file(value: object, what: str, folder: Path) -> Path:
    if not isinstance(value, str) or not value.isprintable():
        raise FaceError(f"{what} must be a file's name.")
    return folder / value


def _stages(value: object, layer: str, folder: Path) -> list[Path]:
    if not isinstance(value, list) or not 1 <= len(value) <= MAX_STAGES:
        raise FaceError(f"the eye layer {layer} must be a list of 1 to {MAX_STAGES} pictures.")
    return [_file(stage, f"a stage of {layer}", folder) for stage in value]


def check_inside(paths: list[Path], folder: Path) -> None:
    """Refuse a file that is missing, or that lies outside the face's folder, even by a link."""
    inside = os.path.realpath(folder).rstrip(os.sep) + os.sep
    for path in paths:
        if not os.path.realpath(path).startswith(inside):
            raise FaceError(f"{path}: lies outside the face's folder. Copy it in.")
        if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on an overlong name)
            raise FaceError(f"{path}: the face needs this file, and it is missing.")
