"""Saving a face within the limit of size, and reading one back as its maker held it."""

from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from talkhead.animation import Animation
from talkhead.face.face import MIN_SIDE, Face, face_folder
from talkhead.face.manifest import Manifest, opening_of, read_manifest
from talkhead.face.pictures import open_picture
from talkhead.face.source import PREVIEW, FaceSource, IrisSource, MouthShape, save_face
from talkhead.outputs.files.save import save
from talkhead.speech.example import EXAMPLE
from talkhead.speech.speech import Speech

MAX_BYTES = 1_500_000
"""Small enough to mail, and to read from an SD card in a moment."""
_PREVIEW_SIDE = 240
_LOSSLESS, _QUALITIES = 100, (93, 88, 80, 65, 45, 25)


def save_within_limit(
    face: FaceSource, folder: Path, overwrite: bool, lossless: bool = False
) -> int:
    """Save a face at the best quality that fits in MAX_BYTES, and give its size in bytes.

    `lossless` tries PNG first, which suits drawings.
    """
    with TemporaryDirectory() as trial:
        for quality in (_LOSSLESS, *_QUALITIES) if lossless else _QUALITIES:
            save_face(face, Path(trial), overwrite=True, quality=quality)
            size = sum(path.stat().st_size for path in Path(trial).rglob("*") if path.is_file())
            if size <= MAX_BYTES:
                break
    save_face(face, folder, overwrite=overwrite, quality=quality)
    return size


def save_preview(face: FaceSource, folder: Path) -> Path:
    """Put a small moving picture of a saved face, saying the example, in its folder."""
    shown = face.frame.size if face.frame else face.picture.size
    width, height = (max(round(_PREVIEW_SIDE * side / max(shown)), MIN_SIDE) for side in shown)
    animation = Animation(Speech.read(EXAMPLE), Face.load(folder.resolve(), (width, height)), 15)
    save(animation, folder / PREVIEW, mute=True)
    return folder / PREVIEW


def load_source(face: str) -> FaceSource:
    """Read a bundled face or a folder, with its pictures laid on its background."""
    # Loading checks the folder as thoroughly as speaking would.
    background = Face.load(face, (64, 64)).background
    manifest = read_manifest(face_folder(face))
    pictures = {path: open_picture(path, background) for path in manifest.files()}
    return FaceSource(
        picture=pictures[manifest.picture],
        eye_midpoint=tuple(manifest.eye_midpoint),
        nose_base=tuple(manifest.nose_base),
        mouth_box=manifest.mouth_box,
        shapes={
            name: MouthShape(pictures[path], manifest.shape_points[name])
            for name, path in manifest.shape_pictures.items()
        },
        bite=manifest.bite,
        feather=manifest.feather,
        eye_box=manifest.eye_box,
        eye_layers={
            name: [pictures[path] for path in paths] for name, paths in manifest.eye_layers.items()
        },
        background=manifest.background,
        stretch_limit=manifest.stretch_limit,
        frame=manifest.frame,
        irises=_irises(manifest, pictures),
        drawn=manifest.drawn,
    )


def _irises(manifest: Manifest, pictures: dict[Path, Image.Image]) -> IrisSource | None:
    if manifest.irises is None:
        return None
    picture, whites, reach = manifest.irises
    eyes = {"whites": whites}
    for name, paths in manifest.eye_layers.items():
        eyes |= {f"{name}-{stage}": path for stage, path in enumerate(paths, 1)}
    masks = {name: pictures.get(opening_of(path)) for name, path in eyes.items()}
    openings = {name: mask.convert("L") for name, mask in masks.items() if mask}
    return IrisSource(pictures[picture], pictures[whites], reach, openings)
