"""Where a face goes in its portrait, and the boxes around its mouth and eyes."""

from math import dist

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from talkhead.face.points import Points
from talkhead.rect import Rect
from talkhead.vision import landmarks as marks
from talkhead.vision.landmarks import Landmarks
from talkhead.vision.paint import Floats, grid

Affine = NDArray[np.float64]
"""A 2 x 3 matrix that takes a source's pixels to a portrait's."""

CLASSIC = Rect(-288, -288, 288, 432)
"""From the eyes' midpoint: the portrait that the bundled faces show, with hair and shoulders."""
_EYES_TO_CHIN = 202
# From the same point: all that a screen from 16:9 to 9:16 shows round that, or round a tall hat.
_WIDEST, _TALLEST, _HIGHEST, _LOWEST = 1280, 1024, -432, 704
_JPEG_BLOCK = 16


def similarity(pivot: Points, target: Points, scale: float, tilt: float) -> Affine:
    """Undo `tilt` (radians) and scale about `pivot`, which lands on `target`."""
    cos, sin = scale * np.cos(tilt), scale * np.sin(tilt)
    linear = np.array([[cos, sin], [-sin, cos]])
    return np.column_stack([linear, target - linear @ pivot])


def moved(points: NDArray[np.float64], placement: Affine) -> NDArray[np.float64]:
    """Place points, or landmarks with their depth."""
    flat = points[..., :2] @ placement[:, :2].T + placement[:, 2]
    return np.concatenate([flat, points[..., 2:] * scale_of(placement)], axis=-1)


def inverse(placement: Affine) -> Affine:
    """The way back."""
    return np.asarray(cv2.invertAffineTransform(placement), np.float64)


def scale_of(placement: Affine) -> float:
    """Portrait pixels for each source pixel."""
    return float(np.sqrt(abs(np.linalg.det(placement[:, :2]))))


def place_portrait(landmarks: Landmarks, size: tuple[int, int]) -> tuple[Affine, Rect]:
    """Level a head and bring it to the usual size, on a picture that ends where its source does."""
    eyes = marks.eye_midpoint(landmarks)
    scale = _EYES_TO_CHIN / dist(landmarks[marks.CHIN_TIP, :2], eyes)
    placement = similarity(eyes, np.zeros(2), scale, float(marks.tilt(landmarks)))
    below = moved(
        np.outer(np.arange(_EYES_TO_CHIN, _LOWEST, dtype=float), (0, 1)), inverse(placement)
    )
    bottom = _EYES_TO_CHIN + int(((below >= 0) & (below < size)).all(axis=1).sum())
    # The jaw needs room to drop.
    bottom = max(bottom, round(1.25 * _EYES_TO_CHIN))
    top = min(bottom - _TALLEST, _HIGHEST)
    placement[:, 2] += _WIDEST / 2 - 0.5, -top
    return placement, Rect(0, 0, _WIDEST, bottom - top)


def frame_of(matte: Floats, landmarks: Landmarks) -> Rect:
    """The classic portrait, moved or grown to hold all the head, or shrunk if the photo ends."""
    x, y = np.ceil(marks.eye_midpoint(landmarks) - 0.25).astype(int).tolist()
    classic, margin = CLASSIC.moved(x, y), round(0.15 * float(marks.unit(landmarks)))
    rows, columns = np.nonzero(matte[: y + _EYES_TO_CHIN // 2, classic.left : classic.right] > 0.5)
    crown = int(rows.min())
    raised = max(len(matte) - classic.size[1], crown - 5 * margin)
    top = max(min(classic.top, raised, crown - margin), 0)
    bottom = min(max(top + classic.size[1], y + round(1.6 * _EYES_TO_CHIN)), len(matte))
    height = (bottom - top) // 2 * 2
    half = np.abs(columns + CLASSIC.left).max() + margin
    half = int(max(min(half, CLASSIC.right), height * CLASSIC.right / CLASSIC.size[1]))
    return Rect(x - half, bottom - height, x + half, bottom)


def placed(picture: Image.Image, placement: Affine, box: Rect) -> Floats:
    """Resample a source onto a box of the portrait. Its edge colours fill what it lacks."""
    shrink = min(1.0, scale_of(placement) * 1.2)
    if shrink < 1:
        # Warping alone would alias.
        size = np.maximum(1, np.rint(np.multiply(picture.size, shrink))).astype(int)
        step = np.divide(picture.size, size)
        picture = picture.resize(size.tolist(), Image.Resampling.LANCZOS, reducing_gap=3)
        origin = moved((step - 1) / 2, placement)
        placement = np.column_stack([placement[:, :2] * step, origin])
    placement = placement - [[0, 0, box.left], [0, 0, box.top]]
    flags, border = cv2.INTER_LANCZOS4, cv2.BORDER_REPLICATE
    pixels = cv2.warpAffine(np.asarray(picture), placement, box.size, None, flags, border)
    return np.asarray(pixels, np.float32)


def covered(size: tuple[int, int], placement: Affine, box: Rect) -> NDArray[np.bool_]:
    """Which pixels of a box a source covers."""
    x, y = grid(box)
    back = inverse(placement)
    across, down = (row[0] * x + row[1] * y + row[2] for row in back)
    # Cameras and scanners leave a dark or ragged line at the very edge.
    inset = np.minimum(
        np.minimum(across, size[0] - 1 - across), np.minimum(down, size[1] - 1 - down)
    )
    return np.asarray(inset >= max(2, 0.009 * min(size)))


def boxes(landmarks: Landmarks, size: tuple[int, int]) -> tuple[Rect, Rect]:
    """The mouth box and the eye box of a face in its portrait."""
    unit = float(marks.unit(landmarks))
    jaw = landmarks[marks.JAW_LINE]
    divide = landmarks[marks.NOSE_BASE, 1] - 0.35 * unit
    brows = landmarks[[index for eye in marks.EYES for index in eye.brow]]
    mouth = (
        jaw[0, 0] - 0.15 * unit,
        divide,
        jaw[-1, 0] + 0.15 * unit,
        jaw[:, 1].max() + 0.55 * unit,
    )
    left, top = brows[:, :2].min(0) - (0.15 * unit, 0.45 * unit)
    # On the base picture's JPEG blocks, what does not move decodes to the very same pixels.
    left, top = left - left % _JPEG_BLOCK, top - top % _JPEG_BLOCK
    eyes = (left, top, brows[:, 0].max() + 0.15 * unit, divide)
    return _inside(mouth, size), _inside(eyes, size)


def _inside(edges: tuple[float, float, float, float], size: tuple[int, int]) -> Rect:
    return Rect(*np.rint(np.clip(edges, 0, size * 2)).astype(int).tolist())
