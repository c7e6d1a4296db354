"""Files that time words, phrases or letters in place of phones."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from talkhead import Speech, SpeechError
from talkhead.speech.audio import Audio
from talkhead.speech.phones import Word
from talkhead.speech.readers.interpret import parse
from talkhead.speech.readers.rows import Hints

pytestmark = pytest.mark.filterwarnings("error")

WORDS = [(0.2, 0.5, "Phone"), (0.6, 0.9, "the"), (1.0, 1.5, "lamb.")]
LETTERS = [
    (
        round(start + (end - start) * n / len(word), 3),
        round(start + (end - start) * (n + 1) / len(word), 3),
        x,
    )
    for start, end, text in WORDS
    for word in [text.rstrip(".")]
    for n, x in enumerate(word)
]
LETTERS[8:8] = [(0.9, 1.0, " ")]
LETTERS[5:5] = [(0.5, 0.6, " ")]
LETTERS += [(1.5, 1.8, ".")]
STARTS, ENDS, CHARACTERS = zip(*LETTERS, strict=True)


def read(content, **hints):
    text = content if isinstance(content, str) else json.dumps(content)
    return parse(text, "a", Audio.silence(2, 16000), Hints(**hints))


def each(start, end, text, time=float, rows=WORDS):
    return [{start: time(a), end: time(b), text: x} for a, b, x in rows]


def ms(seconds):
    return round(seconds * 1000)


def lab(labels):
    return "".join(f"{n / 20}\t{(n + 1) / 20}\t{x}\n" for n, x in enumerate(labels))


def websocket(part):
    rows = LETTERS[part]
    return {
        "chars": [x for _, _, x in rows],
        "charStartTimesMs": [ms(a - (rows[0][0] if part.start else 0)) for a, _, _ in rows],
        "charDurationsMs": [ms(b - a) for a, b, _ in rows],
    }


FILES = {
    "WhisperX": {
        "segments": [
            {"start": 0.2, "end": 1.5, "text": "x y", "words": each("start", "end", "word")}
        ],
        "word_segments": each("start", "end", "word"),
    },
    "Kokoro": each(
        "start_time", "end_time", "word", rows=[*WORDS[:2], (1, 1.5, "lamb"), (1.5, 2, ".")]
    ),
    "Google": {
        "results": [
            {
                "alternatives": [{"words": each("startOffset", "endOffset", "word", "{}s".format)}]
                * 2
            }
        ]
    },
    "Google's speakers": {
        "results": [
            {"alternatives": [{"words": each("startTime", "endTime", "word", "{}s".format, rows)}]}
            for rows in (WORDS[:2], WORDS[2:], WORDS)
        ]
    },
    "Google's durations": each(
        "startTime",
        "endTime",
        "word",
        lambda t: {"seconds": str(int(t)), "nanos": ms(t % 1) * 10**6},
    ),
    "milliseconds": {"text": "x", "words": each("start", "end", "text", ms)},
    "pairs of times": {"chunks": [{"text": f" {x}", "timestamp": [a, b]} for a, b, x in WORDS]},
    "ticks": [
        {"Text": x, "AudioOffset": a * 1e7, "Duration": round((b - a) * 1e7)} for a, b, x in WORDS
    ],
    "ElevenLabs": {
        "alignment": {
            "characters": CHARACTERS,
            "character_start_times_seconds": STARTS,
            "character_end_times_seconds": ENDS,
        }
    },
    "ElevenLabs's stream": "\n".join(
        json.dumps({"alignment": part})
        for part in (websocket(slice(6)), websocket(slice(6, 99)), None)
    ),
    "letters": each("start", "end", "char", rows=LETTERS),
    "letters in a table": "".join(f"{a}\t{b}\t{x.replace(' ', '|')}\n" for a, b, x in LETTERS),
    "letters with gaps": each(
        "start", "end", "char", rows=[row for row in LETTERS if row[2] != " "]
    ),
    "Kokoro's tokens": [
        {"text": x, "phonemes": "fˈOn", "whitespace": " ", "start_ts": a, "end_ts": b}
        for a, b, x in WORDS
    ],
    "letters beside their words": {
        "chars": each("start", "end", "char", rows=[row for row in LETTERS if row[2].isalpha()]),
        "words": each("start", "end", "word"),
    },
    "CTM": "".join(f"a 1 {a} {b - a:.2f} {x} 0.9\n" for a, b, x in WORDS),
    "HTK": "".join(f"{ms(a)}0000 {ms(b)}0000 {x}\n" for a, b, x in WORDS),
    "SRT": "".join(
        f"{n}\n00:00:0{a:.3f} --> 00:00:0{b:.3f}\n<i>{x}</i>\n\n".replace("0 -", "0  -")
        for n, (a, b, x) in enumerate(WORDS, 1)
    ),
    "VTT": "WEBVTT\n\nNOTE Not\nspoken\n\n"
    + "".join(f"cue {x}\n00:0{a:.3f} --> 00:0{b:.3f} line:0\n<v Ana>{x}\n\n" for a, b, x in WORDS),
}


@pytest.mark.parametrize("name", FILES)
def test_words_keep_their_times_and_their_spelling(name):
    assert list(read(FILES[name]).words) == WORDS


def test_subtitles_keep_only_what_is_said():
    text = "1\n0:00:00,2 --> 0:00:01\n- ANA: {\\an8}Salt &amp; 2\n♪ peas (big) ♪ [door]\n\n2\n"
    assert read(text + "0:00:01 --> 0:00:02\n(sighs)\n").words == ((0.2, 1, "Salt & 2 peas (big)"),)


def test_rolling_captions_say_each_line_once():
    cues = ["one<00:00.300><c> two</c>", "one two", "one two\nthree<00:01.300><c> four</c>"]
    text = "".join(
        f"00:0{n / 2:.3f} --> 00:0{n / 2 + 0.5:.3f}\n{x}\n\n" for n, x in enumerate(cues)
    )
    assert [word.text for word in read(f"WEBVTT\n\n{text}").words] == ["one two", "three four"]


def test_a_word_with_no_times_fills_its_gap_and_the_language_is_kept():
    words = each("start", "end", "word")
    words[1] = {"word": "2014"}
    timed = read({"segments": [{"words": words}], "language": "pt"})
    assert (timed.words[1], timed.language) == ((0.5, 1.0, "2014"), "pt")
    assert read({"words": words, "language": "pt"}, language="es").language == "es"


def test_words_that_have_only_a_start_last_until_the_next_or_the_end():
    marks = [{"time": ms(a), "type": "word", "start": 0, "end": 5, "value": x} for a, _, x in WORDS]
    assert [word[:2] for word in read(marks).words] == [(0.2, 0.6), (0.6, 1.0), (1.0, 2.0)]


@pytest.mark.parametrize("text", ["THE|CAT|SAT", "você|está|aí", "привет|мир"])
def test_letters_between_bars_are_not_taken_for_phones(text):
    assert [word.text for word in read(lab(text)).words] == text.split("|")


def test_words_that_outlast_the_recording_or_go_backwards_are_reported():
    with pytest.warns(match="recording lasts 2.00 s"):
        read("00:00:09,000 --> 00:00:10,000\nHello\n")
    with pytest.raises(SpeechError, match="forwards"):
        read(each("start", "end", "word") * 2)


def test_words_are_aligned_with_a_recording_and_spoken_by_a_voice(cli, need, tmp_path):
    need("espeak-ng")
    spoken = Speech.from_text("The phone is on a lamb.")
    text = json.dumps(each("start", "end", "word", rows=spoken.words))
    aligned = Speech.parse(text, audio=spoken.audio)
    assert [word.text for word in aligned.words] == [word.text for word in spoken.words]
    (shut,) = [phone for phone in aligned.phones if phone.ipa in ("p", "b", "m")]
    assert shut.start == pytest.approx(
        next(p.start for p in spoken.phones if p.ipa == "m"), abs=0.1
    )
    (tmp_path / "a.json").write_text(text)
    status, out, _ = cli("inspect", tmp_path / "a.json", "--voice", "espeak:en-us", "--json")
    assert (status, len(json.loads(out)["words"])) == (0, 6)


@given(
    st.lists(
        st.sampled_from(
            ["Olá,", "42", "1.5", '"hi"', "it's", "a b", "a-b+c", "\\101", "(so)", "#1", "你", "s2"]
        ),
        min_size=1,
        max_size=8,
    )
)
def test_a_saved_lab_keeps_its_words_in_htks_own_column(tmp_path, texts):
    phones, words = [], []
    for n, text in enumerate(texts):
        phones += [(n, n + 0.125, "m"), (n + 0.25, n + 0.375, "aa")]
        words.append(Word(n, n + 0.375, text))
    Speech.from_phones(phones, words=words).save(tmp_path / "a.lab")
    assert list(Speech.read(tmp_path / "a.lab").words) == words
    assert {len(line.split()) for line in (tmp_path / "a.lab").read_text().splitlines()} == {3, 4}
