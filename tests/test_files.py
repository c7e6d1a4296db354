import os
import threading

import pytest

from talkhead import extras, files
from talkhead.data import load_yaml
from talkhead.errors import TalkheadError, printable
from talkhead.files import decode, read_bytes, whole_file


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
def test_every_unicode_form_reads_alike(encoding):
    assert decode("0 1 ɐ̃\n".encode(encoding)) == "0 1 ɐ̃\n"


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "a.gif"
    path.write_text("old")
    with pytest.raises(TalkheadError, match="No space"), whole_file(path) as scratch:
        scratch.write_text("half")
        raise OSError(28, "No space left on device")
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "old")]


def test_a_write_keeps_links_and_permissions(tmp_path):
    (tmp_path / "real").write_text("old")
    (tmp_path / "real").chmod(0o600)
    (tmp_path / "link").symlink_to("real")
    with whole_file(tmp_path / "link") as scratch:
        scratch.write_text("new")
    assert (tmp_path / "real").read_text() == "new"
    assert (tmp_path / "real").stat().st_mode & 0o777 == 0o600


def test_control_characters_never_reach_a_terminal():
    assert printable("\x1b[2Jolá\n") == "\\x1b[2Jolá\\n"


def test_a_named_pipe_is_read_only_if_it_has_a_writer(tmp_path, monkeypatch):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    threading.Thread(target=pipe.write_bytes, args=[b"a" * 200_000], daemon=True).start()
    assert read_bytes(pipe, 200_000) == b"a" * 200_000
    monkeypatch.setattr(files, "PIPE_TIMEOUT", 0.01)
    with pytest.raises(TalkheadError, match="pipe that gave nothing"):
        read_bytes(pipe, 10)


@pytest.mark.parametrize("value", ["!!timestamp x", "!!bool x", '!!int ""', "[" * 99, "[1"])
def test_odd_yaml_is_refused_by_the_files_name(tmp_path, value):
    (tmp_path / "a.yaml").write_text(f"format: {value}")
    with pytest.raises(TalkheadError, match=r"a\.yaml: not valid YAML: [^<]*$"):
        load_yaml(tmp_path / "a.yaml")


def test_away_from_a_clone_a_missing_extra_names_its_libraries(monkeypatch):
    with pytest.raises(TalkheadError, match=r'pip install "\.\[video\]"'):
        extras.require("absent", "video", "Filming")
    monkeypatch.setattr(extras, "_IN_CLONE", False)
    listed = [
        "numba",
        "av>=14.1; extra == 'video'",
        "spidev; os_name == 'posix' and extra == 'spi'",
    ]
    monkeypatch.setattr("importlib.metadata.requires", lambda name: listed)
    with pytest.raises(TalkheadError, match=r'Run: pip install "av>=14\.1"$'):
        extras.require("absent", "video", "Filming")
