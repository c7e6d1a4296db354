import io
import resource
import signal
import sys
import tracemalloc
from contextlib import contextmanager

import numpy as np
import pytest

from talkhead.errors import MissingExtraError, TalkheadError
from talkhead.outputs.files.progress import progress_bar
from talkhead.outputs.files.save import check_output, save
from talkhead.speech.audio import Audio

PICTURES = ["x.mp4", "x.webm", "x.gif", "x.webp", "x.png", "%d.png"]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@contextmanager
def disk_full_after(size):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


@pytest.mark.parametrize("name", PICTURES)
def test_an_interrupted_run_changes_nothing(tmp_path, counter, name):
    save(counter(3, size=(80, 40)), tmp_path / name)
    before = contents(tmp_path)
    with pytest.raises(KeyboardInterrupt):
        save(counter(fail_at=8), tmp_path / name)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", [*PICTURES, "x.wav", "x.lab"])
def test_a_full_disk_changes_nothing(tmp_path, counter, name):
    save(counter(3, audio=Audio.silence(0.1, 8000)), tmp_path / name)
    before = contents(tmp_path)
    with disk_full_after(100), pytest.raises(TalkheadError, match="cannot be written"):
        save(counter(audio=Audio.silence(0.4, 8000)), tmp_path / name)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", PICTURES)
def test_progress_counts_every_frame(tmp_path, counter, name):
    reports = []
    save(counter(4), tmp_path / name, lambda *report: reports.append(report))
    assert reports == [(1, 4), (2, 4), (3, 4), (4, 4)]


@pytest.mark.parametrize("name", PICTURES)
def test_no_past_frames_are_held(tmp_path, counter, name):
    def peak(count):
        tracemalloc.start()
        save(counter(count), tmp_path / name)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(2)
    assert peak(200) - peak(20) < 180 * (96 * 64 * 3) / 10


def test_raw_frames_follow_each_other(counter, capsysbinary):
    save(counter(), "-")
    frames = np.frombuffer(capsysbinary.readouterr().out, np.uint8).reshape(-1, 64, 96, 3)
    assert [counter.read(frame) for frame in frames] == list(range(12))


def test_raw_frames_never_go_to_a_terminal(monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    with pytest.raises(TalkheadError, match="terminal"):
        check_output("-")


@pytest.mark.parametrize("name", ["x.avi", "x", ".", "frames/"])
def test_an_unknown_ending_lists_the_known(name):
    with pytest.raises(TalkheadError, match=r"\.mp4 \.webm .*\.gif"):
        check_output(name)


def test_a_missing_extra_is_named_before_any_work(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    with pytest.raises(MissingExtraError, match=r"\[video\]"):
        check_output(tmp_path / "x.mp4")


def test_an_input_is_never_the_output(tmp_path):
    (tmp_path / "cues.tsv").write_text("0.00\tX\n")
    (tmp_path / "link.tsv").symlink_to("cues.tsv")
    with pytest.raises(TalkheadError, match="is an input"):
        check_output(tmp_path / "link.tsv", [None, tmp_path / "cues.tsv"])
    with pytest.raises(TalkheadError, match="not a writable folder"):
        check_output(tmp_path / "cues.tsv" / "x.gif")


@pytest.mark.parametrize(
    ("terminal", "quiet", "drawn"), [(True, 0, True), (True, 60, False), (False, 0, False)]
)
def test_a_bar_shows_only_for_a_long_render_on_a_terminal(
    tmp_path, counter, monkeypatch, terminal, quiet, drawn
):
    errors = io.StringIO()
    errors.isatty = lambda: terminal
    monkeypatch.setattr(sys, "stderr", errors)
    monkeypatch.setattr("talkhead.outputs.files.progress.QUIET_SECONDS", quiet)
    with progress_bar() as progress:
        save(counter(), tmp_path / "x.webp", progress)
    assert ("/12" in errors.getvalue()) == drawn
