"""A voice that is the user's own function, such as a call to a cloud service."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Any

from talkhead.errors import MissingExtraError, SpeechError
from talkhead.speech.alphabets.language import UNDETERMINED, language_tag
from talkhead.speech.audio import Audio
from talkhead.speech.speech import Speech

VoiceFunction = Callable[[str], Speech | Audio | tuple[Any, int]]


class FunctionVoice:
    """Gives a function's sound the phones that it lacks."""

    def __init__(self, function: VoiceFunction, language: str | None) -> None:
        self._function = function
        self.language = language_tag(language) if language else UNDETERMINED
        self.key: object = (function, language) if isinstance(function, Hashable) else self

    def say(self, parts: tuple[str, ...], rate: float, seed: int | None = None) -> Speech:
        """Call the function with one sentence."""
        from talkhead.speech.retime import retime

        text = "".join(parts).strip()
        speech = self._as_speech(self._function(text), text)
        if speech.audio is not None:
            # It is cached, and the function may write its next sentence to the same file.
            held = Audio.from_array(speech.audio.samples(), speech.audio.sample_rate)
            speech = speech.replace(audio=held)
        return retime(speech, [(phone.end - phone.start) / rate for phone in speech.phones])

    def _as_speech(self, result: Any, text: str) -> Speech:
        match result:
            case Speech():
                return result
            case Audio():
                audio: Any = result
            case (samples, sample_rate):
                audio = Audio.from_array(samples, sample_rate)
            case _:
                raise SpeechError(
                    "A voice function must return a Speech, an Audio or (samples, rate), "
                    f"not {type(result).__name__}."
                )
        # A reply is better heard with rougher lips than not at all.
        with suppress(SpeechError, MissingExtraError):
            return Speech.from_audio(audio, text, self.language).replace(directions=())
        return Speech.from_audio(audio, None, self.language)
