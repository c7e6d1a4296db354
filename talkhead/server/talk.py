"""GET /talk: one WebSocket that takes speech and commands, and sends back the events."""

import asyncio

from aiohttp import WSMessage, WSMsgType, web

from talkhead.errors import TalkheadError, printable
from talkhead.server.clients import Json, Socket
from talkhead.server.commands import COMMANDS
from talkhead.server.fields import Fields, parse_json
from talkhead.server.jobs import Job, Jobs
from talkhead.server.say import SAY_FIELDS, SOUND_STREAM_FIELDS, TEXT_STREAM_FIELDS

_TYPES = ("say", "begin", "text", "end", *COMMANDS)


class Talk:
    """One client. It has at most one stream open, between `begin` and `end`.

    Its messages are never held back, so an interruption is seen however much came before it.
    """

    def __init__(self, socket: Socket, jobs: Jobs) -> None:
        self._socket, self._jobs = socket, jobs
        self._stream: Job | None = None

    async def serve(self, events: asyncio.Queue[Json]) -> None:
        """Take messages until the client leaves."""
        self._socket.start(self._send_events(events))
        try:
            async for message in self._socket:
                try:
                    await self._take(message)
                except (TalkheadError, web.HTTPError) as error:
                    await self._refuse(error)
        finally:
            if self._stream is not None:
                self._stream.abandon()

    async def _take(self, message: WSMessage) -> None:
        if message.type is WSMsgType.BINARY:
            self._add(message.data)
        elif message.type is WSMsgType.TEXT:
            await self._obey(_parsed(message.data), len(message.data))

    async def _obey(self, values: Json, size: int) -> None:
        match values.pop("type", None):
            case "say":
                job = self._jobs.start(Fields(values, SAY_FIELDS), size)
                self._socket.start(self._answer("say", job))
            case "begin":
                self._end_stream()
                known = SOUND_STREAM_FIELDS if "pcm" in values else TEXT_STREAM_FIELDS
                self._stream = self._jobs.start(Fields(values, known), size, is_stream=True)
                self._socket.start(self._answer("begin", self._stream))
            case "text":
                self._add(Fields(values, ("text",)).text("text") or "")
            case "end":
                self._end_stream()
            case str(name) if name in COMMANDS:
                await self._reply(name, self._jobs.command(name, Fields(values, COMMANDS[name])))
            case _:
                raise TalkheadError(f"A message's 'type' must be one of {', '.join(_TYPES)}.")

    def _add(self, piece: bytes | str) -> None:
        if self._stream is None or not (self._stream.takes_sound or isinstance(piece, str)):
            raise TalkheadError(
                'First send {"type": "begin"} for text, or {"type": "begin", "pcm": 24000} '
                "with the rate of the sound."
            )
        self._stream.put(piece)

    def _end_stream(self) -> None:
        if self._stream is not None:
            self._stream.end()
            self._stream = None

    async def _answer(self, name: str, job: Job) -> None:
        try:
            await self._reply(name, await job.answer())
        except TalkheadError as error:
            await self._refuse(error)

    async def _send_events(self, events: asyncio.Queue[Json]) -> None:
        while True:
            await self._socket.send(await events.get())

    async def _reply(self, name: str, answer: Json) -> None:
        await self._socket.send({"kind": "reply", "to": name, **answer})

    async def _refuse(self, error: Exception) -> None:
        cause = error.text if isinstance(error, web.HTTPError) else error
        await self._socket.send({"kind": "refused", "error": str(cause)})


def _parsed(message: str) -> Json:
    try:
        return parse_json(message.encode())
    except ValueError as cause:
        raise TalkheadError(f"The message is not valid JSON: {printable(cause, 200)}") from cause
