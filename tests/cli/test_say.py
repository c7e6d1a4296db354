import json
import os
import select
import shutil
import signal
import subprocess
import sys
import wave
from pathlib import Path

import av
import pytest

import talkhead as th
from talkhead.testing import FakeDisplay

EXAMPLES = Path(__file__).parents[2] / "examples"
SAY = [sys.executable, "-m", "talkhead", "say"]


@pytest.mark.parametrize("name", ["hello.lab", "ola.lab"])
def test_raw_frames_are_those_of_the_library(name):
    options = ["--size", "64x80", "--fps", "12", "--clear", "1", "--out", "-"]
    run = subprocess.run([*SAY, EXAMPLES / name, *options], capture_output=True, check=True)
    frames = th.animate(th.Speech.read(EXAMPLES / name), th.Face.load(size=(64, 80)), 12, clear=1)
    assert run.stdout == b"".join(frame.pixels.tobytes() for frame in frames)
    assert run.stderr == b""


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--size", "big"], "such as 480x600"),
        (["--size", "99999x99999"], "from 16 to 4096"),
        (["--fps", "nan"], "--fps must be"),
        (["--clear", "7"], "clear must be"),
        (["--face", "\x1b[2J"], "There is no face '\\x1b[2J'"),
        (["--background", "plaid"], "not a colour"),
        (["--frobnicate"], "unrecognized"),
        (["--rotate", "90"], "--rotate applies only to playing live"),
        (["--volume", "0"], "--volume applies only to playing live"),
        (["--rate", "2"], "--rate does not apply"),
        (["--listen", "light"], "--listen does not apply"),
        (["--audio", ""], "not a file's name"),
    ],
)
def test_a_bad_option_gives_one_line_and_harms_no_file(cli, tmp_path, options, message):
    out = tmp_path / "a.gif"
    out.write_text("old")
    status, _, error = cli("say", EXAMPLES / "hello.lab", "--out", out, *options)
    assert (status, error.count("\n"), out.read_text()) == (2, 1, "old")
    assert message in error


def test_a_closed_pipe_gives_no_traceback():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*SAY, EXAMPLES / "hello.lab", "--out", "-"], **pipes) as process:
        process.stdout.read(10)
        process.stdout.close()
        assert process.stderr.read().count(b"\n") == 1
    assert process.returncode == 2


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGHUP])
def test_a_kill_during_a_write_leaves_the_old_file_alone(tmp_path, stop):
    (tmp_path / "long.lab").write_text("".join(f"{n}.0 {n + 1}.0 AA\n" for n in range(3000)))
    out = tmp_path / "a.gif"
    out.write_text("old")
    with subprocess.Popen(
        [*SAY, tmp_path / "long.lab", "--out", out],
        preexec_fn=lambda: signal.signal(stop, signal.SIG_DFL),
    ) as process:
        while not any(part.stat().st_size for part in tmp_path.glob(".a.part*")):
            assert process.poll() is None
        process.send_signal(stop)
    assert process.returncode == 128 + stop
    assert (sorted(os.listdir(tmp_path)), out.read_text()) == (["a.gif", "long.lab"], "old")  # noqa: PTH208


def test_words_given_as_a_file_point_to_the_text_option(cli):
    assert "--text" in cli("say", "Hello there.")[2]
    assert "--text" not in cli("say", "absent file.lab")[2]


def test_rate_changes_a_voices_speed(cli, need, tmp_path):
    need("espeak-ng")
    for rate in (1, 2):
        cli("say", "--text", "Watch my lips move", "--rate", rate, "-o", tmp_path / f"{rate}.wav")
    slow, fast = (th.Audio.read(tmp_path / f"{rate}.wav").duration for rate in (1, 2))
    assert fast < 0.7 * slow
    same = th.Speech.from_text("Watch my lips move", rate=2)
    # A file has a rest at each end.
    assert 0 < fast - same.duration < 0.4


def test_a_muted_video_has_the_same_frames_and_no_sound(cli, tmp_path):
    (tmp_path / "a.lab").write_text("0 0.2 M\n0.2 0.5 AA\n")
    options = ["--audio", EXAMPLES / "hello.wav", "--size", "32x40", "--fps", 10, "--lengthen"]
    found = []
    for more in ([], ["--mute"]):
        assert cli("say", tmp_path / "a.lab", *options, *more, "-o", tmp_path / "a.mp4")[0] == 0
        with av.open(tmp_path / "a.mp4") as video:
            frames = [frame.to_ndarray().tobytes() for frame in video.decode(video=0)]
            found.append((len(video.streams.audio), frames))
    assert found == [(1, frames), (0, frames)]


@pytest.mark.parametrize("redirection", ["2>&-", "2>/dev/full"])
def test_a_warning_with_nowhere_to_go_spoils_no_frame(tmp_path, redirection):
    labels = ["M", "AA", "P", "IY", "S", "ZZZ", "T", "UW", "K", "AH"]
    (tmp_path / "a.lab").write_text(
        "".join(f"0.{n} {n + 1}e-1 {p}\n" for n, p in enumerate(labels))
    )
    command = [*SAY, tmp_path / "a.lab", "--size", "16x16", "--out", "-"]
    heard = subprocess.run(command, capture_output=True, check=True)
    unheard = subprocess.check_output(["sh", "-c", f'"$@" {redirection}', "sh", *command])
    assert b"ZZZ" in heard.stderr
    assert unheard == heard.stdout


def test_a_closed_standard_output_does_not_matter_to_a_file(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "stdout", None)
    assert cli("say", EXAMPLES / "hello.lab", "--out", tmp_path / "a.csv")[0] == 0
    assert cli("inspect", EXAMPLES / "hello.lab", "--save", tmp_path / "a.lab")[0] == 0


def test_a_link_to_itself_gives_one_line(cli, tmp_path):
    (tmp_path / "a.lab").symlink_to("a.lab")
    status, _, error = cli("inspect", tmp_path / "a.lab", "--save", tmp_path / "b.lab")
    assert (status, error.count("\n")) == (2, 1)


def test_a_long_recording_may_come_through_a_pipe(tmp_path):
    sound = (EXAMPLES / "hello.wav").read_bytes() + bytes(3_000_000)
    command = [*SAY, EXAMPLES / "hello.lab", "--audio", "/dev/stdin", "-o", tmp_path / "a.wav"]
    subprocess.run(command, input=sound, check=True)
    assert th.Audio.read(tmp_path / "a.wav").length == th.Audio.read(EXAMPLES / "hello.wav").length


def test_every_output_is_written_or_none(cli, tmp_path):
    say = ["say", EXAMPLES / "hello.lab", "--size", "32x40", "--fps", 5]
    names = ["a.csv", "a.gif", "a.lab", "a.wav"]
    outs = [part for name in names for part in ("--out", tmp_path / name)]
    assert cli(*say, *outs, "--out", tmp_path / "a.avi")[0] == 2
    assert cli(*say, *outs, "--mute")[0] == 2
    assert not any(tmp_path.iterdir())
    assert cli(*say, *outs)[0] == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == names
    assert cli(*say, "--out", tmp_path / "b.gif")[0] == 0
    assert (tmp_path / "a.gif").read_bytes() == (tmp_path / "b.gif").read_bytes()


@pytest.mark.parametrize(
    "out", ["my/base.png", "my/mouth/../base.matte.png", "my/eyes/lids-%d.png", "p.csv", "c.tsv"]
)
def test_no_output_replaces_an_input(cli, tmp_path, monkeypatch, out):
    monkeypatch.chdir(tmp_path)
    released = EXAMPLES.parent / "tests/released/format-1"
    shutil.copytree(released / "drawing", "my")
    shutil.copy(released / "profile.yaml", "p.csv")
    Path("c.tsv").write_text("face: my\nprofile: p.csv")
    status, _, error = cli("say", EXAMPLES / "hello.lab", "--config", "c.tsv", "--out", out)
    assert status == 2
    assert "is an input" in error


def test_latin_1_in_a_text_is_refused_with_its_cause(tmp_path):
    for text, given in ((b"Ol\xe1", b""), ("-", b"Ol\xe1 Bob")):
        command = [*SAY, "--text", text, "--out", tmp_path / "a.wav"]
        run = subprocess.run(command, input=given, capture_output=True)
        assert (run.returncode, b"Latin-1" in run.stderr) == (2, True)


def test_text_beside_a_recording_counts(cli, need, tmp_path):
    need("espeak-ng")
    assert cli("say", "--text", "Bob made pasta", "--out", tmp_path / "a.wav")[0] == 0
    (tmp_path / "a.txt").write_text("Bob made pasta")
    words = json.loads(cli("inspect", tmp_path / "a.wav", "--json")[1])["words"]
    assert [word["text"] for word in words] == ["Bob", "made", "pasta"]
    words_file = (tmp_path / "a.txt").rename(tmp_path / "a.lab")
    assert cli("inspect", tmp_path / "a.wav", "--save", words_file)[0] == 2
    assert cli("say", tmp_path / "a.wav", "--out", words_file)[0] == 2


def test_raw_sound_gives_what_its_wav_file_gives(cli, tmp_path):
    with wave.open(str(EXAMPLES / "hello.wav")) as file:
        pcm, rate = file.readframes(file.getnframes()), str(file.getframerate())
    subprocess.run([*SAY, "-", "--pcm", rate, "-o", tmp_path / "a.csv"], input=pcm, check=True)
    assert cli("say", EXAMPLES / "hello.wav", "-o", tmp_path / "b.csv")[0] == 0
    assert (tmp_path / "a.csv").read_text() == (tmp_path / "b.csv").read_text()
    assert "limit" in cli("say", "/dev/zero", "--pcm", rate, "-o", tmp_path / "a.csv")[2]


def test_the_example_needs_no_file(cli):
    assert cli("inspect", "--example")[1] == cli("inspect", EXAMPLES / "hello.lab")[1] != ""


@pytest.mark.parametrize(
    ("options", "start"),
    [(["-", "--pcm", 8000], b"\0\x10\0\xf0" * 1000), (["--text", "-"], b"Bob, a")],
    ids=["sound", "text"],
)
def test_standard_input_is_said_before_it_ends(cli, need, monkeypatch, options, start):
    need("espeak-ng")
    source, sink = os.pipe()
    os.write(sink, start)
    open_ends = [sink]

    class Display(FakeDisplay):
        def show(self, frame):
            assert frame.time < 60
            if open_ends and heads[-1].queued:
                os.close(open_ends.pop())

    heads, begin = [], th.Head.begin
    monkeypatch.setattr(th.Head, "begin", lambda head: heads.append(head) or begin(head))
    monkeypatch.setattr("talkhead.cli.screen.open_display", lambda _: Display((32, 40)))
    with os.fdopen(source) as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        assert cli("say", *options, "--mute")[0] == 0
    assert not open_ends


@pytest.mark.parametrize(
    ("options", "start"),
    [(["-", "--pcm", "8000"], b"\0\x10\0\xf0" * 8000), (["--text", "-"], b"Bob made pasta, a")],
    ids=["sound", "text"],
)
def test_raw_frames_come_while_the_input_does(need, options, start):
    need("espeak-ng")
    command = [*SAY, *options, "--size", "16x20", "--out", "-"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as say:
        say.stdin.write(start)
        assert select.select([say.stdout], [], [], 30)[0]
        frames = len(say.communicate()[0]) / (16 * 20 * 3)
    assert frames == 60 if "--pcm" in options else frames > 30
