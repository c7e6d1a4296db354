import pytest
from hypothesis import given
from hypothesis import strategies as st

from talkhead.speech.captions import LINGER, CaptionTrack, wrap
from talkhead.speech.phones import Word
from talkhead.speech.speech import Speech
from talkhead.speech.text import MAX_SENTENCE


def timed(texts, step=0.25):
    return [Word(n * step, (n + 1) * step, text) for n, text in enumerate(texts)]


def track_of(texts):
    track = CaptionTrack()
    track.add(timed(texts))
    return track


def sentences_of(track):
    return ["".join(sentence.words) for sentence in track.sentences]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("Ask|Dr.|Silva.|She|knows.", ["Ask Dr. Silva.", "She knows."]),
        ("Bonjour !|Ça|va ?", ["Bonjour !", "Ça va ?"]),
        ("你|好，|世|界。|再|见！", ["你好，世界。", "再见！"]),
        ("안녕|하세요", ["안녕 하세요"]),
        ("It|is|3.5|m.|long", ["It is 3.5 m. long"]),
        ("a\n\nb|| |c\x1b", ["a b c"]),
    ],
)
def test_sentences_keep_their_writing(words, expected):
    assert sentences_of(track_of(words.split("|"))) == expected


def test_it_marks_each_word_then_lingers():
    track = CaptionTrack()
    track.add(timed(["Good", "morning."]), 10)
    assert track.at(9.9) is None
    first = track.at(10)
    assert (first.text, first.current) == ("Good morning.", 0)
    track.add(timed(["Later."]), 20)
    assert track.at(10.2) is first
    assert track.at(10.3).current == 1
    assert track.at(10.6).current is None
    assert track.at(10.5 + LINGER) is None
    assert track.at(10.1) == first


def test_a_stream_gives_the_same_sentences_as_the_whole():
    texts = ["Ask", "Dr.", "Silva.", "She", "knows"]
    track = CaptionTrack()
    for n, text in enumerate(texts):
        track.add(timed([text]), n / 4, more=True)
        assert track.at(n / 4).words[-1] == text
    assert track.sentences == track_of(texts).sentences


def test_another_utterance_or_a_long_pause_starts_a_sentence():
    track = track_of(["one"])
    track.add(timed(["two"]), 0.25, more=True)
    track.add(timed(["three"]), 0.6 + LINGER)
    assert sentences_of(track) == ["one", "two", "three"]


def test_a_cut_clears_it_at_once():
    track = CaptionTrack()
    track.add(timed(["Stop", "me", "now.", "Please", "do"]), 0, more=True)
    assert track.at(0.3).current == 1
    track.cut(0.3)
    assert [track.at(time) for time in (0.3, 0.6, 1.1)] == [None] * 3
    track.add(timed(["Yes"]), 0.35)
    assert track.at(0.4).text == "Yes"


def test_endless_speech_is_bounded():
    track = CaptionTrack()
    for n in range(2000):
        track.add(timed(["la" if n % 500 else "x" * 9999]), n / 4, more=True)
        track.forget(n / 4)
        assert len(track.at(n / 4).text) <= MAX_SENTENCE + 1
        assert len(track.sentences) <= 3


@given(st.lists(st.text("ab/.-", min_size=1, max_size=40), min_size=1), st.integers(1, 30))
def test_wrapping_fits_and_loses_nothing(texts, width):
    words = [text + " " for text in texts]
    lines = ["".join(piece.text for piece in line) for line in wrap(words, len, width)]
    assert "".join(lines) == "".join(words)
    assert max(len(line.rstrip()) for line in lines) <= width


@pytest.mark.parametrize(
    ("voice", "expected"),
    [
        ("en-us", ["Press # or * now.", "Dr. Silva is in room 2, one two three four five six."]),
        ("en-us", ["Opening hours", "We open at nine."]),
        ("en-us", ["Hello 你好 there.", "( Sim. )", "+ 5 °C", "- Olá"]),
        ("cmn", ["我在2021年买了一台iPhone。", "我 用 iPhone 拍照。"]),
        ("fr", ["Bonjour !", "Ça va ?"]),
        ("cmn", ["你好，世界。", "再见！"]),
    ],
)
@pytest.mark.filterwarnings("ignore:A voice for en-US cannot read")
def test_a_voice_s_captions_are_its_text(need, voice, expected):
    need("espeak-ng")
    track = CaptionTrack()
    track.add(Speech.from_text("\n\n".join(expected), f"espeak:{voice}").words)
    assert sentences_of(track) == expected
