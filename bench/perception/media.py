"""Encoding clips. All pass through one encoder, so their files differ only in what they show."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from io import BytesIO
from itertools import chain, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import av
import numpy as np
from av.video.reformatter import ColorPrimaries, ColorRange, Colorspace, ColorTrc
from PIL import Image, ImageDraw, ImageOps

from bench.perception.schema import require
from bench.perception.sound import SAMPLE_RATE, Samples
from talkhead import TalkheadError

_HEIGHT = 600
_MAX_FPS = 60
_GREY = "#808080"
_PICTURE_OPTIONS = {"crf": "18", "preset": "veryfast", "profile": "main"}
# By default, AAC swaps noisy bands for noise of its own, and the speech in them is lost.
_SOUND_OPTIONS = {"aac_pns": "0", "aac_coder": "fast", "cutoff": "24000", "b": "256k"}


class Format(NamedTuple):
    """What all of a study's clips share."""

    size: tuple[int, int] = (480, _HEIGHT)
    fps: Fraction = Fraction(30)
    frames: int = 1

    @property
    def seconds(self) -> float:
        """How long a clip lasts."""
        return float(self.frames / self.fps)


def format_of(recording: Path) -> Format:
    """The shape and rate that suit a recording."""
    with _opened(recording) as file:
        stream = file.streams.video[0]
        width, height = _upright(next(file.decode(stream)), stream).size
        fps = Fraction(min(float(stream.guessed_rate), _MAX_FPS)).limit_denominator(1001)
    return Format((2 * round(_HEIGHT * width / height / 2), _HEIGHT), fps)


def recorded_frames(recording: Path, start: float, form: Format) -> Iterator[Image.Image]:
    """The nearest frame to each of a clip's, which begins `start` seconds into the sound."""
    with _opened(recording) as file:
        start += next(file.decode(audio=0)).time
    with _opened(recording) as file:
        stream, number = file.streams.video[0], 0
        frames: Iterator[Any] = chain(file.decode(stream), [None])
        for frame, following in pairwise(frames):
            until = (frame.time + following.time) / 2 if following else np.inf
            while number < form.frames and start + number / form.fps < until:
                picture = _upright(frame, stream)
                yield ImageOps.pad(picture, form.size, Image.Resampling.LANCZOS, _GREY)
                number += 1


def blank_frame(form: Format) -> Image.Image:
    """A cross to look at, where there is no face."""
    picture = Image.new("RGB", form.size, _GREY)
    pen, x, y = ImageDraw.Draw(picture), form.size[0] // 2, form.size[1] // 2
    pen.line((x - 12, y, x + 12, y), "black", 3)
    pen.line((x, y - 12, x, y + 12), "black", 3)
    return picture


def encode_picture(pictures: Iterable[Image.Image], form: Format) -> bytes:
    """Make an H.264 track. The last picture is held until the clip ends."""
    buffer, remaining = BytesIO(), iter(pictures)
    with av.open(buffer, "w", "mp4") as file:
        stream = file.add_stream("libx264", form.fps, options=dict(_PICTURE_OPTIONS))
        encoder = stream.codec_context
        (encoder.width, encoder.height), encoder.pix_fmt = form.size, "yuv420p"
        encoder.colorspace, encoder.color_range = Colorspace.ITU709, ColorRange.MPEG
        encoder.color_primaries, encoder.color_trc = ColorPrimaries.BT709, ColorTrc.IEC61966_2_1
        for number in range(form.frames):
            if picture := next(remaining, None):
                frame = av.VideoFrame.from_ndarray(np.asarray(picture), "rgb24").reformat(
                    format="yuv420p",
                    dst_colorspace=Colorspace.ITU709,
                    dst_color_range=ColorRange.MPEG,
                )
            frame.pts, frame.time_base = number, 1 / form.fps
            file.mux(stream.encode(frame))
        file.mux(stream.encode(None))
    return buffer.getvalue()


def encode_sound(samples: Samples) -> bytes:
    """Make an AAC track."""
    buffer = BytesIO()
    with av.open(buffer, "w", "mp4") as file:
        stream = file.add_stream("aac", SAMPLE_RATE, options=dict(_SOUND_OPTIONS), layout="mono")
        frame = av.AudioFrame.from_ndarray(samples.astype(np.float32)[None], "fltp", "mono")
        frame.sample_rate, frame.pts = SAMPLE_RATE, 0
        file.mux([*stream.encode(frame), *stream.encode(None)])
    return buffer.getvalue()


def write_clip(path: Path, tracks: Iterable[bytes]) -> None:
    """Put encoded tracks into one MP4 file, unchanged."""
    with av.open(str(path), "w", "mp4", container_options={"movflags": "+faststart"}) as file:
        packets = []
        for track in tracks:
            with av.open(BytesIO(track), "r") as source:
                stream = file.add_stream_from_template(source.streams[0])
                for packet in source.demux():
                    if packet.size:
                        packet.stream = stream
                        packets.append(packet)
        file.mux(packets)


@contextmanager
def _opened(recording: Path) -> Iterator[Any]:
    try:
        with av.open(str(recording)) as file:
            has_both = file.streams.video and file.streams.audio
            require(has_both, f"{recording}: a recording needs both picture and sound.")
            yield file
    except av.FFmpegError as error:
        raise TalkheadError(f"{recording}: cannot be read: {error.strerror}.") from error


def _upright(frame: Any, stream: Any) -> Image.Image:
    """The frame as a player shows it, with square pixels."""
    width = round(frame.width * (stream.sample_aspect_ratio or 1))
    picture: Image.Image = frame.to_image(width=width, height=frame.height)
    return picture.rotate(frame.rotation, expand=True)
