"""Small files as today's voices and aligners write them. cases.tsv has each right result."""

from pathlib import Path

import pytest

from bench.quality.transcripts import verdicts
from talkhead import Speech
from talkhead.motion.visemes import phone_visemes
from talkhead.speech.audio import Audio

CASES = Path(__file__).parent / "cases"


@pytest.mark.filterwarnings("always")
def test_every_case_has_its_right_figures():
    faults = {file: faults for file, faults, _ in verdicts(CASES)}
    assert faults == {path.name: [] for path in CASES.iterdir() if path.name != "cases.tsv"}


@pytest.mark.parametrize(
    ("name", "labels", "visemes"),
    [
        ("oculus-as-sampa.json", "PP SS DD", "p s t"),
        ("pinyin-as-ipa.TextGrid", "q x j sp1", "sh sh sh sil"),
        ("multisyn-closures.lab", "b_cl t_cl", "p t"),
        ("czech-sampa.TextGrid", "P\\ Q\\", "r r"),
        ("emu-aspiration.lab", "H", "ae"),
    ],
)
def test_labels_take_their_true_shapes(name, labels, visemes):
    speech = Speech.read(CASES / name)
    shown = list(zip((p.label for p in speech.phones), phone_visemes(speech), strict=True))
    firsts = dict(reversed(shown))
    assert [firsts[label].rstrip("1234") for label in labels.split()] == visemes.split()


def test_pipers_marks_and_blanks_join_a_phone_and_its_recording_gives_the_rate():
    silence = Audio.silence(1.44, 16000)
    speech = Speech.read(CASES / "piper-samples.json", silence)
    assert [phone.label for phone in speech.phones] == [
        "^",
        "ð",
        "ə",
        "b",
        "ˈʌ",
        "s",
        "s",
        "t",
        "ˈɑː",
        "p",
        "s",
        ".",
        "$",
    ]
    assert speech.phones[3][:2] == (0.32, 0.4)
    with pytest.warns(match="22.05 kHz"):
        Speech.read(CASES / "piper-samples.json")


def test_voicevox_obeys_its_speed_pauses_and_questions_in_whole_frames():
    mora = (
        '{"consonant": "m", "consonant_length": 0.1, "vowel": "a", "vowel_length": 0.2, "pitch": 5}'
    )
    speech = Speech.parse(
        f'{{"accent_phrases": [{{"moras": [{mora}], "pause_mora": {{"vowel_length": 0.3}}}},'
        f'{{"moras": [{mora}], "is_interrogative": true}}],'
        '"speedScale": 2, "prePhonemeLength": 0.2, "pauseLength": null, "pauseLengthScale": 2}'
    )
    assert [phone.label for phone in speech.phones] == ["", "m", "a", "pau", "m", "a", "a"]
    frames = [phone.end * 93.75 for phone in speech.phones]
    assert frames == pytest.approx([9, 14, 23, 51, 56, 65, 72])


def test_elan_spreads_phones_between_the_slots_that_have_times():
    text = (CASES / "elan-eaf.eaf").read_text("utf-8").replace(' TIME_VALUE="270"', "")
    assert [phone.end for phone in Speech.parse(text).phones[1:3]] == [0.295, 0.39]
