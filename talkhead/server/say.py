"""From the fields of `POST /say` to a source of speech. No field ever names a file."""

from base64 import b64decode
from collections.abc import Iterator
from typing import Any

from talkhead.errors import SpeechError, check_range
from talkhead.server.fields import Fields
from talkhead.speech.audio import MIN_SAMPLE_RATE, Audio
from talkhead.speech.load import Source
from talkhead.speech.readers.rows import Hints
from talkhead.speech.speech import Speech

MAX_AUDIO_SECONDS = 30 * 60
MAX_PCM_RATE = 192_000
_BASE64_STEP = 1 << 18

_READING = ("format", "unit", "tier", "alphabet")
_MANNER = ("lang", "clear", "lengthen", "motion", "visemes", "interrupt", "wait")
SOUND_STREAM_FIELDS = ("pcm", "text", *_MANNER)
TEXT_STREAM_FIELDS = ("voice", "rate", *_MANNER)
SAY_FIELDS = ("text", "transcript", "phones", "audio", *_READING, *TEXT_STREAM_FIELDS)


def style_of(fields: Fields) -> dict[str, Any]:
    """The keywords of `Head.say` that the request overrides."""
    style: dict[str, Any] = {
        name: fields.text(name) for name in ("motion", "visemes") if name in fields
    }
    if "clear" in fields:
        style["clear"] = fields.number("clear", 0)
    if "lengthen" in fields:
        style["lengthen"] = fields.flag("lengthen")
    return style


def source_of(fields: Fields, own: Source, pieces: Iterator[Any] | None) -> Source:
    """What a request asks for. `own` holds the server's voice, and `pieces` is any stream."""
    if sum(name in fields for name in ("text", "transcript", "phones")) > 1:
        raise SpeechError("Give only one of text, transcript and phones.")
    text, language, audio = fields.text("text"), fields.text("lang"), _audio_of(fields)
    hints = Hints(*map(fields.text, _READING))._replace(language=language)
    source = own._replace(text=text, audio=audio, hints=hints, rate=fields.number("rate", 1))
    if "pcm" in fields:
        rate = check_range(
            "The sample rate", fields.number("pcm", 0), MIN_SAMPLE_RATE, MAX_PCM_RATE
        )
        return source._replace(pcm=pieces, sample_rate=round(rate))
    if (phones := fields.raw("phones")) is not None:
        if not isinstance(phones, list):
            raise SpeechError("The field 'phones' must be a JSON list of [start, end, label].")
        return Source(speech=[Speech.from_phones(phones, hints.alphabet, audio, language=language)])
    words, transcript = pieces or text, fields.raw("transcript")
    if not isinstance(transcript, bytes | str | None):
        raise SpeechError("The field 'transcript' must hold the file's content.")
    if (words, transcript, audio) == (None, None, None):
        raise SpeechError('Give text, a transcript, phones or audio, as in {"text": "Hello"}.')
    voice = fields.text("voice") or (None if language or words is None else own.voice)
    return source._replace(
        transcript=transcript, text=words, voice=voice, trusted=voice == own.voice
    )


def _audio_of(fields: Fields) -> Audio | None:
    content = fields.raw("audio")
    if content is None:
        return None
    try:
        if not isinstance(content, bytes):
            content = _from_base64("".join(str(content).split()))
    except ValueError as cause:
        raise SpeechError("The field 'audio' must be an uploaded file, or its base64.") from cause
    audio = Audio.read(content)
    if audio.duration > MAX_AUDIO_SECONDS:
        raise SpeechError(f"The audio lasts over {MAX_AUDIO_SECONDS // 60} minutes. Send parts.")
    return audio


def _from_base64(text: str) -> bytes:
    # In one call, it would keep the interpreter from the sound card's thread for too long.
    starts = range(0, len(text), _BASE64_STEP)
    return b"".join(b64decode(text[at : at + _BASE64_STEP], validate=True) for at in starts)
