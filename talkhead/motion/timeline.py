"""Python's hold on one of the engine's heads: from speech and orders to poses, offline and live."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from ctypes import byref, c_int64
from functools import partial
from heapq import merge
from math import inf
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from talkhead.errors import SpeechError, TalkheadError, check_range
from talkhead.kernels import layout
from talkhead.kernels.blocks import Block, checked, numbers, open_head
from talkhead.kernels.common import TICKS
from talkhead.kernels.listen.layout import MEMORY_SECONDS
from talkhead.kernels.loader import entry
from talkhead.kernels.motion import layout as at
from talkhead.kernels.motion.layout import LOOK_AHEAD as LOOK_AHEAD
from talkhead.kernels.motion.layout import SETTLE as SETTLE
from talkhead.motion.gestures import to_ticks
from talkhead.motion.movement import manner_of
from talkhead.motion.packing import pack, spans
from talkhead.motion.pose import Pose
from talkhead.motion.style import Style, check_choice
from talkhead.pose_layout import ONE
from talkhead.speech.audio import Audio, Samples, to_pcm
from talkhead.speech.phones import SILENCE, Phone
from talkhead.speech.speech import Speech

if TYPE_CHECKING:
    from talkhead.speech.captions import CaptionTrack

EXPRESSION_NAMES, STATES = at.MOODS, at.STATES
MIN_FPS, MAX_FPS = 1, 240
MAX_TIME = 4e9
MAX_PHONES_A_SECOND = 1000

# All in seconds. The engine is given each thing this long before it is shown.
_LEAD = 0.6
# A sound card's clock may place a chunk this much too early.
_JITTER = 0.05
# The ear answers for the end of a sound only when it is told that it has ended.
_LAST_CALL = 0.2
_RETRY = 0.05


class _Step(NamedTuple):
    """Handing the engine a part of a speech or of its sound, which starts at `time`."""

    time: float
    take: Callable[[], int | None]


class Timeline:
    """Speech placed in time, and the pose at each instant. Times are in seconds, and never go back.

    `interval` is the time between frames, for which a closure is held. `idle` scales how often
    the eyes move, and `sway` how far the head does. It is not safe across threads.
    """

    def __init__(
        self,
        face: Block[layout.Face],
        interval: float,
        idle: float = 1.0,
        seed: int = 0,
        sway: float | None = None,
    ) -> None:
        self._face, self.head = face, open_head(face)
        self.head.manner = manner_of(interval, idle, sway, seed)
        self.captions: CaptionTrack | None = None
        """Set it, and it is given the words of all speech."""
        self._head, self._values = byref(self.head), numbers(self.head.pose, np.int32)
        self._tick, self._advance = c_int64(), entry("advance")
        self._waiting: deque[Iterator[_Step]] = deque()
        self._step: _Step | None = None
        self._sound_ends = self._due = inf
        self._start = self._end = self._wanted = -inf
        self._is_open = self._holding = False
        self._being_read: Block[layout.Speech] | None = None

    @property
    def state(self) -> str:
        """One of STATES."""
        return STATES[self.head.motion.orders.state]

    def add(
        self,
        speech: Speech,
        start: float,
        style: Style,
        more: bool = False,
        now: float | None = None,
    ) -> None:
        """Place speech at `start`, after all that came before. `more`: the utterance goes on.

        A live caller gives `now`. If the speech comes less than LOOK_AHEAD after that, any change
        that it makes to the mouth is eased in.
        """
        if _check_time(start) < self._start - _JITTER:
            raise TalkheadError("Speech must be added to a timeline in order of time.")
        check_phone_rate(speech.phones)
        if now is not None:
            self._go_to(now)
        self._start = start = max(start, self._start)
        self._end, self._is_open = start + speech.duration, more
        self._queue(speech, start, style, more)
        if self.captions is not None:
            self.captions.forget(-inf if now is None else now)
            self.captions.add(speech.words, start, more)
        if any(phone.ipa != SILENCE for phone in speech.phones):
            self._order(at.WAKE)

    def end_utterance(self) -> None:
        """Say that nothing follows the last speech after all."""
        if self._is_open:
            self._is_open = False
            self._queue(Speech(()), self._end, Style(), False)
        if self.captions is not None:
            self.captions.add((), 0.0, False)

    def pose(self, time: float, holding: bool | None = None) -> Pose:
        """The pose at `time`. It is the caller's to keep.

        From a pose with `holding` on, the head rests between short moves, so less is redrawn.
        """
        if holding is not None and holding != self._holding:
            self._holding = holding
            self._order(at.HOLD, holding)
        self._go_to(time)
        return Pose(self._values.copy())

    def cut(self, time: float) -> None:
        """Drop all speech from `time` on, and ease to rest."""
        self._go_to(time)
        checked(entry("stop")(self._head))
        self._waiting.clear()
        self._step, self._sound_ends, self._due = None, inf, inf
        self._start, self._is_open, self._being_read = -inf, False, None
        if self.captions is not None:
            self.captions.cut(time)

    def express(self, name: str, time: float | None, amount: float = 1.0) -> None:
        """Blend into an expression from `time` on. With no time, a new head starts in it."""
        check_choice("The expression", name, EXPRESSION_NAMES)
        amount = check_range("The expression's amount", amount, 0, 1)
        self._order(at.EXPRESS, EXPRESSION_NAMES.index(name), round(amount * ONE), time)

    def set_state(self, name: str, time: float) -> None:
        """Take up one of STATES. Speech shows over it, and new speech ends thinking and sleep."""
        check_choice("The state", name, STATES)
        self._order(at.STATE, STATES.index(name), time=time)

    def look(self, target: tuple[float, float] | None, time: float) -> None:
        """Look at a point, from -1 to 1 right and up. None lets go."""
        x, y = target or (0, 0)
        self._order(at.LOOK if target else at.LOOK_BACK, round(x * ONE), round(y * ONE), time)

    def gesture(self, name: str, time: float) -> None:
        """Do a "nod", a "shake" or a "laugh"."""
        self._order(at.ORDERS.index(name), time=time)

    def _order(self, order: int, x: int = 0, y: int = 0, time: float | None = None) -> None:
        if time is not None:
            self._go_to(time)
        checked(entry("order")(self._head, order, x, y))

    def _go_to(self, time: float) -> None:
        if not -MAX_TIME <= time <= MAX_TIME:
            _check_time(time)
        if self._due <= time:
            self._catch_up(time)
        self._tick.value = to_ticks(time)
        self._advance(self._head, self._tick)

    def _queue(self, speech: Speech, start: float, style: Style, more: bool) -> None:
        self._waiting.append(self._steps(speech, start, style, more))
        self._step = self._step or self._next_step()
        self._catch_up(self.head.now / TICKS)

    def _catch_up(self, time: float) -> None:
        """Take each step at its own time, so that no pose depends on which others were wanted."""
        self._wanted = time
        while True:
            step_due = self._step.time - _LEAD if self._step else inf
            self._due = min(step_due, self._sound_ends - _LAST_CALL)
            if self._due > time:
                return
            self._advance(self._head, c_int64(to_ticks(self._due)))
            if self._step is None or self._due < step_due:
                self._end_sound()
            elif self._step.take() == layout.WAIT:
                self._step = self._step._replace(time=self.head.now / TICKS + _LEAD + _RETRY)
            else:
                self._step = self._next_step()

    def _next_step(self) -> _Step | None:
        while self._waiting:
            if step := next(self._waiting[0], None):
                return step
            self._waiting.popleft()
        return None

    def _steps(self, speech: Speech, start: float, style: Style, more: bool) -> Iterator[_Step]:
        saying = (
            _Step(
                start + span[0], partial(self._say, pack(speech, style, more, start, span), start)
            )
            for span in spans(speech)
        )
        if speech.audio is None or speech.lips or style.motion == "keyframe":
            return saying
        hearing = self._hearing(speech.audio.fitted(speech.duration), start, more)
        return merge(saying, hearing, key=attrgetter("time"))

    def _hearing(self, audio: Audio, start: float, more: bool) -> Iterator[_Step]:
        rate, heard = audio.sample_rate, 0
        # Whatever plays or saves the sound reports its faults.
        with suppress(TalkheadError):
            for samples in audio.blocks(size=rate // 2):
                time, heard = start + heard / rate, heard + len(samples)
                yield _Step(time, partial(self._hear, samples, rate, time))
        if not more:
            yield _Step(start + heard / rate, self._end_sound)

    def _say(self, block: Block[layout.Speech], start: float) -> int:
        result = entry("say")(self._head, byref(block.header), block.size, c_int64(to_ticks(start)))
        if checked(result) == layout.OK:
            self._being_read = block
        return result

    def _hear(self, samples: Samples, rate: int, time: float) -> None:
        if abs(time - self._sound_ends) > _JITTER:
            self._end_sound()
        if time > self._wanted - MEMORY_SECONDS:
            sound = to_pcm(samples), len(samples), rate, c_int64(to_ticks(time))
            checked(entry("hear")(self._head, *sound))
            self._sound_ends = time + len(samples) / rate

    def _end_sound(self) -> None:
        entry("hear")(self._head, None, 0, 0, c_int64())
        self._sound_ends = inf


def _check_time(time: float) -> float:
    return check_range("A time", time, -MAX_TIME, MAX_TIME)


def check_phone_rate(phones: Sequence[Phone]) -> None:
    """Refuse speech so dense that it must be a mistake."""
    for index in range(MAX_PHONES_A_SECOND, len(phones), MAX_PHONES_A_SECOND):
        start = phones[index - MAX_PHONES_A_SECOND].start
        if phones[index].start - start < 1:
            raise SpeechError(
                f"The speech has more than {MAX_PHONES_A_SECOND} phones in the second after "
                f"{start:g} s. Check the unit of its times."
            )
