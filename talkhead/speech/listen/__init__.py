"""Finding the phones in a recording."""

import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from talkhead.errors import SpeechError, printable
from talkhead.speech.alphabets.language import UNDETERMINED, language_tag
from talkhead.speech.audio import Audio
from talkhead.speech.phones import Word
from talkhead.speech.speech import Origin, Speech

if TYPE_CHECKING:
    from talkhead.speech.reading import Pronounce

METHODS = ("align", "light")


def listen(
    audio: Audio | str | os.PathLike[str] | bytes,
    text: str | Sequence[Word] | None = None,
    language: str | None = None,
    method: str | None = None,
    *,
    pronounce: "Pronounce" = None,
    cancelled: Callable[[], bool] = lambda: False,
) -> Speech:
    """Time the phones of a recording, and the words of its `text`.

    The text may be words or phrases with known times, within which their phones are then found.
    `method` is "align", which needs the text, or "light", which ignores it.
    Once `cancelled` gives True, the result is empty.
    """
    # Motion imports the network from this package, and needs none of these.
    from talkhead.speech.listen.expected import ExpectedText
    from talkhead.speech.listen.recording import Cues, transcribe
    from talkhead.speech.markdown import plain
    from talkhead.speech.text import check_text

    sound = audio if isinstance(audio, Audio) else Audio.read(audio)
    tag = language_tag(language) if language else UNDETERMINED
    if method not in (None, *METHODS):
        shown = printable(method, 40)
        raise SpeechError(f"'{shown}' is no way to listen. Choose from {', '.join(METHODS)}.")
    if method == "align" and text is None:
        raise SpeechError("Aligning needs the words that are spoken. Give the text.")
    said = None if method == "light" else text
    cues = Cues(said) if isinstance(said, list | tuple) else None
    read = cues.text if cues else plain("" if said is None else check_text(said))
    speech = transcribe(sound.held(), ExpectedText(tag, pronounce, read), cues, cancelled)
    return speech.replace(origin=Origin("audio"))
