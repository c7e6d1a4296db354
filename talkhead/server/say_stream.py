"""A `POST /say` whose body is said while it arrives: raw sound, or text of no stated length."""

import asyncio
import re
import socket
from collections.abc import AsyncIterator
from email.message import Message

from aiohttp import web
from aiohttp.http_exceptions import HttpProcessingError

from talkhead.errors import TalkheadError
from talkhead.files import TextDecoder
from talkhead.server.fields import BODY_SECONDS, Claim, Fields, query_of
from talkhead.server.jobs import POLL_SECONDS, Job, Jobs
from talkhead.server.say import SOUND_STREAM_FIELDS, TEXT_STREAM_FIELDS

READ_AHEAD = 4 * 1024 * 1024
"""Once all requests hold so many bytes, senders of sound are held back."""

_PCM = "audio/pcm"
_WORD = re.compile(r"[^\W_]")


def is_stream(request: web.Request) -> bool:
    """Whether `say_stream` is to read this request."""
    is_chunked = request.content_length is None and request.body_exists
    return request.content_type == _PCM or (request.content_type == "text/plain" and is_chunked)


async def say_stream(request: web.Request, jobs: Jobs) -> Job:
    """Start its job, and pass on the body until that ends or the speech is cut short."""
    if request.content_type == _PCM:
        fields = Fields(query_of(request) | {"pcm": _rate(request)}, SOUND_STREAM_FIELDS)
        job = jobs.start(fields, is_stream=True)
        reading = asyncio.create_task(_pass_on_sound(request, job))
    else:
        fields, pieces = Fields(query_of(request), TEXT_STREAM_FIELDS), _text(request)
        with Claim(jobs.claims) as claim:
            start = await _as_far_as_a_word(pieces, claim)
        job = jobs.start(fields, is_stream=True)
        reading = asyncio.create_task(_pass_on_text(start, pieces, job))
    over = asyncio.create_task(job.over.wait())
    try:
        await asyncio.wait((reading, over), return_when=asyncio.FIRST_COMPLETED)
        if reading.done():
            reading.result()
    except (asyncio.CancelledError, ConnectionError):
        job.abandon()
        raise
    except (TalkheadError, web.HTTPRequestEntityTooLarge, web.HTTPTooManyRequests):
        job.utterance.stop()
        raise
    finally:
        reading.cancel()
        over.cancel()
        job.end()
    return job


async def _pass_on_sound(request: web.Request, job: Job) -> None:
    while piece := await _next_piece(request):
        job.put(piece)
        while job.claim.size and job.claim.total > READ_AHEAD and (transport := request.transport):
            # A connection that is not being read would not be seen to break.
            if transport.get_extra_info("socket").getsockopt(socket.SOL_SOCKET, socket.SO_ERROR):
                transport.abort()
            await asyncio.sleep(POLL_SECONDS)


async def _pass_on_text(start: str, pieces: AsyncIterator[str], job: Job) -> None:
    job.put(start)
    async for piece in pieces:
        job.put(piece)


async def _text(request: web.Request) -> AsyncIterator[str]:
    decoder = TextDecoder("The body", request.charset)
    while piece := await _next_piece(request):
        yield decoder.decode(piece)
    yield decoder.decode(b"", final=True)


async def _as_far_as_a_word(pieces: AsyncIterator[str], claim: Claim) -> str:
    start = []
    async for piece in pieces:
        claim.add(len(piece))
        start.append(piece)
        if _WORD.search(piece):
            return "".join(start)
    raise TalkheadError("The text holds no words. Give something to say.")


async def _next_piece(request: web.Request) -> bytes:
    try:
        async with asyncio.timeout(BODY_SECONDS):
            return await request.content.readany()
    except TimeoutError as cause:
        raise web.HTTPRequestTimeout(text=f"Nothing came for {BODY_SECONDS:g} s.") from cause
    except (HttpProcessingError, web.RequestPayloadError) as cause:
        raise TalkheadError("The body is not valid HTTP.") from cause


def _rate(request: web.Request) -> float:
    header = Message()
    header["Content-Type"] = request.headers["Content-Type"]
    given = dict(header.get_params([]))
    rate = str(given.get("rate", ""))
    is_usual = given.get("channels", "1") == "1" and given.get("bits", "16") == "16"
    if not (is_usual and rate.isdecimal()):
        raise TalkheadError(
            "Raw sound is 16-bit little-endian mono, and must state its rate, "
            "as in 'Content-Type: audio/pcm;rate=24000'."
        )
    return float(rate)
