"""Directions, pronunciations and --attract, on every route."""

import base64
import io
import json
import wave

import pytest

import talkhead as th
from talkhead.server.attract import AFTER_A_REQUEST, BETWEEN
from talkhead.speech.audio import to_pcm
from talkhead.testing import FakeDisplay
from tests.server.conftest import serving_here
from tests.server.test_streaming import SHORT, first, talk

TEXT = "[mark a] [pause 0.3] Bob made [mark b] pasta. [mark c]"


@pytest.fixture(autouse=True)
def _voice(need):
    need("espeak-ng")


@pytest.mark.parametrize("route", ["text", "streamed text", "streamed sound", "recording"])
def test_marks_come_at_their_words(server, route):
    sound = to_pcm(th.Speech.from_text("Bob made pasta.").audio.samples(16_000))
    letters, end = [{"type": "text", "text": letter} for letter in TEXT], {"type": "end"}
    with io.BytesIO() as file:
        with wave.open(file, "wb") as wav:
            wav.setparams((1, 2, 16_000, 0, "NONE", ""))
            wav.writeframes(sound)
        recording = base64.b64encode(file.getvalue()).decode()
    messages = {
        "text": [{"type": "say", "text": TEXT}],
        "streamed text": [{"type": "begin"}, *letters, end],
        "streamed sound": [{"type": "begin", "pcm": 16_000}, *letters, sound, end],
        "recording": [{"type": "say", "text": TEXT, "audio": recording}],
    }
    seen = [m for m in talk(server, *messages[route], "end") if m["kind"] in ("mark", "word")]
    assert [each["text"] for each in seen] == ["a", "Bob", "made", "b", "pasta.", "c"]
    assert seen[3]["time"] == pytest.approx(seen[4]["time"], abs=0.02)
    assert "text" not in route or seen[1]["time"] - seen[0]["time"] > 0.29


def test_say_prints_each_mark(cli, monkeypatch):
    monkeypatch.setattr("talkhead.cli.screen.open_display", lambda _: FakeDisplay((32, 40)))
    assert cli("say", "--text", "[mark a] Hi. [mark b]", "--mute") == (0, "mark a\nmark b\n", "")


def test_words_are_said_as_a_file_has_them(cli, tmp_path):
    (words := tmp_path / "words.yaml").write_text("WHO: the World Health Organization")
    plain, told = (
        json.loads(cli("inspect", "--text", "WHO", "--json", *more)[1])
        for more in ([], ["--pronounce", words])
    )
    assert told["duration"] > 1.5 * plain["duration"]
    with serving_here("--size", "32x40", "--pronounce", words) as server:
        (*_, end) = talk(server, {"type": "say", "text": "WHO"}, "end")
    assert (end["text"], end["duration"]) == ("WHO", pytest.approx(told["duration"], abs=0.4))


@pytest.fixture
def attracting(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"\xef\xbb\xbfCome\r\nand see.\r\n \r\n\r\nStep this way.\r\n")
    with serving_here("--size", "32x40", "--fps", 5, "--attract", tmp_path / "a.txt") as server:
        yield server


def test_paragraphs_are_said_in_turn(attracting):
    with attracting.events() as events:
        ends = [first(events, "end") for _ in range(3)]
    assert [end["text"] for end in ends] == ["Come and see.", "Step this way.", "Come and see."]
    assert BETWEEN < ends[1]["time"] - ends[1]["duration"] - ends[0]["time"] < BETWEEN + 1


@pytest.mark.parametrize(("path", "fields"), [("/say", SHORT), ("/interrupt", {}), ("/nod", {})])
def test_it_gives_way_to_any_request_and_waits(attracting, path, fields):
    with attracting.events() as events:
        first(events, "start")
        attracting.post(path, fields)
        cut = first(events, "end", "interrupted")
        word = first(events, "word")
        while word["utterance"] == cut["utterance"]:
            word = first(events, "word")
    assert (cut["kind"], word["text"]) == ("interrupted", "Step")
    assert AFTER_A_REQUEST < word["time"] - cut["time"] < AFTER_A_REQUEST + 2


def test_it_is_silent_while_the_face_listens(attracting):
    attracting.post("/state", {"name": "listening"})
    attracting.wait_for(lambda: attracting.head.time > 2 * AFTER_A_REQUEST)
    assert attracting.post("/say", SHORT)[1] == {"utterance": 1}


@pytest.mark.parametrize(
    ("content", "cause"), [(b"Hi.\n\n...", "paragraph 2"), (b"Ol\xe1", "UTF-8")]
)
def test_a_bad_file_is_refused_at_the_start(cli, tmp_path, content, cause):
    (tmp_path / "a.txt").write_bytes(content)
    status, _, error = cli("serve", "--mute", "--port", 0, "--attract", tmp_path / "a.txt")
    assert (status, cause in error) == (2, True)
