"""States and words from linux-voice-assistant, by its peripheral API."""

import asyncio
import json
import warnings
from contextlib import suppress
from functools import partial
from math import inf

import aiohttp
from yarl import URL

from talkhead.assistants.follower import Follower
from talkhead.errors import TalkheadError, TalkheadWarning, printable
from talkhead.files import check_unicode
from talkhead.playback.head import Head

_RETRY_SECONDS = 1.0
_ANSWER_SECONDS = 10.0
_MAX_MESSAGE = 256 * 1024
# It says that a reply has finished while 0.8 s of it are still in its buffer.
_BUFFER_SECONDS = 1.2
# For each event: the state to show, and the seconds of silence for which any sound is a chime.
_EVENTS = {
    "wake_word_detected": ("listening", inf),
    "listening": ("listening", inf),
    "thinking": ("thinking", inf),
    "timer_ringing": ("idle", inf),
    "tts_speaking": ("idle", 0.0),
    "tts_finished": ("idle", 0.0),
    "idle": ("idle", 0.7),
    "muted": ("idle", 0.7),
    "pipeline_error": ("idle", 0.7),
}


class HomeAssistant:
    """Shows what the assistant at `url` is doing. Its words go to `follower`, if there is one."""

    def __init__(self, url: str, head: Head, follower: Follower | None) -> None:
        self._url = _checked(url)
        self._head, self._follower = head, follower
        self._state, self._is_muted, self._has_home = "idle", False, True

    @property
    def _is_deaf(self) -> bool:
        return self._is_muted or not self._has_home

    async def run(self) -> None:
        """Connect, and connect again whenever the assistant is lost. It never returns."""
        has_warned, timeout = False, aiohttp.ClientTimeout(_ANSWER_SECONDS)
        async with aiohttp.ClientSession(timeout=timeout) as session, asyncio.TaskGroup() as tasks:
            tasks.create_task(self._sleep_again_after_speech())
            self._connect = partial(
                session.ws_connect, self._url, heartbeat=_ANSWER_SECONDS, max_msg_size=_MAX_MESSAGE
            )
            while True:
                with suppress(aiohttp.ClientError, OSError, UnicodeError):
                    async with self._connect() as channel:
                        has_warned = False
                        async for message in channel:
                            await self._take(message)
                if not has_warned:
                    has_warned = True
                    self._show("idle")  # It may have gone in the middle of a thought.
                    warning = f"No assistant answers at {self._url}. Trying until one does."
                    warnings.warn(warning, TalkheadWarning, stacklevel=1)
                await asyncio.sleep(_RETRY_SECONDS)

    async def _take(self, message: aiohttp.WSMessage) -> None:
        with suppress(TypeError, ValueError, RecursionError, TalkheadError):
            match json.loads(message.data):
                case {"event": "tts_text", "data": {"text": str(text)}} if self._follower:
                    self._follower.expect(check_unicode(text, "The reply"))
                case {"event": "snapshot", "data": dict(data)}:
                    self._is_muted = data.get("muted") is True
                    self._has_home = data.get("ha_connected") is not False
                    self._show()
                case {"event": "muted"} as news:
                    self._is_muted = news.get("data") != {"muted": False}
                    self._show("muted")
                case {"event": "zeroconf", "data": {"status": "connected"}}:
                    self._has_home = True
                    self._show()
                case {"event": "disconnected"}:
                    # It says this when any client leaves. Only a snapshot tells if one remains.
                    async with self._connect() as channel:
                        await self._take(await channel.receive(_ANSWER_SECONDS))
                case {"event": str(event)} if event in _EVENTS:
                    await asyncio.sleep(_BUFFER_SECONDS if event == "tts_finished" else 0)
                    self._show(event)

    def _show(self, event: str | None = None) -> None:
        if event is not None:
            self._state, chime_seconds = _EVENTS[event]
            if self._follower is not None:
                self._follower.expect_chimes(chime_seconds)
                if event not in ("thinking", "tts_speaking"):
                    self._follower.forget()
        if event == "pipeline_error":
            self._head.shake()
        self._head.set_state("asleep" if self._is_deaf else self._state)

    async def _sleep_again_after_speech(self) -> None:
        while True:
            was_speaking = self._head.speaking
            await asyncio.sleep(_RETRY_SECONDS / 5)
            if was_speaking and not self._head.speaking and self._is_deaf:
                self._show()


def _checked(url: str) -> URL:
    with suppress(ValueError):
        if (parsed := URL(url)).scheme in ("ws", "wss") and parsed.host:
            return parsed
    raise TalkheadError(
        f"'{printable(url, 80)}' is not an assistant's address. Write it like ws://localhost:6055."
    )
