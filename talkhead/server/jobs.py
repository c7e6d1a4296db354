"""Each request's speech, fed to the head by a thread of its own."""

import asyncio
import threading
from collections.abc import Callable, Iterator
from contextlib import nullcontext, suppress
from queue import Empty, SimpleQueue
from typing import Any

from aiohttp import web

from talkhead.errors import TalkheadError
from talkhead.playback.feed import SOUND_AHEAD, start_feeding
from talkhead.playback.head import Head
from talkhead.playback.schedule import QueueFullError
from talkhead.server.clients import Json
from talkhead.server.commands import carry_out
from talkhead.server.fields import Claim, Fields
from talkhead.server.say import source_of, style_of
from talkhead.speech.load import Source

MAX_UTTERANCES = 64
POLL_SECONDS = 0.05
# What Python spends on each piece of a stream, so that tiny ones cannot slip under a limit.
_PIECE_BYTES = 64


class Jobs:
    """Starts jobs. `own` holds the server's voice and the like, for requests that name none."""

    def __init__(self, head: Head, own: Source) -> None:
        self.head, self.own = head, own
        self.claims: set[Claim] = set()
        """The bytes of all requests that are arriving, or have yet to be heard."""
        self.running: set[Job] = set()
        self.commands_taken = 0
        # Reading a long recording takes much memory and time, so few may do it at once.
        self.readers = threading.Semaphore(2)

    def start(self, fields: Fields, size: int = 0, is_stream: bool = False) -> "Job":
        """Take a place in the head's queue, for a request whose fields hold `size` bytes."""
        interrupts = fields.flag("interrupt")
        # Cancelled jobs take a moment to end, and must not keep out the next reply.
        waiting = 0 if interrupts else sum(not job.utterance.cancelled for job in self.running)
        if waiting >= MAX_UTTERANCES or len(self.running) >= 4 * MAX_UTTERANCES:
            raise QueueFullError(f"{MAX_UTTERANCES} utterances are waiting. Wait, or interrupt.")
        with Claim(self.claims) as trial:
            trial.add(size)
        job = Job(self, fields, size, is_stream)
        self.running.add(job)
        job.start()
        return job

    def command(self, name: str, fields: Fields) -> Json:
        """Carry out anything but speech."""
        answer = carry_out(self.head, name, fields)
        self.commands_taken += 1
        return answer


class Job(threading.Thread):
    """Only `run` and what it calls are on its own thread. The rest is on the event loop."""

    def __init__(self, jobs: Jobs, fields: Fields, size: int, is_stream: bool) -> None:
        super().__init__(name="voice", daemon=True)
        self._jobs, self._fields, self._is_stream = jobs, fields, is_stream
        self._waits = fields.flag("wait")
        self.utterance = jobs.head.begin(interrupt=fields.flag("interrupt"), **style_of(fields))
        self.claim = Claim(jobs.claims, size)
        self.takes_sound = "pcm" in fields
        self._accepted, self.over = asyncio.Event(), asyncio.Event()
        self._loop = asyncio.get_running_loop()
        self._pieces: SimpleQueue[bytes | str | None] = SimpleQueue()
        self._has_ended = False
        self._refusal: Exception | None = None

    def put(self, piece: bytes | str) -> None:
        """Add to its stream. At a limit that ends the stream, and raises."""
        if self._has_ended or self.over.is_set():
            return
        try:
            self.claim.add(len(piece) + _PIECE_BYTES)
        except web.HTTPError as error:
            self._jobs.head.report("error", f"The rest is not said. {error.text}", self.utterance)
            self.end()
            raise
        self._pieces.put(piece)

    def end(self) -> None:
        """Say that its stream is whole."""
        self._has_ended = True
        self._pieces.put(None)

    def abandon(self) -> None:
        """Its sender has vanished in the middle. What was sent far ahead must not block others."""
        self.end()
        self._loop.call_later(0 if self._waits else SOUND_AHEAD, self.utterance.stop)

    async def answer(self) -> Json:
        """Wait for as long as its client asked. One that hangs up on its wait stops the speech."""
        try:
            await (self.over if self._waits else self._accepted).wait()
        except asyncio.CancelledError:
            if self._waits:
                self.utterance.stop()
            raise
        if self._refusal is not None:
            raise self._refusal
        heard = {"interrupted": self.utterance.cancelled} if self._waits else {}
        return {"utterance": self.utterance.id, **heard}

    def run(self) -> None:
        """Check the request, say it, and wait until it has been heard."""
        try:
            say_rest = self._check()
        except Exception as error:
            self._refusal = error
            self.utterance.withdraw()
        else:
            self._on_loop(self._accepted.set)
            try:
                say_rest()
            except TalkheadError as error:
                self._refusal = error if self._waits else None
                self._jobs.head.report("error", str(error), self.utterance)
        finally:
            self.utterance.wait()
            self._on_loop(self._close)

    def _check(self) -> Callable[[], None]:
        # A request that interrupts cannot wait for the jobs that it is about to stop.
        with nullcontext() if self.utterance.interrupts else self._jobs.readers:
            if self.utterance.cancelled:
                return self.utterance.finish
            pieces = self._take_pieces() if self._is_stream else None
            return start_feeding(self.utterance, source_of(self._fields, self._jobs.own, pieces))

    def _take_pieces(self) -> Iterator[Any]:
        while not self.utterance.cancelled:
            with suppress(Empty):
                if (piece := self._pieces.get(timeout=POLL_SECONDS)) is None:
                    return
                # Text is small, so it counts until the end, as a whole body does.
                if isinstance(piece, bytes):
                    self.claim.freed += len(piece) + _PIECE_BYTES
                yield piece

    def _on_loop(self, call: Callable[[], object]) -> None:
        with suppress(RuntimeError):  # The server has stopped.
            self._loop.call_soon_threadsafe(call)

    def _close(self) -> None:
        self._jobs.running.remove(self)
        self._jobs.claims.remove(self.claim)
        self._accepted.set()
        self.over.set()
