"""A request's fields, from its query, JSON, form or plain text, within limits and off the disk."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Collection
from typing import Any, Self
from urllib.parse import parse_qsl

from aiohttp import BodyPartReader, web
from aiohttp.http_exceptions import HttpProcessingError

from talkhead.errors import TalkheadError, printable
from talkhead.files import TextDecoder, check_unicode
from talkhead.speech.readers.files import is_audio

MAX_BODY = 32 * 1024 * 1024
"""The bytes of one request: about three minutes of CD-quality WAV."""
MAX_HELD = 2 * MAX_BODY
"""The bytes of all requests that are arriving or waiting to be spoken."""
BODY_SECONDS = 60.0

_MAX_FIELDS = 32
# Parsing more than these would hold up the sound and the other clients.
_MAX_JSON_COMMAS = 500_000
_MAX_FORM_BYTES = 2 * 1024 * 1024
_MEDIA = ("audio/", "video/", "application/ogg")
_FLAGS = {"true": True, "1": True, "on": True, "false": False, "0": False, "off": False}


class Claim:
    """The bytes that one request holds, as a share of those in `claims`."""

    def __init__(self, claims: set["Claim"], size: int = 0) -> None:
        self._claims, self._added = claims, size
        claims.add(self)
        self.freed = 0
        """Bytes that have been used up. One other thread may add to it."""

    @property
    def size(self) -> int:
        """The bytes that it holds."""
        return self._added - self.freed

    @property
    def total(self) -> int:
        """The bytes that all requests hold."""
        return sum(claim.size for claim in self._claims)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._claims.discard(self)

    def add(self, size: int) -> None:
        """Count more bytes, unless they would pass a limit."""
        _check_size(self.size + size)
        if self.total + size > MAX_HELD:
            raise web.HTTPTooManyRequests(text="Too much is waiting to be said. Try later.")
        self._added += size

    async def read(self, next_piece: Callable[[], Awaitable[bytes]]) -> bytes:
        """Gather pieces until an empty one, counting each against the limits."""
        pieces = []
        while piece := await next_piece():
            self.add(len(piece))
            pieces.append(piece)
        return b"".join(pieces)


class Fields:
    """Named values. Forms hold only text, so each is converted as it is asked for."""

    def __init__(self, values: dict[str, Any], known: Collection[str]) -> None:
        for name in values:
            if name not in known:
                raise TalkheadError(
                    f"There is no field '{printable(name, 40)}'. "
                    f"Choose from: {', '.join(known) or 'none'}. "
                    "JSON needs the header 'Content-Type: application/json'."
                )
        self._values = {name: value for name, value in values.items() if value is not None}

    def __contains__(self, name: str) -> bool:
        return name in self._values

    def raw(self, name: str) -> Any:
        """As it came: bytes from a multipart form, or anything that JSON holds."""
        return self._values.get(name)

    def text(self, name: str) -> str | None:
        """A string."""
        value = self.raw(name)
        if isinstance(value, bytes):
            return TextDecoder(f"The field '{name}'").decode(value, final=True)
        if isinstance(value, str):
            return check_unicode(value, f"The field '{name}'")
        if value is None:
            return None
        raise TalkheadError(f"The field '{name}' must be a string.")

    def number(self, name: str, default: float) -> float:
        """A number, whose range is for its user to check."""
        try:
            return float(self._values.get(name, default))
        except (TypeError, ValueError, OverflowError) as cause:
            raise TalkheadError(f"The field '{name}' must be a number.") from cause

    def flag(self, name: str, default: bool = False) -> bool:
        """True or false."""
        value = self._values.get(name, default)
        word = str(value if isinstance(value, int) else self.text(name)).lower()
        if word not in _FLAGS:
            raise TalkheadError(f"The field '{name}' must be true or false.")
        return _FLAGS[word]


def query_of(request: web.Request) -> dict[str, Any]:
    """The fields in the address."""
    try:
        values = _parse_form(request.rel_url.raw_query_string)
    except ValueError as cause:
        raise TalkheadError(f"The query is not valid: {printable(cause, 200)}") from cause
    return {name: value for name, value in values.items() if name != "token"}


async def read_fields(request: web.Request, claim: Claim, known: Collection[str]) -> Fields:
    """Read the query and the body. Plain text is the first of the `known` fields."""
    _check_size(request.content_length or 0)
    values = query_of(request)
    try:
        async with asyncio.timeout(BODY_SECONDS):
            values |= await _read_body(request, claim, next(iter(known)))
    except TimeoutError as cause:
        raise web.HTTPRequestTimeout(text="The request took too long to arrive.") from cause
    # aiohttp reports some malformed forms by assertion.
    except (ValueError, RuntimeError, AssertionError, HttpProcessingError) as cause:
        reason = printable(cause, 200)
        raise TalkheadError(f"The body is not valid {request.content_type}: {reason}") from cause
    return Fields(values, known)


def parse_json(body: bytes) -> dict[str, Any]:
    """Read an object, or raise ValueError."""
    if body.count(b",") > _MAX_JSON_COMMAS:
        raise ValueError(f"it holds over {_MAX_JSON_COMMAS:,} items. Send it in parts.")
    try:
        values = json.loads(body)
    except UnicodeError as cause:
        raise ValueError("it may be Latin-1 or another old code page. Send UTF-8.") from cause
    except RecursionError as cause:
        raise ValueError("it nests too deeply.") from cause
    if not isinstance(values, dict):
        raise ValueError('expected an object, such as {"text": "Hello"}.')
    return values


def _parse_form(text: str, charset: str | None = None) -> dict[str, Any]:
    # Latin-1 gives back each byte as it came, to be decoded by the field's own rules.
    as_bytes = text.encode(errors="surrogateescape").decode("latin-1")
    pairs = parse_qsl(as_bytes, True, encoding="latin-1", max_num_fields=_MAX_FIELDS)
    return {
        name: TextDecoder(f"The field '{printable(name, 40)}'", charset).decode(
            value.encode("latin-1"), final=True
        )
        for name, value in pairs
    }


async def _read_body(request: web.Request, claim: Claim, main_field: str) -> dict[str, Any]:
    if request.content_type == "multipart/form-data":
        return await _read_parts(request, claim)
    if request.content_type == "audio/l16":
        raise web.HTTPUnsupportedMediaType(
            text="Senders differ on the byte order of audio/L16. "
            "Send little-endian samples, as 'Content-Type: audio/pcm;rate=24000'."
        )
    body = await claim.read(request.content.readany)
    if not body:
        return {}
    # curl calls any body a form, unless it is told otherwise.
    if request.content_type.startswith(_MEDIA) or is_audio(body):
        return {"audio": body}
    match request.content_type:
        case "application/json":
            return parse_json(body)
        case "application/x-www-form-urlencoded":
            if len(body) > _MAX_FORM_BYTES:
                raise ValueError(f"it is over {_MAX_FORM_BYTES >> 20} MB. Send a multipart form.")
            return _parse_form(body.decode(errors="surrogateescape"), request.charset)
        case "text/plain":
            return {main_field: TextDecoder("The body", request.charset).decode(body, final=True)}
    raise web.HTTPUnsupportedMediaType(text="Send JSON, a form, text/plain or a sound file.")


async def _read_parts(request: web.Request, claim: Claim) -> dict[str, Any]:
    # Not request.post(), which spools files to the disk.
    values: dict[str, bytes] = {}
    reader = await request.multipart()
    for _ in range(_MAX_FIELDS):
        part = await reader.next()
        if part is None:
            return values
        if not isinstance(part, BodyPartReader) or part.name is None:
            raise ValueError("each part must be one named field.")
        # A browser sends a file box that was left empty as an empty part.
        if content := await claim.read(part.read_chunk):
            values[part.name] = content
    raise ValueError(f"it has more than {_MAX_FIELDS} parts.")


def _check_size(size: int) -> None:
    if size > MAX_BODY:
        limit = f"A request may hold {MAX_BODY >> 20} MB. Send the speech in parts."
        raise web.HTTPRequestEntityTooLarge(MAX_BODY, size, text=limit)
