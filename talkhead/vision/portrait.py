"""Finding the face in a still picture, and making a level portrait of it."""

from dataclasses import dataclass
from functools import cached_property
from math import atan2, dist
from typing import NamedTuple

import numpy as np
from PIL import Image

from talkhead.errors import FaceError
from talkhead.face.pictures import flattened
from talkhead.face.points import Points
from talkhead.rect import Rect
from talkhead.vision import framing, paint
from talkhead.vision import landmarks as marks
from talkhead.vision.landmarks import Landmarks
from talkhead.vision.matte import Surroundings, cut_out
from talkhead.vision.paint import Floats
from talkhead.vision.tracker import Pixels, detector, track

MAX_TURN, MAX_BOW = 15, 25
"""Degrees. Beyond these a frontal mouth no longer sits on the face."""
MAX_SHUT_OPENING = 0.045
"""In L. The tracker leaves about this gap between lips that only just touch."""
MIN_EYE_OPENING = 0.085
"""In L. Open eyes measure about 0.2, and below this too little iris shows to move."""
MIN_UNIT = 16
"""Source pixels from eyes to nose base. Below this the lips are a smudge."""
BYSTANDER = 0.35
"""A face this much smaller than the largest is taken for background."""

BEHIND_CUT_OUTS = (166, 177, 189)
"""A middle grey, which neither fair nor dark hair is lost against."""

# L in pixels: half as much again as a portrait has.
_AMPLE_UNIT = 130
# The detector shrinks whatever it is given, so more pixels would only cost time.
_DETECTION_SIDE = 1024
# With this many pixels between the eyes, the whole head fits, larger than the mesh's own view.
_CLOSE_UP = Rect(0, 0, 512, 512)
_CLOSE_UP_EYES = 112


class Still(NamedTuple):
    """An RGB picture with its face's landmarks."""

    picture: Image.Image
    landmarks: Landmarks
    alpha: Image.Image | None = None
    """If it was a cut-out, which now lies on BEHIND_CUT_OUTS."""

    @classmethod
    def of(cls, picture: Image.Image, name: object) -> "Still":
        """Find a picture's one frontal face. `name` begins any message."""
        flat = flattened(picture, BEHIND_CUT_OUTS)
        alpha = picture.getchannel("A") if picture.mode == "RGBA" else None
        return cls(flat, find_face(flat, name), alpha)

    def softness(self) -> float:
        """The blur that its portrait would have."""
        placement, whole = framing.place_portrait(self.landmarks, self.picture.size)
        _, eyes = framing.boxes(framing.moved(self.landmarks, placement), whole.size)
        return paint.softness(framing.placed(self.picture, placement, eyes))

    def of_face(self) -> "Still":
        """Cut down to the face, and to no more pixels than a portrait can use."""
        flat, unit = self.landmarks[:, :2], float(marks.unit(self.landmarks))
        edges = np.concatenate([flat.min(0) - unit / 2, flat.max(0) + unit / 2])
        box = Rect(*edges.clip(0, self.picture.size * 2).astype(int).tolist())
        factor = max(1, int(unit / _AMPLE_UNIT))
        landmarks = (self.landmarks - (box.left - 0.5, box.top - 0.5, 0)) / factor - (0.5, 0.5, 0)
        return Still(self.picture.reduce(factor, box), landmarks)


@dataclass(frozen=True)
class Portrait:
    """A level picture of a face at rest, wide and tall enough for any usual screen."""

    pixels: Floats
    landmarks: Landmarks
    cutting: Floats
    """What cuts the figure out: three channels to add to its colours, and then its alpha."""
    has_scenery: bool

    @classmethod
    def of(
        cls, picture: Image.Image, landmarks: Landmarks, alpha: Image.Image | None = None
    ) -> "Portrait":
        """Make one from the parts of a Still."""
        placement, box = framing.place_portrait(landmarks, picture.size)
        pixels = framing.placed(picture, placement, box)
        shown = framing.covered(picture.size, placement, box)
        landmarks = framing.moved(landmarks, placement)
        unit = float(marks.unit(landmarks))
        if alpha is None:
            matte, colours = cut_out(pixels, shown, landmarks[:, :2], unit)
        else:
            matte = framing.placed(alpha, placement, box) / 255
            colours = BEHIND_CUT_OUTS + (pixels - BEHIND_CUT_OUTS) / matte.clip(0.02)[..., None]
        around = Surroundings(shown, unit)
        scenery = around.scenery(pixels, matte)
        colours = colours.clip(0, 255).astype(np.float32)
        matte, colours = around.figure(matte, colours, marks.eye_midpoint(landmarks)[1])
        pixels = np.rint(paint.mix(scenery, colours, matte * ~shown))
        fringe = (colours - pixels) * (matte < 1)[..., None]
        cutting = np.dstack([fringe, 255 * matte]).astype(np.float32)
        return cls(pixels, landmarks, cutting, has_scenery=alpha is None)

    @cached_property
    def unit(self) -> float:
        """L, in pixels."""
        return float(marks.unit(self.landmarks))

    @cached_property
    def mouth_box(self) -> Rect:
        """All that speech moves."""
        return framing.boxes(self.landmarks, self.pixels.shape[1::-1])[0]

    @cached_property
    def eye_box(self) -> Rect:
        """All that the eyes and brows move."""
        return framing.boxes(self.landmarks, self.pixels.shape[1::-1])[1]

    @cached_property
    def softness(self) -> float:
        """The picture's blur, as a sigma in pixels."""
        return paint.softness(self.pixels[self.eye_box.slices])

    def at(self, indices: list[int]) -> Points:
        """Some of the landmarks, without their depth."""
        return self.landmarks[indices, :2]


def find_face(picture: Image.Image, name: object) -> Landmarks:
    """The landmarks of the one frontal face in an RGB picture. `name` begins any message."""
    faces = _find_eyes(picture)
    count = sum(dist(*eyes) > BYSTANDER * dist(*faces[0]) for eyes in faces)
    if count > 1:
        raise FaceError(f"{name}: shows {count} faces. Crop it to one.")
    landmarks = _fit_closely(picture, faces[0]) if faces else None
    if landmarks is None:
        raise FaceError(
            f"{name}: no face was found. Use a well-lit picture of a whole human face, seen from "
            "the front. For a drawing, use 'talkhead face from-images'."
        )
    check_view(Still(picture, landmarks), name)
    return landmarks


def check_view(still: Still, name: object) -> None:
    """Refuse a face that is cut off, too small, or not seen from the front."""
    landmarks = still.landmarks
    needed = landmarks[[*marks.JAW_LINE, *marks.EYE_CORNERS], :2]
    if (needed < 0).any() or (needed > still.picture.size).any():
        raise FaceError(f"{name}: part of the face is cut off. Leave room below the chin.")
    aside, bowed = marks.turn(landmarks)
    if abs(aside) > MAX_TURN:
        raise FaceError(
            f"{name}: the head is turned about {abs(aside):.0f} degrees aside, and the limit is "
            f"{MAX_TURN}. Face the camera squarely."
        )
    if abs(bowed) > MAX_BOW:
        raise FaceError(
            f"{name}: the head is tipped about {abs(bowed):.0f} degrees "
            f"{'down' if bowed > 0 else 'up'}. Hold the camera level with the eyes."
        )
    if marks.unit(landmarks) < MIN_UNIT:
        raise FaceError(f"{name}: the face is too small. Come closer, or use a larger picture.")


def check_rest(landmarks: Landmarks, name: object) -> None:
    """Refuse a face that is not at rest."""
    if marks.lip_measures(landmarks)["opening"] > MAX_SHUT_OPENING:
        raise FaceError(f"{name}: the mouth is open. Use a picture with the lips gently closed.")
    check_eyes_open(landmarks, name)


def check_eyes_open(landmarks: Landmarks, name: object) -> None:
    """Refuse a face that does not show its eyes."""
    if marks.eye_opening(landmarks) < MIN_EYE_OPENING:
        raise FaceError(f"{name}: the eyes are shut. Use a picture that looks at the camera.")


def _fit_closely(picture: Image.Image, eyes: Points) -> Landmarks | None:
    """Fit landmarks on a level close-up of the face whose eyes are roughly there."""
    across = eyes[1] - eyes[0]
    centre = np.multiply(_CLOSE_UP.size, (0.5, 0.42))
    scale = _CLOSE_UP_EYES / max(dist(*eyes), 1)
    placement = framing.similarity(eyes.mean(0), centre, scale, atan2(across[1], across[0]))
    close_up = _brightened(framing.placed(picture, placement, _CLOSE_UP))
    # Each fit starts from the last and wavers a little, so their mean is better than any one.
    fits = track([(0.0, close_up)] * 5).landmarks
    if np.isnan(fits).any():
        return None
    return framing.moved(fits.mean(0), framing.inverse(placement))


def _find_eyes(picture: Image.Image) -> list[Points]:
    box = Rect(0, 0, _DETECTION_SIDE, _DETECTION_SIDE)
    middle, scale = np.divide(picture.size, 2), _DETECTION_SIDE / max(picture.size)
    # A picture that lost its EXIF note may lie on its side.
    with detector() as find:
        for tilt in np.radians([0, 90, -90, 180]):
            placement = framing.similarity(middle, np.divide(box.size, 2), scale, tilt)
            if faces := find(_brightened(framing.placed(picture, placement, box))):
                return [framing.moved(eyes, framing.inverse(placement)) for eyes in faces]
    return []


def _brightened(pixels: Floats) -> Pixels:
    gain = max(1.0, 220 / max(float(np.percentile(pixels[::4, ::4], 98)), 20))
    return np.asarray(paint.to_image(pixels * gain))
