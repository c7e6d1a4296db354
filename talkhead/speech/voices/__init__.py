"""Speech from text, a sentence at a time."""

import warnings
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Protocol

from talkhead.errors import SpeechError, TalkheadWarning, check_range, printable
from talkhead.speech.speech import Speech
from talkhead.speech.text import Sentence, check_text, is_spoken, sentences
from talkhead.speech.voices.function import FunctionVoice, VoiceFunction
from talkhead.speech.voices.labels import captioned
from talkhead.speech.voices.reading import readable, unreadable
from talkhead.speech.voices.saying import SpeechCache, salvaged

DEFAULT_VOICE = "espeak:en-us"
# espeak-ng stops at 80 words a minute, and from 450 its events come out of order.
MIN_RATE, MAX_RATE = 0.5, 2.5

_cache = SpeechCache()


class Voice(Protocol):
    """A loaded synthesiser. Any thread may use it."""

    key: object
    """Equal for voices that sound the same."""
    language: str

    def say(self, parts: tuple[str, ...], rate: float) -> Speech | None:
        """Synthesise a sentence, with a word for each part. Gives None if it is too much for it."""


def speak(
    text: str | Iterable[str],
    voice: str | VoiceFunction | None = None,
    *,
    rate: float = 1.0,
    language: str | None = None,
    trusted: bool = True,
) -> Iterator[Speech]:
    """Synthesise `text`, one sentence for each step of the iterator, on the caller's thread.

    `text` is a string, or any iterable of strings cut anywhere, spoken from its first clause.
    `voice` is "espeak:LANGUAGE", "piper:NAME", "piper:PATH", or a function that takes a sentence
    and gives a Speech, an Audio or (samples, rate). It is loaded, and a string is checked, at the
    call. `language` chooses the default voice, and says what a function speaks. `rate` multiplies
    the speed, from 0.5 to 2.5. For a name that a stranger chose, pass `trusted=False`: it then
    opens no path and starts no download.
    """
    rate = check_range("rate", rate, MIN_RATE, MAX_RATE)
    if isinstance(text, str | bytes) or not isinstance(text, Iterable):
        check_text(text)
    if callable(voice):
        function = FunctionVoice(voice, language)
        return (_say(function, sentence, rate) for sentence in sentences(text))
    loaded = load_voice(default_voice(language) if voice is None else voice, trusted=trusted)
    if isinstance(text, str) and not any(
        is_spoken("".join(readable(sentence.parts, loaded.language)))
        for sentence in sentences(text)
    ):
        raise SpeechError(unreadable(text, loaded.language))
    return (_say(loaded, sentence, rate) for sentence in _as_read(text, loaded.language))


def pronounce(
    text: str | Iterable[str], language: str | None = None
) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Give each word of a text with its phones in IPA, as espeak-ng would say it, but unheard."""
    from talkhead.speech.voices.espeak import EspeakVoice

    voice = EspeakVoice(default_voice(language).partition(":")[2])
    return (
        pair
        for words, parts in _as_read(text, voice.language)
        for pair in zip(words, voice.pronounce(parts), strict=True)
    )


def default_voice(language: str | None) -> str:
    """Name the voice to use for a language tag such as "pt-BR"."""
    return DEFAULT_VOICE if language in (None, "und", "en") else f"espeak:{language}"


def load_voice(voice: str, *, trusted: bool = True) -> Voice:
    """Load a voice, named as for `speak`. Doing so at start-up makes the first sentence quick."""
    engine, _, name = str(voice).partition(":")
    if engine.lower() in ("espeak", "espeak-ng"):
        from talkhead.speech.voices.espeak import EspeakVoice

        return EspeakVoice(name or "en-us")
    if engine.lower() == "piper":
        from talkhead.speech.voices.piper import open_voice

        return open_voice(name or "en_US-ljspeech-medium", trusted)
    raise SpeechError(
        f"'{printable(voice, 60)}' is not a voice. Name its engine first, "
        "as in espeak:pt-br or piper:en_US-ljspeech-medium."
    )


def _as_read(text: str | Iterable[str], language: str) -> Iterator[Sentence]:
    """Cut a text into sentences for espeak-ng, warning once if it must leave characters out."""
    has_warned = False
    for words, parts in sentences(text):
        if not has_warned and (message := unreadable("".join(parts), language)):
            has_warned = True
            warnings.warn(message, TalkheadWarning, stacklevel=2)
        yield Sentence(words, readable(parts, language))


def _say(voice: Voice, sentence: Sentence, rate: float) -> Speech:
    say = partial(salvaged, partial(voice.say, rate=rate), sentence.parts, voice.language)
    return captioned(_cache.get((voice.key, sentence.parts, rate), say), sentence.words)
