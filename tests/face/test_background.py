import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence

import talkhead as th

RELEASED = Path(__file__).parents[1] / "released/format-1"
SPEECH = th.Speech.from_phones(
    [(0.2, 0.3, "M"), (0.3, 0.7, "AA")], "arpabet", words=[(0.2, 0.7, "Ma!")]
)


def draw(name="default", size=(150, 200), **options):
    face = th.Face.load(name, size, **options)
    pose = th.Pose.of(face.articulation, {"a": 1}, head=(4, -3, 2))
    return th.Renderer(face).draw(pose).pixels


@pytest.mark.parametrize("name", ["default", "man", "toon", RELEASED / "drawing"])
@pytest.mark.parametrize("colour", ["black", "white"])
def test_alpha_laid_on_a_colour_gives_the_face_on_that_colour(name, colour):
    clear = Image.fromarray(draw(name, background="transparent"))
    laid = Image.alpha_composite(Image.new("RGBA", clear.size, colour), clear).convert("RGB")
    error = np.abs(np.asarray(laid, int) - draw(name, background=colour))
    assert error.mean() < 0.5 and np.percentile(error, 99.9) < 32
    assert clear.getpixel((0, 0))[3] == 0 and clear.getpixel((75, 110))[3] == 255


def test_a_picture_fills_the_frame_behind_the_face(tmp_path):
    picture = Image.new("RGB", (90, 30), "blue")
    picture.paste("red", (0, 0, 45, 30))
    picture.save(tmp_path / "hall.png")
    for given in (tmp_path / "hall.png", str(tmp_path / "hall.png")):
        pixels = draw(size=(301, 150), background=given)
        assert pixels[0, 0].tolist() == [255, 0, 0] and pixels[-1, -1].tolist() == [0, 0, 255]
        assert np.array_equal(pixels[60:90, 140:160], draw(size=(301, 150))[60:90, 140:160])


def test_a_picture_hides_what_is_under_its_transparency_and_keeps_deep_greys(tmp_path):
    Image.new("RGBA", (8, 8), (255, 0, 255, 0)).save(tmp_path / "clear.png")
    Image.fromarray(np.full((8, 8), 0x6000, np.uint16)).save(tmp_path / "deep.png")
    assert draw(background=tmp_path / "clear.png")[0, 0].tolist() == draw()[0, 0].tolist()
    assert draw(background=tmp_path / "deep.png")[0, 0].tolist() == [0x60] * 3


def test_a_colour_with_no_alpha_is_transparent_and_one_with_some_is_refused():
    assert draw(background="#00000000").shape == (200, 150, 4)
    assert draw(background="#102030ff")[0, 0].tolist() == [16, 32, 48]
    for background, message in {
        "#00000080": "partly transparent",
        "bleu": "not a colour",
        "hall.jpg": "no such file",
        __file__: "not a usable background",
    }.items():
        with pytest.raises(th.FaceError, match=message):
            draw(background=background)


def test_a_face_with_no_matte_says_so():
    with pytest.raises(th.FaceError, match="no matte"):
        draw(RELEASED / "photo", background="transparent")
    with pytest.warns(th.TalkheadWarning, match="no matte"):
        draw(RELEASED / "photo", background="red")


@pytest.mark.parametrize("name", ["default", "man", "toon"])
@pytest.mark.parametrize("size", [(108, 192), (384, 216), (240, 240), (40, 400), (900, 100)])
@pytest.mark.parametrize("place", ["left", "center", "right"])
def test_the_figure_stands_on_the_bottom_edge_where_it_is_placed(name, size, place):
    alpha = draw(name, size, background="transparent", place=place)[..., 3].astype(int)
    assert (alpha[-1] == 255).sum() > 0.5 * min(size[0], 0.8 * size[1])
    middle = np.average(np.arange(size[0]), weights=alpha.sum(axis=0)) / size[0]
    wanted = ["left", "center", "right"].index(place) - 1 if size[0] > 1.5 * size[1] else 0
    assert np.sign(round(4 * (middle - 0.5))) == wanted


def test_shoulders_that_a_picture_cuts_are_rounded_off(tmp_path):
    folder = shutil.copytree(RELEASED / "drawing", tmp_path / "cut")
    for name, colour in ("base.png", "red"), ("base.matte.png", "white"):
        picture = Image.open(folder / name)
        picture.paste(colour, (0, picture.height - 40, *picture.size))
        picture.save(folder / name)
    heights = (draw(folder, (800, 340), background="transparent")[..., 3] > 128).sum(axis=0)
    assert heights[0] == 0 < heights[230] and np.abs(np.diff(heights[:250])).max() <= 3


def test_nothing_grows_from_a_head_that_touches_the_sides(tmp_path):
    folder = shutil.copytree(RELEASED / "drawing", tmp_path / "cut")
    for name, colour in ("base.png", "red"), ("base.matte.png", "white"):
        picture = Image.open(folder / name)
        picture.paste(colour, (0, 60, picture.width, 80))
        picture.save(folder / name)
    alpha = draw(folder, (800, 340), background="transparent")[..., 3]
    assert not alpha[:, :230].any() and not alpha[:, 570:].any()


@pytest.mark.parametrize("name", ["a.png", "a.webp", "%d.png"])
def test_alpha_reaches_files(tmp_path, name):
    animation = th.Animation(SPEECH, th.Face.load(size=(96, 120), background="transparent"), 10)
    th.save(animation, tmp_path / name)
    with Image.open(tmp_path / name.replace("%d", "6")) as file:
        last = [np.array(page.convert("RGBA")) for page in ImageSequence.Iterator(file)][-1]
    assert np.array_equal(
        last[..., 3], [*animation.frames(holding="webp" in name)][-1].pixels[..., 3]
    )
    with pytest.raises(th.TalkheadError, match="GIF cannot"):
        th.save(animation, tmp_path / "a.gif")


@pytest.mark.parametrize("background", [None, "transparent"])
def test_captions_are_drawn_clear_of_the_mouth_and_go_again(background):
    face = th.Face.load(size=(250, 333), background=background)
    speech = th.Speech.join([SPEECH, th.Speech.from_phones([(0, 2, "sil")], "arpabet")])
    plain, captioned = (
        [f.pixels for f in th.animate(speech, face, 10, captions=on)] for on in (False, True)
    )
    differs = [(one != other).any(axis=2) for one, other in zip(plain, captioned, strict=True)]
    assert differs[4].sum() > 300 and not differs[4][face.mouth_reach.slices].any()
    assert not differs[-1].any()
    with pytest.warns(th.TalkheadWarning, match="no words"):
        th.animate(speech.replace(words=()), face, captions=True)
