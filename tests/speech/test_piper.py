import os
import sys
from itertools import pairwise

import numpy as np
import pytest

from talkhead.errors import SpeechError
from talkhead.speech.audio import Audio
from talkhead.speech.listen import listen
from talkhead.speech.voices import load_voice, speak
from talkhead.speech.voices.piper import TimedSymbol, _published_model, group_units

NAME = "en_US-ljspeech-medium"


@pytest.fixture(scope="module")
def model():
    try:
        return _published_model(NAME, may_download=bool(os.environ.get("CI")))
    except SpeechError:
        if os.environ.get("CI"):
            raise
        pytest.skip(f"{NAME} is not downloaded; CI=1 fetches it")


def test_symbols_are_grouped_into_phones():
    units = [TimedSymbol(symbol, 0.1 * n) for n, symbol in enumerate("tʃˈuːz maɪ, ɐ̃.", 1)]
    phones, _ = group_units(units, Audio.silence(2, 16000), "en")
    assert [phone.ipa for phone in phones] == ["", "tʃ", "uː", "z", "m", "aɪ", "", "ɐ̃", ""]
    # The vowel takes its stress mark's time, and the m the time of the space before it.
    assert (phones[2].start, phones[4].start) == pytest.approx((0.3, 0.7))


def test_words_and_closures_match_the_sound(model):
    text = "Maybe 21 of the people bought a map [[before]] supper."
    (speech,) = speak(text, f"piper:{NAME}", trusted=False)
    assert [word.text for word in speech.words] == text.split()
    assert all(a.start < a.end <= b.start for a, b in pairwise(speech.words))
    aligned = listen(speech.audio, text)
    ours, theirs = (
        np.array([p.start for p in s.phones if p.ipa in ("p", "b", "m")]) for s in (speech, aligned)
    )
    assert abs(np.median(ours - theirs)) < 0.035


def test_no_text_crashes_it_or_takes_gigabytes(model):
    voice = load_voice(f"piper:{NAME}")
    # This overruns a buffer in its espeak-ng, which crashes in most runs.
    voice.say(("a." * 100,), 2.5)
    assert "piper.espeakbridge" not in sys.modules
    assert voice.say((" 7777777",) * 20, 2.5) is None
    assert voice.say(("Hi",), 2.5).duration > 0


def test_a_folder_holds_a_voice_but_a_stranger_may_not_name_it(model):
    assert load_voice(f"piper:{model.parent}") is load_voice(f"piper:{NAME}")
    for path in (model, model.parent):
        with pytest.raises(SpeechError, match="no Piper voice"):
            load_voice(f"piper:{path}", trusted=False)


def test_a_stranger_starts_no_download():
    with pytest.raises(SpeechError, match="not installed here"):
        load_voice("piper:xx_XX-nobody-low", trusted=False)


def test_a_damaged_voice_is_named(tmp_path):
    with pytest.raises(SpeechError, match=r"0 \.onnx files"):
        load_voice(f"piper:{tmp_path}")
    (tmp_path / "v.onnx").write_bytes(b"not a model")
    (tmp_path / "v.onnx.json").write_text("{}")
    with pytest.raises(SpeechError, match=r"v\.onnx: not a Piper voice"):
        load_voice(f"piper:{tmp_path}")


def test_a_seed_makes_it_repeatable(model):
    voice = load_voice(f"piper:{NAME}")
    first, other, again, free = (voice.say(("Hello",), 2, seed) for seed in (1, 2, 1, None))
    assert first.phones == again.phones
    for speech, is_same in ((again, True), (other, False), (free, False)):
        assert np.array_equal(speech.audio.samples(), first.audio.samples()) == is_same
    (spoken,) = speak("Hello", f"piper:{NAME}", rate=2, seed=2)
    assert np.array_equal(spoken.audio.samples(), other.audio.samples())


def test_it_takes_directions_and_given_phones(model):
    (speech,) = speak("Say [nod] Qx now.", f"piper:{NAME}", pronounce={"Qx": "/ˈbuːfə/"})
    word = speech.words[1]
    assert [p.ipa for p in speech.phones if word.start <= p.start < word.end] == [
        "b",
        "uː",
        "f",
        "ə",
    ]
    assert speech.directions == ((word.start, "gesture", "nod"),)
