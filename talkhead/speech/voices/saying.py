"""Getting a sentence from an engine: once for all its repeats, and in parts if it fails whole."""

import threading
import time
import warnings
from collections.abc import Callable

from talkhead.errors import TalkheadWarning, printable
from talkhead.speech.phones import Word
from talkhead.speech.speech import Speech
from talkhead.speech.text import is_spoken

# A crash costs a restart, and a hang five seconds. After this long, what fails is left out.
_SECONDS_TO_TRY = 8.0
MAX_BYTES = 4 * 1024 * 1024
"""About 45 seconds of speech, which holds an assistant's stock replies."""

# Samples are held as floats at worst. The rest are Python's objects, with the key's text.
_SAMPLE_BYTES, _UNIT_BYTES, _ENTRY_BYTES = 4, 250, 3000


class SpeechCache:
    """Drops what was used longest ago, to stay within MAX_BYTES. Any thread may use it."""

    def __init__(self) -> None:
        self._entries: dict[object, Speech] = {}
        self._lock = threading.Lock()

    def get(self, key: object, make: Callable[[], Speech]) -> Speech:
        """Give what is kept under `key`, or else make it and keep it."""
        speech = self._entries.get(key) or make()
        with self._lock:
            self._entries.pop(key, None)
            if _size(speech) <= MAX_BYTES:
                self._entries[key] = speech
            while sum(map(_size, self._entries.values())) > MAX_BYTES:
                del self._entries[next(iter(self._entries))]
        return speech


def _size(speech: Speech) -> int:
    samples = speech.audio.length if speech.audio else 0
    units = len(speech.phones) + len(speech.words)
    return samples * _SAMPLE_BYTES + units * _UNIT_BYTES + _ENTRY_BYTES


def said_in_parts(
    say: Callable[[tuple[str, ...]], Speech | None], parts: tuple[str, ...], language: str
) -> Speech:
    """Say the parts whole if that works, and else in halves, down to single characters."""
    deadline = time.monotonic() + _SECONDS_TO_TRY
    lost: list[str] = []

    def attempt(parts: tuple[str, ...]) -> Speech:
        text = "".join(parts)
        if is_spoken(text):
            if (speech := say(parts)) is not None:
                return speech
            if len(text.strip()) > 1 and time.monotonic() < deadline:
                return in_halves(parts)
            lost.append(text)
        return Speech((), tuple(Word(0.0, 0.0, part) for part in parts), language=language)

    def in_halves(parts: tuple[str, ...]) -> Speech:
        if half := len(parts) // 2:
            return Speech.join([attempt(parts[:half]), attempt(parts[half:])])
        word = parts[0].strip()
        speech = in_halves((word[: len(word) // 2], word[len(word) // 2 :]))
        return speech.replace(words=[Word(speech.words[0].start, speech.words[-1].end, word)])

    whole = attempt(parts)
    if lost:
        message = f"espeak-ng fails on '{printable(''.join(lost).strip(), 60)}', so it is left out."
        warnings.warn(message, TalkheadWarning, stacklevel=2)
    return whole
