import subprocess
import sys

import numpy as np
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image, ImageDraw
from psd_tools import PSDImage
from scipy import ndimage

import talkhead as th
from talkhead.authoring.drawings.ink import filled
from talkhead.authoring.drawings.names import Names
from talkhead.authoring.drawings.outline import guides_from_anchors
from talkhead.authoring.review import faults, stand_ins
from talkhead.authoring.stored import load_source
from talkhead.face.pictures import flattened
from talkhead.face.points import ANCHOR_POINTS, INNER_LOWER, INNER_UPPER, UPPER_CONTOUR
from talkhead.render.renderer import Renderer

# Half the width and the height of each of Rhubarb's openings.
OPENINGS = {"X": (45, 0), "A": (42, 0), "B": (50, 14), "C": (48, 32), "D": (46, 56), "F": (20, 22)}
NAMES = {"X": "sil", "A": "p1", "B": "s1", "C": "eh", "D": "a", "F": "u"}
SKIN = (255, 210, 63)


def head(eye_height=30):
    picture = Image.new("RGBA", (300, 340))
    pen = ImageDraw.Draw(picture)
    pen.ellipse((10, 10, 290, 330), SKIN)
    for x in (95, 185):
        pen.ellipse((x, 110 - eye_height // 2, x + 22, 110 + eye_height // 2), "black")
    return picture


def mouth(letter):
    half, height = OPENINGS[letter]
    picture = Image.new("RGBA", (140, 120))
    pen = ImageDraw.Draw(picture)
    pen.ellipse((64 - half, 34, 76 + half, 46 + height), "#c03040")
    pen.ellipse((70 - half, 40, 70 + half, 40 + height), "#200000")
    return picture


def anchors(letter):
    half, height = OPENINGS[letter]
    middle = 220 + height // 2
    return [[150, 220], [150, 220 + height], [150 - half, middle], [150 + half, middle], [150, 328]]


@pytest.fixture
def cutouts(tmp_path):
    folder = tmp_path / "art"
    folder.mkdir()
    head().save(folder / "base.png")
    head(4).save(folder / "blink.png")
    for letter in OPENINGS:
        mouth(letter).save(folder / f"Sunny-{letter}.PNG")
    (folder / "points.yaml").write_text("mouth_at: [150, 240]\nbackground: navy\n")
    return folder


@pytest.fixture
def whole_pictures(tmp_path):
    folder = tmp_path / "art"
    folder.mkdir()
    for letter, name in NAMES.items():
        picture = head()
        picture.alpha_composite(mouth(letter), (80, 180))
        picture.convert("RGB").save(folder / f"{name}.png")
    points = {name: anchors(letter) for letter, name in NAMES.items()}
    points["a"] = dict(zip(("upper", "lower", "left", "right", "chin"), points["a"], strict=True))
    (folder / "points.yaml").write_text(yaml.safe_dump(points))
    return folder


def dark_height(face, weights):
    pixels = Renderer(face).draw(th.Pose.of(face.articulation, weights), 0).pixels
    return int((pixels[200:300, 150, 0] < 90).sum())


@pytest.mark.parametrize("art", ["cutouts", "whole_pictures"])
def test_drawings_are_bent_toward_each_other(art, request, cli, tmp_path):
    status, out, _ = cli(
        "face", "from-images", request.getfixturevalue(art), "--out", tmp_path / "f"
    )
    assert status == 0
    assert "6 of 39 visemes" in out
    face = th.Face.load(tmp_path / "f")
    assert dark_height(face, {"a": 1}) == pytest.approx(56, abs=3)
    assert 44 < dark_height(face, {"a": 0.6, "eh": 0.4}) < 54
    assert 34 < dark_height(face, {"a": 0.4, "eh": 0.6}) < 44
    assert dark_height(face, {"p1": 1}) <= 2


def test_cutouts_keep_transparency_and_blink(cutouts, cli, tmp_path):
    assert "Nothing is amiss" in cli("face", "from-images", cutouts, "--out", tmp_path / "f")[1]
    face = th.Face.load(tmp_path / "f", background="red")
    shut = th.Pose.of(face.articulation, {"sil": 1}, eyes={"lids": 1})
    pixels = Renderer(face).draw(shut, 0).pixels
    assert pixels[0, 0].tolist() == [255, 0, 0]
    assert np.abs(pixels[102, 106] - np.array(SKIN)).max() < 20


def test_mouths_alone_need_no_base_and_no_points(cutouts, cli, tmp_path):
    for name in ("base.png", "blink.png", "points.yaml", "Sunny-X.PNG"):
        (cutouts / name).unlink()
    assert cli("face", "from-images", cutouts, "--out", tmp_path / "f")[0] == 0
    face = th.Face.load(tmp_path / "f")
    wide, shut = (face.measure(th.Pose.of(face.articulation, {n: 1})) for n in ("a", "sil"))
    assert wide.opening > 0.3 > 0.01 > shut.opening


def test_drawings_need_no_tracker(whole_pictures, tmp_path):
    program = (
        "import sys; sys.modules.update(mediapipe=None, cv2=None, scipy=None, av=None);"
        "from talkhead.cli.main import main; sys.exit(main(sys.argv[1:]))"
    )
    command = [sys.executable, "-c", program, "face", "from-images", whole_pictures, "--out"]
    assert subprocess.run([*command, tmp_path / "f"], capture_output=True).returncode == 0
    (whole_pictures / "points.yaml").unlink()
    made = subprocess.run([*command, tmp_path / "g"], capture_output=True, text=True)
    assert (made.returncode, made.stderr) == (0, "")


def test_the_notes_may_ask_for_a_morph(whole_pictures, cli, tmp_path):
    with (whole_pictures / "points.yaml").open("a") as notes:
        notes.write("morph: true\n")
    assert cli("face", "from-images", whole_pictures, "--out", tmp_path / "f")[0] == 0
    face = th.Face.load(tmp_path / "f")
    assert dark_height(face, {"a": 0.5, "eh": 0.5}) == pytest.approx(44, abs=3)


def build(cli, source):
    status, out, error = cli("face", "from-images", source, "--out", source.with_name("f"))
    assert status == 0, error
    return load_source(str(source.with_name("f"))), out


def folder_of(tmp_path, pictures):
    (tmp_path / "art").mkdir()
    for name, picture in pictures.items():
        picture.save(tmp_path / "art" / name)
    return tmp_path / "art"


def whole(letter, eye_height=30):
    picture = head(eye_height)
    picture.alpha_composite(mouth(letter), (80, 180))
    return picture


@pytest.mark.parametrize(
    ("names", "parts"),
    [
        ("AI E O U etc L WQ MBP FV rest", "a e o u s1 l1 w p1 f1 sil"),
        (
            "Neutral Aa D Ee F L M Oh R S Uh Frog_0000s_0003_W-Oo",
            "sil a t1 i1 f1 l1 p1 oh er s1 uh w",
        ),
        (
            "sil PP FF TH DD kk CH SS nn RR aa E ih oh ou",
            "sil p1 f1 th1 t1 k1 sh1 s1 l1 er a e ih oh u",
        ),
        ("closed open closed_blink open_blink", "sil a lids combined"),
        ("pal-Neutral pal-Talking pal-Blinking pal-TalkingBlinking", "sil a lids combined"),
        ("mouth_a mouth_c mouth_d@2x x_01 Look-Left happy_face", "p1 eh a sil look_left happy"),
    ],
)
def test_the_usual_tools_names_are_known(names, parts):
    assert [*map(Names(names.split()).part, names.split())] == parts.split()


@pytest.mark.parametrize("kind", ["on paper", "trimmed", "with a loose stroke"])
def test_mouths_alone_are_measured_however_they_are_saved(kind, cli, tmp_path):
    pictures = {}
    for letter in OPENINGS:
        picture = mouth(letter)
        if kind == "on paper":
            pictures[f"{letter}.jpg"] = flattened(picture, "ivory")
        elif kind == "trimmed":
            pictures[f"{letter}.png"] = picture.crop(picture.getbbox())
        else:
            ImageDraw.Draw(picture).line((50, 112, 90, 112), "black", 3 * (letter in "DF"))
            pictures[f"{letter}.png"] = picture
    face, _ = build(cli, folder_of(tmp_path, pictures))
    for letter, name in NAMES.items():
        assert np.ptp(face.shapes[name].points[[6, 15], 1]) == pytest.approx(
            OPENINGS[letter][1], abs=3
        )


def test_whole_pictures_talk_and_blink(cli, tmp_path):
    states = {"Neutral": ("X", 30), "Talking": ("D", 30), "Blinking": ("X", 4)}
    pictures = {f"{name}.png": whole(*state) for name, state in states.items()}
    source, out = build(cli, folder_of(tmp_path, pictures | {"TalkingBlinking.png": whole("D", 4)}))
    assert (set(source.shapes), "Nothing is amiss" in out) == ({"sil", "a"}, True)
    assert_shows(tmp_path / "f", {"a": 1}, {"lids": 0.6}, whole("D", 4))


def assert_shows(folder, weights, eyes, picture):
    face = th.Face.load(folder)
    pixels = Renderer(face).draw(th.Pose.of(face.articulation, weights, eyes=eyes)).pixels
    assert np.abs(pixels - np.asarray(flattened(picture, "white"), int)).max() <= 12


def test_an_expression_gives_its_mouth_and_its_eyes_and_costs_no_blink(cli, tmp_path):
    pictures = {f"{name}.png": whole(letter) for letter, name in NAMES.items()}
    others = {"blink.png": whole("X", 4), "happy.png": whole("B", 14), "look_up.png": whole("X")}
    _, out = build(cli, folder_of(tmp_path, pictures | others))
    assert "Amiss: Left out: look_up.png" in out
    assert_shows(tmp_path / "f", {"happy": 1}, {"happy": 1}, whole("B", 14))
    assert_shows(tmp_path / "f", {"a": 1}, {"happy": 1}, whole("D", 14))
    assert_shows(tmp_path / "f", {"a": 1}, {"happy": 1, "lids": 1}, whole("D", 4))


def test_the_layers_of_a_psd_are_pictures(cli, tmp_path):
    document = PSDImage.new("RGBA", (300, 340))
    document.create_pixel_layer(head(0), "Skin")
    # Only the layers beside the other mouths are mouths.
    document.create_pixel_layer(Image.new("RGBA", (9, 9), "blue"), "Arm L", top=320)
    document.create_pixel_layer(head(), "Sketch").visible = False
    for name, height in ("Eyes", 30), ("Blink", 4):
        eyes = document.create_pixel_layer(head(height).crop((90, 90, 210, 130)), name, 90, 90)
        eyes.visible = name == "Eyes"
    layers = [document.create_pixel_layer(mouth(n), n, 180, 80) for n in OPENINGS]
    for layer in layers[1:]:
        layer.visible = False
    document.create_group(layers, "Mouth")
    document.save(tmp_path / "art.psd")
    source, out = build(cli, tmp_path / "art.psd")
    assert (set(source.shapes), "Left out: Sketch." in out) == (set(NAMES.values()), True)
    (wanted := whole("D", 4)).paste("blue", (0, 320, 9, 329))
    assert_shows(tmp_path / "f", {"a": 1}, {"lids": 1}, wanted)
    (tmp_path / "art.psd").write_bytes((tmp_path / "art.psd").read_bytes()[:200])
    assert (
        "Export each" in cli("face", "from-images", tmp_path / "art.psd", "-o", tmp_path / "g")[2]
    )


def test_what_cannot_be_known_is_asked_for(cutouts, cli, tmp_path):
    assert (
        "sprite sheet" in cli("face", "from-images", cutouts / "base.png", "-o", tmp_path / "f")[2]
    )
    (cutouts / "points.yaml").unlink()
    assert "mouth_at: [" in cli("face", "from-images", cutouts, "--out", tmp_path / "f")[2]


@given(arrays(bool, st.tuples(st.integers(1, 9), st.integers(1, 9))))
def test_filling_ink_agrees_with_scipy(ink):
    assert np.array_equal(filled(ink), ndimage.binary_fill_holes(ink))


def test_a_face_is_replaced_only_when_asked(cutouts, cli, tmp_path):
    build = ("face", "from-images", cutouts, "--out", tmp_path / "f")
    cli(*build)
    before = (tmp_path / "f" / "face.yaml").read_bytes()
    assert "--overwrite" in cli(*build)[2]
    assert cli(*build, "--overwrite")[0] == 0
    (cutouts / "Sunny-D.PNG").write_bytes(b"")
    assert cli(*build, "--overwrite")[0] == 2
    assert (tmp_path / "f" / "face.yaml").read_bytes() == before
    assert sorted(path.name for path in tmp_path.iterdir()) == ["art", "f"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"a": [[1, 2]]}, "5 or 41"),
        ({"a": "nan,2 " * 5}, "5 or 41"),
        ({"a": {"upper": [1, 2]}}, "must give upper"),
        ({"a": anchors("D")[::-1]}, "in the order"),
        ({"a": (np.array(anchors("D")) * 9).tolist()}, "lie on the picture"),
        ({"a": None}, "5 or 41"),
        ({"\x1b[2J": 1}, "neither a mouth picture"),
        ({"background": "nope"}, "not a colour"),
        ({"eye_midpoint": [150, 300]}, "above nose_base"),
    ],
)
def test_bad_points_are_named(whole_pictures, change, message, cli, tmp_path):
    notes = whole_pictures / "points.yaml"
    notes.write_text(yaml.safe_dump(yaml.safe_load(notes.read_text()) | change))
    status, _, error = cli("face", "from-images", whole_pictures, "--out", tmp_path / "f")
    assert status == 2
    assert message in error
    assert "\x1b" not in error
    assert not (tmp_path / "f").exists()


def test_stray_and_doubled_pictures(cutouts, cli, tmp_path):
    head().save(cutouts / "sketch.png")
    status, out, error = cli("face", "from-images", cutouts, "--out", tmp_path / "f")
    assert (status, "sketch.png: left out" in error, "Nothing is amiss" in out) == (0, True, False)
    mouth("D").save(cutouts / "D.webp")
    assert "both show a" in cli("face", "from-images", cutouts, "--out", tmp_path / "g")[2]


def test_show_draws_a_sheet_and_finds_faults(cli, tmp_path):
    status, out, _ = cli("face", "show", "--out", tmp_path / "sheet.png")
    assert (status, "Nothing is amiss" in out) == (0, True)
    assert (np.asarray(Image.open(tmp_path / "sheet.png")) == (0, 255, 102)).all(-1).sum() > 3000

    face = load_source("default")
    face.shapes["p1"] = face.shapes["a"]
    face.shapes["e"].picture = face.shapes["e"].picture.point(lambda level: level // 2)
    del face.shapes["s2"], face.eye_layers["lids"]
    found = " ".join(faults(face))
    assert "p1: the lips do not meet" in found
    assert "e: the picture's edge differs" in found
    assert "cannot blink" in found
    assert list(stand_ins(face)) == ["s2"]


@given(st.floats(10, 60), st.floats(0, 60), st.floats(-15, 15))
def test_guides_pass_through_their_anchors(half, height, smile):
    given_anchors = np.array(
        [[0, 0], [0, height], [-half, smile], [half, smile], [0, 70 + height]], float
    )
    guides = guides_from_anchors(given_anchors, np.array(anchors("X"), float) - (150, 220))
    assert guides[ANCHOR_POINTS] == pytest.approx(given_anchors, abs=1e-9)
    assert (np.diff(guides[UPPER_CONTOUR, 0]) > 0).all()
    assert (guides[INNER_LOWER, 1] >= guides[INNER_UPPER, 1]).all()
