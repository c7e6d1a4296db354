"""From a transcript's content to Speech: text, rows, a tier, IPA, then seconds."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from talkhead.errors import SpeechError, TalkheadWarning, printable
from talkhead.files import check_decoded
from talkhead.speech.alphabets.language import UNDETERMINED, guess_language, language_tag
from talkhead.speech.audio import Audio
from talkhead.speech.directions import parse_directions
from talkhead.speech.readers.files import to_text
from talkhead.speech.readers.formats import name_intervals, read_format
from talkhead.speech.readers.labels import Reading, identify, join_symbols, translate
from talkhead.speech.readers.rows import (
    PLAIN_TEXT,
    Hints,
    Row,
    Tier,
    Transcript,
    check_count,
    find_undecoded,
    to_time,
)
from talkhead.speech.readers.tiers import choose_tiers
from talkhead.speech.readers.timing import (
    check_direction,
    doubt_about_audio,
    find_long_stretch,
    find_unit,
    timed_phones,
    timed_words,
)
from talkhead.speech.readers.words import TimedWords, find_words, time_words
from talkhead.speech.speech import Origin, Speech

NOTE = "talkhead:"
"""Begins a comment that states options, as in `# talkhead: alphabet=ipa language=fr`."""


def parse(
    content: bytes | str, name: str, audio: Audio | None, options: Hints
) -> Speech | TimedWords | str:
    """Read a transcript. If it has no phones, give its timed words, or else its plain text."""
    name = printable(name, 300)
    text = to_text(content, name)
    with _reporting(name) as remarks:
        found = interpret(text, name, audio, options, remarks)
    return found or check_decoded(text, name, SpeechError)


def interpret(
    text: str, name: str, audio: Audio | None, options: Hints, remarks: list[str]
) -> Speech | TimedWords | None:
    """Read text with plain line ends, if it has times. Warnings are added to `remarks`."""
    options = _with_notes(text, options)
    transcript = read_format(text, options.format)
    if transcript.format == PLAIN_TEXT:
        return None
    language = options.language or transcript.language
    options = options._replace(language=language and language_tag(language))
    tier, words = choose_tiers(transcript.tiers, options.tier, remarks)
    tier = tier._replace(rows=join_symbols(tier.rows))
    reading = identify(tier, transcript, options)
    may_be_words = options.alphabet is None and not transcript.alphabets
    if may_be_words and (rows := find_words(tier, words, reading)) is not None:
        _check_decoded(rows, transcript)
        timed = time_words(rows, transcript, options.unit, audio)
        if audio is None:
            # The caller will ask for a recording, and that message stands alone.
            remarks.clear()
        elif timed[-1].start > audio.duration:
            remarks.append(
                f"its last words start at {timed[-1].start:.2f} s, but the recording lasts "
                f"{audio.duration:.2f} s. Check that they belong together."
            )
        return TimedWords(timed, options.language)
    speech = _to_speech(transcript, tier, words, reading, audio, options, remarks)
    if not any(phone.label for phone in speech.phones):
        remarks.append("every label is empty, so the mouth stays at rest. Fill in the phones.")
    if transcript.format != "intervals":
        return speech
    return speech.replace(origin=speech.origin._replace(format=name_intervals(speech.origin, name)))


def from_triples(
    phones: Iterable[Any], words: Iterable[Any], audio: Audio | None, options: Hints
) -> Speech:
    """Read (start, end, label) in seconds, as a program gives them."""
    with _reporting("from_phones") as remarks:
        tier = Tier(_triples(phones, "phone"))
        transcript = Transcript("", [tier], counted_in="phone")
        options = options._replace(
            unit="s", language=options.language and language_tag(options.language)
        )
        reading = identify(tier, transcript, options)
        return _to_speech(
            transcript, tier, _triples(words, "word"), reading, audio, options, remarks
        )


@contextmanager
def _reporting(name: str) -> Iterator[list[str]]:
    """Put the file's name on an error. Give remarks only on success, so an error stands alone."""
    remarks: list[str] = []
    try:
        yield remarks
    except SpeechError as error:
        error.args = (f"{name}: {error}",)
        raise
    for remark in remarks:
        warnings.warn(f"{name}: {remark}", TalkheadWarning, stacklevel=5)


def _with_notes(text: str, options: Hints) -> Hints:
    """Fill in the options that the user left open from a comment on the file's last line."""
    mark, _, note = text[-200:].rstrip().rpartition("\n")[2].partition(f" {NOTE} ")
    stated = dict(pair.partition("=")[::2] for pair in note.split()) if mark in "#!" else {}
    return options._replace(
        unit=options.unit or stated.get("unit"),
        alphabet=options.alphabet or stated.get("alphabet"),
        language=options.language or stated.get("language"),
    )


def _triples(triples: Iterable[Any], kind: str) -> list[Row]:
    if not isinstance(triples, Iterable):
        raise SpeechError(f"expected a list of (start, end, label) for the {kind}s.")
    rows = []
    for number, triple in enumerate(triples, 1):
        check_count(number)
        fields = list(triple)[:4] if isinstance(triple, Iterable) else []
        if len(fields) < 3 or isinstance(triple, str) or not isinstance(fields[2], str):
            raise SpeechError(f"{kind} {number}: expected (start, end, label), with a text label.")
        start, end = (to_time(time, number, kind) for time in fields[:2])
        rows.append(Row(start, end, fields[2].strip(), number))
    return rows


def _check_decoded(rows: list[Row], transcript: Transcript) -> None:
    if undecoded := find_undecoded(rows, transcript.counted_in):
        raise SpeechError(undecoded)


def _to_speech(
    transcript: Transcript,
    tier: Tier,
    words: list[Row],
    reading: Reading,
    audio: Audio | None,
    options: Hints,
    remarks: list[str],
) -> Speech:
    _check_decoded(tier.rows, transcript)
    language, alphabet = options.language, reading.found.alphabet
    ipa = translate(reading, tier, transcript, options, remarks)
    check_direction(tier.rows, transcript.counted_in)
    unit, doubt = find_unit(tier.rows, ipa, transcript, options.unit, audio)
    guessed = guess_language(ipa) if alphabet.spelled and not language else UNDETERMINED
    speech = Speech(
        tuple(timed_phones(tier.rows, ipa, unit, transcript, remarks)),
        timed_words(words, unit, transcript.counted_in),
        audio,
        language or alphabet.language or guessed,
        Origin(transcript.format or None, unit.name, alphabet.name, tier.name or None),
        directions=tuple(
            d for row in transcript.directions for d in parse_directions(row.label, row.start)
        ),
    )
    if audio is None:
        doubt = doubt or find_long_stretch(speech.phones)
    doubts = [*transcript.remarks, doubt, find_undecoded(words, transcript.counted_in)]
    if audio is not None and speech.phones:
        last_sound = next((phone.end for phone in reversed(speech.phones) if phone.ipa), 0)
        doubts.append(doubt_about_audio(last_sound, speech.phones[-1].end, audio))
    remarks += filter(None, doubts)
    return speech
