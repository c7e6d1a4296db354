"""The clients that stay connected, each of which is sent things at its own pace."""

import asyncio
import socket
from collections.abc import AsyncIterator, Awaitable, Coroutine, Iterator
from contextlib import contextmanager
from typing import Any, Self

from aiohttp import WSMessage, web

from talkhead.playback.events import Event

Json = dict[str, Any]

MAX_STREAMS = 64
MAX_MESSAGE = 1024 * 1024
MAX_EVENTS_BEHIND = 1024
WRITE_SECONDS = 10.0
"""A client that takes nothing for this long is dropped."""

# Enough for one picture. A larger buffer would show a slow client the past.
_SEND_BUFFER = 48 * 1024
# A peer that does not answer a ping within half of this is taken to have vanished.
_HEARTBEAT_SECONDS = 60.0


def describe(event: Event) -> Json:
    """An event as JSON shows it."""
    return event._asdict() | {"time": round(event.time, 3), "duration": round(event.duration, 3)}


async def promptly(writing: Awaitable[None]) -> None:
    """Write, or raise TimeoutError."""
    async with asyncio.timeout(WRITE_SECONDS):
        await writing


class Clients:
    """It is used only on the server's event loop."""

    def __init__(self) -> None:
        self.inboxes: dict[asyncio.Transport, asyncio.Queue[Json] | None] = {}

    def report(self, event: Event) -> None:
        """Send an event to every listener. One that is too far behind is cut off, and so knows."""
        for transport, inbox in self.inboxes.items():
            if inbox is not None and inbox.full():
                transport.abort()
            elif inbox is not None:
                inbox.put_nowait(describe(event))

    @contextmanager
    def joined(self, request: web.Request, events: bool = True) -> Iterator[asyncio.Queue[Json]]:
        """Count a request as a stream. With `events`, they gather in the queue that it gives."""
        transport, inbox = request.transport, asyncio.Queue[Json](MAX_EVENTS_BEHIND)
        if len(self.inboxes) >= MAX_STREAMS or transport is None:
            raise web.HTTPServiceUnavailable(text=f"{MAX_STREAMS} streams are open. Close one.")
        connection = transport.get_extra_info("socket")
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER)
        self.inboxes[transport] = inbox if events else None
        try:
            yield inbox
        except (ConnectionError, TimeoutError):
            transport.abort()
        finally:
            del self.inboxes[transport]


class Socket:
    """A WebSocket and the tasks that send on it, for the length of an `async with` block."""

    def __init__(self, request: web.Request) -> None:
        self.response = web.WebSocketResponse(
            max_msg_size=MAX_MESSAGE, compress=False, heartbeat=_HEARTBEAT_SECONDS
        )
        self._request = request
        self._tasks: set[asyncio.Task[None]] = set()

    async def __aenter__(self) -> Self:
        await self.response.prepare(self._request)
        return self

    async def __aexit__(self, *_: object) -> None:
        for task in self._tasks:
            task.cancel()

    def __aiter__(self) -> AsyncIterator[WSMessage]:
        return aiter(self.response)

    def start(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Run something until it ends or the socket closes."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def send(self, message: Json | bytes) -> None:
        """Send a message, or else drop the client, which ends its handler too."""
        send = self.response.send_bytes if isinstance(message, bytes) else self.response.send_json
        try:
            await promptly(send(message))  # type: ignore[arg-type]
        except (ConnectionError, TimeoutError):
            if self._request.transport is not None:
                self._request.transport.abort()
