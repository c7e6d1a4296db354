import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw

import talkhead as th
from talkhead.authoring.drawings.outline import guides_from_anchors
from talkhead.face.source import FaceSource, MouthShape, save_face
from talkhead.rect import Rect

MOUTH_BOX, EYE_BOX = Rect(30, 100, 170, 200), Rect(40, 40, 160, 96)
HEIGHTS = {"sil": 0, "eh": 20, "a": 40}
PUPILS = {"look_left": -8, "look_right": 8, "happy": 3, "lids": None}


def picture(height=0, pupils=0):
    """A head beside a pole."""
    drawing = Image.new("RGBA", (240, 300))
    pen = ImageDraw.Draw(drawing)
    pen.rectangle((15, 20, 185, 299), "orange")
    pen.rectangle((205, 20, 211, 299), "blue")
    pen.ellipse((65, 128, 135, 132 + height), "maroon", "black", 2)
    for x in (70, 130):
        if pupils is not None:
            pen.circle((x, 68), 15, "white", "black", 2)
            pen.circle((x + pupils, 68), 5, "black")
    return drawing


def anchors(height):
    middle = 130 + height / 2
    return np.array([[100, 130], [100, 130 + height], [66, middle], [134, middle], [100, 190]])


def save(folder, heights):
    shapes = {
        name: MouthShape(
            picture(height).crop(MOUTH_BOX), guides_from_anchors(anchors(height), anchors(0))
        )
        for name, height in heights.items()
    }
    eyes = {name: [picture(0, pupils).crop(EYE_BOX)] for name, pupils in PUPILS.items()}
    parts = picture(), (100, 50), (100, 115), MOUTH_BOX, shapes, 3, 1, EYE_BOX, eyes, "#ffffff"
    save_face(FaceSource(*parts, drawn=True), folder, quality=100)
    return th.Face.load(folder)


@pytest.fixture(scope="module")
def face(tmp_path_factory):
    return save(tmp_path_factory.mktemp("drawn"), HEIGHTS)


def drawn(face, weights, *displacement, **pose):
    pose = th.Pose.of(face.articulation, weights, *displacement, **pose)
    return th.Renderer(face).draw(pose).pixels.astype(int)


def on_white(drawing):
    return np.asarray(Image.alpha_composite(Image.new("RGBA", drawing.size, "white"), drawing))


@pytest.mark.parametrize("name", HEIGHTS)
def test_a_mouth_is_shown_exactly_as_drawn(face, name):
    assert np.abs(drawn(face, {name: 1}) - on_white(picture(HEIGHTS[name]))[..., :3]).max() <= 2


def test_between_two_mouths_the_heavier_is_bent_toward_the_other(face):
    column = drawn(face, {"a": 0.7, "eh": 0.3})[100:200, 100]
    assert (column[:, 0] < 190).sum() == pytest.approx(5 + 34, abs=1.5)
    assert ((column[:, 1] > 10) & (column[:, 1] < 155)).sum() <= 2, "only an edge is ever blended"


@given(st.dictionaries(st.sampled_from([*PUPILS, "look_up", "brows"]), st.floats(0, 1)))
def test_the_eyes_are_always_one_whole_drawing(face, eyes):
    pixels = drawn(face, {"sil": 1}, eyes=eyes)
    asked = [name for name in PUPILS if eyes.get(name, 0) > 0.501]
    errors = {
        name: np.abs(pixels - on_white(picture(0, pupils))[..., :3]).max()
        for name, pupils in {"rest": 0, **PUPILS}.items()
    }
    shown = min(errors, key=errors.get)
    assert errors[shown] <= 2
    assert shown == "lids" if "lids" in asked else shown != "rest" or not asked


def test_a_prop_stays_straight_as_the_head_moves(face):
    red = drawn(face, {"sil": 1}, head=(10, -7, -5))[50:290, 205:, [0, 2]]
    pole = (red[..., 1] - red[..., 0]).clip(0)
    middles = pole @ np.arange(pole.shape[1]) / pole.sum(axis=1)
    rows = np.arange(len(middles))
    assert np.ptp(middles) > 5
    assert np.abs(middles - np.polyval(np.polyfit(rows, middles, 1), rows)).max() < 0.5


def test_a_mouth_that_is_only_open_or_shut_shuts_for_consonants(tmp_path):
    face = save(tmp_path, {"sil": 0, "a": 40})
    assert np.array_equal(drawn(face, {"t1": 1}), drawn(face, {"sil": 1}))
    assert np.array_equal(drawn(face, {"i1": 1}), drawn(face, {"a": 1}))
