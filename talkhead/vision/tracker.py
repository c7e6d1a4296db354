"""Finding and following faces with MediaPipe."""

import os
import sys
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from math import dist, inf
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from talkhead.errors import MissingExtraError
from talkhead.extras import require
from talkhead.face.points import Points
from talkhead.rect import Rect
from talkhead.vision.landmarks import LANDMARK_COUNT, Landmarks, eye_midpoint, lip_measures

Pixels = NDArray[np.uint8]
Faces = dict[int, Landmarks]
"""The faces in a frame. Each keeps its number for as long as it is followed."""

MAX_FACES = 4
# Later MediaPipe releases hold no model, and the ones that do have no wheels for later Pythons.
NEWEST_PYTHON = (3, 12)
# In seconds. A search costs as much as following a face through a few frames.
_SEARCH_INTERVAL = 0.5
# In distances between the eyes, each way: a head, and room for it to move by its width.
_HEAD, _SURROUNDINGS = 2.2, 4.5
_BLANK = np.zeros((16, 16, 3), np.uint8)


class Track(NamedTuple):
    """One face through a run of frames."""

    times: NDArray[np.float64]
    """Seconds."""
    landmarks: Landmarks
    """Frames x 478 x 3. NaN where no face was found."""

    def lips(self) -> dict[str, NDArray[np.float64]]:
        """The lip track: `time_s` and the columns of `lip_measures`, NaN where the face is lost."""
        with np.errstate(invalid="ignore"):
            return {"time_s": self.times, **lip_measures(self.landmarks)}


def track(frames: Iterable[tuple[float, Pixels]]) -> Track:
    """Follow the talker through (seconds, H x W x 3 RGB) frames, which are not kept."""
    seen = [(time, faces) for time, _, faces in follow(frames)]
    landmarks = np.full((len(seen), LANDMARK_COUNT, 3), np.nan)
    talker = liveliest([faces for _, faces in seen])
    for row, (_, faces) in zip(landmarks, seen, strict=True):
        row[:] = faces.get(talker, np.nan)
    return Track(np.array([time for time, _ in seen]), landmarks)


def liveliest(frames: Iterable[Faces]) -> int:
    """The number of the face whose lips move most."""
    openings = defaultdict(list)
    for faces in frames:
        for number, landmarks in faces.items():
            openings[number].append(lip_measures(landmarks)["opening"])
    return max(openings, key=lambda number: np.abs(np.diff(openings[number])).sum(), default=0)


def follow(frames: Iterable[tuple[float, Pixels]]) -> Iterator[tuple[float, Pixels, Faces]]:
    """Pass each frame on with the faces that are found in it."""
    with ExitStack() as models:
        find, searched = models.enter_context(detector()), -inf
        followers: list[_Follower] = []
        for time, pixels in frames:
            for follower in followers:
                follower.fit(pixels)
            if time - searched >= _SEARCH_INTERVAL:
                searched, found = time, find(pixels)[:MAX_FACES]
                while len(followers) < len(found):
                    mesh = _model("face_mesh", "FaceMesh", refine_landmarks=True)
                    followers.append(_Follower(models.enter_context(mesh)))
                # Faces that are followed already keep their followers, and so their numbers.
                free = list(followers)
                for eyes in sorted(found, key=lambda eyes: min(f.gap(eyes) for f in followers)):
                    nearest = min(free, key=lambda follower: follower.gap(eyes))
                    free.remove(nearest)
                    nearest.aim(pixels, eyes)
            yield time, pixels, {n: f.face for n, f in enumerate(followers) if f.face is not None}


class _Follower:
    """Follows one face. The mesh sees only its surroundings, or it would overlook a small one."""

    def __init__(self, mesh: Any) -> None:
        self._mesh, self._box = mesh, Rect(0, 0, 1, 1)
        self._eyes = np.full(2, inf)
        self.face: Landmarks | None = None

    def gap(self, eyes: Points) -> float:
        """How far some eyes are from where this face's were last seen, in their own widths."""
        return dist(self._eyes, eyes.mean(0)) / max(dist(*eyes), 1)

    def fit(self, pixels: Pixels) -> None:
        """Find the face again, near where it was."""
        box, self.face = self._box, None
        if faces := self._mesh.process(pixels[box.slices].copy()).multi_face_landmarks:
            fractions = np.array([(point.x, point.y, point.z) for point in faces[0].landmark])
            self.face = fractions * (*box.size, box.size[0]) + (box.left - 0.5, box.top - 0.5, 0)
            self._eyes = eye_midpoint(self.face)

    def aim(self, pixels: Pixels, eyes: Points) -> None:
        """Start on the face that has these eyes, unless it is well in view already."""
        whole = Rect(0, 0, *pixels.shape[1::-1])
        if self.face is not None and self.gap(eyes) < 1 and _has_room(self.face, self._box, whole):
            return
        self._box = _around(eyes, _SURROUNDINGS, whole)
        # A blank makes the mesh forget its face, and it must not then take up a neighbour's.
        alone, head = np.zeros_like(pixels), _around(eyes, _HEAD, whole).slices
        alone[head] = pixels[head]
        self._mesh.process(_BLANK)
        # The first fit starts from a rough box, and lands a little off.
        self.fit(alone)
        self.fit(pixels)


@contextmanager
def detector() -> Iterator[Callable[[Pixels], list[Points]]]:
    """A function that gives the two eyes (2 x 2) of each face in a picture, the largest first."""

    def find(pixels: Pixels) -> list[Points]:
        faces: list[Points] = []
        for model in (far, near):
            for found in model.process(np.ascontiguousarray(pixels)).detections or ():
                marks = found.location_data.relative_keypoints[:2]
                eyes = np.array([(mark.x, mark.y) for mark in marks]) * pixels.shape[1::-1]
                if all(dist(eyes.mean(0), other.mean(0)) > 1.5 * dist(*other) for other in faces):
                    faces.append(eyes)
        return sorted(faces, key=lambda eyes: -dist(*eyes))

    # One model is for faces across a room and the other for close-ups.
    model = partial(_model, "face_detection", "FaceDetection", min_detection_confidence=0.6)
    with model(model_selection=1) as far, model(model_selection=0) as near:
        yield find


def figure_in(pixels: Pixels) -> NDArray[np.float32]:
    """For each pixel, roughly how likely it is to be part of a person."""
    with _model("selfie_segmentation", "SelfieSegmentation", model_selection=0) as model:
        return np.array(model.process(np.ascontiguousarray(pixels)).segmentation_mask)


def _around(eyes: Points, widths: float, whole: Rect) -> Rect:
    middle, reach = eyes.mean(0), widths * max(dist(*eyes), 1)
    edges = np.concatenate([middle - reach, middle + reach]).clip(0, whole.size * 2)
    return Rect(*np.rint(edges).astype(int).tolist())


def _has_room(landmarks: Landmarks, box: Rect, whole: Rect) -> bool:
    """Whether a face has room to move wherever the picture has any."""
    low, high = landmarks[:, :2].min(0), landmarks[:, :2].max(0)
    room = (high - low) / 4
    wanted = np.concatenate([low - room, high + room]).clip(0, whole.size * 2)
    return bool((wanted[:2] >= box[:2]).all() and (wanted[2:] <= box[2:]).all())


def require_tracker() -> None:
    """Say how to install the tracker and its OpenCV, unless they are there."""
    _solution("face_mesh")


@contextmanager
def _model(module: str, name: str, **options: object) -> Iterator[Any]:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "SymbolDatabase.GetPrototype")
        with _hushed():
            model = getattr(_solution(module), name)(**options)
            # Its threads log as they start, and a first picture waits for them.
            model.process(_BLANK)
        with model:
            yield model


def _solution(module: str) -> Any:
    try:
        return require(f"mediapipe.python.solutions.{module}", "author", "Tracking a face")
    except MissingExtraError as error:
        if sys.version_info[:2] > NEWEST_PYTHON:
            raise MissingExtraError(
                "Tracking a face needs MediaPipe, which holds its model only on Python 3.11 and "
                "3.12. In talkhead's folder, this fetches Python 3.12 and runs the command there: "
                'pip install uv && uv tool run --python 3.12 --from ".[author]" talkhead ... '
                "A face that it makes works on any Python."
            ) from error
        if "libGL" in str(error) or "libglib" in str(error) or "libgthread" in str(error):
            raise MissingExtraError(
                f"MediaPipe's OpenCV lacks a system library ({error.__cause__}). "
                "On Debian, run: sudo apt install libgl1 libglib2.0-0"
            ) from error
        raise


@contextmanager
def _hushed() -> Iterator[None]:
    # MediaPipe's C++ writes notices straight to standard error, and has no switch for that.
    kept = os.dup(2)
    try:
        with open(os.devnull, "wb") as sink:  # noqa: PTH123
            os.dup2(sink.fileno(), 2)
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)
