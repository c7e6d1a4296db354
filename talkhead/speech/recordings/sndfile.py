"""WAV, FLAC, Ogg, MP3 and the other kinds that libsndfile decodes."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import Any

from talkhead.errors import DeviceError
from talkhead.speech.recordings.recording import CUT_OFF, Block, Decoded, Part, Recording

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


def decode(recording: Recording, found: Iterable[Part]) -> list[Decoded]:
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
