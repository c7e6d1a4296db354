"""What a Head reports."""

from typing import Literal, NamedTuple

from talkhead.speech.speech import Speech

Trouble = Literal["sound_lost", "sound_restored", "warning", "error"]
Kind = Literal["start", "word", "mark", "end", "interrupted"] | Trouble


class Event(NamedTuple):
    """Something that has just been heard, or has happened to the sound."""

    kind: Kind
    time: float
    """When, in seconds on the head's clock."""
    utterance: int | None = None
    """The `id` of the utterance that it belongs to."""
    text: str = ""
    """The word or the mark's name, the words that were heard by an end, or what went wrong."""
    duration: float = 0.0
    """Seconds that the word lasts; for "end" and "interrupted", seconds that were heard."""


def events_in(speech: Speech, start: float, length: float, utterance: int) -> list[Event]:
    """The marks and words of a chunk that plays for `length` seconds from `start`, in order."""
    found = [
        Event("mark", at, utterance, name) for at, kind, name in speech.directions if kind == "mark"
    ]
    found += [Event("word", at, utterance, text, end - at) for at, end, text in speech.words]
    found.sort(key=lambda event: event.time)
    return [event._replace(time=start + min(event.time, length)) for event in found]
