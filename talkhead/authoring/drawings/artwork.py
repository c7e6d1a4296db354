"""Named pictures, from a folder or from a file's layers, and their maker's notes on them."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from talkhead.authoring.drawings.names import BASE, COMBINED, Names
from talkhead.authoring.drawings.psd import PSD_SUFFIXES, read_layers
from talkhead.data import load_yaml
from talkhead.errors import FaceError, printable
from talkhead.face.points import POINT_COUNT, Points
from talkhead.pose_layout import ANCHORS, EYE_LAYERS, SHAPES, VISEMES
from talkhead.vision.pictures import PICTURE_SUFFIXES, read_picture

NOTES = "points.yaml"

_PLACES = ("eye_midpoint", "nose_base", "mouth_at", "eyes_at")
# In pixels: far beyond any picture, so only a mistake reaches it.
_MAX_COORDINATE = 50_000
_NEEDS = (
    "Give a folder with one picture for each mouth, or a PSD with one layer for each: a closed "
    "mouth named sil and at least one more, such as a, or else Rhubarb's A to F. The grid of a "
    "sprite sheet cannot be known, so cut it into such pictures first."
)


class Artwork:
    """Some pictures, under talkhead's names for the parts that they show."""

    def __init__(self, source: Path) -> None:
        self.readers: dict[str, Callable[[], Image.Image]] = {}
        self.labels: dict[str, str] = {}
        """For each part, what its maker called it."""
        self.left_out: dict[str, str] = {}
        """For each label that is not used, why not."""
        self.source, self.notes, self._names = source, source / NOTES, Names(())
        if source.is_dir():
            self._list_folder(source)
        elif source.is_file() and source.suffix.lower() in PSD_SUFFIXES:
            self.readers, hidden = read_layers(source)
            self.labels = {part: f"the layer for {part}" for part in self.readers}
            self.left_out = dict.fromkeys(hidden, "hidden, and not named after a mouth or eyes")
            self.notes = source.with_suffix(".yaml")
        else:
            raise FaceError(f"{source}: not a folder. {_NEEDS}")
        # Without a picture of rest, closed lips will do, or else the base has a mouth of its own.
        rest = next((part for part in ("sil", "p1", BASE) if part in self.readers), None)
        if rest is None or not self.readers.keys() & set(VISEMES) - {"sil", rest}:
            raise FaceError(f"{source}: has too few mouths. {_NEEDS}")
        self.readers["sil"], self.labels["sil"] = self.readers[rest], self.labels[rest]

        notes = load_yaml(self.notes, FaceError) if self.notes.exists() else {}
        self.background = notes.pop("background", None)
        self.morphs = notes.pop("morph", None)
        """Whether to blend the pictures, if the notes say."""
        if self.morphs not in (None, True, False):
            raise FaceError(f"{self.notes}: morph must be true or false.")
        self.places = {
            key: self._pairs(notes.pop(key), key, 1)[0] for key in _PLACES if key in notes
        }
        self.points = dict(self._points_of(str(key), value) for key, value in notes.items())
        """By label: five anchors or all the guides, in each picture's own pixels."""

    @property
    def mouths(self) -> list[str]:
        """The mouth shapes that have pictures. An expression's may show only eyes."""
        return [name for name in SHAPES if name in self.readers]

    @property
    def eyes(self) -> list[str]:
        """The eye layers that have pictures. An expression's may show only a mouth."""
        return [name for name in EYE_LAYERS if name in self.readers]

    def _list_folder(self, folder: Path) -> None:
        files = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
        spellings = (NOTES, NOTES.replace("yaml", "yml"))
        self.notes = next((path for path in files if path.name.lower() in spellings), self.notes)
        pictures = [path for path in files if path.suffix.lower() in PICTURE_SUFFIXES]
        names = self._names = Names(path.stem for path in pictures)
        # Of two names for one part, our own comes first.
        for path in sorted(pictures, key=lambda p: names.key(p.stem) != names.part(p.stem)):
            part = names.part(path.stem)
            if part is None:
                self.left_out[path.name] = "not named after a mouth or eyes"
            elif part not in self.labels:
                self.labels[part], self.readers[part] = path.name, partial(read_picture, path)
            elif names.key(Path(self.labels[part]).stem) == names.key(path.stem):
                raise FaceError(
                    f"{folder}: {self.labels[part]} and {path.name} both show {part}. Remove one."
                )
            else:
                self.left_out[path.name] = "another picture shows the same shape"
        self.readers.pop(COMBINED, None)

    def _points_of(self, key: str, value: Any) -> tuple[str, Points]:
        name = self._names.part(Path(key).stem)
        if name is None or name not in self.mouths:
            raise FaceError(
                f"{self.notes}: '{printable(key, 40)}' is neither a mouth picture in the folder "
                f"nor one of: background morph {' '.join(_PLACES)}."
            )
        if isinstance(value, dict):
            if set(value) != set(ANCHORS):
                raise FaceError(f"{self.notes}: {key} must give {', '.join(ANCHORS)}.")
            value = [value[anchor] for anchor in ANCHORS]
        return self.labels[name], self._pairs(value, key, len(ANCHORS), POINT_COUNT)

    def _pairs(self, value: object, key: str, *counts: int) -> Points:
        try:
            points = np.array(re.findall(r"[^\s,\[\]()']+", str(value)), float).reshape(-1, 2)
        except ValueError:
            points = np.zeros((0, 2))
        if len(points) not in counts or not np.abs(points).max() < _MAX_COORDINATE:
            wanted = " or ".join(map(str, counts))
            raise FaceError(f"{self.notes}: {key} must be {wanted} of [x, y], in pixels.")
        return points
