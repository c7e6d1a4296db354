"""Reading a video file: upright pictures for the tracker, or frames and sound as stored."""

import warnings
from collections.abc import Container, Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from itertools import chain
from math import inf
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from talkhead.errors import FaceError, TalkheadWarning
from talkhead.extras import require
from talkhead.speech.phones import MAX_SECONDS
from talkhead.speech.recordings.ffmpeg import open_file
from talkhead.vision.tracker import Pixels, Track, track

VIDEO_SUFFIXES = (".mp4", ".mov", ".m4v", ".mkv", ".webm", ".avi", ".mpg", ".mpeg", ".mts", ".ogv")
MAX_STUDIED_SECONDS = 20 * 60
"""For jobs that keep every landmark of every frame, at 11 KB a frame."""
# 8K, the most that cameras film.
MAX_PIXELS = 8192 * 4320
LONGEST_SIDE = 1920
"""Larger frames are scaled down to this for the tracker, which sees no more detail."""
SHORTEST_INTERVAL = 1 / 40
"""The tracker skips frames that come faster: 25 or 30 a second catch every sound."""
# In seconds. Editors trim a few frames without changing a file's stated length.
_LENGTH_TOLERANCE = 0.5
# ITU-T H.273's numbers: PQ and HLG, and reserved ones, which FFmpeg may refuse to convert.
_HDR_TRANSFERS, _RESERVED_TRANSFERS, _UNSPECIFIED = (16, 18), (0, 3), 2
# FFmpeg's filters. This intent keeps skin as bright as it was filmed, where "perceptual" dims it.
_DEINTERLACE = ("bwdif=mode=send_frame",)
_TONE_MAP = (
    "scale=out_transfer=bt709:out_primaries=bt709:out_color_matrix=bt709:out_range=tv"
    ":intent=relative_colorimetric",
    "format=yuv420p",
)


def track_video(path: Path) -> Track:
    """Follow the face in a video. Times are seconds from the start of its sound."""
    return track(read_frames(path))


def read_frames(path: Path, only: Container[int] | None = None) -> Iterator[tuple[float, Pixels]]:
    """Yield `VideoFile.pictures`, of a video short enough to study whole."""
    video = VideoFile(path)
    if video.duration > MAX_STUDIED_SECONDS:
        raise FaceError(f"{path}: longer than {MAX_STUDIED_SECONDS // 60} minutes. Cut out a part.")
    return video.pictures(only)


def has_sound(path: Path) -> bool:
    """Whether a video has a sound track that FFmpeg knows."""
    with _opened(path) as container:
        return _sound_stream(container) is not None


class VideoFile:
    """A checked video, which can be read any number of times. Times are in seconds."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with _opened(path) as container:
            stream = _picture_stream(container, path)
            first = next(container.decode(stream), None)
            if first is None:
                raise FaceError(f"{path}: holds no pictures. Give a video.")
            self.size: tuple[int, int] = first.width, first.height
            """As stored, which for a phone's upright video is on its side."""
            self._filters = [
                *(_DEINTERLACE if first.interlaced_frame else ()),
                *(_TONE_MAP if first.color_trc in _HDR_TRANSFERS else ()),
            ]
            self.pixel_aspect: Fraction | None = stream.sample_aspect_ratio
            matrix = first.side_data.get("DISPLAYMATRIX")
            self.display_matrix = None if matrix is None else memoryview(matrix).cast("i").tolist()
            self._origin = Fraction(max(container.start_time or 0, 0), 1_000_000)
            clock = _sound_stream(container) or stream
            self.sound_start = float((clock.start_time or 0) * clock.time_base - self._origin)
            self.rate: Fraction = stream.guessed_rate or Fraction(30)
        self.frame_count, self.duration = self._measure()
        # A phone's frames come unevenly, and then the guess may be far too high.
        mean_rate = Fraction(self.frame_count / self.duration).limit_denominator(100)
        if self.rate > 1.5 * mean_rate > 0:
            self.rate = mean_rate
        a, b, _, c, d, *_ = self.display_matrix or (1, 0, 0, 0, 1)
        self._sideways = abs(b) > abs(a)
        self._flips = [-1 if part < 0 else 1 for part in ((c, b) if self._sideways else (a, d))]
        square = np.multiply(self.size, (float(self.pixel_aspect or 1), 1))
        scaled = square * min(1, LONGEST_SIDE / square.max())
        self._scaled: list[int] = np.rint(scaled).clip(1).astype(int).tolist()

    def frames(self) -> Iterator[Any]:
        """PyAV's frames, progressive and not HDR, with times that rise from the file's start."""
        return _filtered(self._decoded(), self._filters) if self._filters else self._decoded()

    def _decoded(self) -> Iterator[Any]:
        with _opened(self.path) as container:
            stream = _picture_stream(container, self.path)
            stream.codec_context.thread_type = "AUTO"
            origin = round(self._origin / stream.time_base)
            usual = max(1, round(1 / (self.rate * stream.time_base)))
            previous = None
            for frame in container.decode(stream):
                pts = None if frame.pts is None else frame.pts - origin
                if pts is None or (previous is not None and pts <= previous):
                    pts = 0 if previous is None else previous + usual
                frame.pts = previous = pts
                frame.duration, frame.time_base = frame.duration or usual, stream.time_base
                if frame.color_trc in _RESERVED_TRANSFERS:
                    frame.color_trc = _UNSPECIFIED
                yield frame

    def pictures(self, only: Container[int] | None = None) -> Iterator[tuple[float, Pixels]]:
        """Yield (time from the sound's start, upright RGB pixels), or `only` those so numbered."""
        converter = require("av.video.reformatter", "author", "Reading video").VideoReformatter()
        number, previous = 0, -inf
        for frame in self.frames():
            if frame.time - previous < SHORTEST_INTERVAL:
                continue
            previous = frame.time
            if only is None or number in only:
                pixels = converter.reformat(
                    frame, *self._scaled, "rgb24", interpolation="BICUBIC", threads=1
                ).to_ndarray()
                turned = pixels.swapaxes(0, 1) if self._sideways else pixels
                yield frame.time - self.sound_start, turned[:: self._flips[1], :: self._flips[0]]
            number += 1

    def to_stored(self) -> NDArray[np.float64]:
        """The 3 x 3 matrix that takes a place in one of `pictures` to its place in `frames`."""
        turn = np.diag(self._flips)[:: -1 if self._sideways else 1]
        linear = np.divide(self.size, self._scaled)[:, None] * turn
        shown = self._scaled[:: -1 if self._sideways else 1]
        middle, shown_middle = np.subtract([self.size, shown], 1) / 2
        return np.vstack([np.column_stack([linear, middle - linear @ shown_middle]), (0, 0, 1)])

    def sound_packets(self) -> Iterator[Any]:
        """Of a video that `has_sound`: its first track, still encoded, on the clock of `frames`."""
        with _opened(self.path) as container:
            for packet in container.demux(_sound_stream(container)):
                if packet.dts is not None:
                    packet.pts = packet.dts = packet.dts - round(self._origin / packet.time_base)
                    yield packet

    def _measure(self) -> tuple[int, float]:
        """Count the frames and find their end, since browsers' recordings state neither."""
        with _opened(self.path) as container:
            stream = _picture_stream(container, self.path)
            count, last = 0, 0
            for packet in container.demux(stream):
                count += packet.size > 0
                last = max(last, packet.pts or packet.dts or 0)
            end = last * stream.time_base - self._origin if last else (count - 1) / self.rate
            duration = float(max(end, 0) + 1 / self.rate)
            if duration > MAX_SECONDS:
                raise FaceError(f"{self.path}: longer than {MAX_SECONDS / 3600:g} hours.")
            stated = float((stream.duration or 0) * stream.time_base)
            if count < stream.frames and duration < stated - _LENGTH_TOLERANCE:
                message = f"{self.path}: is cut off after {duration:.1f} of its {stated:.1f} s."
                warnings.warn(message, TalkheadWarning, stacklevel=2)
            return count, duration


def _filtered(frames: Iterator[Any], filters: list[str]) -> Iterator[Any]:
    graph, first = require("av.filter", "author", "Reading video").Graph(), next(frames)
    source = (
        f"buffer=video_size={first.width}x{first.height}:pix_fmt={first.format.name}"
        f":time_base={first.time_base}:colorspace={first.colorspace}:range={first.color_range}"
    )
    steps = (step.split("=", 1) for step in (source, *filters, "buffersink"))
    graph.link_nodes(*(graph.add(*step) for step in steps)).configure()
    for frame in chain([first], frames, [None]):
        graph.push(frame)
        with suppress(BlockingIOError, EOFError):
            while True:
                yield graph.pull()


def _sound_stream(container: Any) -> Any:
    return next((stream for stream in container.streams.audio if stream.codec_context), None)


def _picture_stream(container: Any, path: Path) -> Any:
    if not container.streams.video:
        raise FaceError(f"{path}: holds no pictures. Give a video.")
    stream = container.streams.video[0]
    if stream.codec_context is None:
        raise FaceError(f"{path}: its pictures are in an unknown format. Save it again as MP4.")
    if stream.codec_context.width * stream.codec_context.height > MAX_PIXELS:
        raise FaceError(f"{path}: its frames are larger than 8K. Scale it down.")
    return stream


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    av = require("av", "author", "Reading video")
    if not path.is_file():
        raise FaceError(f"{path}: there is no such file.")
    try:
        with open_file(av, str(path.resolve())) as container:
            yield container
    except av.FFmpegError as cause:
        raise FaceError(
            f"{path}: cannot be read as a video ({cause.strerror}). Save it again as MP4."
        ) from cause
