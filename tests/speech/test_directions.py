"""Directions in text, and in the speech that is made from it."""

import json
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from talkhead import Listener, Speech, SpeechError, TalkheadWarning, speak
from talkhead.speech.directions import MAX_MARK_LENGTH, MAX_MARKS, MAX_PAUSE, MAX_PAUSES, Direction
from talkhead.speech.listen.expected import ExpectedText
from talkhead.speech.retime import retime
from talkhead.speech.text import sentences

MUSEUM = Path(__file__).parents[2] / "examples/museum.txt"
SCRIPT = "[happy] Welcome! [look left] The **big** whales [mark whales] are that way. [mark end]"
WORDS = ["Welcome!", "The", "big", "whales", "are", "that", "way."]


@pytest.fixture
def espeak(need):
    need("espeak-ng")


def script(text):
    """The captions, with each direction before its word."""
    items = []
    for sentence in sentences(text):
        for index, word in enumerate([*sentence.words, None]):
            items += [str(one) for at, one in sentence.directions if at == index]
            items += [word.replace("[", "\\[")] if word else []
    return " ".join(items)


def assert_directed(speech):
    assert [word.text for word in speech.words] == WORDS
    *within, last = speech.directions
    assert [str(one) for one in within] == ["[happy]", "[look left]", "[mark whales]"]
    assert [one.time for one in within] == pytest.approx([speech.words[n].start for n in (0, 1, 4)])
    assert last.value == "end"
    assert speech.words[-1].start < last.time <= speech.duration + 1e-9


def test_directions_keep_their_place_in_speech():
    speech = Speech.from_phones([(0, 0.25, "m"), (0.25, 0.5, "aa")]).replace(
        directions=[Direction(0.25, "mark", "a"), Direction(0, "expression", "happy")]
    )

    def times(speech):
        return [direction.time for direction in speech.directions]

    assert times(speech.replace(audio=None)) == [0, 0.25]
    assert times(Speech.join([speech, speech])) == [0, 0.25, 0.5, 0.75]
    assert times(retime(speech, [1, 0.25])) == [0, 1]


@pytest.mark.parametrize("wrong", ["happy", Direction(-1, "mark", "a"), Direction(0, "look", "in")])
def test_a_speech_holds_only_real_directions(wrong):
    with pytest.raises(SpeechError, match="not a direction"):
        Speech((), directions=[wrong])


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("[Happy][ LOOK  left ]Hi![nod]Bye", "[happy] [look left] Hi! [nod] Bye"),
        ("a [pause] b [pause 250ms] c [pause 1,5 s]", "a [pause 0.5] b [pause 0.25] c [pause 1.5]"),
        ("Here [mark blue whale], see", "Here, [mark blue whale] see"),
        ('He said "[concerned]no[shake]."', 'He said [concerned] "no." [shake]'),
        ("[laughs] Good. [sighs] Back [door slams] now", "[laugh] Good. Back now"),
        ("[smile] [whispers softly] [strong French accent] Hi", "[happy] Hi"),
        ("*smiles warmly* Hi *nods*", "[happy] Hi [nod]"),
        ("No. *shakes her head sadly* _sigh_ Oh (laughs).", "No. [shake] [concerned] Oh. [laugh]"),
        ("Yes *nods* It *gently nods and smiles* is", "Yes [nod] It [nod] [happy] is"),
        ("[risos] Olá *sorri*", "[laugh] Olá [happy]"),
        (
            "Good job 😊! Hm. 🤔 [nod] So. 😂",
            "Good [happy] job 😊! Hm. [thinking] [nod] 🤔 So. [laugh]",
        ),
        ('<speak>One.<break time="500ms"/>Two.</speak>', "One. [pause 0.5] Two."),
        ("a<break/>b <break strength='strong'></break>c", "a [pause 0.5] b [pause 1] c"),
        ('<?xml version="1.0"?><p><s>A.</s><s>B</s></p><!-- c --><|end|>', "A. B"),
        ('<mark name="a. b"/>Hi <bookmark mark="c"/>', "[mark a. b] Hi [mark c]"),
        (
            '<emotion value="sad"/>Oh <laugh> <prosody rate="-5%">no</prosody>',
            "[concerned] Oh [laugh] no",
        ),
        ('<say-as interpret-as="x">AB</say-as> <amazon:breath/>c<br>d', "AB c d"),
        ("你好[nod]世界", "你 好 [nod] 世 界"),
        ("[nod]", "[nod]"),
    ],
)
def test_what_is_written_for_voices_becomes_directions(text, meant):
    assert script(text) == meant


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("Gate [B], [sic] [1] [Mark Twain] [happy hour] [Italy]", None),
        ("x < 3, 2 <3, a <b and c> d, vector<int>, press <Enter>, <me@a.org>", None),
        ("It (smiles are free) is (calm)", None),
        (
            "I *really* do, I am *happy*, she *smiles* a lot",
            "I really do, I am happy, she smiles a lot",
        ),
        ("*Happy birthday* **nods** [happy](https://a.org)", "Happy birthday nods happy"),
        ("\\[happy] \\*nods\\* \\<break/> \\(laughs) \\😊", "[happy] *nods* <break/> (laughs) 😊"),
        ("`[nod]`\n```\n[pause 1]\n```", "[nod] [pause 1]"),
    ],
)
def test_ordinary_text_keeps_its_words(text, kept):
    assert script(text) == (kept or text).replace("[", "\\[")


def test_an_alias_is_said_and_its_text_is_shown():
    (sentence,) = sentences('Ask <sub alias="doctor who">Dr. W.</sub>, <sub>2</sub>.')
    assert sentence.words == ("Ask", "Dr. W.,", "2.")
    assert "".join(sentence.parts) == "Ask doctor who, 2."


def test_a_stranger_s_pauses_and_marks_are_bounded(espeak):
    assert Speech.from_text('[pause 99999] <break time="1000s"/>').duration == 2 * MAX_PAUSE
    with pytest.warns(TalkheadWarning, match="60 s of pauses"):
        assert Speech.from_text("[pause 4]" * 5000).duration == MAX_PAUSES
    with pytest.warns(TalkheadWarning, match="1,000 marks"):
        read = list(sentences(f"[mark \a{'x' * 150}] a " * 1100))
    names = [one.value for sentence in read for _, one in sentence.directions]
    assert names == ["x" * MAX_MARK_LENGTH] * MAX_MARKS
    assert len(next(sentences("[nod]" * 5000 + "a")).directions) == 100


FRAGMENTS = [
    *"*_[]()<>/\\\n .,!-😊你",
    *("[happy]", "[look ", "left]", "[pause 1]", "[mark a. b]", "*smiles warmly*", "nods", "**"),
    *('<break time="1s"/>', '<sub alias="x y">', "</sub>", "<p>", "\x1b[1m", "word", " Next. "),
    "on and on " * 9,
]


@pytest.mark.filterwarnings("ignore::talkhead.errors.TalkheadWarning")
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=40), st.sets(st.integers(0, 300)))
def test_text_cut_anywhere_equals_the_whole(fragments, cuts):
    text = "".join(fragments)
    pieces = [text[start:end] for start, end in pairwise([0, *sorted(cuts), None])]
    assert script(pieces) == script(text)

    def expected(pieces):
        text, words = ExpectedText("en"), []
        text.is_spelled = True
        for piece in pieces:
            text.add(piece)
            while text.has_more:
                first, more = text.next_words()
                words[first:] = more
        text.close()
        first, words[first:] = text.last_words()
        return "".join(f"{word.directions}{word.text}" for word in words).replace("()", "")

    def sense(text):
        return [letter for letter in text if letter.isalnum()]

    assert sorted(sense(expected(pieces))) == sorted(sense(expected([text])))


@pytest.mark.parametrize("cut", [str, list])
def test_directions_take_effect_at_their_word(espeak, cut):
    assert_directed(Speech.join(speak(cut(SCRIPT))))


def test_a_pause_is_silence_and_a_last_gesture_has_time_to_be_seen(espeak):
    plain = Speech.from_text("One. Two.")
    paused = Speech.from_text("One. [mark a] [pause 0.5] [mark b] Two. [nod]")
    before, _, after, nod = (direction.time for direction in paused.directions)
    assert (after - before, after) == pytest.approx((0.5, plain.words[1].start + 0.5), abs=0.06)
    assert not paused.audio.samples()[round(before * 22050) + 1 :][:11000].any()
    assert paused.duration - nod > 0.5


@pytest.mark.parametrize(
    "form",
    [
        lambda s: s,
        lambda s: s.audio,
        lambda s: s.replace(words=[w for w in s.words if w.text != "big"]),
    ],
)
def test_a_function_gets_no_tags_and_its_speech_gets_the_directions(espeak, form):
    heard = []
    assert_directed(
        Speech.join(speak(SCRIPT, lambda text: heard.append(text) or form(Speech.from_text(text))))
    )
    assert heard == ["Welcome!", "The big whales are that way."]


@pytest.mark.filterwarnings("error")
def test_the_text_that_comes_with_sound_directs_too(espeak):
    spoken = Speech.from_text(SCRIPT)
    aligned = Speech.from_audio(spoken.audio, SCRIPT)
    assert_directed(aligned)
    assert aligned.directions[2].time == pytest.approx(spoken.directions[2].time, abs=0.08)
    listener, chunks = Listener(22050), []
    for number, block in enumerate(spoken.audio.blocks(size=441)):
        listener.expect(SCRIPT[3 * number : 3 * number + 3])
        chunks.append(listener.feed(block))
    live = Speech.join([*filter(None, chunks), listener.finish()])
    assert_directed(live)
    assert live.directions[2].time == pytest.approx(spoken.directions[2].time, abs=0.08)


@pytest.mark.parametrize(
    ("start", "rest"), [("**", "Hello**! Watch"), ("[ha", "ppy] Hello! Watch")]
)
def test_half_a_mark_is_no_word(espeak, start, rest):
    samples = Speech.from_text("Hello! Watch").audio.samples()
    listener = Listener(22050)
    listener.expect(start)
    first = listener.feed(samples[:12000])
    listener.expect(rest)
    speech = Speech.join([first, *listener.stream([samples[12000:]])])
    assert [word.text for word in speech.words] == ["Hello!", "Watch"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["a.lab", "a.TextGrid", "a.json"])
def test_saved_speech_keeps_its_directions(espeak, cli, tmp_path, name):
    text = MUSEUM.read_text("utf-8") + '[mark "x" é]'
    saving = () if name.endswith("json") else ("--save", tmp_path / name)
    status, out, _ = cli("inspect", "--text", text, "--json", *saving)
    if not saving:
        (tmp_path / name).write_text(out)
    shown, read = json.loads(out), Speech.read(tmp_path / name)
    assert status == 0
    assert {one.kind for one in read.directions} == {
        "expression",
        "gesture",
        "look",
        "pause",
        "mark",
    }
    assert [one[1:] for one in read.directions] == [
        (d["kind"], d["value"]) for d in shown["directions"]
    ]
    assert np.allclose(
        [one.time for one in read.directions], [d["time"] for d in shown["directions"]]
    )
    assert " ".join(w.text for w in read.words) == " ".join(w["text"] for w in shown["words"])
