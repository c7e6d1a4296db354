import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw

import talkhead as th
from talkhead.authoring.eyes.eyeballs import find_eyeball
from talkhead.authoring.eyes.movements import eye_movements
from talkhead.authoring.photo.closing import with_lips_closed
from talkhead.authoring.stored import MAX_BYTES, load_source, save_within_limit
from talkhead.cli.main import main
from talkhead.face.manifest import read_manifest
from talkhead.render.renderer import Renderer
from talkhead.vision import landmarks as marks
from talkhead.vision import paint, tracker
from talkhead.vision.pictures import read_picture
from talkhead.vision.portrait import Portrait, Still, check_view, find_face

ORIENTATION, ARTIST = 0x0112, 0x013B
CASES = Path(__file__).parent / "cases"


def drawn(face, shape="sil", **eyes):
    return Renderer(face).draw(th.Pose.of(face.articulation, {shape: 1}, eyes=eyes), 0).pixels


def gaping(face):
    dropped = [(0, 0), (0, -0.3), (0, -0.1), (0, -0.1), (0, -0.15)]
    return Renderer(face).draw(th.Pose.of(face.articulation, {"a": 1}, dropped), 0).pixels


def landmarks(pixels):
    return tracker.track([(0, pixels)]).landmarks[0]


@pytest.fixture(scope="module")
def model():
    return th.Face.load("default")


@pytest.fixture(scope="module")
def made(model, tmp_path_factory):
    """A face from a large, tilted, dim photo that is stored on its side."""
    folder = tmp_path_factory.mktemp("photo")
    photo = Image.fromarray(drawn(model)).rotate(12, Image.Resampling.BICUBIC, fillcolor="grey")
    photo = photo.point(lambda level: 0.7 * level).resize((2304, 2880)).rotate(90, expand=True)
    exif = Image.Exif()
    exif.update({ORIENTATION: 6, ARTIST: "Private Name"})
    photo.save(folder / "phone.jpg", exif=exif)
    assert main(["face", "from-photo", str(folder / "phone.jpg"), "--out", str(folder / "f")]) == 0
    return folder / "f"


def test_the_face_is_small_whole_and_free_of_exif(made):
    files = [path for path in made.rglob("*") if path.is_file()]
    assert sum(path.stat().st_size for path in files) < 2_000_000
    assert not any(b"Private Name" in path.read_bytes() for path in files)
    assert set(load_source(str(made)).shapes) == set(load_source("default").shapes)


def test_the_tracker_sees_level_lips_that_open_round_and_close(made):
    face = th.Face.load(made)
    found = {name: landmarks(drawn(face, name)) for name in ("sil", "a", "u", "p1")}
    rest, wide, round_, shut = map(marks.lip_measures, found.values())
    assert abs(marks.tilt(found["sil"])) < 0.03
    assert wide["opening"] > 0.15
    assert wide["jaw"] > rest["jaw"] + 0.04
    assert round_["h_stretch"] < 0.9 * rest["h_stretch"]
    assert shut["opening"] < 0.03


def test_the_eyes_shut_and_the_head_stays_still(made):
    face = th.Face.load(made)
    rest, shut = drawn(face), drawn(face, "a", lids=1)
    assert marks.eye_opening(landmarks(shut)) < 0.5 * marks.eye_opening(landmarks(rest))
    source = load_source(str(made))
    box = source.mouth_box.within(source.frame)
    change = np.abs(shut.astype(int) - rest)[box.slices]
    assert max(edge.mean() for edge in (change[3], change[-4], change[:, 3], change[:, -4])) < 1.5


@pytest.mark.parametrize(
    ("picture", "message"),
    [
        (lambda face: np.full((300, 300, 3), 128, np.uint8), "no face was found"),
        (lambda face: np.zeros((1, 1, 3), np.uint8), "no face was found"),
        (lambda face: np.hstack([drawn(face)] * 2), "2 faces. Crop it"),
        (gaping, "too wide open"),
        (lambda face: drawn(face, lids=1), "the eyes are shut"),
        (lambda face: drawn(face)[: round(0.6 * face.size[1])], "cut off"),
        (lambda face: drawn(face)[::8, ::8], "too small"),
    ],
)
def test_an_unfit_photo_is_told_what_to_change(model, picture, message, cli, tmp_path):
    Image.fromarray(picture(model)).save(tmp_path / "photo.png")
    status, _, error = cli("face", "from-photo", tmp_path / "photo.png", "--out", tmp_path / "f")
    assert (status, error.count("\n")) == (2, 1)
    assert message in error
    assert not (tmp_path / "f").exists()


@pytest.mark.parametrize("shape", ["i1", "a"])
def test_parted_lips_are_closed_and_show_no_teeth(model, shape):
    picture = Image.fromarray(drawn(model, shape))
    parted = Portrait.of(picture, find_face(picture, "photo"))
    closed = with_lips_closed(parted)
    found = marks.lip_measures(landmarks(closed.pixels.astype(np.uint8)))
    assert found["opening"] < 0.03
    assert found["jaw"] < marks.lip_measures(parted.landmarks)["jaw"] - 0.04
    box = parted.mouth_box.slices
    teeth = [(each.pixels[box].min(2) > 185).sum() for each in (parted, closed)]
    assert teeth[1] < 0.02 * teeth[0]
    assert (closed.pixels == parted.pixels)[: parted.mouth_box.top].all()


def test_a_smile_makes_a_face_whose_advised_name_is_not_a_bundled_one(
    model, cli, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    Image.fromarray(drawn(model, "i1")).save("smile.png")
    status, out, _ = cli("face", "from-photo", "smile.png", "--out", "a man")
    assert (status, "Nothing is amiss" in out) == (0, True)
    assert out.endswith("--face './a man'\n")
    face = th.Face.load("./a man")
    rest, wide = (marks.lip_measures(landmarks(drawn(face, name))) for name in ("sil", "a"))
    assert rest["opening"] < 0.03 < 0.15 < wide["opening"]


def test_named_pictures_are_tracked_and_steadied(model, cli, tmp_path):
    for shift, name in enumerate(("sil", "a", "u")):
        picture = Image.fromarray(drawn(model, name)).rotate(3 * shift, translate=(9 * shift, 0))
        picture.save(tmp_path / f"{name}.jpg", quality=95)
    Image.fromarray(drawn(model, lids=0.1)).save(tmp_path / "blink.jpg")
    status, out, _ = cli("face", "from-images", tmp_path, "--out", tmp_path / "f")
    assert (status, out.count("Amiss"), "The blink does not close" in out) == (0, 1, True)
    shapes = load_source(str(tmp_path / "f")).shapes
    slopes = [np.diff(shape.points[:2, 1])[0] for shape in shapes.values()]
    assert np.abs(slopes).max() < 3
    assert np.ptp(shapes["a"].points[[6, 15], 1]) > 15


def test_brows_rise_plainly_but_less_under_glasses(model):
    def lift(picture):
        portrait = Portrait.of(picture, found)
        eyeballs = [find_eyeball(portrait, eye) for eye in marks.EYES]
        _, rows = np.broadcast_arrays(*paint.grid(portrait.eye_box))
        raised = eye_movements(portrait, eyeballs, rows.copy())["brows"][-1]
        return (raised - rows).max() / portrait.unit

    picture = Image.fromarray(drawn(model))
    found = find_face(picture, "photo")
    bare = lift(picture)
    ImageDraw.Draw(picture).line(found[[133, 362], :2].ravel().tolist(), "black", 3)
    assert bare > 0.11 and 0.4 * bare < lift(picture) < 0.7 * bare


def test_glances_are_wide(made):
    face = th.Face.load(made)
    left, right = (landmarks(drawn(face, **{side: 1})) for side in ("look_left", "look_right"))
    assert (right - left)[[468, 473], 0].min() > 0.16 * marks.unit(left)


def test_the_lashes_come_down_with_the_lid(made):
    face = th.Face.load(made)
    rest, shut = drawn(face), drawn(face, lids=1)
    found = landmarks(rest)
    for eye in marks.EYES:
        x, y = found[eye.upper_lid[1:-1], :2].T
        rows = (y + np.arange(-7, -1)[:, None]).astype(int)
        lashes = [(each[rows, x.astype(int), 0] < 60).sum() for each in (rest, shut)]
        assert lashes[0] > 5 and lashes[1] == 0


@pytest.fixture(scope="module")
def cut_out():
    return Image.fromarray(drawn(th.Face.load("default", background="transparent")))


def test_a_phone_photo_fills_any_screen_with_its_own_scene_or_stands_cut_out(cli, tmp_path):
    status, out, error = cli("face", "from-photo", CASES / "phone.heic", "--out", tmp_path / "f")
    assert (status, error, "Nothing is amiss" in out) == (0, "", True)
    for size, place in ((108, 192), "center"), ((320, 180), "center"), ((320, 120), "left"):
        pixels = drawn(th.Face.load(tmp_path / "f", size, place=place))
        assert min(np.ptp(edge, axis=0).max() for edge in (pixels[0], pixels[:, -1])) > 12
    alpha = drawn(th.Face.load(tmp_path / "f", (400, 240), background="transparent"), "a")[..., 3]
    assert not alpha[:5].any() and not alpha[:, :40].any(), "the whole head, and no scenery"
    assert (alpha[40:, 185:215] == 255).all() and 0.25 < (alpha > 127).mean() < 0.4
    with Image.open(tmp_path / "f" / "preview.webp") as preview:
        assert preview.n_frames > 30 and "preview.webp" in out


def test_a_photos_own_alpha_is_its_matte(cut_out, cli, tmp_path):
    # No segmenter would find this hole.
    ImageDraw.Draw(holed := cut_out.copy()).circle((288, 670), 20, (0, 0, 0, 0))
    holed.save(tmp_path / "photo.png")
    assert cli("face", "from-photo", tmp_path / "photo.png", "--out", tmp_path / "f")[0] == 0
    alpha = drawn(th.Face.load(tmp_path / "f", background="transparent"))[..., 3]
    assert alpha[0, 0] == 0 and (alpha[620:, 250:330] == 0).sum() == pytest.approx(1257, rel=0.15)


def test_a_cartoons_large_eyes_shut_or_the_build_says_so(cli, tmp_path):
    def irises(pixels):
        return ((pixels[:400, :, 0] < 80) & (pixels[:400, :, 1] > 120)).sum()

    picture = Image.fromarray(drawn(th.Face.load("toon")))
    picture.save(tmp_path / "toon.png")
    assert (
        "Nothing is amiss"
        in cli("face", "from-photo", tmp_path / "toon.png", "-o", tmp_path / "f")[1]
    )
    face = th.Face.load(tmp_path / "f")
    assert irises(drawn(face, lids=1)) < 0.02 * irises(drawn(face))
    # No part of the lash line is taken for the white, or slides with the iris.
    stored = read_manifest(tmp_path / "f")
    still = np.asarray(Image.open(stored.picture).crop(stored.frame), int)
    assert (np.abs(drawn(face) - still).max(axis=2) > 60).sum() < 100
    # Tears run from each eye, so that its edge cannot be traced.
    for x, y in find_face(picture, "toon")[[145, 374], :2]:
        ImageDraw.Draw(picture).rectangle((x - 20, y + 3, x + 20, y + 55), "teal")
    picture.save(tmp_path / "toon.png")
    assert (
        "Amiss: The blink"
        in cli("face", "from-photo", tmp_path / "toon.png", "-o", tmp_path / "g")[1]
    )


def test_a_turned_head_is_refused(model):
    picture = Image.fromarray(drawn(model))
    found = find_face(picture, "photo")
    cos, sin = np.cos(0.5), np.sin(0.5)
    with pytest.raises(th.FaceError, match=r"turned about \d\d degrees"):
        check_view(Still(picture, found @ [[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]]), "photo")


def test_a_photo_on_its_side_is_found_without_exif(model):
    found = find_face(Image.fromarray(drawn(model)).rotate(90, expand=True), "photo")
    assert marks.tilt(found) == pytest.approx(-np.pi / 2, abs=0.05)


def test_damaged_and_enormous_pictures(model, tmp_path):
    path = tmp_path / "photo.jpg"
    Image.fromarray(drawn(model)).save(path)
    for content in (path.read_bytes()[:3000], b"", b"\0\0\0\x18ftypheic"):
        path.write_bytes(content)
        with pytest.raises(th.FaceError, match="Save"):
            read_picture(path)
    Image.new("1", (12000, 12000)).save(path, "PNG")
    with pytest.raises(th.FaceError, match="megapixels"):
        read_picture(path)


def test_deep_grey_pictures_keep_their_tones(tmp_path):
    Image.fromarray(np.full((4, 4), 0x8000, np.uint16)).save(tmp_path / "deep.png")
    assert read_picture(tmp_path / "deep.png").getpixel((0, 0)) == (128, 128, 128)


def test_a_grainy_face_still_fits_the_limit(tmp_path):
    face, random = load_source("default"), np.random.default_rng(0)
    for shape in face.shapes.values():
        grain = random.normal(np.asarray(shape.picture), 60)
        shape.picture = Image.fromarray(grain.clip(0, 255).astype(np.uint8))
    assert MAX_BYTES / 2 < save_within_limit(face, tmp_path / "f", False) <= MAX_BYTES


def test_a_later_python_is_told_how_to_get_an_earlier_one(monkeypatch):
    monkeypatch.setitem(sys.modules, "mediapipe.python.solutions.face_mesh", None)
    monkeypatch.setattr(tracker, "NEWEST_PYTHON", (3, 0))
    with pytest.raises(th.MissingExtraError, match=r"--python 3\.12"):
        tracker.require_tracker()
