"""A face from a folder of pictures named by viseme."""

from pathlib import Path

import numpy as np

from talkhead.authoring.drawings.drawn import face_from_drawings
from talkhead.authoring.drawings.picture_folder import BASE, PictureFolder
from talkhead.errors import FaceError, MissingExtraError
from talkhead.face.pictures import flattened
from talkhead.face.source import FaceSource
from talkhead.vision.pictures import read_picture

# A sheet that is more transparent than this holds a mouth alone, and not a head.
_MOSTLY_CLEAR = 0.7


def face_from_images(folder: Path) -> FaceSource:
    """Use the points that are given, or a drawn mouth's outline, or else the tracker."""
    art = PictureFolder(folder)
    if art.points or BASE in art.paths or _is_cutout(art.paths["sil"]):
        return face_from_drawings(art)
    try:
        return _tracked(art)
    except (FaceError, MissingExtraError) as error:
        remedy = f"Or give five points for each picture in {art.notes}, and no tracker is needed."
        raise type(error)(f"{error} {remedy}") from error


def _is_cutout(path: Path) -> bool:
    picture = read_picture(path)
    return picture.mode == "RGBA" and bool(
        np.mean(np.asarray(picture)[..., 3] < 128) > _MOSTLY_CLEAR
    )


def _tracked(art: PictureFolder) -> FaceSource:
    from talkhead.vision.tracker import require_tracker

    require_tracker()
    from talkhead.authoring.patches import face_from_stills
    from talkhead.vision.portrait import Portrait, Still, check_rest, find_face

    def still(name: str) -> Still:
        picture = flattened(read_picture(art.paths[name]), art.background)
        return Still(picture, find_face(picture, art.paths[name]))

    rest = still("sil")
    check_rest(rest.landmarks, art.paths["sil"])
    mouths = {name: [(still(name).of_face(), 0.0)] for name in art.mouths if name != "sil"}
    blink = still("lids") if "lids" in art.paths else None
    return face_from_stills(Portrait.of(*rest), mouths, blink)
