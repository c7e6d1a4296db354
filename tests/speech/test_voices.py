from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from talkhead.errors import SpeechError, TalkheadError, TalkheadWarning
from talkhead.speech.speech import Speech
from talkhead.speech.text import sentences
from talkhead.speech.voices import default_voice, phones_of, speak
from talkhead.speech.voices.espeak import installed


@pytest.fixture(autouse=True, scope="module")
def _espeak(need):
    need("espeak-ng")


def spelled(text, voice="espeak:en-us"):
    return " ".join(phone.ipa for phone in Speech.from_text(text, voice).phones if phone.ipa)


def test_text_streams_by_sentence_with_timed_words():
    first, second = speak("Pay 25 of the men. Stop!")
    assert [word.text for word in first.words] == ["Pay", "25", "of", "the", "men."]
    assert all(a.start < a.end <= b.start for a, b in pairwise(first.words))
    men = first.words[-1]
    assert [p.ipa for p in first.phones if men.start <= p.start < men.end] == ["m", "ɛ", "n"]
    assert second.phones[-1].end == second.audio.duration
    assert second.language == "en-US"


@pytest.mark.parametrize("rate", [0.5, 1, 2])
@pytest.mark.parametrize(("text", "voice"), [("a happy puppy", "en-us"), ("o papo", "pt-br")])
def test_the_lips_shut_when_the_sound_stops(text, voice, rate):
    (speech,) = speak(text, f"espeak:{voice}", rate=rate)
    samples = np.abs(speech.audio.samples())
    stops = [round(phone.start * 22050) for phone in speech.phones if phone.ipa == "p"]
    assert len(stops) >= 2
    for start in stops:
        assert samples[start + 40 : start + 200].max() < 0.02
        assert samples[start - 600 : start].max() > 0.01


def test_rate_changes_the_length():
    slow, fast = (next(speak("How fast is this", rate=rate)).duration for rate in (0.7, 1.4))
    assert slow > 1.7 * fast


def test_labels_become_standard_ipa():
    assert spelled("mãe", "espeak:pt_BR") == "m ɐ̃ j"
    assert spelled("dia", "espeak:pt-br") == "dʒ i ɐ"
    assert "?" not in spelled("le weekend", "espeak:fr")
    assert all(p.end > p.start for p in next(speak("filhos", "espeak:pt-br")).phones)


def test_text_is_never_a_command():
    assert spelled("[[m]]") == spelled("m")
    assert spelled("[<b>[m]]") == spelled("[\u00ad[m]]") == spelled("m")
    assert spelled("a \x01300S b\0c") == spelled("a 300S b c")


def test_a_long_text_without_punctuation_starts_with_a_short_chunk():
    assert next(speak("on and on " * 15000)).duration < 20


def test_every_installed_voice_speaks():
    for _, languages in installed():
        assert spelled("1 2 3 mama", f"espeak:{next(iter(languages))}")


@pytest.mark.parametrize(
    ("language", "spoken"), [(None, "en-US"), ("pt-BR", "pt-BR"), ("de-AT", "de")]
)
def test_a_language_has_a_voice(language, spoken):
    assert next(speak("mama", default_voice(language))).language == spoken


@pytest.mark.parametrize(
    "voice", ["en-us", "espeak:no-such", "espeak:../en", "espeak:en+../f3", "espeak:en+zz", 7]
)
def test_a_bad_voice_is_refused_at_the_call(voice):
    with pytest.raises(SpeechError):
        speak("Hello", voice)


def test_a_bad_rate_is_refused():
    with pytest.raises(TalkheadError, match=r"rate"):
        speak("Hello", rate=float("nan"))


def test_threads_keep_their_own_voices():
    pair = [("the house", "espeak:en-us"), ("a casa", "espeak:pt-br+f3")]
    jobs = [(text + "!" * n, voice) for n in range(1, 11) for text, voice in pair]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda job: spelled(*job), jobs)) == [spelled(*j) for j in pair] * 10


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("The map is **by the door**.", "The map is by the door."),
        ("Well done 🎉👍🏽, see [the map](https://a.org/b_c)", "Well done, see the map"),
        ("Go to https://www.example.com/a/b?c=1.", "Go to example.com."),
        ("Press # or * now", "Press hash or asterisk now"),
        ("2 * 3 or 2*3", "2 times 3 or 2 times 3"),
        ("C# and snake_case", "C sharp and snake case"),
    ],
)
def test_it_says_what_a_person_would_read_out(written, read):
    assert spelled(written) == spelled(read)


def test_mandarin_has_no_tone_numbers():
    speech = Speech.join(speak("爸爸不怕猫", language="zh"))
    assert [word.text for word in speech.words] == list("爸爸不怕猫")
    assert sum(bool(phone.ipa) for phone in speech.phones) == 10


def test_kanji_are_named_and_left_out():
    with pytest.warns(TalkheadWarning, match=r"kanji.*窓閉"):
        assert spelled("窓を閉めます", "espeak:ja") == spelled("をめます", "espeak:ja")
    with pytest.raises(SpeechError, match=r"你好.*--lang zh"):
        speak("你好")


def test_words_are_pronounced_among_their_neighbours():
    assert phones_of(sentences("les **amis** !"), "fr") == [("l", "e", "z"), ("a", "m", "i")]
    assert phones_of(sentences("các"), "vi") == [("k", "aː", "c")]


@pytest.mark.filterwarnings("ignore::talkhead.errors.TalkheadWarning")
@given(st.text(max_size=30), st.sampled_from(["en", "ky", "zh", "ja", "ar", "hi", "pt-br"]))
def test_any_text_gives_ordered_words(text, language):
    for chunk in speak(f"a {text}", language=language):
        assert all(0 <= word.start <= word.end <= chunk.duration for word in chunk.words)
        assert all(a.end <= b.start for a, b in pairwise(chunk.words))
