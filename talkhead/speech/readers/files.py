"""A transcript's bytes, their text, and the files that belong together."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from unicodedata import normalize

from talkhead.errors import SpeechError
from talkhead.files import decode, read_bytes
from talkhead.speech.readers.formats import read_format
from talkhead.speech.readers.rows import PLAIN_TEXT
from talkhead.speech.recordings import kind_of

MAX_BYTES = 32 * 1024 * 1024
# Videos are left out, since one beside a transcript is often what an earlier run wrote.
AUDIO_ENDINGS = (
    *(".wav", ".flac", ".ogg", ".opus", ".mp3", ".aiff", ".aif", ".au", ".sph", ".caf"),
    *(".m4a", ".aac"),
)


def read_transcript(path: Path) -> bytes:
    """Read a transcript's bytes, within the limit."""
    return read_bytes(path, MAX_BYTES, SpeechError)


def to_text(content: bytes | str, name: str) -> str:
    """Give a transcript as text with plain line ends, without what editors and chats add."""
    if len(content) > MAX_BYTES:
        raise SpeechError(f"{name}: larger than the limit of {MAX_BYTES // 1024:,} KB.")
    if isinstance(content, bytes):
        if is_audio(content):
            raise SpeechError(f"{name}: is a recording, not a transcript. Use Speech.from_audio.")
        if content.startswith(b"ooBinaryFile"):
            raise SpeechError(f"{name}: is in Praat's binary form. Use 'Save as text file'.")
        content = decode(content)
    # Old tools end a file with NUL or Ctrl-Z, and joined files have marks of byte order inside.
    text = content.rstrip("\0\x1a").replace("\ufeff", "")
    if "\0" in text:
        raise SpeechError(f"{name}: not a text file.")
    if "\r" in text:
        text = re.sub(r"(?<!\r)\r+\n", "\n", text.replace("\r\n", "\n")).replace("\r", "\n")
    if not text.isascii():
        text = re.sub("[．０-９Ａ-Ｚａ-ｚ]+", lambda wide: normalize("NFKC", wide[0]), text)
    return re.sub(r"(?m)^```\w*$", "", text) if "```" in text else text


def is_audio(content: bytes) -> bool:
    """Whether a file's bytes are a recording."""
    # Text may begin with the letters of a signature, but has none of these bytes.
    return bool(re.search(rb"[\0-\x08\xff]", content[:2048]) and kind_of(content))


def audio_beside(path: Path) -> Path | None:
    """Find the recording for a.lab or a.wav.lab: a.wav, a.flac and so on."""
    stem = path.with_suffix("")
    candidates = [stem] if stem.suffix.lower() in AUDIO_ENDINGS else []
    return next(_existing(path, candidates + _with_endings(path, AUDIO_ENDINGS)), None)


def text_beside(recording: Path) -> Path | None:
    """Find the plain text for a.wav: a.txt, a.wav.txt, or a.lab as aligners take it."""
    endings = (".txt", f"{recording.suffix}.txt", ".lab")
    found = _existing(recording, _with_endings(recording, endings))
    return next(filter(is_plain_text, found), None)


def _with_endings(path: Path, endings: tuple[str, ...]) -> list[Path]:
    return [path.parent / (path.stem + cased) for end in endings for cased in (end, end.upper())]


def _existing(path: Path, candidates: list[Path]) -> Iterator[Path]:
    # Unlike Path.is_file, this bears a name that its new ending has made too long for the disk.
    return (found for found in candidates if found != path and os.path.isfile(found))  # noqa: PTH113


def is_plain_text(path: Path) -> bool:
    """Whether a file holds words alone."""
    try:
        return read_format(to_text(read_transcript(path), path.name), None).format == PLAIN_TEXT
    except SpeechError:
        return False
