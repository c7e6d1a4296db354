"""The one way from a transcript, a text or a recording to speech."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from talkhead.errors import SpeechError, printable
from talkhead.speech.alphabets.language import language_tag
from talkhead.speech.audio import Audio
from talkhead.speech.phones import Word
from talkhead.speech.readers.rows import Hints, quoted
from talkhead.speech.speech import Speech

if TYPE_CHECKING:
    from talkhead.speech.reading import Pronounce


class Source(NamedTuple):
    """What to speak, and how. What is None is absent, or is chosen to suit."""

    transcript: bytes | str | None = None
    """A file's content: timed phones, or plain text."""
    name: str = "transcript"
    """For messages."""
    text: str | Iterable[str] | None = None
    """Whole, or in pieces that are spoken as they come. For a recording, they are joined."""
    audio: Audio | None = None
    pcm: Iterable[bytes | str] | None = None
    """16-bit sound at `sample_rate` as it comes, with any more of its words in between."""
    sample_rate: int = 0
    speech: Iterable[Speech] | None = None
    """Chunks that need no more work."""
    hints: Hints = Hints()
    voice: str | None = None
    rate: float | None = None
    pronounce: "Pronounce" = None
    seed: int | None = None
    listen: str | None = None
    trusted: bool = True
    """Whether the voice's name may be a path, or start a download."""
    cancelled: Callable[[], bool] = lambda: False
    """Asked now and then while a recording is listened to, so that another thread can stop it."""

    @property
    def is_arriving(self) -> bool:
        """Whether it is spoken while its input still comes."""
        has_pieces = not isinstance(self.text, str | None) and self.audio is None
        return has_pieces or self.pcm is not None

    @property
    def is_silent(self) -> bool:
        """Whether it is known to have no sound."""
        return isinstance(self.speech, list) and not any(chunk.audio for chunk in self.speech)


def load(source: Source) -> Iterator[Speech]:
    """Give synthesised text a sentence at a time, and anything else whole.

    Bad input raises at the call. Speaking and listening, which take time, wait for the iterator.
    """
    if source.speech is not None:
        return iter(source.speech)
    text, language = source.text, source.hints.language and language_tag(source.hints.language)
    if source.pcm is not None:
        from talkhead.speech.listen.listener import Listener

        words = None if text is None else _whole(text)
        rate, own = source.sample_rate, source.pronounce
        return Listener(rate, text=words, language=language, pronounce=own).stream(source.pcm)
    if source.transcript is not None:
        from talkhead.speech.readers.interpret import parse

        read = parse(source.transcript, source.name, source.audio, source.hints)
        if isinstance(read, Speech):
            return iter([read])
        if source.audio is None and source.voice is None:
            raise _lacks_sound(source.name, () if isinstance(read, str) else read.words)
        if isinstance(read, str):
            text = read
        elif source.audio is None:
            text = " ".join(word.text for word in read.words)
        else:
            return _listened(source, source.audio, read.words, read.language)
    if source.audio is not None:
        return _listened(source, source.audio, None if text is None else _whole(text), language)
    assert text is not None
    from talkhead.speech.voices import default_voice, speak

    return speak(
        text,
        source.voice or default_voice(language),
        rate=1.0 if source.rate is None else source.rate,
        pronounce=source.pronounce,
        seed=source.seed,
        trusted=source.trusted,
    )


def _listened(
    source: Source, audio: Audio, said: str | tuple[Word, ...] | None, language: str | None
) -> Iterator[Speech]:
    from talkhead.speech.listen import listen

    yield listen(
        audio, said, language, source.listen, cancelled=source.cancelled, pronounce=source.pronounce
    )


def _whole(text: str | Iterable[str]) -> str:
    from talkhead.speech.text import MAX_CHARACTERS, characters, check_text

    if not isinstance(text, str):
        # The pieces may never end.
        text = "".join(islice(characters(text), MAX_CHARACTERS + 1))
    return check_text(text)


def _lacks_sound(name: str, words: tuple[Word, ...]) -> SpeechError:
    what = "is plain text, with no timed phones"
    if words:
        what = f"times words or sentences, such as {quoted(words[0].text)}, and not phones"
    return SpeechError(
        f"{printable(name, 300)}: {what}. To align it, put its recording beside it or give "
        "--audio. To speak it, give --voice espeak:en-us or another voice."
    )
