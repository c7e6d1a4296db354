"""`talkhead say --server`: have a running server speak, and return once it has been heard."""

import argparse
import http.client
import json
import os
import socket
import struct
import threading
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from urllib.parse import SplitResult, urlencode, urlsplit

from talkhead.cli import reading
from talkhead.errors import SpeechError, TalkheadError, printable
from talkhead.files import read_bytes, to_path
from talkhead.speech.readers.files import MAX_BYTES

_CONNECT_SECONDS = 10.0
_MAX_ANSWER_BYTES = 1 << 16
# If we are killed, the system must break the connection, and not go on sending what it holds.
_NO_LINGER = struct.pack("ii", 1, 0)
_FIELDS = (
    *("voice", "rate", "lang", "format", "unit", "tier", "alphabet"),
    *("clear", "lengthen", "motion", "visemes"),
)


def say_there(args: argparse.Namespace) -> None:
    """Send what the options name. If this process is stopped, so is the speech."""
    url = _checked(args.server)
    fields = {name: getattr(args, name) for name in _FIELDS}
    query = {name: value for name, value in fields.items() if value != args.default_of(name)}
    source = reading.arriving_source(args)
    body: Iterable[bytes | str]
    if source is None:
        boundary = os.urandom(16).hex()
        kind, body = f"multipart/form-data; boundary={boundary}", _form(_parts(args), boundary)
    elif source.pcm is None:
        kind, body = "text/plain; charset=utf-8", source.text or ()
    else:
        kind, body = f"audio/pcm;rate={args.pcm}", source.pcm
        query |= {"text": source.text} if source.text else {}
    pieces = (piece.encode() if isinstance(piece, str) else piece for piece in body)
    headers = {"Content-Type": kind, "Transfer-Encoding": "chunked"}
    # A token in the address, as the page takes it, wins over the environment's.
    if token := args.token or ("token=" not in url.query and os.getenv("TALKHEAD_TOKEN")):
        headers["Authorization"] = f"Bearer {token}"
    path = url.path.rstrip("/").removesuffix("/say")
    target = f"{path}/say?{urlencode(query | {'wait': 'true'})}&{url.query}"
    status, answer = _post(url, target, headers, pieces)
    if status != http.client.OK:
        with suppress(ValueError, TypeError, KeyError):
            raise TalkheadError(f"The server refused: {json.loads(answer)['error']}")
        raise TalkheadError(f"{url.hostname} answered {status}. Is that a 'talkhead serve'?")


def _checked(address: str) -> SplitResult:
    with suppress(ValueError):
        url = urlsplit(address if "//" in address else f"http://{address}")
        if url.scheme in ("http", "https") and url.hostname and url.port != 0:
            return url
    raise TalkheadError(
        f"'{printable(address, 80)}' is not a server's address. "
        "Write it like http://localhost:8765."
    )


def _parts(args: argparse.Namespace) -> dict[str, bytes]:
    text, (transcript, name, sound) = reading.whole_text(args), reading.read_given(args)
    if not isinstance(sound, bytes | None):
        sound = read_bytes(to_path(sound, SpeechError), MAX_BYTES, SpeechError)
    if b"" in (transcript, sound):
        raise SpeechError(f"{name}: is empty, or its recording is.")
    parts = {"text": text and text.encode(), "transcript": transcript, "audio": sound}
    return {field: content for field, content in parts.items() if content}


def _form(parts: dict[str, bytes], boundary: str) -> Iterator[bytes]:
    for name, content in parts.items():
        yield f'--{boundary}\r\nContent-Disposition: form-data; name="{name}"\r\n\r\n'.encode()
        yield content + b"\r\n"
    yield f"--{boundary}--\r\n".encode()


def _post(
    url: SplitResult, target: str, headers: dict[str, str], body: Iterable[bytes]
) -> tuple[int, bytes]:
    kind = http.client.HTTPSConnection if url.scheme == "https" else http.client.HTTPConnection
    failures: list[Exception] = []
    try:
        with closing(kind(url.hostname or "", url.port, timeout=_CONNECT_SECONDS)) as connection:
            connection.putrequest("POST", target)
            for header in headers.items():
                connection.putheader(*header)
            connection.endheaders()
            connection.sock.settimeout(None)
            connection.sock.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, _NO_LINGER)
            # The answer may come first: a refusal, or word that the speech was interrupted.
            sending = (connection.sock, body, failures)
            threading.Thread(target=_send, args=sending, daemon=True).start()
            with connection.getresponse() as response:
                return response.status, response.read(_MAX_ANSWER_BYTES)
    except (OSError, ValueError, http.client.HTTPException) as cause:
        if failures:
            raise failures[0] from None
        reason = printable(getattr(cause, "strerror", None) or type(cause).__name__, 80)
        raise TalkheadError(
            f"No answer from {printable(url.netloc, 80)} ({reason}). Is 'talkhead serve' running?"
        ) from cause


def _send(channel: socket.socket, body: Iterable[bytes], failures: list[Exception]) -> None:
    try:
        for piece in filter(None, body):
            if not _sent(channel, piece):
                return
        _sent(channel, b"")
    except (TalkheadError, OSError) as error:
        failures.append(error)
        with suppress(OSError):
            channel.shutdown(socket.SHUT_RDWR)


def _sent(channel: socket.socket, piece: bytes) -> bool:
    try:
        channel.sendall(b"%x\r\n%s\r\n" % (len(piece), piece))
    except OSError:
        return False
    return True
