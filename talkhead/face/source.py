"""A face as its maker holds it, and how it is saved."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import yaml
from PIL import Image

from talkhead.errors import FaceError
from talkhead.face.manifest import MANIFEST, cutout_of, matte_of, opening_of, read_manifest
from talkhead.face.pictures import Rgb, parse_colour
from talkhead.face.points import Points
from talkhead.files import whole_folder
from talkhead.rect import Rect

PREVIEW = "preview.webp"
"""A moving picture of the face, for people to look at. Nothing reads it."""


@dataclass
class MouthShape:
    """A picture of exactly the mouth box, and its 41 x 2 guide points."""

    picture: Image.Image
    points: Points


@dataclass
class IrisSource:
    """Irises that slide over the whites of the eyes. Every picture is of exactly the eye box."""

    picture: Image.Image
    """Both irises, whole and looking ahead, on white."""
    whites: Image.Image
    """The eyes at rest with no irises. The eye layers have none either."""
    reach: tuple[float, float]
    openings: dict[str, Image.Image]
    """Grey masks of where an iris would show: "whites", and by stage, as in "lids-2"."""


@dataclass
class FaceSource:
    """All that a face folder holds; docs/faces.md explains each part.

    Lengths are in pixels of `picture`, with y down and pixel centres on whole numbers. Pictures
    are RGB, or RGBA where the background shows through.
    """

    picture: Image.Image
    eye_midpoint: tuple[float, float]
    nose_base: tuple[float, float]
    mouth_box: Rect
    shapes: dict[str, MouthShape]
    bite: float
    feather: float
    eye_box: Rect | None = None
    eye_layers: dict[str, list[Image.Image]] = field(default_factory=dict)
    background: str = "#000000"
    stretch_limit: float | None = None
    """In L. None leaves the format's default."""
    credit: str = ""
    license: str = ""
    frame: Rect | None = None
    irises: IrisSource | None = None
    drawn: bool = False
    cutouts: dict[str, Image.Image] = field(default_factory=dict)
    """Pictures again, without their scenery: "base", "mouth/a", "eyes/lids-2" and so on."""
    faults: list[str] = field(default_factory=list)
    """What its maker found amiss that its pictures cannot tell. This is not stored."""


def check_destination(folder: Path, overwrite: bool) -> None:
    """Refuse a folder that `save_face` would refuse, before any work is spent on it."""
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return
    if not (folder / MANIFEST).is_file():
        raise FaceError(f"{folder}: exists and is not a face. Choose another folder.")
    if not overwrite:
        raise FaceError(f"{folder}: holds a face already. Choose another folder or --overwrite.")
    manifest = read_manifest(folder)
    own = {folder / MANIFEST, folder / PREVIEW, *manifest.files()}
    for path in folder.rglob("*"):
        if not path.is_dir() and path not in own:
            raise FaceError(f"{path}: not part of the face, and would be lost. Move it first.")


def save_face(
    source: FaceSource, folder: Path, *, overwrite: bool = False, quality: int = 90
) -> None:
    """Write a face folder, whole or not at all. Pictures are JPEG, or at `quality` 100 PNG."""
    check_destination(folder, overwrite)
    with whole_folder(folder) as scratch:

        def store(picture: Image.Image, name: str, quality: int = quality) -> str:
            file = f"{name}.png" if quality == 100 else f"{name}.jpg"
            _save_picture(picture, scratch / file, background, quality)
            if cutout := source.cutouts.get(name):
                _save_picture(cutout, cutout_of(scratch / file), background, quality)
            if irises and (opening := irises.openings.get(name.removeprefix("eyes/"))):
                opening.convert("L").save(opening_of(scratch / file), optimize=True)
            return file

        irises, background = source.irises, parse_colour(source.background)
        manifest: dict[str, object] = {
            # The oldest format that holds the face, so that older releases open it too.
            "format": 3 if source.drawn or source.cutouts else 2 if source.frame or irises else 1,
            "credit": source.credit,
            "license": source.license,
            "picture": store(source.picture, "base"),
            "frame": source.frame and [int(edge) for edge in source.frame],
            "background": source.background,
            "drawn": source.drawn or None,
            "eye_midpoint": _pairs([source.eye_midpoint]),
            "nose_base": _pairs([source.nose_base]),
            "bite": round(float(source.bite), 2),
            "feather": round(float(source.feather), 2),
            "stretch_limit": source.stretch_limit and float(source.stretch_limit),
            "mouth_box": [int(edge) for edge in source.mouth_box],
            "eye_box": source.eye_box and [int(edge) for edge in source.eye_box],
            "irises": irises
            and {
                "picture": store(irises.picture, "eyes/irises", quality=100),
                "whites": store(irises.whites, "eyes/whites"),
                "reach": _pairs([irises.reach]),
            },
            "eye_layers": {
                name: [store(stage, f"eyes/{name}-{n}") for n, stage in enumerate(stages, 1)]
                for name, stages in source.eye_layers.items()
            },
            "shapes": {
                name: {
                    "picture": store(shape.picture, f"mouth/{name}"),
                    "points": _pairs(shape.points.tolist()),
                }
                for name, shape in source.shapes.items()
            },
        }
        given = {key: value for key, value in manifest.items() if value not in (None, "", {})}
        text = yaml.safe_dump(given, sort_keys=False, default_flow_style=None, width=4000)
        (scratch / MANIFEST).write_text(text, encoding="ascii")
        read_manifest(scratch)


def _save_picture(picture: Image.Image, path: Path, background: Rgb, quality: int) -> None:
    path.parent.mkdir(exist_ok=True)
    clear = picture.convert("RGBA")
    # Sixteen levels are enough for an edge, and pack far smaller. The picture is flattened by the
    # same levels, so that its background can be taken out again exactly.
    matte = clear.getchannel("A").point([round(level / 17) * 17 for level in range(256)])
    # A fresh image carries none of the original's EXIF or other metadata.
    flat = Image.new("RGB", picture.size, background)
    flat.paste(clear, mask=matte)
    flat.save(path, quality=quality, optimize=True)
    if np.asarray(matte).min() < 255:
        Image.fromarray(np.asarray(matte)).save(matte_of(path), optimize=True)


def _pairs(points: list[tuple[float, float]]) -> str:
    return " ".join(f"{round(x, 2):g},{round(y, 2):g}" for x, y in points)
