"""What each address does."""

from aiohttp import web
from aiohttp.typedefs import Handler

from talkhead import __version__
from talkhead.errors import TalkheadError
from talkhead.motion.timeline import EXPRESSION_NAMES, STATES
from talkhead.playback.schedule import QueueFullError
from talkhead.server.clients import Clients, Json, Socket
from talkhead.server.commands import COMMANDS
from talkhead.server.fields import Claim, Fields, read_fields
from talkhead.server.guard import PAGE_PATHS, Guard
from talkhead.server.jobs import Jobs
from talkhead.server.picture_feed import Pictures
from talkhead.server.say import SAY_FIELDS
from talkhead.server.say_stream import is_stream, say_stream
from talkhead.server.talk import Talk
from talkhead.server.viewers import Viewers


class Routes:
    """The handlers."""

    def __init__(self, jobs: Jobs, clients: Clients) -> None:
        self._head, self._jobs, self._clients = jobs.head, jobs, clients

    def application(self, guard: Guard, pictures: Pictures) -> web.Application:
        """Put them behind the guard."""
        app = web.Application(middlewares=[_errors_as_json, guard.check])
        app.on_response_prepare.append(guard.add_headers)
        app.add_routes(
            [
                *Viewers(self._head, pictures, self._clients, self._status_now).routes(),
                web.post("/say", self._say),
                *(web.post(f"/{name}", self._command) for name in COMMANDS),
                web.get("/talk", self._talk, allow_head=False),
                web.get("/status", self._status),
            ]
        )
        return app

    async def _say(self, request: web.Request) -> web.Response:
        if is_stream(request):
            job = await say_stream(request, self._jobs)
        else:
            with Claim(self._jobs.claims) as claim:
                fields = await read_fields(request, claim, SAY_FIELDS)
            job = self._jobs.start(fields, claim.size)
        return web.json_response(await job.answer())

    async def _command(self, request: web.Request) -> web.Response:
        known = COMMANDS[name := request.path.lstrip("/")]
        with Claim(self._jobs.claims) as claim:
            fields = await read_fields(request, claim, known) if known else Fields({}, ())
        return web.json_response(self._jobs.command(name, fields))

    async def _talk(self, request: web.Request) -> web.WebSocketResponse:
        with self._clients.joined(request) as events:
            async with Socket(request) as socket:
                await Talk(socket, self._jobs).serve(events)
        return socket.response

    async def _status(self, _request: web.Request) -> web.Response:
        return web.json_response(self._status_now())

    def _status_now(self) -> Json:
        head, speaker = self._head, self._head.speaker
        assert speaker is not None
        return {
            "version": __version__,
            "time": round(head.time, 3),
            "speaking": head.speaking,
            "queued": round(head.queued, 3),
            "expression": head.expression,
            "expressions": EXPRESSION_NAMES,
            "state": head.state,
            "states": list(STATES),
            "clear": head.style.clear,
            "voice": self._jobs.own.voice,
            "size": head.face.size,
            "background": head.face.background,
            "sound_problem": speaker.problem,
        }


@web.middleware
async def _errors_as_json(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except TalkheadError as error:
        status = 429 if isinstance(error, QueueFullError) else 400
        return web.json_response({"error": str(error)}, status=status)
    except web.HTTPError as error:
        kept = {name: v for name, v in error.headers.items() if not name.startswith("Content-")}
        message = _explain(error, request)
        return web.json_response({"error": message}, status=error.status, headers=kept)


def _explain(error: web.HTTPError, request: web.Request) -> str | None:
    if isinstance(error, web.HTTPMethodNotAllowed):
        return f"{request.path} takes {' or '.join(sorted(error.allowed_methods))}."
    if isinstance(error, web.HTTPNotFound):
        paths = {resource.canonical for resource in request.app.router.resources()}
        known = " ".join(sorted(paths - set(PAGE_PATHS)))
        return f"There is no such address. Choose from: / {known}"
    return error.text
