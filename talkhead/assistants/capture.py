"""What is played to a PulseAudio or PipeWire sink, through their own `parec`."""

import os
import re
import selectors
import subprocess
import threading
import warnings
from typing import Self

import numpy as np

from talkhead.assistants.follower import Follower
from talkhead.errors import DeviceError, TalkheadWarning, printable

_BLOCK_SECONDS = 0.02
_CHECK_SECONDS = 2.0
_MONITOR = ".monitor"
_MOVED = b"Stream moved"


class Capture:
    """Feeds a Follower for the length of a `with` block, and outlives the sound server.

    `name` is a sink's or its monitor's. It raises DeviceError if that cannot be followed now.
    """

    def __init__(self, name: str, follower: Follower) -> None:
        self._name, self._follower = name, follower
        self._source = _find_source(name)
        self._stopping, self._is_lost = threading.Event(), False
        self._threads = [
            threading.Thread(target=job, daemon=True) for job in (self._run, self._watch)
        ]

    def __enter__(self) -> Self:
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        for thread in self._threads:
            thread.join()

    def _run(self) -> None:
        while not self._stopping.is_set():
            if not self._is_lost:
                self._record()
                self._follower.close()
                self._is_lost = True
            self._stopping.wait(_CHECK_SECONDS / 4)

    def _watch(self) -> None:
        """The sink may go. So may the loudspeaker, and then our own sound is moved to the sink."""
        has_warned = False
        while not self._stopping.wait(_CHECK_SECONDS):
            try:
                if self._is_lost or self._follower.is_open:
                    self._source = _find_source(self._name)
                    self._is_lost = has_warned = False
            except DeviceError as error:
                if not has_warned:
                    warnings.warn(f"Not following for now. {error}", TalkheadWarning, stacklevel=1)
                self._is_lost = has_warned = True

    def _record(self) -> None:
        rate = self._follower.sample_rate
        # PipeWire's own mix to mono is 3 dB too loud, and clips.
        command = ["parec", f"--device={self._source}", f"--rate={rate}", "--channels=2"]
        command += ["--format=s16le", "--latency-msec=10", "--client-name=talkhead", "--verbose"]
        pipe, size, sound = subprocess.PIPE, 4 * round(_BLOCK_SECONDS * rate), b""
        with (
            subprocess.Popen(command, stdout=pipe, stderr=pipe, env=_in_english()) as recorder,
            selectors.DefaultSelector() as pipes,
        ):
            assert recorder.stdout and recorder.stderr
            pipes.register(recorder.stdout, selectors.EVENT_READ)
            pipes.register(recorder.stderr, selectors.EVENT_READ)
            try:
                while not (self._stopping.is_set() or self._is_lost):
                    for ready, _ in pipes.select(timeout=0.2):
                        is_sound = ready.fileobj is recorder.stdout
                        piece = os.read(ready.fd, size - len(sound) if is_sound else 1 << 16)
                        # If the sink goes, the recorder is moved to a microphone or our own sound.
                        if not piece or (not is_sound and _MOVED in piece):
                            return
                        if is_sound and len(sound := sound + piece) == size:
                            self._follower.feed(np.frombuffer(sound, "<i2").reshape(-1, 2))
                            sound = b""
            finally:
                recorder.kill()


def _find_source(name: str) -> str:
    sources, shown = _numbers_of("sources"), printable(name, 80)
    source = name if name in sources else name + _MONITOR
    if source not in sources:
        sinks = ", ".join(_numbers_of("sinks")) or "none"
        raise DeviceError(
            f"There is no sink '{shown}' to follow. The sinks are: {sinks}. "
            f"To make it, run: pactl load-module module-null-sink sink_name={shown}"
        )
    number = _numbers_of("sinks").get(source.removesuffix(_MONITOR))
    for stream in _pactl("list", "sink-inputs").split("Sink Input #"):
        is_ours = f'application.process.id = "{os.getpid()}"' in stream
        if is_ours and re.search(rf"^\s*Sink: {number}$", stream, re.MULTILINE):
            raise DeviceError(
                f"talkhead itself plays to '{shown}', so following it would echo for ever. Follow "
                "a null sink, and make the loudspeaker the default with: pactl set-default-sink"
            )
    return source


def _numbers_of(kind: str) -> dict[str, str]:
    rows = (line.split("\t") for line in _pactl("list", "short", kind).splitlines())
    return {row[1]: row[0] for row in rows if len(row) > 1}


def _pactl(*arguments: str) -> str:
    try:
        return subprocess.run(
            ["pactl", *arguments], capture_output=True, check=True, timeout=5, env=_in_english()
        ).stdout.decode(errors="replace")
    except OSError as cause:
        raise DeviceError(
            "--follow needs pactl and parec. On Debian, run: sudo apt install pulseaudio-utils"
        ) from cause
    except subprocess.SubprocessError as cause:
        raise DeviceError(
            "--follow needs PulseAudio or PipeWire, and neither answers. "
            "Run as the user who plays the sound, or set PULSE_SERVER."
        ) from cause


def _in_english() -> dict[str, str]:
    return os.environ | {"LC_ALL": "C"}
