"""The layers of a Photoshop file, as named pictures."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from PIL import Image

from talkhead.authoring.drawings.names import BASE, Names
from talkhead.errors import FaceError
from talkhead.extras import require
from talkhead.pose_layout import VISEMES
from talkhead.vision.pictures import in_srgb

PSD_SUFFIXES = (".psd", ".psb")
_MAX_BYTES_AT_ONCE = 4 << 30


def read_layers(path: Path) -> tuple[dict[str, Callable[[], Image.Image]], list[str]]:
    """What draws each part on a sheet of its own, and the hidden layers that are left out.

    Layers that have a part's name make up that part, and the other visible ones the base.
    """
    psd_tools = require("psd_tools", "psd", f"{path}: reading layers")
    with _reading(path):
        document = psd_tools.PSDImage.open(path, max_alloc_bytes=_MAX_BYTES_AT_ONCE)
    groups = [document, *(layer for layer in document.descendants() if layer.is_group())]
    # "Arm L" is no viseme: the mouths are those that lie side by side in one group.
    mouths = max(groups, key=lambda group: len({*map(_names_in(group).part, _labels(group))}))
    parts, left_out = defaultdict(list), []

    def sort(group: Any) -> None:
        names = _names_in(group)
        for layer in group:
            part = names.part(layer.name) or BASE
            # Brows that show are the resting ones, and not the raised ones of that eye layer.
            if (part in VISEMES and group is not mouths) or (part == "brows" and layer.visible):
                part = BASE
            if layer.is_group() and part in (BASE, "eyes") and (layer.visible or layer is mouths):
                sort(layer)
            elif layer.visible or part not in (BASE, "eyes"):
                parts[part].append(layer)
            else:
                left_out.append(layer.name)

    sort(document)
    return {part: partial(_drawn, path, document, parts[part]) for part in parts}, left_out


def _labels(group: Any) -> list[str]:
    return [layer.name for layer in group]


def _names_in(group: Any) -> Names:
    return Names(_labels(group))


def _drawn(path: Path, document: Any, layers: list[Any]) -> Image.Image:
    """Some layers alone, whether they are hidden or not."""
    shown = set()
    for layer in layers:
        inside = layer.descendants() if layer.is_group() else ()
        shown |= {id(each) for each in (*inside, *layer.clip_layers) if each.visible}
        while layer is not document:
            layer.visible = True
            shown.add(id(layer))
            layer = layer.parent
    with _reading(path):
        return in_srgb(document.composite(layer_filter=lambda layer: id(layer) in shown))


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    # The library names no errors of its own for a damaged file.
    except Exception as cause:
        raise FaceError(
            f"{path}: its layers cannot be read ({cause}). Export each as a PNG into a folder."
        ) from cause
