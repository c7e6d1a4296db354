"""A `POST /say` whose body is said while it arrives: raw sound, or text of no stated length."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import ExitStack
from email.message import Message

from aiohttp import web
from aiohttp.http_exceptions import HttpProcessingError

from talkhead.errors import TalkheadError
from talkhead.files import TextDecoder
from talkhead.server.fields import BODY_SECONDS, Claim, Fields, query_of
from talkhead.server.job import Job
from talkhead.server.say_request import SOUND_STREAM_FIELDS, TEXT_STREAM_FIELDS
from talkhead.server.voice_jobs import VoiceJobs

_PCM = "audio/pcm"
_WORD = re.compile(r"[^\W_]")


def is_stream(request: web.Request) -> bool:
    """Whether `say_stream` is to read this request."""
    is_chunked = request.content_length is None and request.body_exists
    return request.content_type == _PCM or (request.content_type == "text/plain" and is_chunked)


async def say_stream(request: web.Request, jobs: VoiceJobs, claim: Claim, held: ExitStack) -> Job:
    """Start its job, and pass on the body until that ends or the speech is cut short."""
    pieces: AsyncIterator[bytes | str]
    if request.content_type == _PCM:
        job = jobs.say_sound(Fields(query_of(request), SOUND_STREAM_FIELDS), held, _rate(request))
        pieces = _sound(request, jobs, job)
    else:
        fields, pieces = Fields(query_of(request), TEXT_STREAM_FIELDS), _text(request, claim)
        first = await anext(pieces, None)
        if first is None:
            raise TalkheadError("The text holds no words. Give something to say.")
        job = jobs.say_text(fields, held)
        job.put(first)
    reading, over = asyncio.create_task(_pass_on(pieces, job)), asyncio.create_task(job.over.wait())
    try:
        await asyncio.wait((reading, over), return_when=asyncio.FIRST_COMPLETED)
        if reading.done():
            reading.result()
    except (asyncio.CancelledError, ConnectionError):
        job.abandon()
        raise
    except (TalkheadError, web.HTTPRequestEntityTooLarge, web.HTTPTooManyRequests):
        job.stop()
        raise
    finally:
        reading.cancel()
        over.cancel()
        job.end()
    return job


async def _pass_on(pieces: AsyncIterator[bytes | str], job: Job) -> None:
    async for piece in pieces:
        job.put(piece)


async def _sound(request: web.Request, jobs: VoiceJobs, job: Job) -> AsyncIterator[bytes]:
    while piece := await _next_piece(request):
        yield piece
        await jobs.room_for(job, request.transport)


async def _text(request: web.Request, claim: Claim) -> AsyncIterator[str]:
    """The first piece holds a word. Text is small, so it is counted as a whole body is."""
    decoder, has_begun, has_ended = TextDecoder("The body", request.charset), False, False
    held: list[str] = []
    while not has_ended:
        piece = await _next_piece(request)
        claim.add(len(piece))
        has_ended = not piece
        held.append(decoder.decode(piece, has_ended))
        if has_begun := has_begun or _WORD.search(held[-1]) is not None:
            yield "".join(held)
            held.clear()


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
