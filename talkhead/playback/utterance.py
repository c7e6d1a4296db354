"""One reply of a Head."""

from collections import deque
from collections.abc import Callable, Iterable
from math import inf
from typing import TYPE_CHECKING, Literal, NamedTuple, Self

from talkhead.errors import SpeechError, TalkheadError
from talkhead.motion.clear import lengthen
from talkhead.motion.style import Style
from talkhead.motion.timeline import check_phone_rate
from talkhead.speech.speech import Speech

if TYPE_CHECKING:
    from talkhead.playback.schedule import Schedule

OPEN_TIMEOUT = 10.0
"""Seconds of silence that end an utterance which nobody is bound to finish."""

# A head's clock need not keep the system's time.
_LONGEST_WAIT = 0.1
_NO_MORE = object()
# A chunk's phones and sound seldom end together. Within a sample, they are meant to; within
# a label's rounding, the sound decides where the next chunk starts.
_SAME_END, _ROUNDED_END = 0.0002, 0.02


class Chunk(NamedTuple):
    """A piece of an utterance. The next one starts `length` seconds after it."""

    speech: Speech
    style: Style
    more: bool
    length: float


class Utterance:
    """One reply, which may arrive in chunks. As a context manager, it finishes on leaving."""

    def __init__(self, schedule: "Schedule", style: Style, interrupts: bool) -> None:
        self.id = 0
        """Counts up from 1, and marks this utterance's events."""
        self.cancelled = False
        """Whether it has been stopped, or the head interrupted, so that it takes no more."""
        self.moves_face = True
        """False for sound that is not speech, such as a chime."""
        self.is_filler = False
        """Whether any later utterance stops it."""
        self._schedule, self._has_stopped_earlier = schedule, False
        # The rest is shared with the schedule, under its lock.
        self.style, self.interrupts, self.finished = style, interrupts, False
        self.starts_at = self.ends_at = inf
        self.chunks: deque[Chunk] = deque()
        """Those that have no time yet. They last `untimed` seconds."""
        self.untimed = self.gather_until = self.fed_at = 0.0
        self.timeout = self.timeout_if_others_wait = inf
        self.refill: Callable[[float], None] | None = None

    @property
    def state(self) -> Literal["waiting", "playing", "ended", "cancelled"]:
        """Where it stands at this instant."""
        if self.cancelled:
            return "cancelled"
        now = self._schedule.time
        return "ended" if now >= self.ends_at else "playing" if now >= self.starts_at else "waiting"

    @property
    def queued(self) -> float:
        """Seconds until all that it has been given is heard, with any speech before it."""
        return self._schedule.queued(self)

    @property
    def spare(self) -> float:
        """Seconds within which the next chunk must come, to follow the last with no gap."""
        return self._schedule.spare + self.untimed

    def say(
        self, speech: Speech | Iterable[Speech], *, more: bool = False, ahead: float = inf
    ) -> None:
        """Add one Speech, or an iterable's chunks until cancelled. Then finish, unless `more`.

        With `ahead`, it waits before each chunk while more than so many seconds are queued.
        """
        try:
            if isinstance(speech, Iterable) and not isinstance(speech, str | bytes):
                chunks = iter(speech)
                while self.wait(ahead) and (chunk := next(chunks, _NO_MORE)) is not _NO_MORE:
                    self._add(chunk, more=True)
            else:
                self._add(speech, more)
        finally:
            if not more:
                self.finish()

    def wait(self, left: float = 0.0) -> bool:
        """Block until at most `left` seconds are queued. Gives False if it was cancelled."""
        schedule = self._schedule
        while True:
            schedule.refill()
            with schedule.lock:
                schedule.update()
                if (excess := self.queued - left) <= 0:
                    return not self.cancelled
                schedule.lock.wait(min(excess, _LONGEST_WAIT))

    def finish(self) -> None:
        """Say that no more chunks follow, so that the next utterance may start."""
        with self._schedule.lock:
            # `refill` refers back to us, which would keep a Listener until a full collection.
            self.finished, self.refill = True, None
            self._schedule.update()

    def stop(self) -> None:
        """Interrupt this utterance alone, be it playing or waiting. The others move up."""
        self._schedule.cancel(lambda utterance: utterance is self)

    def withdraw(self) -> None:
        """Give up its place with no event, as if it had never been begun."""
        self._schedule.cancel(lambda utterance: utterance is self, quietly=True)

    def stop_earlier(self) -> None:
        """Stop those that it is to interrupt, without waiting for its first chunk."""
        if not (self._has_stopped_earlier or self.cancelled):
            self._has_stopped_earlier = True
            self._schedule.cancel(
                lambda one: one.id < self.id and (self.interrupts or one.is_filler)
            )

    def give_way(self, after: float = 2.0) -> None:
        """End whenever the chunks stall: for 10 s, or for `after` s if another utterance waits.

        This is for a sender that may vanish. A chunk that comes after all goes on with a new `id`.
        """
        with self._schedule.lock:
            self.timeout, self.timeout_if_others_wait = OPEN_TIMEOUT, after
            self._schedule.keep_open(self)
            self._schedule.update()

    def gather(self, seconds: float, refill: Callable[[float], None]) -> None:
        """Make ready for chunks that come in real time, from a maker that holds some back.

        If nothing is playing, they first gather for so many seconds. The head's loop then keeps
        calling `refill` with the time, and it should say the rest before the sound runs out.
        """
        with self._schedule.lock:
            now = self._schedule.keep_open(self)
            if not (self.starts_at < inf and self._schedule.spare):
                self.gather_until = now + seconds
            self.refill = refill

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.finish()

    def _add(self, speech: object, more: bool) -> None:
        if not isinstance(speech, Speech):
            raise SpeechError(
                f"A Head says Speech, not {type(speech).__name__}. "
                "Make it with Speech.read, Speech.from_text or speak."
            )
        check_phone_rate(speech.phones)
        speech = lengthen(speech, self.style)
        with self._schedule.lock:
            if self.cancelled:
                return
            if self.finished:
                raise TalkheadError("This utterance is finished. Pass more=True to keep it open.")
            self.stop_earlier()
            self._schedule.add(self, Chunk(speech, self.style, more, _length(speech, more)))


def _length(speech: Speech, more: bool) -> float:
    if more and speech.audio is not None and speech.phones:
        phones, sound = speech.phones[-1].end, speech.audio.duration
        if abs(phones - sound) <= _ROUNDED_END:
            return phones if abs(phones - sound) <= _SAME_END else sound
    return speech.duration
