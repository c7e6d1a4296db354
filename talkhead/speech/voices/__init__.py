"""Speech from text, a sentence at a time."""

import warnings
from collections.abc import Iterable, Iterator
from functools import partial
from numbers import Integral
from typing import Protocol

from talkhead.errors import SpeechError, TalkheadWarning, check_range, check_type, printable
from talkhead.speech.directions import VALUES
from talkhead.speech.phones import SILENCE, Phone
from talkhead.speech.reading import Parts, Pronounce, Pronunciations, readable, unreadable
from talkhead.speech.speech import Speech
from talkhead.speech.text import Sentence, check_text, is_spoken, sentences
from talkhead.speech.voices.function import FunctionVoice, VoiceFunction
from talkhead.speech.voices.labels import captioned
from talkhead.speech.voices.saying import SpeechCache, said_in_parts

DEFAULT_VOICE = "espeak:en-us"
# espeak-ng stops at 80 words a minute, and from 450 its events come out of order.
MIN_RATE, MAX_RATE = 0.5, 2.5

# Directions after the last word need this many seconds to be seen.
_LAST_LOOK = 0.7

_cache = SpeechCache()


class Voice(Protocol):
    """A loaded synthesiser. Any thread may use it."""

    key: object
    """Equal for voices that sound the same."""
    language: str

    def say(self, parts: Parts, rate: float, seed: int | None = None) -> Speech | None:
        """Synthesise a sentence, with a word for each part. Gives None if it is too much for it."""


def speak(
    text: str | Iterable[str],
    voice: str | VoiceFunction | None = None,
    *,
    rate: float = 1.0,
    language: str | None = None,
    pronounce: Pronounce = None,
    seed: int | None = None,
    trusted: bool = True,
) -> Iterator[Speech]:
    """Synthesise `text`, one sentence for each step of the iterator, on the caller's thread.

    `text` is a string, or any iterable of strings cut anywhere, spoken from its first clause.
    `voice` is "espeak:LANGUAGE", "piper:NAME", "piper:PATH", or a function that takes a sentence
    and gives a Speech, an Audio or (samples, rate). It is loaded, and a string is checked, at the
    call. `language` chooses the default voice, and says what a function speaks. `rate` multiplies
    the speed, from 0.5 to 2.5. `pronounce` maps words as written to words as said, or is a YAML
    file that does. With a `seed`, a Piper voice says a sentence the same way each time. For a name
    that a stranger chose, pass `trusted=False`: it then opens no path and starts no download.
    """
    rate = check_range("rate", rate, MIN_RATE, MAX_RATE)
    if isinstance(text, str | bytes) or not isinstance(text, Iterable):
        check_text(text)
    check_type(seed or 0, Integral, "A seed is a whole number")
    own = Pronunciations(pronounce)
    if callable(voice):
        function = FunctionVoice(voice, language)
        # Such a voice reads numbers in its own way, and takes no phones.
        read = (s._replace(parts=own.applied(s.parts, with_phones=False)) for s in sentences(text))
        return (_say(function, sentence, rate, seed) for sentence in read)
    loaded = load_voice(default_voice(language) if voice is None else voice, trusted=trusted)
    if isinstance(text, str):
        said = (readable(own.applied(one.parts), loaded.language) for one in sentences(text))
        if not any(not parts or is_spoken("".join(parts)) for parts in said):
            raise SpeechError(unreadable(text, loaded.language))
    rewritten = _as_read(sentences(text), loaded.language, own)
    return (_say(loaded, sentence, rate, seed) for sentence in rewritten)


def phones_of(
    text: Iterable[Sentence], language: str | None = None, pronounce: Pronounce = None
) -> list[tuple[str, ...]]:
    """Give the IPA of each word of some sentences, as espeak-ng would say it, but unheard."""
    from talkhead.speech.voices.espeak import EspeakVoice

    voice = EspeakVoice(default_voice(language).partition(":")[2])
    read = _as_read(text, voice.language, Pronunciations(pronounce))
    return [phones for one in read if one.parts for phones in voice.pronounce(one.parts)]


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


def _as_read(text: Iterable[Sentence], language: str, own: Pronunciations) -> Iterator[Sentence]:
    """Rewrite sentences for espeak-ng, warning once if it must leave characters out."""
    has_warned = False
    for sentence in text:
        parts = own.applied(sentence.parts)
        if not has_warned and (message := unreadable("".join(parts), language)):
            has_warned = True
            warnings.warn(message, TalkheadWarning, stacklevel=2)
        yield sentence._replace(parts=readable(parts, language))


def _say(voice: Voice, sentence: Sentence, rate: float, seed: int | None) -> Speech:
    if not sentence.words:
        return _rest(sentence, voice.language)
    say, key = partial(voice.say, rate=rate, seed=seed), (voice.key, sentence.parts, rate, seed)
    said = _cache.get(key, lambda: said_in_parts(say, sentence.parts, voice.language))
    speech = captioned(said, sentence)
    directions = [one._replace(time=speech.words[at].start) for at, one in sentence.directions]
    return speech.replace(directions=[*speech.directions, *directions], is_from_text=True)


def _rest(sentence: Sentence, language: str) -> Speech:
    """Time the directions that come with no word."""
    now, directions = 0.0, []
    for _, direction in sentence.directions:
        directions.append(direction._replace(time=now))
        now += float(direction.value) if direction.kind == "pause" else 0
    if directions[-1].kind != "pause":
        now += _LAST_LOOK * any(one.kind in VALUES for one in directions)
    silence = (Phone(0.0, now, "", SILENCE),)
    return Speech(silence, language=language, directions=tuple(directions), is_from_text=True)
