import os
import re
import sys
from pathlib import Path

import pytest

from tests.playback.conftest import pulse as pulse
from tests.server.conftest import server as server

DOCS = Path(__file__).parents[2] / "docs/assistants.md"


def recipe(phrase, server=None):
    """The block of the docs that holds a phrase, aimed at the test's own server."""
    (block,) = (b for b in re.findall(r"```\w+\n(.*?)```", DOCS.read_text(), re.S) if phrase in b)
    return block.replace("localhost:8765", f"127.0.0.1:{server.port}") if server else block


@pytest.fixture
def add_command(tmp_path, monkeypatch):
    """Put a shell script on the PATH. `talkhead` is there already."""

    def add(name, script):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)

    add("talkhead", f'exec {sys.executable} -m talkhead "$@"')
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    return add
