"""Tracked videos of one talker, as one run of frames."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from math import dist
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from talkhead.authoring.video.labelled_videos import LabelledVideo
from talkhead.errors import FaceError
from talkhead.vision import framing
from talkhead.vision import landmarks as marks
from talkhead.vision.landmarks import Landmarks
from talkhead.vision.portrait import Still
from talkhead.vision.tracker import Pixels, follow, liveliest
from talkhead.vision.video import read_frames

AMPLE_FRAMES = 30_000
"""More would add nothing to a face, so further videos are left unread."""
# Enough pixels to tell lips, teeth and tongue apart, and few enough to keep for every frame.
MOUTH_VIEW = (32, 24)
# The view is warped at this many times its size and then averaged, so that it does not alias.
_OVERSAMPLING = 4


class TrackedClip(NamedTuple):
    """The frames of one video in which a face was found."""

    numbers: NDArray[np.intp]
    times: NDArray[np.float64]
    landmarks: Landmarks
    mouths: Pixels
    """Each frame's `mouth_view`."""


def mouth_view(pixels: Pixels, landmarks: Landmarks) -> Pixels:
    """A small picture of the mouth: level, at one scale, and at one distance from the nose."""
    width, height = (side * _OVERSAMPLING for side in MOUTH_VIEW)
    scale = 1.3 * width / dist(*landmarks[[marks.EYE_CORNERS[0], marks.EYE_CORNERS[-1]], :2])
    nose, tilt = landmarks[marks.NOSE_BASE, :2], float(marks.tilt(landmarks))
    placement = framing.similarity(nose, np.array([width / 2, -0.08 * height]), scale, tilt)
    large = cv2.warpAffine(pixels, placement, (width, height))
    return np.asarray(cv2.resize(large, MOUTH_VIEW, interpolation=cv2.INTER_AREA), np.uint8)


def watch(video: Path, on_frame: Callable[[], object] = lambda: None) -> TrackedClip:
    """Track the talker in a video, calling `on_frame` for each frame."""
    frames: list[tuple[float, dict[int, NDArray[Any]], dict[int, Pixels]]] = []
    for time, pixels, faces in follow(read_frames(video)):
        on_frame()
        views = {face: mouth_view(pixels, landmarks) for face, landmarks in faces.items()}
        frames.append((time, {face: faces[face].astype(np.float32) for face in faces}, views))
    talker = liveliest(faces for _, faces, _ in frames)
    rows = [
        (number, time, faces[talker], views[talker])
        for number, (time, faces, views) in enumerate(frames)
        if talker in faces
    ]
    if len(rows) < 2:
        raise FaceError(
            f"{video}: no face was found. Film one well-lit face from the front, with the head "
            "at least a third of the picture's height."
        )
    return TrackedClip(*map(np.array, zip(*rows, strict=True)))


class Footage:
    """The tracked frames of some clips, numbered in one run from 0."""

    def __init__(self, clips: list[LabelledVideo], tracked: Iterable[TrackedClip]) -> None:
        self.clips = clips
        kept: list[TrackedClip] = []
        for track in tracked:
            kept.append(track)
            if sum(len(each.times) for each in kept) >= AMPLE_FRAMES:
                self.clips = clips[: len(kept)]
                break
        whole = TrackedClip(*map(np.concatenate, zip(*kept, strict=True)))
        self._numbers, self.times, self.landmarks, self.mouths = whole
        self.clip_of = np.repeat(np.arange(len(kept)), [len(track.times) for track in kept])
        self.colours: NDArray[np.float64] = self.mouths[:, :, [0, 1, -2, -1]].mean((1, 2))
        """The skin beside the mouth, in each frame."""

    def stills(self, whole: Iterable[int], faces: Iterable[int]) -> dict[int, Still]:
        """Read frames again: some `whole`, and of others only the face."""
        whole = set(whole)
        by_clip = defaultdict(list)
        for frame in sorted(whole.union(faces)):
            by_clip[self.clip_of[frame]].append(frame)
        stills = {}
        for clip, frames in by_clip.items():
            pictures = read_frames(self.clips[clip].video, set(self._numbers[frames]))
            for frame, (_, pixels) in zip(frames, pictures, strict=False):
                still = Still(Image.fromarray(pixels), self.landmarks[frame].astype(float))
                stills[frame] = still if frame in whole else still.of_face()
        return stills
