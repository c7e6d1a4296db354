"""An utterance: timed phones, with their words and sound."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple

from talkhead.errors import SpeechError, check_type
from talkhead.files import to_path
from talkhead.speech.directions import Direction, in_order
from talkhead.speech.lips import HeardLips
from talkhead.speech.phones import Phone, Word, tile

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from talkhead.speech.audio import Audio
    from talkhead.speech.reading import Pronounce

    Sound = Audio | ArrayLike | os.PathLike[str] | None

FilePath = str | os.PathLike[str]


class Origin(NamedTuple):
    """How a transcript was read. What does not apply is None."""

    format: str | None = None
    unit: str | None = None
    alphabet: str = "ipa"
    tier: str | None = None


@dataclass(frozen=True, repr=False)
class Speech:
    """Timed phones, with their words and sound if there are any. It never changes."""

    phones: tuple[Phone, ...]
    """In order from time 0, each starting where the last ends: gaps are filled with silence.
    A phone may last no time at all."""
    words: tuple[Word, ...] = ()
    audio: "Audio | None" = None
    language: str = "und"
    """A BCP 47 tag such as "pt-BR", or "und" if it is not known."""
    origin: Origin = field(default_factory=Origin)
    lips: tuple[HeardLips, ...] = field(default=(), compare=False)
    """What listening heard. Without it, motion listens to `audio` for itself."""
    directions: tuple[Direction, ...] = ()
    """What its text tells the face to do, in order of time."""
    is_from_text: bool = field(default=False, compare=False)
    """Whether a voice made it, so that its times belong to no recording."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "phones", tile(self.phones))
        object.__setattr__(self, "words", tuple(self.words))
        object.__setattr__(self, "audio", _as_audio(self.audio))
        object.__setattr__(self, "directions", in_order(self.directions))

    def __repr__(self) -> str:
        return f"<Speech: {len(self.phones)} phones, {self.duration:.2f} s, {self.language}>"

    @property
    def duration(self) -> float:
        """Seconds until both the phones and the sound are over."""
        last_end = self.phones[-1].end if self.phones else 0.0
        return last_end if self.audio is None else max(last_end, self.audio.duration)

    def replace(self, **changes: Any) -> "Speech":
        """Copy with some fields changed, as in `speech.replace(audio=None)`."""
        if (audio := changes.get("audio")) is not None and audio is not self.audio:
            changes.setdefault("lips", ())
        return replace(self, **changes)

    @staticmethod
    def read(path: FilePath, audio: "Sound" = None, **hints: str | None) -> "Speech":
        """Read a transcript file. Without `audio`, a recording of the same name is picked up.

        The keywords of `parse` override what is detected; docs/inputs.md lists their values.
        """
        from talkhead.speech.readers.files import audio_beside, read_transcript

        file = to_path(path, SpeechError)
        content = read_transcript(file)
        sound = audio_beside(file) if audio is None else audio
        return Speech.parse(content, os.fspath(path), sound, **hints)

    @staticmethod
    def parse(
        content: bytes | str,
        name: str = "transcript",
        audio: "Sound" = None,
        *,
        format: str | None = None,
        unit: str | None = None,
        tier: str | None = None,
        alphabet: str | None = None,
        language: str | None = None,
    ) -> "Speech":
        """Read a transcript held in memory, as `read` does. `name` is only for messages."""
        from talkhead.speech.load import Source, load
        from talkhead.speech.readers.rows import Hints

        if not isinstance(content, bytes | str):
            raise SpeechError(f"{name}: must be bytes or text, not {type(content).__name__}.")
        hints = Hints(format, unit, tier, alphabet, language)
        return next(load(Source(content, name, audio=_as_audio(audio), hints=hints)))

    @staticmethod
    def from_phones(
        phones: Iterable[tuple[float, float, str]],
        alphabet: str | None = None,
        audio: "Sound" = None,
        sample_rate: int | None = None,
        *,
        words: Iterable[tuple[float, float, str]] = (),
        language: str | None = None,
    ) -> "Speech":
        """Take (start, end, label) in seconds. `audio` is a file, or samples at `sample_rate` Hz.

        Without `alphabet`, it is detected.
        """
        from talkhead.speech.readers.interpret import from_triples
        from talkhead.speech.readers.rows import Hints

        options = Hints(alphabet=alphabet, language=language)
        return from_triples(phones, words, _as_audio(audio, sample_rate), options)

    @staticmethod
    def from_text(text: str, voice: str = "espeak:en-us", **options: Any) -> "Speech":
        """Synthesise a whole text. The options are those of `talkhead.speak`, which streams."""
        from talkhead.speech.voices import speak

        return Speech.join(speak(text, voice, **options))

    @staticmethod
    def from_audio(
        path: "FilePath | Audio",
        text: str | None = None,
        language: str | None = None,
        *,
        pronounce: "Pronounce" = None,
    ) -> "Speech":
        """Find the phones in a recording. Giving its `text` makes them far more exact."""
        from talkhead.speech.listen import listen

        return listen(path, text, language, pronounce=pronounce)

    @staticmethod
    def join(chunks: Iterable["Speech"]) -> "Speech":
        """Put utterances one after another, with their words and sound."""
        check_type(chunks, Iterable, "Speech.join takes a list of Speech")
        parts = list(chunks)
        for part in parts:
            check_type(part, Speech, "Speech.join joins Speech")
        if len(parts) < 2:
            return parts[0] if parts else Speech(())
        phones: list[Phone] = []
        words: list[Word] = []
        lips: list[HeardLips] = []
        directions: list[Direction] = []
        offset = 0.0
        for part in parts:
            phones += [p._replace(start=p.start + offset, end=p.end + offset) for p in part.phones]
            words += [w._replace(start=w.start + offset, end=w.end + offset) for w in part.words]
            lips += [heard._replace(start=heard.start + offset) for heard in part.lips]
            directions += [one._replace(time=one.time + offset) for one in part.directions]
            offset += part.duration
        if any(part.audio and not part.lips for part in parts):
            lips = []
        audio = _joined_audio(parts)
        return parts[0].replace(
            phones=phones, words=words, audio=audio, lips=tuple(lips), directions=directions
        )

    def save(self, path: FilePath) -> None:
        """Write the phones and words as `.lab` or `.TextGrid`."""
        from talkhead.speech.writers import save

        save(self, to_path(path, SpeechError))


def _joined_audio(parts: list[Speech]) -> "Audio | None":
    rates = [part.audio.sample_rate for part in parts if part.audio is not None]
    if not rates:
        return None
    from talkhead.speech.audio import Audio

    silence = Audio.silence(0, rates[0])
    return Audio.join((part.audio or silence).fitted(part.duration) for part in parts)


def _as_audio(audio: "Sound", sample_rate: int | None = None) -> "Audio | None":
    if audio is None:
        return None
    from talkhead.speech.audio import Audio

    if isinstance(audio, Audio):
        return audio
    if isinstance(audio, str | os.PathLike):
        return Audio.read(audio)
    if sample_rate is not None:
        return Audio.from_array(audio, sample_rate)
    if isinstance(audio, bytes):
        return Audio.read(audio)
    raise SpeechError("Samples need their rate: use Speech.from_phones with sample_rate.")
