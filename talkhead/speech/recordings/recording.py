"""A sound file's bytes, and decoding WAV, FLAC, Ogg, MP3 and the like with libsndfile."""

import io
import os
import re
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from talkhead.errors import DeviceError, SpeechError, TalkheadWarning, printable
from talkhead.files import read_bytes, to_path

Block = np.ndarray[Any, np.dtype[np.float32]]
"""Some sound, shaped (samples, channels)."""

CUT_OFF = "is cut off before its end. What it holds is used."
"""A warning."""

# Programs reuse one scratch file for every sentence, so a short file is held in memory.
_HELD_FILE_BYTES = 2 * 1024 * 1024
# A pipe can be read only once, so all of it is held.
_MAX_PIPE_BYTES = 32 * 1024 * 1024
_MAX_COPIED_BYTES = 128 * 1024 * 1024
_COPY_BYTES = 64 * 1024
_BLOCK_SIZE = 4096
_MAX_PARTS = 20_000
# Writers that cannot go back to fill in a size put 0 there, or one of about this or more.
_UNKNOWN_SIZE = 0x7F000000
# What libsndfile gives as the length of a file that states none.
_UNKNOWN_LENGTH = 2**63 - 1
# Some kinds state their length only roughly.
_SLACK_SECONDS = 0.25
# Only libsndfile's log says that a WAV, AIFF, AU or Wave64 file is shorter than it claims.
_CLAIM = re.compile(r"(?:data|FORM|Data Size|riff) *: (\d+) \(should be (\d+)\)")


class Decoded(NamedTuple):
    """Sound at one rate."""

    blocks: Callable[[], Iterator[Block]]
    """Starts it afresh."""
    length: int
    sample_rate: int


class Part(NamedTuple):
    """A stretch of a file's bytes that can be decoded as a file of its own."""

    start: int
    end: int
    header: bytes = b""
    """Goes before those bytes."""
    padding: int = 0
    """How many zeros go after them."""
    length: int | None = None
    """In samples, where a decoder would only guess it."""


class Recording:
    """A file or its bytes, which every playing opens for itself."""

    def __init__(self, file: str | os.PathLike[str] | bytes) -> None:
        self._content: bytes | None = None
        if isinstance(file, bytes):
            self.name, self._content = "The audio", file
        elif isinstance(file, str | os.PathLike):
            path = to_path(file, SpeechError)
            self.name, self._path = printable(os.fspath(file), 300), path.absolute()
            self._version = self._current_version()
            if self._version[0] <= _HELD_FILE_BYTES:
                self._content = read_bytes(path, _MAX_PIPE_BYTES, SpeechError)
        else:
            raise SpeechError("Give an audio file's path or bytes. For samples, use from_array.")
        self.size = self._version[0] if self._content is None else len(self._content)

    def error(self, message: str) -> SpeechError:
        """Make an error that names the file."""
        return SpeechError(f"{self.name}: {message}")

    def warn(self, message: str) -> None:
        """Give a warning that names the file."""
        warnings.warn(f"{self.name}: {message}", TalkheadWarning, stacklevel=2)

    def open(self) -> BinaryIO:
        """Open the bytes, for reading in Python."""
        if self._content is not None:
            return io.BytesIO(self._content)
        if self._current_version() != self._version:
            raise self.error("has changed since it was opened. Read it again.")
        try:
            return self._path.open("rb")
        except OSError as cause:
            raise self.error(f"cannot be read: {cause.strerror}.") from cause

    @contextmanager
    def as_path(self, part: Part | None = None) -> Iterator[str]:
        """Give a path at which a decoder finds the whole or a part.

        A decoder could read a Python object only through callbacks. Those swallow Ctrl-C, and the
        decoder then takes the failed read for the end of the sound.
        """
        start, end, header, padding, _ = part or Part(0, self.size)
        with self.open() as content, ExitStack() as stack:
            # What little lies around the part is tags, which decoders pass over.
            is_whole = start <= tag_size(content.read(10)) and self.size - end < 1024
            if self._content is None and is_whole and not padding:
                yield str(self._path)
                return
            if end - start > _MAX_COPIED_BYTES:
                raise self.error("was piped or joined, and is too long to mend. Export it again.")
            try:
                path = stack.enter_context(_scratch())
                with path.open("wb") as copy:
                    copy.write(header)
                    content.seek(start)
                    for at in range(start, end, _COPY_BYTES):
                        copy.write(content.read(min(_COPY_BYTES, end - at)))
                    copy.truncate(copy.tell() + padding)
            except OSError as cause:
                raise self.error(f"cannot be copied for decoding: {cause.strerror}.") from cause
            yield str(path)

    def _current_version(self) -> tuple[int, int]:
        try:
            status = self._path.stat()
        except OSError as cause:
            raise self.error(f"cannot be read: {cause.strerror}.") from cause
        return status.st_size, status.st_mtime_ns


def tag_size(start: bytes) -> int:
    """How many bytes an ID3 tag takes, if one starts here."""
    size = sum(byte << 7 * place for place, byte in enumerate(reversed(start[6:10])))
    return 10 + size if start.startswith(b"ID3") else 0


@contextmanager
def _scratch() -> Iterator[Path]:
    if sys.platform == "linux" and hasattr(os, "memfd_create"):
        # It needs no writable disk, and nothing is left if we are killed.
        with os.fdopen(os.memfd_create("sound"), "rb") as file:
            yield Path(f"/proc/self/fd/{file.fileno()}")
    else:
        from tempfile import TemporaryDirectory

        with TemporaryDirectory(prefix="talkhead-") as folder:
            yield Path(folder, "sound")


def decode_parts(recording: Recording, found: Iterable[Part]) -> list[Decoded]:
    """Measure each part, or the whole if there are none."""
    parts = list(islice(found, _MAX_PARTS + 1)) or [Part(0, recording.size)]
    if len(parts) > _MAX_PARTS:
        raise recording.error(f"is in over {_MAX_PARTS:,} pieces. Export it again as one.")
    return [_measured(recording, part) for part in parts]


def _measured(recording: Recording, part: Part) -> Decoded:
    with _opened(recording, part) as sound:
        length, claim = part.length or sound.frames, _CLAIM.search(sound.extra_info)
        if claim and int(claim[2]) + 1 < int(claim[1]) < _UNKNOWN_SIZE:
            recording.warn(CUT_OFF)
        if length == _UNKNOWN_LENGTH:
            length = sum(map(len, _read(sound, length)))
        elif length and sound.format == "FLAC":
            # It fails now if the file is cut off, and not in the middle of playing.
            try:
                sound.seek(length - 1)
            except RuntimeError as cause:
                raise recording.error("is cut off or damaged at its end. Copy it again.") from cause
        return Decoded(partial(_blocks, recording, part, length), length, sound.samplerate)


def _blocks(recording: Recording, part: Part, length: int) -> Iterator[Block]:
    with _opened(recording, part) as sound:
        for block in _read(sound, length):
            length -= len(block)
            yield block
        if (missing := length / sound.samplerate) > _SLACK_SECONDS:
            recording.warn(f"is damaged: {missing:.1f} s of its sound cannot be decoded.")


def _read(sound: Any, count: int) -> Iterator[Block]:
    while count and len(block := sound.read(min(count, _BLOCK_SIZE), "float32", always_2d=True)):
        count -= len(block)
        yield block


@contextmanager
def _opened(recording: Recording, part: Part) -> Iterator[Any]:
    try:
        import soundfile
    except OSError as cause:
        raise DeviceError(
            "Reading audio needs libsndfile. Run: sudo apt install libsndfile1"
        ) from cause
    try:
        with (
            recording.as_path(part) as path,
            soundfile.SoundFile(path if os.name == "nt" else os.fsencode(path)) as sound,
        ):
            # Otherwise soundfile seeks after every read, and each seek in an MP3 is heard.
            sound.seekable = lambda: False
            yield sound
    # soundfile raises TypeError for a .raw file, which has no header.
    except (RuntimeError, TypeError) as cause:
        reason = getattr(cause, "error_string", str(cause)).rstrip(".")
        raise recording.error(
            f"damaged, cut off or not audio ({reason}). Save it as WAV, FLAC, Ogg or MP3."
        ) from cause
