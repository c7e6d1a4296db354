import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import talkhead as th
from talkhead.face.face import bundled_faces
from talkhead.face.manifest import BUNDLED, read_manifest
from talkhead.pose_layout import EYE_LAYERS, SHAPES

WAYS = ("left", "right", "up", "down")


def draw(face, **weights):
    return th.Renderer(face).draw(th.Pose.of(face.articulation, weights or {"sil": 1})).pixels


@pytest.mark.parametrize("name", bundled_faces())
def test_a_bundled_face_is_complete_and_small(name):
    manifest = read_manifest(BUNDLED / name)
    assert set(manifest.shape_pictures) == set(SHAPES)
    assert set(EYE_LAYERS) - set(manifest.eye_layers) <= {f"look_{way}" for way in WAYS}
    assert len({path.read_bytes() for path in manifest.shape_pictures.values()}) == len(SHAPES)
    assert sum(path.stat().st_size for path in (BUNDLED / name).rglob("*.*")) <= 1_500_000


def test_another_aspect_is_fitted_and_not_stretched():
    wide = draw(th.Face.load("default", (400, 150), background="#ff00ff"))
    own = draw(th.Face.load("default", (120, 150), background="#ff00ff"))
    assert np.abs(wide[:, 140:260] - own.astype(int)).mean() < 0.3
    assert wide[-1, -1].tolist() == [255, 0, 255]


def test_the_background_changes_behind_the_face_only():
    black, white = (draw(th.Face.load(size=(96, 120), background=c)) for c in ("black", "white"))
    assert black[0, 0].max() <= 3
    assert white[0, 0].min() >= 252
    assert np.array_equal(black[55:70, 42:54], white[55:70, 42:54])


def test_lazy_loading_draws_the_same_pixels():
    lazy, eager = (th.Face.load(size=(96, 120), lazy=lazy) for lazy in (True, False))
    assert np.array_equal(draw(lazy, a=0.5, s2=0.5), draw(eager, a=0.5, s2=0.5))


def test_a_missing_shape_falls_back(edit):
    folder = edit(shapes=lambda shapes: {name: shapes[name] for name in ("sil", "p1", "a")})
    face = th.Face.load(folder, (96, 120))
    assert np.array_equal(draw(face, p2=1), draw(face, p1=1))
    assert np.array_equal(draw(face, ae=0.5, a=0.5), draw(face, a=1))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_manifest_saved_on_windows_loads(folder, encoding):
    text = "# Olá\n" + (folder / "face.yaml").read_text()
    (folder / "face.yaml").write_text(text, encoding=encoding, newline="\r\n")
    assert np.array_equal(draw(th.Face.load(folder, (48, 60))), draw(th.Face.load(size=(48, 60))))


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"format": 4}, "upgrade talkhead"),
        ({"picture": "../secret.png"}, "outside the face's folder"),
        ({"picture": "/etc/passwd"}, "outside the face's folder"),
        ({"picture": "gone.png"}, "missing"),
        ({"picture": "face.yaml"}, "pictures end in"),
        ({"picture": "mouth/a.jpg"}, "too small"),
        ({"mouth_box": [0, 0, 99999, 99999]}, "from 0 to 4096"),
        ({"bite": float("nan")}, "bite must be a number"),
        ({"nose_base": "1"}, "nose_base must be 1 of"),
        ({"background": "plaid"}, "not a colour"),
        ({"shapes": {}}, "lacks sil"),
        ({"moth_box": 1}, "unknown name 'moth_box'"),
    ],
)
def test_a_bad_manifest_names_its_fault(edit, fields, message):
    with pytest.raises(th.FaceError, match=message):
        th.Face.load(edit(**fields))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "name: value"),
        ("[" * 100_000, "nest"),
        ("a: &a [1]\nb: *a", "aliases"),
        ("a: !!python/object/apply:print [1]", "not valid YAML"),
        ("#" * 300_000, "larger than"),
    ],
    ids=range(5),
)
def test_odd_yaml_is_refused(folder, text, message):
    (folder / "face.yaml").write_text(text)
    with pytest.raises(th.FaceError, match=message):
        th.Face.load(folder)


@pytest.mark.parametrize("name", ["base.jpg", "base.matte.png", "face.yaml"])
def test_a_link_out_of_the_folder_is_refused(folder, name):
    (folder / name).rename(folder.parent / name)
    (folder / name).symlink_to(folder.parent / name)
    with pytest.raises(th.FaceError, match="outside"):
        th.Face.load(folder)


def test_damaged_and_absurd_pictures_are_refused_at_the_door(folder):
    picture = folder / "mouth/o.jpg"
    picture.write_bytes(picture.read_bytes()[:2000])
    with pytest.raises(th.FaceError, match=r"o\.jpg"):
        th.Face.load(folder, (48, 60))
    Image.new("L", (5000, 8)).save(picture)
    with pytest.raises(th.FaceError, match="longer than 4096"):
        th.Face.load(folder, (48, 60))


@pytest.mark.parametrize("size", [(0, 0), (8, 600), (5000, 600), (480.5, 600), "480x600", (480,)])
def test_a_bad_size_is_refused(size):
    with pytest.raises(th.FaceError, match="A size is"):
        th.Face.load(size=size)


@given(st.integers(16, 260), st.integers(16, 260), st.sampled_from([None, "face", "mouth"]))
def test_every_size_and_zoom_draws(width, height, zoom):
    face = th.Face.load("default", (width, height), zoom=zoom, lazy=True)
    pixels = draw(face, a=1)
    assert pixels.shape == (height, width, 3)
    assert not np.array_equal(pixels, draw(face))


@pytest.mark.parametrize("seed", range(12))
def test_wild_points_draw_something_and_crash_nothing(edit, folder, seed):
    random, box = np.random.default_rng(seed), read_manifest(folder).mouth_box

    def scatter():
        points = random.uniform(-4000, 4000, (41, 2)).round(-(seed % 4))
        points[:20] = random.uniform(box[:2], box[2:], (20, 2)).round(-(seed % 3))
        points[:20] = points[:20].clip(np.add(box[:2], 1), np.add(box[2:], -2))
        points[:2, 0] = box.left + 1 + seed, box.right - 2 - 20 * seed
        points[34] = random.uniform(0, 700, 2)
        return " ".join(f"{x},{y}" for x, y in points)

    names = ("sil", "a", "u")
    edit(
        shapes=lambda shapes: {name: {**shapes[name], "points": scatter()} for name in names},
        feather=random.choice([0.1, 64]).item(),
        bite=random.choice([-200, 200]).item(),
    )
    size = [(16, 16), (301, 377), (1200, 1500)][seed % 3]
    assert draw(th.Face.load(folder, size, lazy=True), a=0.4, u=0.6).shape == (*size[::-1], 3)
