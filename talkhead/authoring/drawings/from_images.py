"""A face from pictures named by viseme: drawings, or photos of a person."""

import warnings
from collections import defaultdict
from pathlib import Path

import numpy as np

from talkhead.authoring.drawings.artwork import Artwork
from talkhead.authoring.drawings.drawn import face_from_drawings
from talkhead.authoring.drawings.ink import bounds, differs
from talkhead.authoring.drawings.names import BASE
from talkhead.errors import FaceError, MissingExtraError, TalkheadWarning, printable
from talkhead.face.source import FaceSource
from talkhead.rect import Rect

# In a drawing, this many colours cover this share of the mouth's surroundings.
_FLAT_COLOURS, _FLAT_SHARE = 4, 0.42


def face_from_images(source: Path) -> FaceSource:
    """Track photos of a person. Take any other pictures to line up as they are."""
    art = Artwork(source)
    lined_up = art.points or BASE in art.readers or art.morphs is False or _is_flat(art)
    face = (None if lined_up else _tracked(art)) or face_from_drawings(art)
    labels = defaultdict(list)
    for label, reason in art.left_out.items():
        labels[reason].append(printable(label, 60))
    for reason, some in labels.items():
        warnings.warn(f"{', '.join(some)}: left out: {reason}.", TalkheadWarning, stacklevel=2)
    if labels:
        left_out = printable(", ".join(art.left_out), 300)
        face.faults.append(f"Left out: {left_out}. Mend each as its warning says, or remove it.")
    return face


def _is_flat(art: Artwork) -> bool:
    """Whether the resting picture has only a few flat colours in the midst of what changes."""
    rest, other = (art.readers[name]().convert("RGBA") for name in ("sil", art.mouths[-1]))
    box = bounds(differs(rest, other.resize(rest.size))) or Rect(0, 0, *rest.size)
    inset = min(box.size) // 8
    levels = np.asarray(rest.convert("RGBa").crop(box.grown(-inset, -inset))) >> 3
    counts = np.unique(levels.view(np.uint32), return_counts=True)[1]
    return bool(np.sort(counts)[-_FLAT_COLOURS:].sum() >= _FLAT_SHARE * counts.sum())


def _tracked(art: Artwork) -> FaceSource | None:
    """A face from shaded pictures, unless the tracker cannot use the one of rest."""
    from talkhead.vision.tracker import require_tracker

    try:
        require_tracker()
        from talkhead.authoring.patches import face_from_stills
        from talkhead.vision.portrait import Portrait, Still, check_rest

        def still(name: str) -> Still:
            return Still.of(art.readers[name](), art.source / art.labels[name])

        rest = still("sil")
    except (FaceError, MissingExtraError) as error:
        message = f"The pictures are taken for drawings that line up. If they are photos: {error}"
        warnings.warn(message, TalkheadWarning, stacklevel=2)
        return None
    check_rest(rest.landmarks, art.source / art.labels["sil"])
    for name in set(art.eyes) - {"lids", *art.mouths}:
        art.left_out[art.labels[name]] = "a photo's eyes are moved by warping, but for its blink"
    mouths = {name: [(still(name).of_face(), 0.0)] for name in art.mouths if name != "sil"}
    blink = still("lids") if "lids" in art.readers else None
    return face_from_stills(Portrait.of(*rest), mouths, blink)
