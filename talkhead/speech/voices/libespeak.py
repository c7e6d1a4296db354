"""The program that runs espeak-ng, which some texts crash. `engine.py` starts and calls it.

It imports only a little of the standard library, so that it is quick to start and small.
"""

from __future__ import annotations

import ctypes
import faulthandler
import marshal
import os
import signal
import sys
from functools import cache
from itertools import takewhile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_WORD, _PHONEME = 1, 7
_SYNCHRONOUS = 2
_PHONEME_EVENTS, _IPA_NAMES, _DONT_EXIT = 0x1, 0x2, 0x8000
# The flag for SSML stays off. Callers must keep a stranger's [[phonemes]] out of the text.
_UTF8, _PHONEMES, _END_PAUSE = 0x1, 0x100, 0x1000
_SPACED_IPA = 0x2 | ord(" ") << 8
_BY_CHARACTER = 1
_RATE_PARAMETER = 1
_BUFFER_MS = 1000
# Ten minutes. The slowest reading of a sentence's worth of digits takes about four.
_MAX_PCM_BYTES = 600 * 22050 * 2
# Homebrew on Apple's chips and the Windows installer use folders that no loader searches.
_LIBRARIES = {
    "darwin": [
        f"{folder}libespeak-ng.dylib"
        for folder in ("/opt/homebrew/lib/", "/usr/local/lib/", "/opt/local/lib/", "")
    ],
    "win32": [
        rf"{folder}\libespeak-ng.dll"
        for folder in (
            os.environ.get("PROGRAMFILES", r"C:\Program Files") + r"\eSpeak NG",
            *filter(None, os.get_exec_path()),
        )
    ],
}


class _Event(ctypes.Structure):
    class _Id(ctypes.Union):
        _fields_ = (("pointer", ctypes.c_void_p), ("name", ctypes.c_char * 8))

    _fields_ = (
        ("type", ctypes.c_int),
        ("message", ctypes.c_uint),
        ("text_position", ctypes.c_int),
        ("length", ctypes.c_int),
        ("milliseconds", ctypes.c_int),
        ("sample", ctypes.c_int),
        ("user_data", ctypes.c_void_p),
        ("id", _Id),
    )


class _VoiceRecord(ctypes.Structure):
    _fields_ = (
        ("name", ctypes.c_char_p),
        ("languages", ctypes.c_void_p),
        ("identifier", ctypes.c_char_p),
        ("traits", ctypes.c_ubyte * 4),
        ("score", ctypes.c_int),
        ("spare", ctypes.c_void_p),
    )


_Callback = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_int, ctypes.POINTER(_Event))


class _Espeak:
    """The system's library. It takes a voice's name as a path, so callers must check names."""

    def __init__(self) -> None:
        self._library = library = _load_library()
        options = _PHONEME_EVENTS | _IPA_NAMES | _DONT_EXIT
        self._sample_rate = library.espeak_Initialize(_SYNCHRONOUS, _BUFFER_MS, None, options)
        if self._sample_rate <= 0:
            raise OSError("it cannot find its data")
        self._callback = _Callback(self._receive)
        library.espeak_SetSynthCallback(self._callback)
        library.espeak_ListVoices.restype = ctypes.POINTER(ctypes.POINTER(_VoiceRecord))
        library.espeak_TextToPhonemes.restype = ctypes.c_char_p
        self._voice = ""

    def voices(self, language: bytes | None) -> list[tuple[str, dict[str, int]]]:
        """List each voice's identifier, and the tags that it speaks with its rank for each."""
        address = ctypes.cast(ctypes.c_char_p(language), ctypes.c_void_p)
        wanted = ctypes.pointer(_VoiceRecord(languages=address)) if language else None
        found = takewhile(bool, self._library.espeak_ListVoices(wanted))
        return [(voice[0].identifier.decode(), _languages(voice[0].languages)) for voice in found]

    def names(self) -> dict[str, str]:
        """Give each language's tag, with the name in English of its first voice."""
        found = reversed([*takewhile(bool, self._library.espeak_ListVoices(None))])
        return {next(iter(_languages(v[0].languages))): v[0].name.decode() for v in found}

    def synthesize(self, voice: str, text: str, words_a_minute: int, end_pause: bool) -> Any:
        """Give 16-bit sound, its rate, words as (seconds, place) and phones as (seconds, IPA)."""
        self._choose(voice)
        self._library.espeak_SetParameter(_RATE_PARAMETER, words_a_minute, 0)
        self._pcm = bytearray()
        self._words: list[tuple[float, int]] = []
        self._phonemes: list[tuple[float, str]] = []
        encoded = text.encode()
        size = ctypes.c_size_t(len(encoded) + 1)
        flags = _UTF8 | _PHONEMES | (_END_PAUSE if end_pause else 0)
        if self._library.espeak_Synth(encoded, size, 0, _BY_CHARACTER, 0, flags, None, None):
            return None
        return self._pcm, self._sample_rate, self._words, self._phonemes

    def phonemize(self, voice: str, texts: list[str]) -> list[list[str]]:
        """Give the phonemes of each text, in IPA."""
        self._choose(voice)
        return [self._phonemize(text.replace("[", "[ ").encode()) for text in texts]

    def _phonemize(self, text: bytes) -> list[str]:
        rest = ctypes.c_char_p(text)
        names: list[str] = []
        while rest.value is not None:
            clause = self._library.espeak_TextToPhonemes(ctypes.byref(rest), _UTF8, _SPACED_IPA)
            names += (clause or b"").decode(errors="ignore").split()
        return names

    def _choose(self, voice: str) -> None:
        if voice != self._voice:
            self._voice = ""
            if self._library.espeak_SetVoiceByName(voice.encode()):
                raise OSError(f"it cannot load the voice {voice}")
            self._voice = voice

    def _receive(self, samples: int | None, count: int, events: Any) -> bool:
        if samples:
            self._pcm += ctypes.string_at(samples, 2 * count)
        for event in takewhile(lambda event: event.type, events):
            time = event.milliseconds / 1000
            if event.type == _WORD:
                self._words.append((time, event.text_position - 1))
            elif event.type == _PHONEME:
                # A name is cut at 8 bytes, which may be in the middle of a character.
                self._phonemes.append((time, event.id.name.decode(errors="ignore")))
        return len(self._pcm) > _MAX_PCM_BYTES


def _load_library() -> ctypes.CDLL:
    for name in _LIBRARIES.get(sys.platform, ["libespeak-ng.so.1"]):
        try:
            return ctypes.CDLL(name)
        except OSError as error:
            failure = error
    raise failure


def _languages(address: int) -> dict[str, int]:
    # Each entry is a rank byte and a C string. An empty entry ends the list.
    ranks: dict[str, int] = {}
    while entry := ctypes.string_at(address):
        ranks[entry[1:].decode().lower()] = entry[0]
        address += len(entry) + 1
    return ranks


@cache
def _piper_phonemizer(folder: str) -> Any:
    # Piper holds an espeak-ng of its own. Its __init__ would bring NumPy and onnxruntime too.
    package = sys.modules["piper"] = type(sys)("piper")
    package.__path__ = [folder]
    from piper.phonemize_espeak import EspeakPhonemizer

    return EspeakPhonemizer()


def _piper_phonemize(folder: str, voice: str, texts: list[str], clusters: Any) -> Any:
    return [_piper_phonemizer(folder).phonemize(voice, text, clusters) for text in texts]


def _serve() -> None:
    """Answer each request with a result and an error, until the parent's end of the pipe closes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # The library prints some of its complaints on standard output.
    requests, replies = os.fdopen(0, "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    espeak = cache(_Espeak)
    while requests.peek():
        timeout, name, arguments = marshal.load(requests)
        faulthandler.dump_traceback_later(timeout, exit=True)
        try:
            function = _piper_phonemize if name == "piper" else getattr(espeak(), name)
            reply: Any = function(*arguments), None
        except (OSError, ImportError, RuntimeError) as error:
            reply = None, str(error)
        faulthandler.cancel_dump_traceback_later()
        marshal.dump(reply, replies)
        replies.flush()


if __name__ == "__main__":
    _serve()
