"""MP4, WebM and QuickTime with sound, through PyAV."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from heapq import merge
from itertools import chain
from math import inf
from pathlib import Path
from typing import Any, NamedTuple

import av
import numpy as np
from av.video.reformatter import ColorPrimaries, ColorRange, Colorspace, ColorTrc, VideoReformatter
from numpy.typing import NDArray

from talkhead.errors import TalkheadError
from talkhead.files import whole_file
from talkhead.outputs.files.clip import Clip
from talkhead.outputs.files.progress import Progress, counted
from talkhead.speech.audio import Audio


class PictureCodec(NamedTuple):
    """An encoder, with its pixel formats for frames without alpha and with it."""

    name: str
    options: dict[str, str]
    opaque: str
    transparent: str | None
    needs_even_sides: bool = True


class _Container(NamedTuple):
    options: dict[str, str]
    pictures: PictureCodec
    sound_codec: str
    sound_options: dict[str, str]
    copied_sound: tuple[str, ...]
    """How the names begin of the codecs that players accept in it."""


class Presentation(NamedTuple):
    """How a player is to show the frames."""

    rate: Fraction
    """Frames a second, on average."""
    pixel_aspect: Fraction | None = None
    display_matrix: Sequence[int] | None = None
    """How to turn them upright, in FFmpeg's layout."""
    sound_start: float = 0.0
    """The second at which an `Audio` begins."""


# Searching for cuts, fades and the best order of frames takes a quarter of the time, and a
# talking face has none to find.
_NO_SEARCHES = "scenecut=0:weightp=0:b-adapt=0"
H264 = PictureCodec(
    "libx264", {"crf": "19", "preset": "superfast", "x264-params": _NO_SEARCHES}, "yuv420p", None
)
VP9 = PictureCodec(
    "libvpx-vp9",
    {"crf": "22", "b": "0", "deadline": "realtime", "cpu-used": "8", "row-mt": "1"},
    "yuv420p",
    "yuva420p",
    needs_even_sides=False,
)
PRORES_4444 = PictureCodec("prores_aw", {"profile": "4"}, "yuv444p10le", "yuva444p10le")
_INDEX_FIRST = {"movflags": "+faststart"}
_CONTAINERS = {
    ".mp4": _Container(
        _INDEX_FIRST,
        H264,
        "aac",
        {"aac_coder": "fast"},
        ("aac", "mp3", "opus", "flac", "alac", "ac3", "eac3"),
    ),
    ".webm": _Container({}, VP9, "libopus", {}, ("opus", "vorbis")),
    ".mov": _Container(
        _INDEX_FIRST, PRORES_4444, "pcm_s16le", {}, ("aac", "mp3", "alac", "ac3", "pcm_s")
    ),
}
_SAMPLE_RATE = 48_000
_BITS_A_CHANNEL = 96_000
_SECONDS_BETWEEN_KEYS = 5
_COLOUR_TAGS = ("colorspace", "color_range", "color_primaries", "color_trc")

_Track = Iterator[tuple[float, list[Any]]]
"""Times in seconds, each with the packets that are ready by then."""


def write(clip: Clip, path: Path, progress: Progress | None) -> None:
    """Encode an animation. Frames with a fourth channel keep it as straight alpha."""
    codec = _CONTAINERS[path.suffix.lower()].pictures
    rate = Fraction(clip.fps).limit_denominator(10_000)

    def pictures() -> Iterator[av.VideoFrame]:
        converter = VideoReformatter()
        for number, frame in enumerate(counted(clip.frames(), clip.length, progress)):
            if frame.dirty:
                opaque = frame.pixels.shape[2] == 3
                if not (opaque or codec.transparent):
                    raise TalkheadError(
                        f"{path}: MP4 cannot be transparent. "
                        "Write .webm or .mov, or give a background."
                    )
                picture = converter.reformat(
                    av.VideoFrame.from_ndarray(frame.pixels, "rgb24" if opaque else "rgba"),
                    format=codec.opaque if opaque else codec.transparent,
                    dst_colorspace=Colorspace.ITU709,
                    dst_color_range=ColorRange.MPEG,
                    threads=1,
                )
                # Untagged, players guess from the picture's size, and skin turns green or orange.
                picture.color_primaries = ColorPrimaries.BT709
                # ProRes has no number for sRGB's curve, and would be tagged with a reserved one.
                is_prores = codec is PRORES_4444
                picture.color_trc = ColorTrc.BT709 if is_prores else ColorTrc.IEC61966_2_1
            picture.pts, picture.duration, picture.time_base = number, 1, 1 / rate
            yield picture

    write_frames(path, codec, pictures(), Presentation(rate), clip.audio)


def write_frames(
    path: Path,
    codec: PictureCodec,
    frames: Iterator[av.VideoFrame],
    presentation: Presentation,
    sound: Audio | Iterator[Any] | None,
) -> None:
    """Encode one frame or more, with their own times and colour tags, whole or not at all.

    `sound` may be another file's packets, which are copied if this kind of file takes them.
    """
    ending = path.suffix.lower()
    container = _CONTAINERS[ending]
    with whole_file(path) as scratch:
        try:
            with av.open(
                str(scratch), "w", ending[1:], container_options=container.options
            ) as file:
                tracks = [_picture_track(file, codec, frames, presentation)]
                if isinstance(sound, Audio):
                    blocks = _sound_frames(sound, round(presentation.sound_start * _SAMPLE_RATE))
                    tracks.append(_sound_track(file, container, blocks, "mono"))
                elif sound is not None:
                    tracks.append(_copied_track(file, container, sound))
                for _, packets in merge(*tracks, key=lambda entry: entry[0]):
                    file.mux(packets)
        except av.FFmpegError as cause:
            raise TalkheadError(f"{path}: cannot be written: {cause.strerror}.") from cause


def planes_of(frame: av.VideoFrame) -> list[NDArray[Any]]:
    """Views of the planes of a planar frame."""
    sample = np.uint8 if frame.format.components[0].bits == 8 else np.uint16
    return [
        np.asarray(plane).view(sample).reshape(plane.height, -1)[:, : plane.width]
        for plane in frame.planes
    ]


def copy_of(frame: av.VideoFrame, width: int, height: int) -> av.VideoFrame:
    """A frame with pixels of its own. If it is larger, the last row and column are repeated."""
    copy = av.VideoFrame(width, height, frame.format.name)
    for name in ("pts", "duration", "time_base", *_COLOUR_TAGS):
        setattr(copy, name, getattr(frame, name))
    for source, target in zip(planes_of(frame), planes_of(copy), strict=True):
        rows, columns = source.shape
        target[:rows, :columns] = source
        target[:rows, columns:] = source[:, -1:]
        target[rows:] = target[rows - 1]
    return copy


def _add_stream(file: Any, codec: str, rate: Fraction | int, options: dict[str, str]) -> Any:
    if codec not in av.codecs_available:
        raise TalkheadError(f"This PyAV has no {codec} encoder. Install its wheel, or write .webp.")
    return file.add_stream(codec, rate, options=dict(options))


def _picture_track(
    file: Any, codec: PictureCodec, frames: Iterator[av.VideoFrame], presentation: Presentation
) -> _Track:
    first = next(frames)
    frames = chain([first], frames)
    stream = _add_stream(file, codec.name, presentation.rate, codec.options)
    stream.set_display_matrix(presentation.display_matrix)
    size = width, height = first.width, first.height
    if codec.needs_even_sides and (width % 2 or height % 2):
        size = width + width % 2, height + height % 2
        frames = (copy_of(frame, *size) for frame in frames)
    encoder = stream.codec_context
    encoder.width, encoder.height, encoder.pix_fmt = *size, first.format.name
    encoder.time_base = stream.time_base = first.time_base
    encoder.gop_size = round(_SECONDS_BETWEEN_KEYS * presentation.rate)
    if presentation.pixel_aspect:
        encoder.sample_aspect_ratio = presentation.pixel_aspect
    for name in _COLOUR_TAGS:
        setattr(encoder, name, getattr(first, name))
    return _encoded(stream, frames)


def _sound_track(file: Any, container: _Container, frames: Iterable[Any], layout: str) -> _Track:
    stream = _add_stream(file, container.sound_codec, _SAMPLE_RATE, container.sound_options)
    stream.codec_context.layout = layout
    stream.codec_context.bit_rate = _BITS_A_CHANNEL * stream.codec_context.channels
    return _encoded(stream, frames)


def _copied_track(file: Any, container: _Container, packets: Iterator[Any]) -> _Track:
    if (first := next(packets, None)) is None:
        return iter(())
    packets, source = chain([first], packets), first.stream.codec_context
    if not source.codec.canonical_name.startswith(container.copied_sound):
        frames = (frame for packet in chain(packets, [None]) for frame in source.decode(packet))
        return _sound_track(file, container, frames, "mono" if source.channels == 1 else "stereo")
    stream = file.add_stream_from_template(first.stream)

    def copied() -> _Track:
        for packet in packets:
            packet.stream = stream
            yield float(packet.dts * packet.time_base), [packet]

    return copied()


def _encoded(stream: Any, frames: Iterable[Any]) -> _Track:
    for frame in frames:
        yield frame.time, stream.encode(frame)
    yield inf, stream.encode(None)


def _sound_frames(audio: Audio, start: int) -> Iterator[av.AudioFrame]:
    for block in audio.blocks(_SAMPLE_RATE):
        sound = av.AudioFrame.from_ndarray(block[None], "fltp", "mono")
        sound.sample_rate, sound.time_base = _SAMPLE_RATE, Fraction(1, _SAMPLE_RATE)
        sound.pts = start
        yield sound
        start += len(block)
