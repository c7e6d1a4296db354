"""Speech to poses and frames at a fixed rate, with no clock."""

import math
import warnings
from collections.abc import Iterator
from itertools import chain
from typing import TypedDict, Unpack

from talkhead.errors import TalkheadError, TalkheadWarning, check_range
from talkhead.face.face import Face
from talkhead.motion.clear import lengthen
from talkhead.motion.pose import Pose
from talkhead.motion.style import ProfileSource, Style
from talkhead.motion.timeline import MAX_FPS, MIN_FPS, Timeline
from talkhead.render.frame import Frame
from talkhead.render.renderer import Captions, Renderer
from talkhead.speech.retime import at_rest
from talkhead.speech.speech import Speech

NO_WORDS = "There are no captions, since this speech has no words. Give its text too."


class StyleOptions(TypedDict, total=False):
    """The keywords of `Style`."""

    motion: str
    visemes: str
    clear: float | None
    profile: ProfileSource
    lengthen: bool


class Options(StyleOptions, total=False):
    """The keywords of `Animation`."""

    idle: float
    sway: float | None
    seed: int
    expression: str
    captions: Captions


class Animation:
    """A face saying one speech. Frame n shows the time n / fps.

    `idle` (0 to 2) scales how often the eyes blink and glance, and `sway` (0 to 2; by default the
    same) how far the head moves. `seed` picks when. `captions` is True, or a font's path.
    With `rest`, speech from text gains the silence that it needs to start and end at rest.
    """

    def __init__(
        self,
        speech: Speech,
        face: Face,
        fps: float = 30,
        *,
        idle: float = 1.0,
        sway: float | None = None,
        seed: int = 0,
        expression: str = "neutral",
        captions: Captions = False,
        rest: bool = True,
        **style: Unpack[StyleOptions],
    ) -> None:
        if not (isinstance(speech, Speech) and isinstance(face, Face)):
            raise TalkheadError("Give a Speech (see Speech.read), then a Face (see Face.load).")
        chosen = Style(**style)
        self.face = face
        self.fps = check_range("fps", fps, MIN_FPS, MAX_FPS)
        speech = lengthen(speech, chosen)
        self.speech = at_rest(speech, 1 / self.fps) if rest else speech
        """What is said, after any lengthening and rest."""
        self._captions = captions

        def new_timeline() -> Timeline:
            timeline = Timeline(face.block, 1 / self.fps, idle, seed, sway)
            if captions is not False:
                from talkhead.speech.captions import CaptionTrack

                timeline.captions = CaptionTrack()
            timeline.express(expression, None)
            timeline.add(self.speech, 0.0, chosen)
            return timeline

        # The first is made now, so that bad options are refused now.
        self._timelines = chain([new_timeline()], iter(new_timeline, None))
        if captions is not False and not self.speech.words:
            warnings.warn(NO_WORDS, TalkheadWarning, stacklevel=2)

    def __len__(self) -> int:
        return max(math.ceil(round(self.speech.duration * self.fps, 6)), 1)

    def poses(self) -> Iterator[tuple[float, Pose]]:
        """Each frame's time and pose, with no pixels drawn."""
        pose_at, fps = next(self._timelines).pose, self.fps
        for number in range(len(self)):
            time = number / fps
            yield time, pose_at(time)

    def frames(self, copy: bool = True, holding: bool = False) -> Iterator[Frame]:
        """Each frame. Unless `copy` is set, its pixels last only until the next is drawn.

        With `holding`, the head rests between short moves, so that most frames change little.
        """
        renderer, timeline = Renderer(self.face, self._captions), next(self._timelines)
        captions = timeline.captions
        for number in range(len(self)):
            time = number / self.fps
            pose = timeline.pose(time, holding)
            yield renderer.draw(pose, time, copy, captions.at(time) if captions else None)


def animate(
    speech: Speech,
    face: Face,
    fps: float = 30,
    *,
    copy: bool = True,
    holding: bool = False,
    **options: Unpack[Options],
) -> Iterator[Frame]:
    """The frames of `face` saying `speech`. Frame n shows the time n / fps.

    Each frame owns its pixels. With `copy=False` they are a read-only view that the next frame
    overwrites, which is faster. With `holding`, the head rests between short moves.
    """
    return Animation(speech, face, fps, rest=False, **options).frames(copy, holding)


def poses(
    speech: Speech, face: Face, fps: float = 30, **options: Unpack[Options]
) -> Iterator[tuple[float, Pose]]:
    """The times and poses that `animate` would draw, for servos and measurements."""
    return Animation(speech, face, fps, rest=False, **options).poses()
