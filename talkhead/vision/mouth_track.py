"""A talker's mouth through a video, smoothed, with the head's pose taken out."""

from array import array
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d

from talkhead.face import points as guide
from talkhead.face.points import Points
from talkhead.vision import landmarks as marks
from talkhead.vision.paint import Floats, ramp
from talkhead.vision.tracker import MAX_FACES, Pixels, follow

TURNED = (25, 40)
"""Degrees aside, up or down. Between these the far side of the lips goes out of sight."""
EASE = 0.2
"""Seconds over which a change fades before the face is lost, and returns after it is found."""

# In L. The tracker trembles by less than this, so any larger step is real and is not smoothed.
_TREMBLE = 0.008
_SMOOTHED_FRAMES = 1.0
# In seconds: lip movements are quicker than the first, and a turn to speak lasts the second.
_SYLLABLE, _TURN = 0.2, 0.8
# A face whose lips never move this share as much as another's is a listener's.
_LISTENER = 0.2
# A row of a face's table is these, then its places: the guides, and three that fix the head's pose.
_FRAME, _FACING, _OPENING, _SIGHTING = range(4)
_GUIDES = slice(guide.POINT_COUNT)
_NOSE, _ACROSS, _DOWN = range(guide.POINT_COUNT, guide.POINT_COUNT + 3)


class Sighting(NamedTuple):
    """The mouth at one instant."""

    guides: Points
    """In L, level and seen from the front: x from the mouth's middle, y down from the nose base."""
    placement: NDArray[np.float64]
    """The 3 x 3 matrix that takes those to the picture's pixels."""
    visibility: float
    """1, easing to 0 where the face is lost or turned away."""


class MouthTrack:
    """Follows whoever speaks through (seconds, RGB) frames, and keeps 400 bytes of each face.

    `expected` gives how far the lips should be open at some times.
    """

    def __init__(
        self,
        frames: Iterable[tuple[float, Pixels]],
        expected: Callable[[Floats], Floats] = np.zeros_like,
    ) -> None:
        times, rows = array("d"), [array("f") for _ in range(MAX_FACES)]
        for time, pixels, faces in follow(frames):
            for number, landmarks in faces.items():
                opening = float(marks.lip_measures(landmarks)["opening"])
                sighting = len(times), _facing(landmarks, pixels), opening
                rows[number].extend((*sighting, *_places(landmarks).flat))
            times.append(time)
        self._times = np.asarray(times)
        tables = [np.asarray(row).reshape(-1, _SIGHTING + 2 * (_DOWN + 1)) for row in rows]
        self._talkers = _talkers(self._times, tables, expected(self._times))
        chosen = np.full((len(times), tables[0].shape[1]), np.nan, np.float32)
        for number, table in enumerate(tables):
            speaking = table[self._talkers[table[:, _FRAME].astype(int)] == number]
            chosen[speaking[:, _FRAME].astype(int)] = speaking
        self._places = chosen[:, _SIGHTING:].reshape(len(times), -1, 2)
        _smooth(self._places)
        facing = np.nan_to_num(chosen[:, _FACING])
        self._seen = facing > 0
        lost = np.concatenate([[-np.inf], self._times[~self._seen], [np.inf]])
        following = lost.searchsorted(self._times)
        clearance = np.minimum(lost[following] - self._times, self._times - lost[following - 1])
        self._visibility = facing * ramp(clearance, 0, EASE)

    def hidden_seconds(self) -> float:
        """For how long the face is lost, or so turned that less than half of it counts."""
        if len(self._times) < 2:
            return 0.0
        return float(np.gradient(self._times)[self._visibility < 0.5].sum())

    def shapes(self, most: int) -> Points:
        """The guides of up to `most` evenly spread frames in which the face is seen."""
        seen = self._places[self._seen]
        return np.array([_levelled(row)[0] for row in seen[:: len(seen) // most + 1]])

    def at(self, time: float) -> Sighting | None:
        """The mouth at any time, or None where it is not seen."""
        after = min(int(self._times.searchsorted(time)), len(self._times) - 1)
        pair = [max(after - 1, 0), after]
        if not self._seen[pair].all():
            return None
        share = np.interp(time, self._times[pair], (0, 1))
        if self._talkers[pair[0]] != self._talkers[after]:
            share = np.rint(share)
        row = (1 - share) * self._places[pair[0]] + share * self._places[after]
        visibility = np.interp(share, (0, 1), self._visibility[pair])
        return Sighting(*_levelled(row), float(visibility))


def _talkers(times: Floats, tables: list[Floats], expected: Floats) -> NDArray[np.intp]:
    """For each frame, the face whose lips move most at about that time, and most as expected."""
    rate = len(times) / max(float(np.ptp(times)), _SYLLABLE)

    def movement(opening: Floats) -> Floats:
        return np.asarray(opening - gaussian_filter1d(opening, _SYLLABLE * rate))

    def nearby(values: Floats) -> Floats:
        return np.asarray(gaussian_filter1d(values, _TURN * rate))

    said, scores = movement(expected), np.full((len(tables), len(times)), -1.0)
    for score, table in zip(scores, tables, strict=True):
        if len(frames := table[:, _FRAME].astype(int)):
            moved = movement(np.interp(np.arange(len(times)), frames, table[:, _OPENING]))
            likeness = nearby(moved * said) / np.sqrt(nearby(said**2) + 1e-9)
            # Sound and picture may be out of step, so even unlike movement beats stillness.
            score[:] = likeness + 0.6 * np.sqrt(nearby(moved**2))
    # One who only listens is not chosen even while the talker is out of sight.
    scores[scores.max(axis=1) < _LISTENER * scores.max()] = -1
    return np.asarray(scores.argmax(axis=0))


def _facing(landmarks: marks.Landmarks, pixels: Pixels) -> float:
    """How squarely the mouth is seen, from 0 to 1."""
    lips = landmarks[marks.GUIDES[: guide.JAW.start], :2]
    if not ((lips >= 0) & (lips < pixels.shape[1::-1])).all():
        return 0.0
    return float(ramp(np.abs(marks.turn(landmarks)).max(), *TURNED[::-1]))


def _places(landmarks: marks.Landmarks) -> Points:
    """The guides, the nose base, and the points one L across the face from it and one L down."""
    nose, tilt = landmarks[marks.NOSE_BASE, :2], marks.tilt(landmarks)
    axes = marks.unit(landmarks) * np.array(
        [[np.cos(tilt), np.sin(tilt)], [-np.sin(tilt), np.cos(tilt)]]
    )
    axes[0] *= np.cos(np.radians(marks.turn(landmarks)[0]))
    return np.vstack([landmarks[marks.GUIDES, :2], nose, nose + axes])


def _smooth(places: NDArray[np.float32]) -> None:
    limit = _TREMBLE * np.linalg.norm(places[:, _DOWN] - places[:, _NOSE], axis=1)[:, None]
    # A point at a time, so that an hour's track needs no copy.
    for point in places.swapaxes(0, 1):
        change = gaussian_filter1d(point, _SMOOTHED_FRAMES, axis=0, mode="nearest") - point
        point += np.nan_to_num(change.clip(-limit, limit))


def _levelled(row: NDArray[np.floating]) -> tuple[Points, NDArray[np.float64]]:
    axes = (row[[_ACROSS, _DOWN]] - row[_NOSE]).T.astype(float)
    guides = (row[_GUIDES] - row[_NOSE]) @ np.linalg.inv(axes).T
    # The nose juts out, so in a turned head it is no longer above the mouth.
    middle = np.array([guides[[guide.LEFT_CORNER, guide.RIGHT_CORNER], 0].mean(), 0])
    placement = np.vstack([np.column_stack([axes, row[_NOSE] + axes @ middle]), (0, 0, 1)])
    return guides - middle, placement
