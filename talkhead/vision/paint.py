"""Small operations on pictures held as floats from 0 to 255."""

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image
from scipy.interpolate import PchipInterpolator

from talkhead.face.points import Points
from talkhead.rect import Rect

Floats = NDArray[np.floating]
"""A picture (H x W x 3), a mask (H x W), or a value for each column."""
Mask = NDArray[np.bool_]

# The weights of BT.601.
_LUMA = np.array([0.299, 0.587, 0.114], np.float32)


def to_image(pixels: Floats) -> Image.Image:
    """Round to 8 bits."""
    return Image.fromarray(np.rint(pixels).clip(0, 255).astype(np.uint8))


def brightness(pixels: Floats) -> Floats:
    """The luma of RGB pixels."""
    return pixels @ _LUMA


def ramp(value: ArrayLike, zero: ArrayLike, one: ArrayLike) -> Floats:
    """Rise smoothly from 0 where `value` is `zero` to 1 where it is `one`."""
    share = np.clip(np.subtract(value, zero) / np.subtract(one, zero), 0, 1)
    return np.asarray(share * share * (3 - 2 * share), np.float32)


def mix(under: Floats, over: Floats, mask: Floats) -> Floats:
    """Lay one picture over another through a mask."""
    return np.asarray(under + (over - under) * mask[..., None], np.float32)


def blur(pixels: Floats, sigma: float) -> Floats:
    """A Gaussian blur, with `sigma` in pixels."""
    pixels = pixels.astype(np.float32)
    if sigma < 6 or min(pixels.shape[:2]) < sigma:
        return np.asarray(cv2.GaussianBlur(pixels, (0, 0), max(sigma, 0.01)))
    # A wide blur looks the same from a smaller picture, and costs far less.
    shrink = 3 / sigma
    small = cv2.resize(pixels, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    return np.asarray(
        cv2.resize(cv2.GaussianBlur(small, (0, 0), 3), pixels.shape[1::-1]), np.float32
    )


def resized(pixels: Floats, size: ArrayLike) -> Floats:
    """Scale a picture to a width and a height, which are rounded."""
    width, height = np.rint(size).astype(int).clip(1).tolist()
    method = cv2.INTER_AREA if width < pixels.shape[1] else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(pixels, (width, height), interpolation=method), np.float32)


def spread(pixels: Floats, known: Floats, sigma: float, reaches: int = 2) -> Floats:
    """Blur the `known` part of a picture alone, so that it runs on into the rest."""
    weight = known[..., None] if pixels.ndim == 3 else known
    total, share = np.zeros_like(pixels), np.full_like(known, 1e-12)
    # Each fainter, wider blur reaches where the narrower ones have nothing to say.
    for reach, strength in ((sigma * 3**n, 0.01**n) for n in range(reaches)):
        total = total + strength * blur(pixels * weight, reach)
        share = share + strength * blur(known, reach)
    return total / (share[..., None] if pixels.ndim == 3 else share)


def grid(box: Rect) -> tuple[Floats, Floats]:
    """The x (1 x W) and the y (H x 1) of the pixels in a box."""
    x = np.arange(box.left, box.right, dtype=np.float32)
    y = np.arange(box.top, box.bottom, dtype=np.float32)
    return x[None], y[:, None]


def sample(pixels: Floats, x: Floats, y: Floats) -> Floats:
    """Read a picture at the places (x, y), which broadcast to the result's shape."""
    across, down = (np.ascontiguousarray(axis, np.float32) for axis in np.broadcast_arrays(x, y))
    return np.asarray(
        cv2.remap(pixels, across, down, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    )


def curve(points: Points, x: Floats) -> Floats:
    """The height at `x` of a smooth line through points; level beyond its ends."""
    across = np.maximum.accumulate(points[:, 0]) + 1e-3 * np.arange(len(points))
    line = PchipInterpolator(across, points[:, 1])
    return np.asarray(line(np.clip(x, across[0], across[-1])), np.float32)


def distance_outside(outline: Points, box: Rect) -> Floats:
    """How many pixels each pixel of a box lies outside the convex hull of some points."""
    outside = np.ones(box.size[::-1], np.uint8)
    hull = cv2.convexHull(np.rint(outline - box[:2]).astype(np.int32))
    cv2.fillConvexPoly(outside, hull, (0,))
    return np.asarray(cv2.distanceTransform(outside, cv2.DIST_L2, cv2.DIST_MASK_PRECISE))


def softness(pixels: Floats) -> float:
    """How blurred the strongest edges of a picture are, as a Gaussian's sigma in pixels."""
    fine, coarse = 1.0, 3.0
    slopes = [
        np.percentile(np.hypot(*np.gradient(blur(brightness(pixels), sigma))), 99)
        for sigma in (fine, coarse)
    ]
    # An edge of blur s, blurred again by b, has a slope in proportion to 1 / hypot(s, b).
    ratio = max((slopes[0] / (slopes[1] + 1e-6)) ** 2, 1.3)
    return float(np.sqrt(max((coarse**2 - ratio * fine**2) / (ratio - 1), 0.25)))
