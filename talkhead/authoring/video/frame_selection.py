"""Shortlisting the frames of some footage that best show each viseme, the rest and a blink.

A frame in the middle of a sound shows its neighbours too, and the animation will blend those in
again. So the aim is not the average frame: it is the set of pictures which, blended as talkhead
would blend them for these very words, comes closest to the footage.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter

from talkhead.animation import poses
from talkhead.authoring.video.footage import Footage
from talkhead.face.face import Face
from talkhead.face.points import SEALED
from talkhead.pose_layout import ONE, SHAPE_COUNT, SHAPES
from talkhead.speech.speech import Speech
from talkhead.vision import landmarks as marks

Table = NDArray[np.float64]
"""A row for each frame."""

# Frames of each viseme that are read again, so that the sharpest can be chosen.
SHORTLIST = 4
EMPHASIS = 2.0
"""A least-squares fit is timid wherever the timing is unsure, so aim this far past it."""

# Of the mouth's look. Later components are mostly noise.
_COMPONENTS = 24
# A shape's mean look counts in the fit as this many frames, which steadies rare shapes.
_PRIOR_FRAMES = 5
# Samples a second: finer than the frames, so that a lag can be part of a frame.
_WEIGHT_RATE = 50
_LAGS = sorted(range(-10, 11), key=abs)
"""Cameras put sound and picture out of step: by up to this many 50ths of a second."""
_OPEN = ("a", "ae", "eh")
_PARTED = 0.07
"""In L. Lips this far apart are not taken for closed."""
_SHUT = 0.25
"""Of the eyes' opening at rest. With more, an iris shows, and a painted blink is better."""

# Each of these costs 1.
_UNLIKENESS = 0.1
"""A share of how much the mouth's look varies."""
_TURN, _SPEED, _TINT, _GAP = 5.0, 2.5, 0.05, 0.01
"""Degrees, L a second, a share of one colour, and L of a wrong gap between the lips."""


class FrameSelection:
    """Judges frames by their landmarks and by a small view of the mouth."""

    def __init__(self, footage: Footage) -> None:
        self._footage = footage
        self._lips = marks.lip_measures(footage.landmarks)
        self._turn = marks.turn(footage.landmarks)
        self._eyes = marks.eye_opening(footage.landmarks)
        self._looks = _looks(footage.mouths)
        shape = np.column_stack([self._lips[name] for name in marks.LIP_MEASURES])
        steps = np.abs(np.diff(shape, axis=0)).max(1) / np.abs(np.diff(footage.times)).clip(1e-3)
        self._speed = np.convolve(np.pad(steps, 1), [0.5, 0.5], "valid")
        face = Face.load(size=(64, 64), lazy=True)
        tracks = [_weight_track(clip.speech, face) for clip in footage.clips]
        lagged = (_weights_at(footage, tracks, lag) for lag in _LAGS)
        self.weights = min(lagged, key=lambda weights: self._fit(weights)[1])
        """How much of each shape talkhead would show in each frame."""

    def rests(self) -> list[int]:
        """Still frames in a pause, with open eyes and lips that touch without being pressed."""
        opening, height, width = (self._lips[key] for key in ("opening", "v_stretch", "h_stretch"))
        usual_turn = np.median(self._turn, 0) * (0.5, 1)
        cost = (
            2 * (opening - _GAP).clip(0) / _GAP
            + (np.median(height - opening) - height).clip(0) / 0.02
            + np.abs(width - np.median(width)) / 0.04
            + (1 - self._eyes / np.median(self._eyes)).clip(0) / 0.08
            + np.linalg.norm(self._turn - usual_turn, axis=1) / _TURN
            + 6 * self._speed / _SPEED
            + self._tint_cost(np.median(self._footage.colours, 0))
            + 3 * (1 - self.weights[:, SHAPES.index("sil")])
        )
        return np.argsort(cost)[:SHORTLIST].tolist()  # type: ignore[no-any-return]

    def visemes(self, rest: int) -> dict[str, dict[int, float]]:
        """For each viseme that is spoken, a few frames with the cost of each."""
        aims = EMPHASIS * self._fit(self.weights)[0]
        fitness = self._misfit(rest) + self._speed / _SPEED
        opening = self._lips["opening"]
        shortlists = {}
        for name, aim, weight in zip(SHAPES, aims, self.weights.T, strict=True):
            if name == "sil" or weight.max() < 0.3:
                continue
            frames = np.flatnonzero(weight > 0.4 * weight.max())
            if name in _OPEN and np.quantile(opening[frames], 0.8) < np.quantile(opening, 0.6):
                # The transcript named a full vowel where the talker swallowed it.
                continue
            unlikeness = np.linalg.norm(self._looks[frames] - aim, axis=1) / _UNLIKENESS
            # Only p, b and m may look closed.
            least = min(np.median(opening[frames]), _PARTED)
            gap = opening[frames] if name in SEALED else (least - opening[frames]).clip(0)
            cost = unlikeness + fitness[frames] + gap / _GAP
            shortlists[name] = {int(frames[n]): float(cost[n]) for n in cost.argsort()[:SHORTLIST]}
        return shortlists

    def blink(self, rest: int) -> int | None:
        """A frame with the eyes shut, if there is one in the rest's posture and light."""
        shut, misfit = self._eyes / self._eyes[rest], self._misfit(rest)
        frames = np.flatnonzero((shut < _SHUT) & (misfit < 4))
        return int(frames[(20 * shut + misfit)[frames].argmin()]) if len(frames) else None

    def _misfit(self, rest: int) -> Table:
        posture = np.linalg.norm(self._turn - self._turn[rest], axis=1) / _TURN
        return np.asarray(posture + self._tint_cost(self._footage.colours[rest]))

    def _tint_cost(self, colour: Table) -> Table:
        change = np.log((self._footage.colours + 4) / (colour + 4))
        return np.asarray((np.ptp(change, axis=1) + np.abs(change.mean(1)) / 2) / _TINT)

    def _fit(self, weights: Table) -> tuple[Table, float]:
        """The look of each shape whose blends best match the footage, and the error left."""
        shown, looks = self._within_clips(weights), self._within_clips(self._looks)
        # A shape that is seldom spoken stays near the mean of its own frames.
        prior = (weights**3).T @ looks / ((weights**3).sum(0)[:, None] + 1e-6)
        normal = shown.T @ shown + _PRIOR_FRAMES * np.eye(SHAPE_COUNT)
        shapes = prior + np.linalg.solve(normal, shown.T @ (looks - shown @ prior))
        return shapes - weights.mean(0) @ shapes, float(((looks - shown @ shapes) ** 2).sum())

    def _within_clips(self, table: Table) -> Table:
        parts = np.split(table, np.flatnonzero(np.diff(self._footage.clip_of)) + 1)
        return np.concatenate([part - part.mean(0) for part in parts])


def _looks(mouths: NDArray[np.uint8]) -> Table:
    """The principal components of the mouth's detail, scaled to vary by 1 in all."""
    detail = np.empty((len(mouths), mouths[0].size), np.float32)
    for row, mouth in zip(detail, mouths, strict=True):
        row[:] = (
            (mouth - gaussian_filter(mouth, (6, 6, 0), output=float)) / (mouth.mean() + 4)
        ).flat
    detail -= detail.mean(0)
    some = detail[:: 1 + len(detail) // 600]
    looks = detail @ np.linalg.svd(some, full_matrices=False)[2][:_COMPONENTS].T
    return np.asarray(looks / (np.sqrt(looks.var(0).sum()) + 1e-9), float)


def _weight_track(speech: Speech, face: Face) -> Table:
    """The weights at _WEIGHT_RATE, and then rest."""
    spoken = [pose.values[:SHAPE_COUNT] for _, pose in poses(speech, face, _WEIGHT_RATE, idle=0)]
    return np.vstack([np.divide(spoken, ONE), np.equal(SHAPES, "sil")])


def _weights_at(footage: Footage, tracks: list[Table], lag: int) -> Table:
    steps = np.rint(footage.times * _WEIGHT_RATE).astype(int) - lag
    return np.concatenate(
        [
            track.take(steps[footage.clip_of == clip], axis=0, mode="clip")
            for clip, track in enumerate(tracks)
        ]
    )
