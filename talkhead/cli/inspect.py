"""`talkhead inspect`: show how a file is read."""

import argparse
import json
import os
import sys
import unicodedata
from collections.abc import Iterator

from talkhead.cli import reading
from talkhead.errors import SpeechError, printable
from talkhead.motion.visemes import phone_visemes
from talkhead.speech.phones import Phone
from talkhead.speech.retime import at_rest
from talkhead.speech.speech import Speech


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of `inspect`."""
    reading.add_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")
    parser.add_argument(
        "--visemes", choices=("context", "simple"), default="context", help="which set to show"
    )
    parser.add_argument("--save", metavar="FILE", help="also save the phones: .lab or .TextGrid")


def run(args: argparse.Namespace) -> None:
    """Print the format, time unit, alphabet and language, then each phone and its viseme."""
    if args.save and os.path.realpath(args.save) in map(
        os.path.realpath, reading.input_files(args)
    ):
        raise SpeechError(f"{args.save}: is the file being read. Save under another name.")
    speech = at_rest(reading.read_speech(args))
    if args.save is not None:
        speech.save(args.save)
    visemes = phone_visemes(speech, args.visemes)
    # What fills the gaps between a file's phones has no label.
    rows = [row for row in zip(speech.phones, visemes, strict=True) if row[0].label]
    encoding = getattr(sys.stdout, "encoding", None) or "ascii"
    for line in _json(speech, rows) if args.json else _table(speech, rows):
        print(line.encode(encoding, "backslashreplace").decode(encoding))


def _summary(speech: Speech) -> dict[str, object]:
    return speech.origin._asdict() | {
        "language": speech.language,
        "duration": speech.duration,
        "audio_duration": speech.audio and speech.audio.duration,
    }


def _json(speech: Speech, rows: list[tuple[Phone, str]]) -> Iterator[str]:
    phones = [phone._asdict() | {"viseme": viseme} for phone, viseme in rows]
    words = [word._asdict() for word in speech.words]
    directions = [direction._asdict() for direction in speech.directions]
    timed = {"phones": phones, "words": words, "directions": directions}
    yield json.dumps(_summary(speech) | timed)


def _table(speech: Speech, rows: list[tuple[Phone, str]]) -> Iterator[str]:
    for key, value in _summary(speech).items():
        if value is not None:
            shown = f"{value:.3f} s" if isinstance(value, float) else printable(value, 80)
            yield f"{key.replace('_duration', ''):<9} {shown}"
    yield ""
    yield f"{'start':>9} {'end':>9}  {'label':<9} {'ipa':<7} {'viseme':<7} word"
    waiting = list(reversed(speech.words))
    for phone, viseme in rows:
        begun = []
        while waiting and phone.ipa and waiting[-1].start < (phone.start + phone.end) / 2:
            begun.append(waiting.pop().text)
        cells = f"{_padded(phone.label, 9)} {_padded(phone.ipa, 7)} {viseme:<7}"
        words = printable(" ".join(begun), 80)
        yield f"{phone.start:9.3f} {phone.end:9.3f}  {cells} {words}".rstrip()
    if speech.directions:
        yield ""
        yield from (f"{one.time:9.3f} {printable(one)}" for one in speech.directions)


def _padded(text: str, width: int) -> str:
    """Pad to a width on the screen, where a mark above or below a letter takes no room."""
    shown = printable(text, 40)
    return shown.ljust(width + sum(bool(unicodedata.combining(mark)) for mark in shown))
