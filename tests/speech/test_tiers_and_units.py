import numpy as np
import pytest

from talkhead import Speech, SpeechError
from talkhead.speech.audio import Audio

pytestmark = pytest.mark.filterwarnings("error")


def grid(tiers, size=None):
    lines = ['"ooTextFile"', '"TextGrid"', f"0 9 <exists> {len(tiers)}"]
    for name, text in tiers.items():
        labels = text.split("|")
        lines.append(f'"IntervalTier" "{name}" 0 9 {size or len(labels)}')
        lines += [f'{n / 10} {(n + 1) / 10} "{label}"' for n, label in enumerate(labels)]
    return "\n".join(lines)


def lab(per_second):
    times = [round(n * 0.09 * per_second, 3) for n in range(7)]
    labels = ["m", "aa", "p", "iy", "s", "uw"]
    return "".join(f"{times[n]} {times[n + 1]} {x}\n" for n, x in enumerate(labels))


def recording(seconds, rate=16000):
    return Audio.from_array(np.zeros(round(seconds * rate)), rate)


@pytest.mark.parametrize("name", ["phones", "Phone", "phonemes", "MAU", "fonemas", "fonemeas", "x"])
def test_the_phone_tier_is_found_by_its_whole_name_or_its_content(name):
    tiers = {"silabas-fonemas": "ma|pa", "cv": "C|V|C|V", name: "m|a|p|u|s", "ORT": 'a ""map""'}
    speech = Speech.parse(grid(tiers))
    assert (speech.origin.tier, speech.words[0].text) == (name, 'a "map"')


def test_a_second_speaker_is_reported_and_can_be_chosen():
    tiers = {"Ana - phone": "M|IY", "Bo - word": "you", "Bo - phone": "Y|UW", "Noise - phone": ""}
    with pytest.warns(match="--tier for 'Bo - phone'.$"):
        assert Speech.parse(grid(tiers)).words == ()
    for choice in ("Bo - phone", "bo", "3"):
        speech = Speech.parse(grid(tiers), tier=choice)
        assert (speech.phones[0].label, speech.words[0].text) == ("Y", "you")
    with pytest.raises(SpeechError, match="Choose from: 'Ana - phone'"):
        Speech.parse(grid(tiers), tier="Cy")


def test_a_second_utterance_is_reported_and_can_be_chosen():
    text = "one 1 0 0.1 m\none 1 0.1 0.1 iy\ntwo 1 0 0.1 uw\n"
    with pytest.warns(match="--tier for 'two'"):
        assert Speech.parse(text).duration == 0.2
    assert Speech.parse(text, tier="two").phones[0].label == "uw"


def test_two_tracks_in_one_file_are_refused():
    with pytest.raises(SpeechError, match="follow each other"):
        Speech.parse("0\t0.2\tmy cat\n0.2\t0.3\tsat\n0\t0.1\tm\n0.1\t0.3\tay\n")


def test_a_miscounted_tier_loses_nothing():
    assert len(Speech.parse(grid({"phones": "m|aa|p"}, size=2)).phones) == 3


def test_a_grid_of_sentences_is_refused():
    with pytest.raises(SpeechError, match=r"sentences.*--audio"):
        Speech.parse(grid({"Ana": "|good morning\nto you|", "Bo": "and to you"}))


@pytest.mark.parametrize(("unit", "per_second"), [("s", 1), ("ms", 1e3), ("100ns", 1e7)])
def test_a_unit_is_told_from_the_phones_lengths(unit, per_second):
    speech = Speech.parse(lab(per_second))
    assert (speech.origin.unit, speech.duration) == (unit, 0.54)


@pytest.mark.parametrize(
    ("per_second", "rate"), [(44100, 44100), (16000, 44100), (100, 8000), (1e6, 8000)]
)
def test_the_recording_settles_a_rare_unit(per_second, rate):
    speech = Speech.parse(lab(per_second), audio=recording(0.56, rate))
    assert speech.phones[-1].end == pytest.approx(0.54)


def test_a_doubtful_unit_is_never_silent():
    with pytest.warns(match="16 kHz"):
        Speech.parse(lab(44100))
    with pytest.warns(match="--unit"):
        Speech.parse(lab(1.2e6))
    with pytest.raises(SpeechError, match="--unit"):
        Speech.parse(lab(100))
    with pytest.warns(match="90 s, which is odd"):
        Speech.parse(lab(1000), unit="s")
    for seconds in (0.2, 9):
        with pytest.warns(match="recording lasts"):
            Speech.parse(lab(1), audio=recording(seconds))


@pytest.mark.parametrize(("unit", "per_second"), [("10ms", 100), ("44.1 kHz", 44100), ("µs", 1e6)])
def test_any_unit_can_be_given(unit, per_second):
    assert Speech.parse(lab(per_second), unit=unit).duration == pytest.approx(0.54)


def test_one_bad_overlap_in_a_long_file_is_mended_aloud():
    rows = [(n / 10, (n + 1 + (n == 7)) / 10, "aa") for n in range(60)]
    with pytest.warns(match="phone 9.*cut short"):
        assert Speech.from_phones(rows).phones[7].end == 0.8
