"""The order of speaking: which chunk starts when, and the events that follow from it."""

import threading
from collections import deque
from collections.abc import Callable
from functools import partial
from math import inf
from typing import NamedTuple
from weakref import WeakSet

from talkhead.errors import SpeechError, TalkheadError
from talkhead.motion.timeline import LOOK_AHEAD, Timeline
from talkhead.playback.events import Event, Trouble, events_in
from talkhead.playback.speaker import Speaker
from talkhead.playback.utterance import Chunk, Utterance
from talkhead.speech.phones import SILENCE, RestOfWord

MAX_UTTERANCES, MAX_CHUNKS = 1_000, 10_000
MAX_EVENTS = 4096
"""How many unread events are kept. Older ones are dropped."""

_MAX_WORDS_KEPT = 10_000
# The lips must be in place before the first sound, or an opening p would never close.
_LEAD_IN = 0.1
# So many seconds in hand show that a sender is ahead of real time.
_AMPLE = 0.5
# The timeline cannot take back one utterance among others, so it is given each only this early.
_NOTICE = LOOK_AHEAD + 0.01


class QueueFullError(TalkheadError):
    """Too much speech is waiting. Try again when some has been said."""


class _Timed(NamedTuple):
    """A chunk that has been given its start."""

    start: float
    utterance: Utterance
    chunk: Chunk


class _Call(NamedTuple):
    """A call to the timeline, which is made at `time` and given that time."""

    time: float
    utterance: Utterance
    make: Callable[[float], None]


class Schedule:
    """A head's utterances in order. Time comes from `speaker` if there is one, or else `clock`."""

    def __init__(
        self, timeline: Timeline, speaker: Speaker | None, clock: Callable[[], float], limit: float
    ) -> None:
        self.lock = threading.Condition()
        """Guards this, the utterances and the timeline. It is notified when one ends."""
        self.events: deque[Event] = deque(maxlen=MAX_EVENTS)
        self._timeline, self._speaker, self._limit = timeline, speaker, limit
        self._clock, self._zero = (speaker.time, 0.0) if speaker else (clock, clock())
        self._now = self._timed_until = 0.0
        self._last_id = self._last_id_on_timeline = 0
        self._queue: deque[Utterance] = deque()
        self._open: deque[Utterance] = deque()
        """The end of the queue, from the first utterance that may yet be given more."""
        self._timed_out: WeakSet[Utterance] = WeakSet()
        self._timed: deque[_Timed] = deque()
        self._calls: deque[_Call] = deque()
        self._future_events: deque[Event] = deque()
        # What has been heard of the first utterance in the queue.
        self._words: deque[str] = deque(maxlen=_MAX_WORDS_KEPT)
        self._seconds = 0.0
        self._sound_problem: str | None = None
        if speaker is not None:
            # An earlier head's sound would play on under this one's lips.
            speaker.stop()

    @property
    def time(self) -> float:
        """Seconds on the clock. They never run backwards."""
        with self.lock:
            self._now = max(self._now, self._clock() - self._zero)
            return self._now

    @property
    def busy(self) -> bool:
        """Whether any utterance has yet to end."""
        with self.lock:
            return bool(self._queue) and self.time < max(each.ends_at for each in self._queue)

    @property
    def spare(self) -> float:
        """Seconds for which the timed chunks will keep the card supplied."""
        return max(self._timed_until - self._soonest(self.time, joining=True), 0.0)

    def queued(self, last: Utterance | None = None) -> float:
        """Seconds of speech still to be heard: in all, or as far as the end of `last`."""
        with self.lock:
            if last is not None and last not in self._open:
                return 0.0 if last.cancelled else max(last.ends_at - self.time, 0.0)
            untimed = sum(each.untimed for each in self._open if not last or each.id <= last.id)
            return max(self._timed_until - self.time, 0.0) + untimed

    def report(self, kind: Trouble, text: str = "", utterance: Utterance | None = None) -> None:
        """Give an event at this instant."""
        with self.lock:
            self.events.append(Event(kind, self.time, utterance.id if utterance else None, text))

    def append(self, utterance: Utterance) -> None:
        """Give an utterance the next id, and the last place in the queue."""
        with self.lock:
            self.update()
            if not utterance.interrupts:
                self._check_room(self.queued(), len(self._queue))
            self._last_id += 1
            utterance.id, utterance.starts_at, utterance.ends_at = self._last_id, inf, inf
            self._queue.append(utterance)
            self._open.append(utterance)

    def keep_open(self, utterance: Utterance) -> float:
        """Restart an utterance's timeout, or queue it again if that has passed. Gives the time."""
        now = self.update()
        if utterance in self._timed_out and not utterance.finished:
            self.append(utterance)
            self._timed_out.remove(utterance)
        utterance.fed_at = now
        return now

    def add(self, utterance: Utterance, chunk: Chunk) -> None:
        """Append a chunk to an utterance that is neither finished nor cancelled."""
        self.keep_open(utterance)
        self._check_room(utterance.queued)
        utterance.chunks.append(chunk)
        utterance.untimed += chunk.length
        utterance.finished = not chunk.more
        self.update()

    def cancel(self, is_meant: Callable[[Utterance], bool], quietly: bool = False) -> list[Event]:
        """Drop some utterances, and have the others move up. Gives an event for each."""
        with self.lock:
            now = self.update()
            may_resume = (each for each in self._timed_out if not each.finished)
            for utterance in filter(is_meant, [*self._queue, *may_resume]):
                utterance.cancelled, utterance.refill = True, None
                utterance.chunks.clear()
                self._timed_out.discard(utterance)
            dropped = [utterance for utterance in self._queue if utterance.cancelled]
            if not dropped:
                return []
            events = [Event("interrupted", now, utterance.id) for utterance in dropped]
            if dropped[0] is self._queue[0]:
                heard_until = self._speaker.stop() if self._speaker else now
                events[0] = self._with_what_was_heard(events[0], heard_until)
            self._take_back(dropped[0], now)
            self.events.extend([] if quietly else events)
            self.update()
            self.lock.notify_all()
            return events

    def refill(self) -> None:
        """Let the stream that is playing add what it holds. The caller must not hold `lock`."""
        with self.lock:
            first = self._open[0] if self._open else None
            if first is None or (refill := first.refill) is None or _is_gathering(first, self.time):
                return
        try:
            refill(self.time)
        except TalkheadError as error:
            self.report("error", str(error), first)

    def update(self) -> float:
        """Do all that has fallen due, and give the time. The caller holds `lock`."""
        now = self.time
        while self._open and self._time_chunks(self._open[0], now):
            self._close(self._open.popleft(), now)
        while self._calls and self._calls[0].time <= now:
            time, utterance, make = self._calls.popleft()
            self._last_id_on_timeline = utterance.id
            make(time)
        while self._future_events and self._future_events[0].time <= now:
            self._give(self._future_events.popleft())
        while self._timed and self._timed[0].start + self._timed[0].chunk.length <= now:
            self._seconds += self._timed.popleft().chunk.length
        if self._speaker is not None:
            self._update_speaker(self._speaker)
        return now

    def _check_room(self, queued: float, utterances: int = 0) -> None:
        if queued >= self._limit:
            raise QueueFullError(
                f"{queued:.0f} s of speech are waiting, and the limit is {self._limit:g} s. "
                "Wait until some has been said, or interrupt."
            )
        if utterances >= MAX_UTTERANCES:
            raise QueueFullError(f"{MAX_UTTERANCES} utterances are waiting. Wait, or interrupt.")
        if len(self._timed) + sum(len(each.chunks) for each in self._open) >= MAX_CHUNKS:
            raise QueueFullError(f"{MAX_CHUNKS:,} chunks are waiting. Wait, or send longer ones.")

    def _time_chunks(self, utterance: Utterance, now: float) -> bool:
        """Give its chunks their starts, and tell whether the next utterance may follow."""
        if not _is_gathering(utterance, now):
            while utterance.chunks:
                self._time_chunk(utterance, utterance.chunks.popleft(), now)
            utterance.untimed = 0.0
        timeout = utterance.timeout_if_others_wait if len(self._open) > 1 else utterance.timeout
        utterance.ends_at = max(utterance.fed_at, self._timed_until) + timeout
        return utterance.finished or now >= utterance.ends_at

    def _time_chunk(self, utterance: Utterance, chunk: Chunk, now: float) -> None:
        speech, style, more, length = chunk
        is_first, start = utterance.starts_at == inf, self._soonest(now)
        if self._timed_until > self._soonest(now, joining=not is_first):
            start = self._timed_until
        elif speech.phones and speech.phones[0].ipa != SILENCE:
            start = max(start, now + _LEAD_IN)
        self._timed.append(_Timed(start, utterance, chunk))
        self._timed_until = start + length
        if is_first:
            utterance.starts_at = start
            self._future_events.append(Event("start", start, utterance.id))
        self._future_events += events_in(speech, start, length, utterance.id)
        if self._speaker is not None and speech.audio is not None:
            self._speaker.play(speech.audio, start)
        if utterance.moves_face:
            due = max(utterance.starts_at - _NOTICE, now)
            self._call(due, utterance, partial(self._timeline.add, speech, start, style, more))

    def _close(self, utterance: Utterance, now: float) -> None:
        if not utterance.finished:
            self._timed_out.add(utterance)
        utterance.ends_at = max(self._timed_until, now)
        self._future_events.append(Event("end", utterance.ends_at, utterance.id))
        self._call(now, utterance, lambda _: self._timeline.end_utterance())

    def _call(self, time: float, utterance: Utterance, make: Callable[[float], None]) -> None:
        time = max(time, self._calls[-1].time) if self._calls else time
        self._calls.append(_Call(time, utterance, make))

    def _give(self, event: Event) -> None:
        if isinstance(event.text, RestOfWord) and self._words:
            self._words[-1] += event.text
        elif event.kind == "word":
            self._words.append(event.text)
        elif event.kind == "end":
            event = self._with_what_was_heard(event, inf)
            self._queue.popleft()
            self.lock.notify_all()
        self.events.append(event)

    def _with_what_was_heard(self, event: Event, until: float) -> Event:
        """Take away the words and seconds of the first utterance, as far as `until`."""
        while self._timed and self._timed[0].utterance is self._queue[0]:
            start, _, chunk = self._timed.popleft()
            self._seconds += min(max(until - start, 0.0), chunk.length)
        event = event._replace(text=" ".join(self._words), duration=self._seconds)
        self._words.clear()
        self._seconds = 0.0
        return event

    def _take_back(self, first: Utterance, now: float) -> None:
        """Drop the cancelled utterances. Those that follow the `first` are to be timed again."""
        earlier = [each for each in self._queue if each.id < first.id]
        later = [each for each in self._queue if each.id > first.id and not each.cancelled]
        if not (self._open and self._open[0].id < first.id):
            cut = max(earlier[-1].ends_at, now) if earlier else now
            self._cut(first, cut)
        for utterance in later:
            utterance.starts_at = utterance.ends_at = inf
        self._queue = deque(earlier + later)
        self._open = deque([each for each in self._open if each.id < first.id] + later)

    def _cut(self, first: Utterance, time: float) -> None:
        while self._timed and self._timed[-1].utterance.id >= first.id:
            _, utterance, chunk = self._timed.pop()
            if not utterance.cancelled:
                utterance.chunks.appendleft(chunk)
                utterance.untimed += chunk.length
        while self._calls and self._calls[-1].utterance.id >= first.id:
            self._calls.pop()
        while self._future_events and (self._future_events[-1].utterance or 0) >= first.id:
            self._future_events.pop()
        if self._last_id_on_timeline >= first.id:
            self._call(time, first, self._timeline.cut)
        if self._speaker is not None and self._timed_until > time:
            self._speaker.stop(time)
        self._timed_until = time

    def _update_speaker(self, speaker: Speaker) -> None:
        try:
            speaker.update()
        except SpeechError as error:
            self.report("error", str(error))
        problem = speaker.problem
        if (problem is None) != (self._sound_problem is None):
            self.report("sound_lost" if problem else "sound_restored", problem or "")
        self._sound_problem = problem

    def _soonest(self, now: float, joining: bool = False) -> float:
        return now if self._speaker is None else max(now, self._speaker.earliest(joining))


def _is_gathering(utterance: Utterance, now: float) -> bool:
    return now < utterance.gather_until and not utterance.finished and utterance.untimed < _AMPLE
