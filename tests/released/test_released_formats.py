"""What users stored with a release. Never make these files again: add a folder for a new format.

`format-1/` was written by 0.1.0: a face from a photo of the default face, one from drawings, a
learned profile, and the frames that 0.1.0 drew of each face in POSES.

`format-2/` holds part of 0.2.0's default face, with its frame, matte and sliding irises, and the
frames that 0.2.0 drew of it.

`format-3/` holds part of a face that 0.3.0 made from a picture of the default face before a
pattern, one that it made from drawings, and the frames that it drew of them.
"""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import talkhead as th

FORMAT_1 = Path(__file__).parent / "format-1"
FORMAT_2 = Path(__file__).parent / "format-2"
FORMAT_3 = Path(__file__).parent / "format-3"
POSES = [
    ({"sil": 1}, {}),
    ({"a": 1}, {}),
    ({"u": 1}, {"lids": 1}),
    ({"s1": 0.5, "oh": 0.5}, {"brows": 1}),
    ({"happy": 1}, {"happy": 1}),
]


def check_frames(face, frames, poses):
    renderer = th.Renderer(face)
    references = np.hsplit(np.asarray(Image.open(frames)), len(poses))
    for (weights, eyes), reference in zip(poses, references, strict=True):
        drawn = renderer.draw(th.Pose.of(face.articulation, weights, eyes=eyes)).pixels
        error = np.abs(drawn.astype(int) - reference)
        assert error.mean() < 0.25 and error.max() <= 12, weights


@pytest.mark.parametrize(
    ("name", "size", "background"), [("photo", (240, 300), None), ("drawing", None, "white")]
)
def test_a_format_1_face_draws_as_it_did(name, size, background):
    face = th.Face.load(FORMAT_1 / name, size, background=background)
    check_frames(face, FORMAT_1 / f"{name}-frames.webp", POSES)


@pytest.mark.parametrize(
    ("name", "size", "background"),
    [("figure", (240, 300), None), ("figure-wide", (320, 200), "#203040")],
)
def test_a_format_2_face_draws_as_it_did(name, size, background):
    face = th.Face.load(FORMAT_2 / "figure", size, background=background)
    check_frames(face, FORMAT_2 / f"{name}-frames.webp", [*POSES, ({"sil": 1}, {"look_left": 1})])


@pytest.mark.parametrize(
    ("name", "background"), [("photo", None), ("photo", "white"), ("drawing", None)]
)
def test_a_format_3_face_draws_as_it_did(name, background):
    face = th.Face.load(FORMAT_3 / name, (200, 160), background=background)
    frames = FORMAT_3 / f"{name}-{background or 'own'}-frames.webp"
    check_frames(face, frames, [*POSES, ({"sil": 1}, {"look_left": 1})])


def test_a_format_1_profile_moves_the_lips_as_it_did():
    face = th.Face.load(FORMAT_1 / "photo", (48, 60))
    speech = th.Speech.from_phones([(0.2, 0.6, "IY")], "arpabet")
    profile = th.Profile.read(FORMAT_1 / "profile.yaml")

    def opening(clear):
        poses = dict(th.poses(speech, face, 10, motion="keyframe", clear=clear, profile=profile))
        return face.measure(poses[0.4]).opening

    assert opening(1) - opening(0) == pytest.approx(0.049, abs=0.002)
    slower = th.Animation(speech, face, clear=1, profile=profile, lengthen=True)
    assert slower.speech.duration == pytest.approx(0.7)
