"""States and words from linux-voice-assistant, by its peripheral API."""

import asyncio
import json
import warnings
from contextlib import suppress

import aiohttp
from yarl import URL

from talkhead.assistants.follower import Follower
from talkhead.errors import TalkheadError, TalkheadWarning, printable
from talkhead.files import check_unicode
from talkhead.playback.head import Head

_RETRY_SECONDS = 1.0
_ANSWER_SECONDS = 10.0
_MAX_MESSAGE = 256 * 1024
_STATES = {
    "wake_word_detected": "listening",
    "listening": "listening",
    "thinking": "thinking",
    "tts_speaking": "idle",
    "tts_finished": "idle",
    "idle": "idle",
    "pipeline_error": "idle",
    "disconnected": "asleep",
}


class HomeAssistant:
    """Shows what the assistant at `url` is doing. Its words go to `follower`, if there is one."""

    def __init__(self, url: str, head: Head, follower: Follower | None) -> None:
        self._url = _checked(url)
        self._head, self._follower = head, follower
        self._is_muted = False

    async def run(self) -> None:
        """Connect, and connect again whenever the assistant is lost. It never returns."""
        has_warned, timeout = False, aiohttp.ClientTimeout(_ANSWER_SECONDS)
        async with aiohttp.ClientSession(timeout=timeout) as session:
            while True:
                with suppress(aiohttp.ClientError, OSError, UnicodeError):
                    async with session.ws_connect(
                        self._url, heartbeat=_ANSWER_SECONDS, max_msg_size=_MAX_MESSAGE
                    ) as channel:
                        has_warned = False
                        async for message in channel:
                            with suppress(TypeError, ValueError, RecursionError, TalkheadError):
                                self._take(json.loads(message.data))
                    # It may have gone in the middle of a thought.
                    self._take({"event": "idle"})
                if not has_warned:
                    has_warned = True
                    warning = f"No assistant answers at {self._url}. Trying until one does."
                    warnings.warn(warning, TalkheadWarning, stacklevel=1)
                await asyncio.sleep(_RETRY_SECONDS)

    def _take(self, message: object) -> None:
        match message:
            case {"event": "tts_text", "data": {"text": str(text)}}:
                if self._follower is not None:
                    self._follower.expect(check_unicode(text, "The reply"))
            case {"event": "snapshot" | "muted", "data": {"muted": bool(muted)} as data}:
                self._is_muted = muted
                is_deaf = muted or data.get("ha_connected") is False
                self._head.set_state("asleep" if is_deaf else "idle")
            case {"event": "muted"}:
                self._head.set_state("asleep")
            case {"event": "zeroconf", "data": {"status": "connected"}} if not self._is_muted:
                self._head.set_state("idle")
            case {"event": str(event)} if event in _STATES:
                self._head.set_state(_STATES[event])
                if event == "pipeline_error":
                    self._head.shake()
                if self._follower is not None and event not in ("thinking", "tts_speaking"):
                    self._follower.forget()


def _checked(url: str) -> URL:
    with suppress(ValueError):
        if (parsed := URL(url)).scheme in ("ws", "wss") and parsed.host:
            return parsed
    raise TalkheadError(
        f"'{printable(url, 80)}' is not an assistant's address. Write it like ws://localhost:6055."
    )
