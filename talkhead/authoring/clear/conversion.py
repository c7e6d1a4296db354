"""The two passes over a video: one tracks the face, and one warps and writes each frame."""

from collections.abc import Callable, Iterator
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter
from scipy.interpolate import interp1d

from talkhead.animation import poses
from talkhead.errors import FaceError
from talkhead.face.face import Face
from talkhead.face.points import Points
from talkhead.motion.clear import lengthen
from talkhead.motion.style import Style
from talkhead.outputs.files import video as writer
from talkhead.outputs.files.progress import Progress
from talkhead.pose_layout import ANCHORS
from talkhead.speech.audio import Audio
from talkhead.speech.phones import MAX_SECONDS
from talkhead.speech.speech import Speech
from talkhead.vision.mouth_track import MouthTrack
from talkhead.vision.mouth_warp import MouthWarp
from talkhead.vision.tracker import Pixels
from talkhead.vision.video import VideoFile, has_sound

# Footage has grain that our own faces lack, and should come back looking untouched. It is H.264
# in QuickTime too, as phones make it.
_H264 = writer.H264._replace(options=writer.H264.options | {"crf": "14"})
_VP9 = writer.VP9._replace(options=writer.VP9.options | {"crf": "16"})
# The talker's mesh needs only a mean mouth and a wide one.
_MESH_SHAPES = 500
# In L. Less than this is a tenth of a pixel even in 4K.
_NEGLIGIBLE = 2e-4
# In frames a second. Between the animation's frames, its anchors are interpolated.
_SLOWEST, _FASTEST = 24, 120
# About how the time divides, for the progress bar.
_TRACKING_SHARE = 0.4

_Shown = Iterator[tuple[av.VideoFrame, float]]
"""Frames with their times in the output, each beside its second in the source."""


def displacements(speech: Speech, style: Style, rate: float) -> Callable[[float], Points]:
    """For any time, how far the style moves the five anchors of the animation (5 x 2, in L)."""
    times, plain = _anchors(speech, rate, Style())
    moved = _anchors(speech, rate, style)[1] - plain
    between = interp1d(times, moved, axis=0, bounds_error=False, fill_value=0)
    return lambda time: np.asarray(between(time))


def _anchors(speech: Speech, rate: float, style: Style) -> tuple[Points, Points]:
    """The times of the animation's frames, and its anchors in each."""
    face, fps = Face.load(size=(64, 64), lazy=True), min(max(rate, _SLOWEST), _FASTEST)
    # The sound would only sway the head, and takes time to listen to.
    silent = speech.replace(audio=None)
    frames = poses(silent, face, fps, idle=0, clear=style.clear, profile=style.profile)
    anchors = np.fromiter((pose.anchors for _, pose in frames), (float, (len(ANCHORS), 2)))
    return np.arange(len(anchors)) / fps, anchors


class Conversion:
    """Tracks a video as it is made. No more than a few pictures are ever held."""

    def __init__(self, video: VideoFile, speech: Speech, progress: Progress | None) -> None:
        self._video, self._progress = video, progress
        times, anchors = _anchors(speech, _SLOWEST, Style())
        openings = anchors[:, 0, 1] - anchors[:, 1, 1]
        self.track = MouthTrack(self._pictures(), lambda at: np.interp(at, times, openings))
        shapes = self.track.shapes(_MESH_SHAPES)
        if not len(shapes):
            raise FaceError(
                f"{video.path}: no face was found. Film a well-lit talker from the front, with the "
                "head at least a sixth of the picture's height."
            )
        self._warp = MouthWarp(shapes)
        self._end = 0.0

    def write(self, path: Path, speech: Speech, style: Style, mute: bool) -> float:
        """Write the clear video, and give its length in seconds."""
        video, audible = self._video, has_sound(self._video.path) and not mute
        heard = Audio.read(video.path) if audible and style.lengthen else None
        plain = speech.replace(audio=heard)
        speech = lengthen(plain, style)
        if speech is plain:
            shown: _Shown = ((frame, _start_of(frame)) for frame in self._frames())
            sound: Audio | Iterator[Any] | None = video.sound_packets() if audible else None
        else:
            shown, sound = self._lengthened(plain, speech), speech.audio
        writer.write_frames(
            path,
            _VP9 if path.suffix.lower() == ".webm" else _H264,
            self._warped(shown, displacements(speech, style, float(video.rate))),
            writer.Presentation(
                video.rate, video.pixel_aspect, video.display_matrix, video.sound_start
            ),
            sound,
        )
        self._report(1)
        return self._end

    def _pictures(self) -> Iterator[tuple[float, Pixels]]:
        for time, pixels in self._video.pictures():
            yield time, pixels
            self._report(_TRACKING_SHARE * time / self._video.duration)

    def _frames(self) -> Iterator[av.VideoFrame]:
        """The source's frames as 8-bit 4:2:0, which most already are."""
        converter = VideoReformatter()
        for number, frame in enumerate(self._video.frames()):
            is_rgb = frame.format.is_rgb or frame.format.has_palette
            yield converter.reformat(
                frame,
                *self._video.size,
                "yuv420p",
                dst_colorspace=Colorspace.ITU709 if is_rgb else None,
                src_color_range=frame.color_range,
                dst_color_range=ColorRange.MPEG if is_rgb else frame.color_range,
                threads=1,
            )
            self._report(1 - (1 - _TRACKING_SHARE) * (1 - number / self._video.frame_count))

    def _lengthened(self, plain: Speech, longer: Speech) -> _Shown:
        """Repeat frames at a steady rate, as the paper does. Blending them would ghost."""
        rate = self._video.rate
        old, new = (_phone_edges(speech) + self._video.sound_start for speech in (plain, longer))
        number = None
        for frame, following in pairwise(chain(self._frames(), [None])):
            assert frame is not None
            time = _start_of(frame)
            until = _end_of(frame) if following is None else _start_of(following)
            number = round(time * rate) if number is None else number
            while np.interp(float(number / rate), new, old) < until - 0.5 / rate:
                frame.pts, frame.duration, frame.time_base = number, 1, 1 / rate
                yield frame, time
                number += 1

    def _warped(
        self, shown: _Shown, displacement_at: Callable[[float], Points]
    ) -> Iterator[av.VideoFrame]:
        start, to_stored = self._video.sound_start, self._video.to_stored()
        for decoded, source_time in shown:
            # The decoder still needs its own frame, to make the next ones from.
            frame = writer.copy_of(decoded, *self._video.size)
            displacement = displacement_at(_start_of(frame) - start)
            if np.abs(displacement).max() > _NEGLIGIBLE and (
                mouth := self.track.at(source_time - start)
            ):
                mouth = mouth._replace(placement=to_stored @ mouth.placement)
                self._warp.apply(writer.planes_of(frame), mouth, displacement)
            self._end = _end_of(frame)
            yield frame

    def _report(self, share: float) -> None:
        if self._progress:
            total = self._video.frame_count
            self._progress(round(min(max(share, 0), 1) * total), total)


def _phone_edges(speech: Speech) -> Points:
    """With far ends, so that whatever comes before the phones or after them keeps its pace."""
    edges = [0, *(phone.end for phone in speech.phones)]
    return np.array([-MAX_SECONDS, *edges, edges[-1] + MAX_SECONDS])


def _start_of(frame: av.VideoFrame) -> float:
    assert frame.time is not None, "VideoFile gives every frame a time"
    return frame.time


def _end_of(frame: av.VideoFrame) -> float:
    return _start_of(frame) + float(frame.duration * (frame.time_base or 0))
