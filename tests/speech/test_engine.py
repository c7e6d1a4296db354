"""espeak-ng's child process."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from talkhead.errors import TalkheadWarning
from talkhead.speech.speech import Speech
from talkhead.speech.text import sentences
from talkhead.speech.voices import engine, phones_of
from talkhead.speech.voices.engine import ENGINE
from talkhead.speech.voices.saying import said_in_parts


@pytest.fixture(autouse=True, scope="module")
def _espeak(need):
    need("espeak-ng")


def phonemes(text):
    return "".join(ENGINE.call("phonemize", "gmw/en-US", [text])[0])


def test_a_text_that_crashes_espeak_is_spoken_in_parts():
    text = f"Before {'a.' * 85} after"
    speech = Speech.from_text(text)
    assert [word.text for word in speech.words] == text.split()
    assert all(word.end > word.start for word in speech.words)
    assert sum(phone.ipa in ("eɪ", "ɐ") for phone in speech.phones) >= 80
    assert len(phones_of(sentences(text))) == len(text.split())


def test_what_always_fails_is_named_and_the_rest_is_said():
    def say(parts):
        if "X" not in "".join(parts):
            words = [(0, 1, part) for part in parts]
            return Speech.from_phones([(0, 1, "m")], "ipa", words=words)
        return None

    with pytest.warns(TalkheadWarning, match="'X'"):
        speech = said_in_parts(say, ("one", " aXb", " two"), "en")
    assert [word.text.strip() for word in speech.words] == ["one", "aXb", "two"]
    assert speech.duration == 4


def test_a_killed_child_is_replaced():
    before = phonemes("map")
    ENGINE.child.kill()
    assert phonemes("map") == before


def test_a_call_that_takes_too_long_is_ended(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(engine, "CALL_TIMEOUT", 0.01)
        assert ENGINE.call("phonemize", "gmw/en-US", ["word " * 100_000]) is None
    assert "m" in phonemes("map")


def test_ctrl_c_is_raised_and_leaves_no_stale_reply(monkeypatch):
    def interrupted(_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("marshal.load", interrupted)
        with pytest.raises(KeyboardInterrupt):
            phonemes("zoo")
    assert "m" in phonemes("map")


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_the_child_is_light_and_ends_with_its_parent():
    import select

    program = (
        "from talkhead.speech.voices.engine import ENGINE; ENGINE.call('voices', None);"
        "print(ENGINE.child.pid, flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", program], **pipes) as parent:
        pid = int(parent.stdout.readline())
        assert "_multiarray" not in Path(f"/proc/{pid}/maps").read_text()
        with Path(f"/proc/{pid}/fd/3").open("rb") as out:
            parent.send_signal(signal.SIGKILL)
            # The child's end of its pipe closes only when it exits.
            assert select.select([out], [], [], 60)[0]
            assert os.read(out.fileno(), 1) == b""
