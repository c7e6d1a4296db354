"""The HTTP server, on a thread of its own so that no client can hold up the face."""

import asyncio
import logging
import os
import threading
from collections.abc import Coroutine, Iterable
from typing import Any, Self

from aiohttp import web
from aiohttp.http_exceptions import HttpProcessingError

from talkhead.errors import TalkheadError, printable
from talkhead.playback.events import Event
from talkhead.server.clients import Clients
from talkhead.server.guard import Guard
from talkhead.server.jobs import Jobs
from talkhead.server.picture_feed import Pictures
from talkhead.server.routes import Routes

IDLE_SECONDS = 15.0
"""A connection that sends no whole request for this long is closed."""

MAX_CONNECTIONS = 512
"""Well under the usual 1,024 open files, without which the sound and the voices would fail."""

# The words of a streamed sound can come only in its query.
_MAX_ADDRESS_BYTES = 32 * 1024

_log = logging.getLogger(__name__)
# A malformed request gets its 400. It is no fault of ours, and worth no traceback.
_log.addFilter(
    lambda record: not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError))
)


class Service:
    """Serves a head, which must have a speaker, for the length of a `with` block.

    The caller's loop takes the head's events, and hands them to `publish`.
    """

    def __init__(self, jobs: Jobs, pictures: Pictures, guard: Guard, host: str, port: int) -> None:
        self._head, self._host, self.port = jobs.head, host, port
        self._clients = Clients()
        self._runner = web.AppRunner(
            Routes(jobs, self._clients).application(guard, pictures),
            access_log=None,
            logger=_log,
            handler_cancellation=True,
            auto_decompress=False,
            max_line_size=_MAX_ADDRESS_BYTES,
            keepalive_timeout=IDLE_SECONDS,
            shutdown_timeout=0.05,
        )
        self._listener: asyncio.Server | None = None
        self._tasks: list[asyncio.Task[None]] = []
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="http", daemon=True)

    @property
    def url(self) -> str:
        """The page's address."""
        host = f"[{self._host}]" if ":" in self._host else self._host
        return f"http://{host}:{self.port}/"

    def publish(self, events: Iterable[Event]) -> None:
        """Pass on events. It never waits."""
        for event in events:
            self._loop.call_soon_threadsafe(self._clients.report, event)

    def run_beside(self, work: Coroutine[Any, Any, None]) -> None:
        """Run something on the server's thread, until the server stops."""
        self._loop.call_soon_threadsafe(lambda: self._tasks.append(asyncio.create_task(work)))

    def __enter__(self) -> Self:
        self._thread.start()
        try:
            self._run(self._listen())
        except (OSError, UnicodeError) as cause:
            self.__exit__()
            number = getattr(cause, "errno", None) or 0
            raise TalkheadError(
                f"Cannot listen on {printable(self.url, 120)}: "
                f"{os.strerror(number) if number > 0 else cause}. Try another --port or --host."
            ) from cause
        return self

    def __exit__(self, *_: object) -> None:
        self._run(self._stop())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _run(self, work: Coroutine[Any, Any, None]) -> None:
        asyncio.run_coroutine_threadsafe(work, self._loop).result()

    async def _listen(self) -> None:
        await self._runner.setup()
        self._listener = await self._loop.create_server(self._accept, self._host or None, self.port)
        self.port = self._listener.sockets[0].getsockname()[1]

    async def _stop(self) -> None:
        if self._listener is not None:
            self._listener.close()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        self._head.interrupt()
        await self._runner.cleanup()

    def _accept(self) -> asyncio.Protocol:
        server = self._runner.server
        assert server is not None
        # The oldest gives way, so that idle clients cannot lock out one with something to say.
        if len(connections := server.connections) >= MAX_CONNECTIONS:
            for transport in filter(None, (each.transport for each in connections)):
                if not transport.is_closing() and transport not in self._clients.inboxes:
                    transport.abort()
                    break
        return server()
