"""Where the sound lies in files that were piped, joined end to end, or cut off."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import BinaryIO, NamedTuple

from talkhead.speech.recordings.recording import CUT_OFF, Part, Recording, tag_size

_PIECE_BYTES = 256 * 1024
# An Ogg page's header, its table of sizes and its data, at their largest.
_LONGEST_PAGE = 27 + 255 + 255 * 255
_LAST_PAGE = re.compile(rb"OggS\0[\x04-\x07]")
# Real WAV files have a few chunks before their sound, and may have a little padding after it.
_MAX_CHUNKS, _MAX_PADDING = 100, 1024
_AFTER_SOUND = re.compile(rb"[A-Za-z_][\w ]{3}...\0|ID3[\2-\4]|TAG|APETAGEX", re.DOTALL)
# By the fields of an MP3 frame's header (ISO 11172-3 and 13818-3). Version 3 is MPEG-1.
_SAMPLE_RATES = {3: (44100, 48000, 32000), 2: (22050, 24000, 16000), 0: (11025, 12000, 8000)}
_KILOBITS = (0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 0)
_LOW_RATE_KILOBITS = (0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160, 0)
_FRAME_OR_TAG = re.compile(rb"\xff[\xe2\xe3\xf2\xf3\xfa\xfb]|ID3[\2-\4]\0")
_TAGS = (b"ID3", b"TAG", b"APETAGEX", b"LYRICS", b"\0\0\0\0")
# An encoder that can seek begins with a frame that has no sound, and states how many follow.
_STATED_FRAMES = re.compile(rb".{4}\0{9,32}(?:Xing|Info)\0\0\0.(.{4})", re.DOTALL)
# Other data looks like one frame every 16 KB, but never like three in a row.
_FEWEST_FRAMES = 3
_SEARCH_BYTES, _MAX_SEARCHES = 4096, 100_000


class _Frame(NamedTuple):
    """What an MP3 frame's header says."""

    size: int
    samples: int
    rate_and_is_mono: tuple[int, bool]


def joined(content: BinaryIO, recording: Recording, signature: bytes) -> Iterator[Part]:
    """Cut a file wherever its signature comes again."""
    starts = {0}
    for at in range(0, recording.size, _PIECE_BYTES):
        piece = _read(content, at, _PIECE_BYTES + 16)
        starts.update(at + found.start() for found in re.finditer(signature, piece, re.DOTALL))
    tail = _read(content, max(*starts, recording.size - _LONGEST_PAGE), _LONGEST_PAGE)
    if _read(content, 0, 4) == b"OggS" and not _LAST_PAGE.search(tail):
        recording.warn(CUT_OFF)
    return (Part(start, end) for start, end in pairwise([*sorted(starts), recording.size]))


def of_wav(content: BinaryIO, recording: Recording) -> Iterator[Part]:
    """Give each of the WAV files that were joined. The last may hold more than it states."""
    start = 0
    while _read(content, following := _chunk_end(content, start), 4) == b"RIFF":
        yield Part(start, following)
        start = following
    chunk = start + 12
    for _ in range(_MAX_CHUNKS):
        if _read(content, chunk, 4) != b"data":
            chunk += (_chunk_end(content, chunk) - chunk + 1) // 2 * 2
    sound, end = chunk + 8, _chunk_end(content, chunk)
    places = range(end + _MAX_PADDING * (end > sound), recording.size, _PIECE_BYTES)
    has_more = any(_read(content, at, _PIECE_BYTES).strip(b"\0") for at in places)
    if not has_more or _AFTER_SOUND.match(_read(content, end + (end - sound) % 2, 8)):
        yield Part(start, recording.size)
        return
    if end > sound:
        recording.warn("holds more than its header says. All of it is taken as sound.")
    # libsndfile cuts the greatest size down to the true one.
    yield Part(sound, recording.size, _read(content, start, sound - start - 4) + b"\xff" * 4)


def of_mp3(content: BinaryIO, recording: Recording) -> Iterator[Part]:
    """Give each run of like frames, since libsndfile stops at the first one's end."""
    at = 0
    for _ in range(_MAX_SEARCHES):
        piece = _read(content, at, _SEARCH_BYTES)
        found = _FRAME_OR_TAG.search(piece)
        # Padding, or the end of a frame, may come first. A signature of letters shows another kind.
        if not piece or (not at and re.match(rb"[ -~]{4}", piece)):
            return
        if not found or found.start():
            at += found.start() if found else max(1, len(piece) - 4)
        elif part := _run_of_frames(content, recording, at):
            yield part
            at = part.end
        elif not at and _frame(piece[:4]):
            break
        else:
            at += tag_size(piece) or 1
    raise recording.error("is too damaged to decode. Export it again.")


def _run_of_frames(content: BinaryIO, recording: Recording, start: int) -> Part | None:
    head = _read(content, start, 48)
    first, stated = _frame(head[:4]), _STATED_FRAMES.match(head)
    end, count = start, 0
    while first and (frame := _frame(head[:4])) and end + frame.size <= recording.size:
        if frame[1:] != first[1:] or (count and _STATED_FRAMES.match(head)):
            break
        end, count = end + frame.size, count + 1
        head = _read(content, end, 48)
    if first is None or count < _FEWEST_FRAMES:
        return None
    if stated and count - int.from_bytes(stated[1]) in (0, 1):
        return Part(start, end)
    is_whole = not head or head.startswith(_TAGS) or (frame and end + frame.size <= recording.size)
    if not is_whole or (stated and count < int.from_bytes(stated[1])):
        recording.warn("is damaged or cut off. What can be decoded is used.")
    if stated:
        return _run_of_frames(content, recording, start + first.size)
    # libsndfile guesses the length from the first frame's size, so zeros make up what it lacks.
    padding = max(0, count * first.size - (end - start))
    return Part(start, end, padding=padding, length=count * first.samples)


@lru_cache(maxsize=256)
def _frame(header: bytes) -> _Frame | None:
    if len(header) < 4 or header[0] != 0xFF or not _FRAME_OR_TAG.match(header):
        return None
    version, rate_index = header[1] >> 3 & 3, header[2] >> 2 & 3
    kilobits = (_KILOBITS if version == 3 else _LOW_RATE_KILOBITS)[header[2] >> 4]
    if rate_index == 3 or not kilobits:
        return None
    rate, samples = _SAMPLE_RATES[version][rate_index], 1152 if version == 3 else 576
    size = samples * kilobits * 125 // rate + (header[2] >> 1 & 1)
    return _Frame(size, samples, (rate, header[3] >> 6 == 3))


def _chunk_end(content: BinaryIO, at: int) -> int:
    return at + 8 + int.from_bytes(_read(content, at + 4, 4), "little")


def _read(content: BinaryIO, at: int, count: int) -> bytes:
    content.seek(at)
    return content.read(count)
