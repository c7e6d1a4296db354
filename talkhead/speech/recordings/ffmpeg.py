"""M4A, WebM and the sound track of a video, through PyAV."""

from collections.abc import Iterator
from functools import partial
from math import inf
from typing import Any

import numpy as np

from talkhead.extras import require
from talkhead.speech.recordings.recording import CUT_OFF, Block, Decoded, Recording

# A track's stated length may include the padding of its last few packets.
_SLACK_SECONDS = 0.5
# Timestamps are rounded, and those of live recordings waver.
_SHORTEST_GAP = 0.05


def open_file(av: Any, path: str, container: str | None = None) -> Any:
    """Open a file with the module `av`, which may then fetch nothing from the network."""
    # Before version 19, PyAV gives up on a title that is not UTF-8 unless told otherwise.
    lenient = {"metadata_errors": "ignore"} if int(av.__version__.split(".")[0]) < 19 else {}
    return av.open(path, format=container, options={"protocol_whitelist": "file"}, **lenient)


def decode(recording: Recording, container: str, max_seconds: float) -> Decoded:
    """Measure the first sound track by decoding it, since a browser's recordings state nothing."""
    length, rate, stated = 0, 1, 0.0
    for frame, start, stated in _frames(recording, container):
        length, rate = start + frame.samples, frame.sample_rate
        if max(stated, length / rate) > max_seconds:
            length = max(length, round(stated * rate))
            break
    if length and length / rate < stated - _SLACK_SECONDS:
        recording.warn(CUT_OFF)
    return Decoded(partial(_blocks, recording, container), length, rate)


def _blocks(recording: Recording, container: str) -> Iterator[Block]:
    given = 0
    for frame, start, _ in _frames(recording, container):
        for at in range(given, start, frame.sample_rate):
            yield np.zeros((min(frame.sample_rate, start - at), 1), np.float32)
        yield frame.to_ndarray().reshape(frame.samples, -1)
        given = start + frame.samples


def _frames(recording: Recording, container: str) -> Iterator[tuple[Any, int, float]]:
    """Yield frames of floats at one rate, each with its first sample and the file's own length."""
    av = require("av", "video", f"{recording.name}: reading M4A, AAC, WebM or a video's sound")
    try:
        with recording.as_path() as path, open_file(av, path, container) as file:
            if not file.streams.audio:
                raise recording.error("has no sound track. Give a file with sound.")
            stream = file.streams.audio[0]
            if stream.codec_context is None:
                raise recording.error("its sound is in an unknown format. Save it as WAV.")
            stated = _stated_seconds(file, stream, container)
            frames = _converted(av, _decoded(av, file, stream))
            # Bare AAC has no timestamps, and FFmpeg's guesses go wrong where its rate changes.
            for frame, start in _placed(frames, is_timed=container != "aac"):
                yield frame, start, stated
    except av.FFmpegError as cause:
        raise recording.error(
            f"damaged or cut off ({cause.strerror}). Save it again, as WAV or M4A."
        ) from cause


def _placed(frames: Iterator[Any], is_timed: bool) -> Iterator[tuple[Any, int]]:
    """Give each frame its first sample. A gap in the timestamps stays, as it does in a picture."""
    end, origin = 0, inf
    for frame in frames:
        rate = frame.sample_rate
        if is_timed and frame.time is not None:
            # Where files were joined, the timestamps start again.
            origin = min(origin, frame.time * rate - end)
            start = round(frame.time * rate - origin)
            end = start if start > end + _SHORTEST_GAP * rate else end
        yield frame, end
        end += frame.samples


def _stated_seconds(file: Any, stream: Any, container: str) -> float:
    # For other kinds, FFmpeg gives a guess or the length of the pictures.
    if container == "mov":
        return float((stream.duration or 0) * stream.time_base)
    is_alone = container == "matroska" and len(file.streams) == 1
    return float((file.duration or 0) / 1e6) if is_alone else 0.0


def _decoded(av: Any, file: Any, stream: Any) -> Iterator[Any]:
    """Decode every packet. Only the last may be bad, as it is where a file was cut off."""
    failure = None
    for packet in file.demux(stream):
        if failure and packet.size:
            raise failure
        try:
            yield from packet.decode()
        except av.FFmpegError as error:
            failure = error


def _converted(av: Any, frames: Iterator[Any]) -> Iterator[Any]:
    """Give packed floats at the first frame's rate, though joined files may change theirs."""
    resampler, form, rate = None, None, None
    for frame in frames:
        if form != (form := (frame.format.name, frame.layout.name, frame.sample_rate)):
            yield from resampler.resample(None) if resampler else ()
            rate = rate or frame.sample_rate
            resampler = av.AudioResampler("flt", rate=rate)
        assert resampler
        yield from resampler.resample(frame)
    yield from resampler.resample(None) if resampler else ()
