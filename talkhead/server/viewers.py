"""The page, the picture, the events and the sound, for those who watch and listen."""

import asyncio
import json
import re
import struct
import time
from collections.abc import Callable
from contextlib import suppress
from math import inf
from pathlib import Path

from aiohttp import web

from talkhead.playback.head import Head
from talkhead.server.clients import Clients, Json, Socket, promptly
from talkhead.server.guard import PAGE_PATHS
from talkhead.server.picture_feed import Pictures
from talkhead.speech.audio import to_pcm
from talkhead.speech.voices.engine import ENGINE

_PAGE = Path(__file__).parent / "page"
_PART = b"--frame\r\nContent-Type: image/jpeg\r\n\r\n"
_KEEP_ALIVE_SECONDS = 15.0
# Sound goes to a browser this long before it is due, in steps.
_SOUND_AHEAD, _SOUND_STEP = 0.25, 0.04
# How soon a page learns of a change that has no event, such as another's choice of expression.
_LOOK_SECONDS = 0.2
# The page takes a few times this long in silence to mean that the server is lost.
_PULSE_SECONDS = 1.0


class _Page:
    """What an open page has asked for: see `Viewers._serve_page`."""

    def __init__(self) -> None:
        self.size: tuple[int, int] | None = None
        self.room, self.wants_sound = asyncio.Semaphore(0), asyncio.Event()

    def obey(self, order: str) -> None:
        if order == "picture":
            self.room.release()
        elif order == "sound":
            self.wants_sound.set()
        elif order == "quiet":
            self.wants_sound.clear()
        elif size := re.fullmatch(r"([1-9]\d{0,4})x([1-9]\d{0,4})", order):
            self.size = int(size[1]), int(size[2])


class Viewers:
    """The handlers. Open pages are told whenever `status` changes."""

    def __init__(
        self, head: Head, pictures: Pictures, clients: Clients, status: Callable[[], Json]
    ) -> None:
        self._head, self._pictures, self._clients, self._status = head, pictures, clients, status
        self._listeners = 0

    def routes(self) -> list[web.RouteDef]:
        """The addresses that it serves."""
        return [
            *(web.get(path, _page) for path in PAGE_PATHS),
            web.get("/voices", _voices),
            web.get("/face.jpg", self._serve_still),
            web.get("/face.mjpg", self._serve_pictures, allow_head=False),
            web.get("/events", self._serve_events, allow_head=False),
            web.get("/sound", self._serve_sound, allow_head=False),
            web.get("/watch", self._serve_page, allow_head=False),
        ]

    async def _serve_still(self, _request: web.Request) -> web.Response:
        _, jpeg = await self._pictures.usual.after(0, as_patches=False)
        return web.Response(body=jpeg, content_type="image/jpeg")

    async def _serve_pictures(self, request: web.Request) -> web.StreamResponse:
        response = _stream("multipart/x-mixed-replace; boundary=frame")
        with self._clients.joined(request, events=False):
            await response.prepare(request)
            await response.write(_PART)
            seen = 0
            while True:
                seen, jpeg = await self._pictures.usual.after(seen, as_patches=False)
                # A browser shows a picture only once it has seen the next one begin.
                await promptly(response.write(jpeg + b"\r\n" + _PART))
        return response

    async def _serve_events(self, request: web.Request) -> web.StreamResponse:
        response = _stream("text/event-stream")
        with self._clients.joined(request) as events:
            await response.prepare(request)
            await response.write(b"retry: 1000\n\n")
            while True:
                event = await _next_within(_KEEP_ALIVE_SECONDS, events)
                message = f"data: {json.dumps(event)}\n\n" if event else ":\n\n"
                await promptly(response.write(message.encode()))
        return response

    async def _serve_sound(self, request: web.Request) -> web.StreamResponse:
        always = asyncio.Event()
        always.set()
        with self._clients.joined(request, events=False):
            async with Socket(request) as socket:
                socket.start(self._send_sound(socket, b"", always))
                async for _ in socket:
                    pass
        return socket.response

    async def _serve_page(self, request: web.Request) -> web.StreamResponse:
        """A page has one WebSocket for everything, since a browser allows only six HTTP streams.

        It sends "WIDTHxHEIGHT" for its window, "picture" each time it has room for one, and
        "sound" or "quiet". It is sent JSON objects that hold any of `status`, `event`, `caption`
        and `layout`, and binary messages that start with P for patches or S for sound.
        """
        page = _Page()
        with self._clients.joined(request) as events:
            async with Socket(request) as socket:
                socket.start(self._send_news(socket, events))
                socket.start(self._send_patches(socket, page))
                socket.start(self._send_sound(socket, b"S", page.wants_sound))
                async for order in socket:
                    page.obey(str(order.data))
        return socket.response

    async def _send_news(self, socket: Socket, events: asyncio.Queue[Json]) -> None:
        known: Json = {}
        event, sent_at = None, -inf
        while True:
            status, caption = self._status(), self._head.caption
            del status["time"], status["queued"]
            now = {"status": status, "caption": caption and caption._asdict()}
            news = {name: part for name, part in now.items() if part != known.get(name, ...)}
            if news or event or time.monotonic() > sent_at + _PULSE_SECONDS:
                await socket.send(news | {"event": event})
                known, sent_at = now, time.monotonic()
            event = await _next_within(_LOOK_SECONDS, events)

    async def _send_patches(self, socket: Socket, page: _Page) -> None:
        feed, size, seen = None, None, 0
        while await page.room.acquire():
            if feed is None or page.size != size:
                # The old picture goes first, so that it leaves room for the new.
                feed, size, seen = None, page.size, 0
                feed = await self._pictures.for_window(size)
                await socket.send({"layout": {"size": feed.size, "mouth": feed.mouth}})
            seen, patches = await feed.after(seen, as_patches=True)
            await socket.send(b"P" + patches)

    async def _send_sound(self, socket: Socket, kind: bytes, wanted: asyncio.Event) -> None:
        """Send the messages that docs/kiosk.md describes, whenever they are wanted."""
        speaker = self._head.speaker
        assert speaker is not None
        while await wanted.wait():
            # While anybody listens, speech starts late enough to be sent ahead.
            self._listeners += 1
            speaker.notice, sent = _SOUND_AHEAD + _SOUND_STEP, 0
            try:
                while wanted.is_set():
                    heard, rate = self._head.time + speaker.offset, speaker.sample_rate
                    start = max(sent, round(heard * rate))
                    end = max(start, round((heard + _SOUND_AHEAD) * rate))
                    samples = speaker.peek(start, end - start)
                    # The first goes even if silent, since a browser is slow to start its sound.
                    if not sent or samples.any():
                        header = struct.pack("<dfI", start, start / rate - heard, rate)
                        await socket.send(kind + header + to_pcm(samples))
                    sent = end
                    await asyncio.sleep(_SOUND_STEP)
            finally:
                self._listeners -= 1
                speaker.notice = speaker.notice if self._listeners else 0.0


async def _next_within(seconds: float, events: asyncio.Queue[Json]) -> Json | None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            return await events.get()
    return None


async def _page(request: web.Request) -> web.FileResponse:
    return web.FileResponse(_PAGE / (request.path.lstrip("/") or "index.html"))


async def _voices(_request: web.Request) -> web.Response:
    found = await asyncio.to_thread(ENGINE.call, "names") or {}
    names = {f"espeak:{tag}": name for tag, name in found.items()}
    return web.json_response({"voices": sorted(names), "names": names})


def _stream(content_type: str) -> web.StreamResponse:
    # The second header keeps nginx from holding the stream back.
    return web.StreamResponse(headers={"Content-Type": content_type, "X-Accel-Buffering": "no"})
