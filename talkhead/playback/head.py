"""A face that speaks whatever it is given, as time passes."""

import threading
import time
from collections.abc import Callable, Iterable
from typing import Any

from talkhead.errors import TalkheadError, check_range, check_type
from talkhead.face.face import Face
from talkhead.motion.pose import Pose
from talkhead.motion.style import Style
from talkhead.motion.timeline import MAX_FPS, MIN_FPS, Timeline
from talkhead.playback.events import Event, Trouble
from talkhead.playback.schedule import Schedule
from talkhead.playback.speaker import Speaker
from talkhead.playback.utterance import OPEN_TIMEOUT, Utterance
from talkhead.render.frame import Frame
from talkhead.render.renderer import Captions, Renderer
from talkhead.speech.captions import Caption, CaptionTrack
from talkhead.speech.speech import Speech


class Head:
    """A live face. Any thread may call it, and its properties only read.

    Your loop must call `frame`, `pose` or `events`, which keep the sound supplied.

    Time comes from `speaker`, or else from `clock` (seconds; `time.monotonic` by default), and then
    nothing is heard. `fps` is how often you mean to draw, which sets how long the lips stay shut
    for p, b and m. `max_queued` bounds the seconds of speech that may wait. The other keywords are
    those of `animate`, and each utterance can override those of style, such as `clear`.
    """

    def __init__(
        self,
        face: Face,
        speaker: Speaker | None = None,
        *,
        clock: Callable[[], float] | None = None,
        fps: float = 30,
        idle: float = True,
        sway: float | None = None,
        seed: int = 0,
        expression: str = "neutral",
        captions: Captions = False,
        max_queued: float = 600,
        **style: Any,
    ) -> None:
        check_type(face, Face, "A Head needs a Face (see Face.load)")
        if speaker is not None:
            check_type(speaker, Speaker, "A Head's second argument is a Speaker")
        if clock is not None and not callable(clock):
            raise TalkheadError("A clock is a function that gives seconds, such as time.monotonic.")
        if speaker is not None and clock is not None:
            raise TalkheadError("Give a Head a speaker or a clock, not both: a speaker is a clock.")
        self.face = face
        self.speaker = speaker
        self.style = Style(**style)
        self.expression = expression
        """The last that `express` was given."""
        interval = 1 / check_range("fps", fps, MIN_FPS, MAX_FPS)
        self._timeline = Timeline(face.block, interval, idle, seed, sway)
        self._timeline.express(expression, None)
        self._timeline.captions = self._captions = CaptionTrack()
        self.captions = captions is not False
        """Whether they are drawn in the picture."""
        limit = check_range("max_queued", max_queued, 1, 24 * 3600)
        self._schedule = Schedule(self._timeline, speaker, clock or time.monotonic, limit)
        self._lock, self._update = self._schedule.lock, self._schedule.update
        self._left_open: Utterance | None = None
        self._drawing = threading.Lock()
        self._renderer = Renderer(face, captions)

    def say(
        self, speech: Speech | Iterable[Speech], *, more: bool = False, **style: Any
    ) -> Utterance:
        """Queue one Speech and return, or queue an iterable's chunks as it gives them.

        An iterable runs on the calling thread, until it ends or is interrupted. With `more`, the
        next `say` continues this utterance. Raises QueueFullError at the limit.
        """
        with self._lock:
            reply, self._left_open = self._left_open, None
        if reply is None or reply.finished or reply.state in ("ended", "cancelled"):
            reply = self.begin(**style)
        elif style:
            reply.style = self.style.changed(**style)
        try:
            reply.say(speech, more=more)
        finally:
            if more:
                reply.give_way(after=OPEN_TIMEOUT)
                self._left_open = reply
        return reply

    def begin(self, *, interrupt: bool = False, **style: Any) -> Utterance:
        """Take the next place in the queue, for chunks that are yet to be made.

        With `interrupt`, its first chunk stops all the utterances before it.
        """
        utterance = Utterance(self._schedule, self.style.changed(**style), interrupt)
        self._schedule.append(utterance)
        return utterance

    def interrupt(self) -> Event | None:
        """Fade the sound, ease the mouth to rest and drop all that waits or is yet to arrive.

        Gives the current utterance's event, with the words and seconds heard; None if idle.
        """
        return next(iter(self._schedule.cancel(lambda _: True)), None)

    def report(self, kind: Trouble, text: str, utterance: Utterance | None = None) -> None:
        """Give an event of your own, such as an "error" in a voice's thread."""
        self._schedule.report(kind, text, utterance)

    def express(self, name: str, amount: float = 1.0) -> None:
        """Blend into an expression, such as "happy" or "neutral", by an amount from 0 to 1."""
        with self._lock:
            self._timeline.express(name, self._update(), amount)
            self.expression = name

    @property
    def state(self) -> str:
        """The last that `set_state` was given, or "idle" once speech has ended thought or sleep."""
        return self._timeline.state

    def set_state(self, name: str) -> None:
        """Show that the face is "idle", "listening", "thinking" or "asleep", when it is silent."""
        with self._lock:
            self._timeline.set_state(name, self._update())

    def look(self, x: float | None, y: float = 0.0) -> None:
        """Turn the eyes, then the head, from -1 to 1 right and up in the picture. None lets go."""
        target = None if x is None else (check_range("x", x, -1, 1), check_range("y", y, -1, 1))
        with self._lock:
            self._timeline.look(target, self._update())

    def nod(self) -> None:
        """Say yes."""
        with self._lock:
            self._timeline.gesture("nod", self._update())

    def shake(self) -> None:
        """Say no."""
        with self._lock:
            self._timeline.gesture("shake", self._update())

    def laugh(self) -> None:
        """Laugh, with no sound."""
        with self._lock:
            self._timeline.gesture("laugh", self._update())

    def pose(self) -> Pose:
        """The pose at this instant, without drawing it."""
        self._schedule.refill()
        with self._lock:
            return self._timeline.pose(self._update())

    def frame(self, *, copy: bool = True, holding: bool = False) -> Frame:
        """Draw this instant. Without `copy`, the pixels are valid only until the next call.

        With `holding`, the head rests between short moves, so that most frames change little.
        """
        self._schedule.refill()
        with self._drawing:
            with self._lock:
                now = self._update()
                pose, caption = self._timeline.pose(now, holding), self._captions.at(now)
            return self._renderer.draw(pose, now, copy, caption)

    def events(self) -> list[Event]:
        """Take the events since the last call, oldest first."""
        self._schedule.refill()
        with self._lock:
            self._update()
            events = list(self._schedule.events)
            self._schedule.events.clear()
            return events

    @property
    def caption(self) -> Caption | None:
        """The sentence that is being spoken, and its current word."""
        with self._lock:
            return self._captions.at(self.time)

    @property
    def time(self) -> float:
        """Seconds on this head's clock. It never runs backwards."""
        return self._schedule.time

    @property
    def speaking(self) -> bool:
        """Whether any utterance has yet to end."""
        return self._schedule.busy

    @property
    def queued(self) -> float:
        """Seconds of speech that have been given and not yet heard."""
        return self._schedule.queued()
