"""Streams of text, the user's own voices, and the cache."""

import numpy as np
import pytest

from talkhead.errors import SpeechError
from talkhead.speech.audio import Audio
from talkhead.speech.speech import Speech
from talkhead.speech.voices import speak
from talkhead.speech.voices.saying import MAX_BYTES, SpeechCache

REPLY = "Sure, the **map** is by [the door](https://a.org/b). Press # now!"
WORDS = ["Sure,", "the", "map", "is", "by", "the", "door.", "Press", "#", "now!"]


@pytest.fixture(autouse=True, scope="module")
def _espeak(need):
    need("espeak-ng")


def test_pieces_are_spoken_from_the_first_clause():
    pieces = iter(REPLY)
    chunks = speak(pieces)
    assert [word.text for word in next(chunks).words] == ["Sure,"]
    assert "".join(pieces) == REPLY.removeprefix("Sure, ")
    for text in (REPLY, list(REPLY)):
        assert [word.text for word in Speech.join(speak(text)).words] == WORDS


def test_a_stream_may_be_empty_but_holds_only_strings():
    assert list(speak(["", "🐳"])) == []
    for text in ([b"Hello"], b"Hello", None):
        with pytest.raises(SpeechError, match="must be a string"):
            list(speak(text))


@pytest.mark.parametrize(
    "form",
    [
        lambda speech: speech,
        lambda speech: speech.replace(words=()),
        lambda speech: speech.audio,
        lambda speech: (speech.audio.samples(), speech.audio.sample_rate),
    ],
)
def test_a_function_is_a_voice(form):
    (speech,) = speak("A **happy** puppy !", lambda text: form(Speech.from_text(text)))
    assert [word.text for word in speech.words] == ["A", "happy", "puppy !"]
    assert sum(phone.ipa == "p" for phone in speech.phones) == 3
    assert speech.audio.length == Speech.from_text("A happy puppy !").audio.length


@pytest.mark.filterwarnings("ignore::talkhead.errors.TalkheadWarning")
def test_sound_that_fits_no_words_is_still_played_with_them():
    beep = 0.3 * np.sin(np.arange(1600) * 0.2), 16000
    (speech,) = speak("These words will never fit in a beep", lambda _: beep, rate=0.5)
    assert len(speech.words) == 8
    assert speech.audio.duration == pytest.approx(0.2, abs=0.02)


def test_a_function_that_returns_something_else_is_refused():
    with pytest.raises(SpeechError, match="not NoneType"):
        next(speak("Hello", lambda _: None))


def test_a_repeated_sentence_is_made_once_for_each_voice():
    calls = []

    def voice(text):
        calls.append(text)
        return Speech.from_text(text)

    for _ in range(2):
        assert len(list(speak("Hello 😀. Goodbye. Hello 😀.", voice))) == 3
    assert calls == ["Hello.", "Goodbye."]
    list(speak("Goodbye.", lambda text: voice(text)))
    assert len(calls) == 3


def test_the_cache_drops_what_was_used_longest_ago():
    cache, third = SpeechCache(), Speech((), audio=Audio(tuple, MAX_BYTES // 13, 16000))
    made = []
    for key in "abcadab":
        cache.get(key, lambda key=key: made.append(key) or third)
        cache.get("huge", lambda: Speech((), audio=Audio(tuple, MAX_BYTES, 16000)))
    assert made == list("abcdb")
