import numpy as np
import pytest

import talkhead as th
from talkhead.motion.clear import lengthen
from talkhead.motion.movement import bare_face
from talkhead.motion.profile import Profile, bundled_profile
from talkhead.motion.style import Style
from talkhead.motion.timeline import Timeline

OPENING, WIDTH, JAW = 0, 2, 3


@pytest.fixture
def mid_vowel(say, lips):
    def measure(vowel, clear, language="en", **style):
        return lips(say(f"k {vowel}:0.2 d", language), clear=clear, **style)[20]

    return measure


@pytest.mark.parametrize("motion", ["natural", "keyframe"])
@pytest.mark.parametrize("vowel", "iɪɑʌuʊeɛæɔo")
def test_displacement_is_linear_in_the_factor(mid_vowel, vowel, motion):
    plain, clear = (mid_vowel(vowel, factor, motion=motion) for factor in (0, 1))
    assert clear[OPENING] > plain[OPENING] + 0.005
    assert clear[JAW] > plain[JAW]
    for factor in (-1, 0.5, 2):
        expected = plain + factor * (clear - plain)
        assert mid_vowel(vowel, factor, motion=motion) == pytest.approx(expected, abs=2e-4)


def test_only_tense_vowels_change_width(mid_vowel):
    def widening(vowel, language="en"):
        return (mid_vowel(vowel, 3, language) - mid_vowel(vowel, 0, language))[WIDTH]

    assert widening("i") > 0.1
    assert widening("u") < -0.1
    assert [widening(vowel) for vowel in "ɪʌʊɛ"] == pytest.approx([0] * 4, abs=1e-4)
    assert widening("ɪ", "pt-BR") > 0.1


def test_a_tight_limit_bends_the_displacement(say, face):
    timeline = Timeline(bare_face(face.articulation._replace(stretch_limit=0.05)), 1 / 30)
    timeline.add(say("a:1"), 0, Style(clear=3))
    moved = timeline.pose(0.5).anchors - th.Pose.of(face.articulation, {"a": 1}).anchors
    assert 0.04 < np.abs(moved).max() < 0.05


@pytest.mark.parametrize("factor", [-1, 1, 2, 3])
def test_added_duration_is_linear_and_spares_lax_vowels(say, factor):
    longer = lengthen(say("_ k i ɪ ɑ u"), Style(clear=factor, lengthen=True))
    growth = np.array([0, 0.076, 0.2, 0, 0.22, 0.13])
    assert [p.end - p.start for p in longer.phones] == pytest.approx(0.1 * (1 + factor * growth))


def test_speech_is_untouched_unless_asked(say):
    speech = say("k i d")
    assert (
        lengthen(speech, Style(clear=2))
        is lengthen(speech, Style(clear=0, lengthen=True))
        is speech
    )


def test_a_profile_survives_saving_and_steers_the_mouth(mid_vowel, tmp_path):
    bundled, path = bundled_profile(), tmp_path / "twice.yaml"
    Profile(2 * bundled.curves, bundled.growth, "ação").save(path)
    assert Profile.read(path).origin == "ação"
    assert mid_vowel("i", 1, profile=path) == pytest.approx(mid_vowel("i", 2), abs=1e-4)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "name: value"),
        ("\0\1\2", "YAML"),
        ("[" * 50, "levels deep"),
        ("format: 2\ndisplacement: {}", "format 1"),
        ("format: 1", "format 1"),
        ("format: 1\ndisplacement: 3", "name: value"),
        ("format: 1\ndisplacement: {loud: {}}", "unknown name 'loud'"),
        ("format: 1\ndisplacement: {lax open: {chin_y: 1 2}}", "four numbers"),
        ("format: 1\ndisplacement: {lax open: {chin_y: [[1], 2, 3, 4]}}", "four numbers"),
        ("format: 1\ndisplacement: {lax open: {chin_y: nan 0 0 0}}", "from -1 to 1"),
        ("format: 1\ndisplacement: {lax open: {chin_y: 0 0 0 1e300}}", "from -1 to 1"),
        ("format: 1\ndisplacement: {}\ngrowth: {consonant: -1}", "growth of consonant"),
    ],
)
def test_a_damaged_profile_is_refused_by_name(tmp_path, text, message):
    path = tmp_path / "bad.yaml"
    path.write_text(text)
    with pytest.raises(th.TalkheadError, match=message) as refusal:
        Style(profile=path)
    assert "bad.yaml" in str(refusal.value)


def test_the_command_line_takes_lengthen_to_mean_clear(cli, tmp_path):
    def rows(*options):
        out = tmp_path / "lips.csv"
        assert cli("say", "examples/hello.lab", "--out", out, *options)[0] == 0
        return out.read_text().splitlines()

    assert rows("--lengthen") == rows("--lengthen", "--clear", 1)
    assert len(rows("--lengthen")) > len(rows("--clear", 1))
    assert rows("--lengthen", "--clear", 0) == rows()


@pytest.mark.parametrize(("given", "own", "clear"), [({}, 0, 1), ({"clear": 0}, 0, 0), ({}, 2, 2)])
def test_lengthen_alone_implies_clear_speech(given, own, clear):
    assert Style(clear=own).changed(lengthen=True, **given).clear == clear
    assert Style(lengthen=True).clear == 1


@pytest.mark.parametrize("has_sound", [False, True])
def test_a_factor_below_zero_mumbles(lips, has_sound):
    speech = th.Speech.read("examples/hello.lab")
    speech = speech if has_sound else speech.replace(audio=None)
    plain, mumbled = (lips(speech, clear=factor)[:, OPENING] for factor in (0, -1))
    assert mumbled.mean() < 0.75 * plain.mean()
    assert mumbled.max() < 0.85 * plain.max()
