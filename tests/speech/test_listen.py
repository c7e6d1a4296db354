import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from talkhead.errors import MissingExtraError, SpeechError, TalkheadWarning
from talkhead.speech.audio import Audio
from talkhead.speech.listen import expected, listen
from talkhead.speech.listen.listener import MOST_DELAY, Listener
from talkhead.speech.phones import Word
from talkhead.speech.speech import Speech

pytestmark = pytest.mark.filterwarnings("error::talkhead.errors.TalkheadWarning")

EXAMPLES = Path(__file__).parents[2] / "examples"
WORDS = "Hello! Watch my lips move, and shape five blue bubbles."
OTHER = "The quick brown fox jumps over the lazy dog. "
RATE = 22050


@pytest.fixture(scope="module")
def hello():
    return Speech.read(EXAMPLES / "hello.lab")


@pytest.fixture
def aligned(hello, need):
    need("espeak-ng")
    return listen(hello.audio, WORDS)


@pytest.mark.parametrize(("seconds", "decodings"), [(3, 1), (50, 2)])
def test_a_recording_is_decoded_once_unless_it_is_too_long_to_keep(hello, seconds, decodings):
    starts = []
    sound = Audio(lambda: starts.append(1) or hello.audio.blocks(RATE), seconds * RATE, RATE)
    played = listen(sound).audio.samples()
    assert len(starts) == decodings and np.array_equal(played, sound.samples())


def test_a_flush_never_waits_for_espeak_since_the_head_s_loop_calls_it(hello, need, monkeypatch):
    need("espeak-ng")
    listener, samples = Listener(RATE, text="Hello! "), hello.audio.samples(RATE)
    fed = listener.feed(samples[:RATE])
    listener.expect(OTHER * 50)
    monkeypatch.delattr(expected.ExpectedText, "next_words")
    assert fed.duration + listener.flush().duration == pytest.approx(1)


def at(speech, time):
    return next((phone.ipa for phone in speech.phones if phone.start <= time < phone.end), "")


def share_of_closures(heard, truth, offset=0.0):
    shut = [phone for phone in heard.phones if phone.ipa in ("p", "b", "m")]
    return np.mean(
        [
            any(s.start < p.end + offset and p.start + offset < s.end for s in shut)
            for p in truth.phones
            if p.ipa in ("p", "b", "m")
        ]
    )


def texts(speech):
    return [word.text for word in speech.words]


def starts(words):
    return np.array([word.start for word in words])


def streamed(audio, text=None, pieces=()):
    """`pieces` are (the time at which it arrives, text)."""
    listener, chunks, pieces = Listener(RATE, text=text), [], list(pieces)
    for number, block in enumerate(audio.blocks(size=RATE // 50)):
        while pieces and pieces[0][0] <= number / 50:
            listener.expect(pieces.pop(0)[1])
        chunks.append(listener.feed(block))
    return Speech.join([*filter(None, chunks), listener.finish()])


def test_alignment_takes_capitals_numbers_and_unknown_words(hello, aligned):
    text = "HELLO!! “Watch” my lipps move & shape 5 blue-bubbles…"
    speech = listen(EXAMPLES / "hello.wav", text)
    assert texts(speech) == text.split()
    assert share_of_closures(speech, hello) == share_of_closures(aligned, hello) == 1
    assert speech.audio.duration == hello.audio.duration


def test_a_long_recording_is_aligned(hello, aligned):
    parts = [hello.audio] * 4 + [Audio.silence(20, RATE)] + [hello.audio] * 46
    speech = listen(Audio.join(parts), " ".join([WORDS] * 50))
    first = aligned.words[4].start
    moves = [first + n * hello.audio.duration + 20 * (n > 3) for n in range(50)]
    assert starts(speech.words[4::10]) == pytest.approx(moves, abs=0.04)


def test_other_languages_are_aligned_too(need):
    need("espeak-ng")
    ola = Speech.read(EXAMPLES / "ola.lab")
    speech = listen(ola.audio, "Olá! Veja a minha boca se mover, para falar com você.", "pt-br")
    assert speech.language == "pt-BR"
    assert share_of_closures(speech, ola) == 1


@pytest.mark.parametrize("text", [OTHER, OTHER * 100])
def test_with_the_wrong_text_the_mouth_follows_the_sound(hello, aligned, text):
    with pytest.warns(TalkheadWarning, match="does not match"):
        speech = listen(hello.audio, text)
    assert speech.phones == listen(hello.audio).phones
    assert texts(speech) == text.split()


@pytest.mark.parametrize("follow", [listen, streamed])
@pytest.mark.parametrize("opening", ["Hello!", "Goodbye to you,", OTHER + "Hello! Watch my lips"])
def test_the_text_is_found_again_after_a_fault(hello, aligned, follow, opening):
    text = f"{opening} move, and shape five blue bubbles."
    with warnings.catch_warnings(action="ignore"):
        speech = follow(hello.audio, text)
    assert texts(speech) == text.split()
    assert starts(speech.words[-3:]) == pytest.approx(starts(aligned.words[-3:]), abs=0.08)


def test_timed_phrases_say_which_of_two_sayings_is_meant(hello, aligned):
    twice, length = Audio.join([hello.audio] * 2), hello.audio.duration
    with pytest.warns(TalkheadWarning, match="does not match"):
        speech = listen(twice, [Word(length, 2 * length, WORDS)])
    assert starts(speech.words) == pytest.approx(starts(aligned.words) + length, abs=0.04)


def test_timed_words_keep_their_times(hello, aligned):
    words = [Word(word.start + 0.03, word.end + 0.03, word.text) for word in aligned.words]
    speech = listen(hello.audio, words)
    assert list(speech.words) == words
    assert share_of_closures(speech, hello) == 1


def test_sound_alone_shuts_the_lips_and_rests(hello):
    speech, ola = listen(hello.audio), Speech.read(EXAMPLES / "ola.lab")
    # Two of its seven are a p that is never released, which is hard to hear.
    assert share_of_closures(speech, hello) >= 4 / 7
    assert share_of_closures(listen(ola.audio), ola) >= 0.75
    five = next(phone for phone in reversed(hello.phones) if phone.ipa == "aɪ")
    assert at(speech, five.start + 0.05) == "a"
    assert at(speech, 0.05) == at(speech, hello.duration - 0.02) == ""
    assert speech.duration == pytest.approx(hello.duration, abs=0.01)
    assert listen(hello.audio, WORDS, method="light").phones == speech.phones
    assert listen(hello.audio, method="light").phones == speech.phones


@pytest.mark.parametrize(("level", "length"), [(0, 32000), (0.003, 32000), (0.1, 32000), (0, 1)])
def test_silence_and_steady_noise_leave_the_mouth_still(level, length):
    noise = np.random.default_rng(0).normal(0, level, length)
    assert not any(phone.ipa for phone in listen(Audio.from_array(noise, 16000)).phones)


def test_a_melody_leaves_the_mouth_still():
    time = np.arange(6400) / 16000
    notes = [220 * 2 ** (semitone / 12) for semitone in (0, 4, 7, 12, 7, 4, 2, 5)]
    tones = [sum(np.sin(2 * np.pi * hertz * n * time) / n for n in range(1, 7)) for hertz in notes]
    melody = np.concatenate([0.2 * tone * np.exp(-3 * time) for tone in tones])
    assert not any(phone.ipa for phone in listen(Audio.from_array(melody, 16000)).phones)


@pytest.mark.parametrize(("gain", "rate"), [(0.1, RATE), (1, 48000), (1, 16000)])
def test_gain_and_rate_hardly_matter(hello, gain, rate):
    plain = listen(hello.audio)
    other = listen(Audio.from_array(hello.audio.samples(rate) * gain, rate))
    assert np.mean([at(plain, t) == at(other, t) for t in np.arange(0, 4, 0.01)]) > 0.85


@pytest.mark.parametrize("rate", [1000, 8000, 11025, 768000])
def test_any_rate_is_heard_to_its_end(hello, rate):
    audio = Audio.from_array(hello.audio.samples(rate)[: rate + 7], rate)
    chunks = list(Listener(rate).stream(audio.blocks()))
    assert sum(chunk.audio.length for chunk in chunks) == audio.length
    assert listen(audio).phones[-1].end == audio.duration


@settings(max_examples=5)
@given(size=st.integers(301, 90000))
def test_a_stream_gives_the_same_however_it_is_cut(hello, size):
    pcm = np.round(hello.audio.samples() * 32768).astype("<i2").tobytes()
    blocks = (pcm[start : start + size] for start in range(0, len(pcm), size))
    stream, whole = Speech.join(Listener(RATE).stream(blocks)), listen(hello.audio)
    assert (stream.audio.samples() == hello.audio.samples()).all()
    assert all(at(stream, time) == at(whole, time) for time in np.arange(0.005, 4, 0.01))
    assert b"".join(lips.frames for lips in stream.lips) == whole.lips[0].frames


def test_a_stream_keeps_up(hello):
    listener, behind = Listener(RATE, keep_audio=False), 0.0
    for block in hello.audio.blocks(size=441):
        chunk = listener.feed(block)
        behind += len(block) / RATE - (chunk.duration if chunk else 0)
        assert behind < MOST_DELAY + 1e-6 <= 0.3
        assert chunk is None or chunk.audio is None


def test_a_stream_follows_text_that_is_cut_anywhere(hello, aligned):
    pieces = [(index / 40, WORDS[index : index + 3]) for index in range(0, len(WORDS), 3)]
    speech = streamed(hello.audio, pieces=pieces)
    assert texts(speech) == WORDS.split()
    assert starts(speech.words) == pytest.approx(starts(aligned.words), abs=0.08)
    assert share_of_closures(speech, hello) == 1


def test_late_text_catches_up(hello, aligned):
    speech = streamed(hello.audio, pieces=[(2.5, WORDS)])
    assert texts(speech) == WORDS.split()
    assert max(starts(speech.words[:5])) < 2.6
    assert starts(speech.words[-4:]) == pytest.approx(starts(aligned.words[-4:]), abs=0.08)


def test_text_that_stays_late_is_captioned_soon_after_it_comes(hello, aligned):
    pieces = [(word.end + 0.5, f"{word.text} ") for word in aligned.words]
    speech = streamed(Audio.join([hello.audio, Audio.silence(2, RATE)]), pieces=pieces)
    assert texts(speech) == WORDS.split()
    assert np.median(starts(speech.words) - [time for time, _ in pieces]) < 0.1


def test_flushing_gives_all_that_is_held_and_the_text_goes_on(hello, aligned):
    listener, samples, cut = Listener(RATE, text=WORDS), hello.audio.samples(), round(2.447 * RATE)
    chunks = [listener.feed(samples[:cut]), listener.flush()]
    assert sum(chunk.audio.length for chunk in chunks) == cut
    assert listener.flush().duration == 0
    speech = Speech.join([*chunks, listener.feed(samples[cut:]), listener.finish()])
    assert texts(speech) == WORDS.split()
    assert starts(speech.words[-4:]) == pytest.approx(starts(aligned.words[-4:]), abs=0.08)


@settings(max_examples=20)
@given(pieces=st.lists(st.text("am *#\n.5é😀-", max_size=12), max_size=8))
def test_any_pieces_of_text_are_taken(hello, need, pieces):
    need("espeak-ng")
    timed = [(0.2 * number, piece) for number, piece in enumerate(pieces)]
    speech = streamed(hello.audio.fitted(1.7), pieces=timed)
    assert speech.duration == pytest.approx(1.7, abs=1e-3)
    assert list(starts(speech.words)) == sorted(starts(speech.words))


@pytest.mark.parametrize("text", ["7777777777 " * 80, "你好" * 300, "x" * 3000])
def test_odd_texts_leave_the_mouth_to_the_sound(hello, aligned, text):
    with warnings.catch_warnings(action="ignore"):
        assert share_of_closures(streamed(hello.audio, text), hello) > 0.5


def test_endless_text_is_refused(need):
    need("espeak-ng")
    listener = Listener(RATE)
    with pytest.raises(SpeechError, match="await their sound"):
        for _ in range(100):
            listener.expect(OTHER * 100)


@pytest.mark.parametrize("follow", [listen, streamed])
def test_without_espeak_the_letters_time_the_words(hello, aligned, monkeypatch, follow):
    def absent(*_):
        raise MissingExtraError("Install it.")

    monkeypatch.setattr(expected, "phones_of", absent)
    with pytest.warns(TalkheadWarning, match="Install it"):
        speech = follow(hello.audio, WORDS)
    alone = listen(hello.audio)
    assert all(at(speech, time) == at(alone, time) for time in np.arange(0.005, 4, 0.01))
    assert texts(speech) == WORDS.split()
    assert np.median(abs(starts(speech.words) - starts(aligned.words))) < 0.1


def test_listening_stops_when_cancelled():
    asked = iter([False, False, True])
    assert not listen(Audio.silence(20 * 3600, RATE), cancelled=lambda: next(asked)).phones


def test_listening_needs_no_extra():
    program = (
        "import sys; sys.modules.update(scipy=None, torch=None);"
        "from talkhead.speech.listen import listen; print(len(listen(sys.argv[1]).phones))"
    )
    command = [sys.executable, "-c", program, EXAMPLES / "hello.wav"]
    assert int(subprocess.check_output(command, cwd=EXAMPLES.parent)) > 15


@pytest.mark.parametrize(
    "options",
    [{"method": "align"}, {"method": "guess"}, {"text": "..."}, {"text": [Word(2, 1, "a")]}],
)
def test_what_cannot_work_is_refused(hello, options):
    with pytest.raises(SpeechError):
        listen(hello.audio, **options)
