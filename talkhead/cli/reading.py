"""The options that say what to speak, which several commands share."""

import argparse
import os
import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from talkhead.errors import SpeechError, check_range
from talkhead.files import TextDecoder, check_unicode, to_path
from talkhead.speech.audio import MAX_SAMPLE_RATE, MIN_SAMPLE_RATE, Audio
from talkhead.speech.load import Source, load
from talkhead.speech.readers.files import (
    AUDIO_ENDINGS,
    MAX_BYTES,
    audio_beside,
    is_audio,
    read_transcript,
    text_beside,
)
from talkhead.speech.readers.rows import Hints
from talkhead.speech.speech import Speech

_STANDARD_INPUT = "standard input"
_OTHER_MEDIA = (
    *(".m4a", ".aac", ".wma", ".oga", ".mka", ".amr"),
    *(".mp4", ".m4v", ".webm", ".mkv", ".mov", ".avi", ".3gp"),
)
_RAW_ENDINGS = (".raw", ".pcm")
_TRANSCRIPT_OPTIONS = ("format", "unit", "tier", "alphabet")
_VOICE_OPTIONS = ("voice", "rate")
_READ_BYTES = 1 << 16


class Given(NamedTuple):
    """What the options name, before any of it is interpreted."""

    transcript: bytes | None
    name: str
    recording: str | Path | bytes | None


def add_arguments(parser: argparse.ArgumentParser, nargs: str = "?") -> None:
    """Add FILE and the options for reading it."""
    parser.add_argument(
        "file", nargs=nargs, metavar="FILE", help="a transcript or a recording; - is standard input"
    )
    add = parser.add_argument_group("what to speak").add_argument
    add("--audio", metavar="FILE", help="the recording (default: the one named like FILE)")
    add("--pcm", type=int, metavar="RATE", help="FILE is raw 16-bit little-endian mono sound")
    add("--example", action="store_true", help="the sentence that comes with talkhead, as FILE")
    add("--text", help="words to speak, or to align with a recording; - is standard input")
    add("--voice", help="for text: espeak:LANGUAGE or piper:NAME (default: espeak, in --lang)")
    add("--rate", type=float, help="the voice's speed, from 0.5 to 2.5 (default: 1)")
    add("--pronounce", metavar="FILE", help="a YAML map from words as written to words as said")
    add("--lang", metavar="TAG", help="the language, such as en or pt-BR (default: detected)")
    add(
        "--listen",
        choices=("align", "light"),
        help="how to find a recording's phones (default: the best that applies)",
    )
    add = parser.add_argument_group("a transcript's details, all detected by default").add_argument
    add("--format", help="such as htk_lab, timit, xlabel, textgrid, ctm, mbrola or text")
    add("--unit", help="of time, such as s, ms, 100ns, 16000Hz or 25fps")
    add("--tier", help="the tier, speaker or utterance, by name or number")
    add("--alphabet", help="such as arpabet, ipa, sampa, falabrasil or romaji")


def read_speech(args: argparse.Namespace) -> Speech:
    """Give all that the options name as one utterance."""
    return Speech.join(load(whole_source(args)))


def arriving_source(args: argparse.Namespace) -> Source | None:
    """Raw sound, or a text on standard input, as it comes. None if the options name neither."""
    if args.pcm is not None:
        check_range("--pcm", args.pcm, MIN_SAMPLE_RATE, MAX_SAMPLE_RATE)
        _refuse(args, (*_TRANSCRIPT_OPTIONS, *_VOICE_OPTIONS, "audio", "listen"), "raw sound")
        if args.file is None or args.example:
            raise SpeechError("--pcm needs a FILE, or - for standard input.")
        pcm = _headerless(_pieces(args.file))
        return _source(args, text=whole_text(args), pcm=pcm, sample_rate=args.pcm)
    if args.text != "-" or args.example or (args.file, args.audio) != (None, None):
        return None
    _refuse(args, (*_TRANSCRIPT_OPTIONS, "listen"), "--text")
    return _source(args, text=_decoded(_pieces("-")))


def whole_text(args: argparse.Namespace) -> str | None:
    """What --text gives."""
    if args.text != "-":
        return args.text and str(check_unicode(args.text, "--text"))
    if args.file == "-":
        raise SpeechError("FILE and --text cannot both be standard input.")
    return "".join(_decoded(iter([_whole(_pieces("-"), _STANDARD_INPUT)])))


def whole_source(args: argparse.Namespace) -> Source:
    """All that the options name, once it has come. Bad input raises here."""
    if args.pcm is not None and (raw := arriving_source(args)):
        pcm = _whole(_headerless(_pieces(args.file)), "The raw sound")
        if len(pcm) < 2:
            raise SpeechError("The raw sound is empty.")
        return raw._replace(pcm=None, audio=Audio.from_array(pcm[: len(pcm) // 2 * 2], args.pcm))
    text, (transcript, name, recording) = whole_text(args), read_given(args)
    audio = None if recording is None else Audio.read(recording)
    source = _source(args, text=text, transcript=transcript, name=name, audio=audio)
    if source.transcript is None:
        if source.audio is None:
            _refuse(args, (*_TRANSCRIPT_OPTIONS, "listen"), "--text")
        else:
            _refuse(args, (*_TRANSCRIPT_OPTIONS, *_VOICE_OPTIONS), "a recording")
        return Source(speech=load(source))
    if source.text is not None:
        raise SpeechError("--text goes alone or with a recording. Leave out the transcript or it.")
    chunks = load(source)
    first = next(chunks)
    if first.origin.format is None:
        return Source(speech=chain([first], chunks))
    _refuse(args, _VOICE_OPTIONS, "a timed transcript")
    if first.origin.format != "audio":
        _refuse(args, ("listen",), "a transcript")
    return Source(speech=[first])


def input_files(args: argparse.Namespace) -> list[str | Path]:
    """The files that hold what is to be said, which no output may replace."""
    names = [name for name in (args.file, args.audio) if name]
    found: list[str | Path] = [*names, *filter(None, map(text_beside, map(Path, names)))]
    if args.example:
        from talkhead.speech.example import EXAMPLE

        found.append(EXAMPLE)
    return [*found, "/dev/stdin"] if "-" in (args.file, args.text) else found


def read_given(args: argparse.Namespace) -> Given:
    """Tell FILE's kind, and find what belongs with it."""
    file, audio = args.file, args.audio
    if args.example:
        from talkhead.speech.example import EXAMPLE

        if file is not None:
            raise SpeechError("--example takes the place of FILE. Leave out one of them.")
        file = str(EXAMPLE)
    if (file, args.text, audio) == (None, None, None):
        raise SpeechError("There is nothing to speak. Give a FILE, --text 'Hello' or --example.")
    if file is not None and Path(file).suffix.lower() in _RAW_ENDINGS:
        raise SpeechError(f"{file}: raw sound does not state its rate. Add it, as in --pcm 24000.")
    name, recording = _STANDARD_INPUT if file == "-" else file, file
    if file is not None and Path(file).suffix.lower() not in AUDIO_ENDINGS + _OTHER_MEDIA:
        recording = _whole(_pieces("-"), name) if file == "-" else _file(file)
        if not is_audio(recording):
            # A voice stands in for the recording, so that plain text is spoken instead of aligned.
            if audio is None and file != "-" and not args.voice:
                audio = audio_beside(Path(file))
            return Given(recording, name, audio)
    if file is not None and audio is not None:
        raise SpeechError("FILE is a recording already. Leave out --audio, or give a transcript.")
    sound = audio if file is None else recording
    wants_words = args.text is None and file != "-" and args.listen in (None, "align")
    if wants_words and (
        words := text_beside(to_path(audio if file is None else file, SpeechError))
    ):
        return Given(read_transcript(words), str(words), sound)
    return Given(None, name, sound)


def _source(args: argparse.Namespace, **given: Any) -> Source:
    hints = Hints(args.format, args.unit, args.tier, args.alphabet, args.lang)
    chosen: dict[str, Any] = {
        name: vars(args).get(name) for name in ("voice", "rate", "pronounce", "seed", "listen")
    }
    return Source(hints=hints, **chosen, **given)


def _refuse(args: argparse.Namespace, options: tuple[str, ...], source: str) -> None:
    for option in options:
        if getattr(args, option) is not None:
            raise SpeechError(f"--{option} does not apply to {source}. Leave it out.")


def _file(name: str) -> bytes:
    path = to_path(name, SpeechError)
    try:
        return read_transcript(path)
    except SpeechError as error:
        looks_like_words = path.name == name and not path.suffix.lstrip(".").isalnum()
        if looks_like_words and not os.path.lexists(path):
            raise SpeechError(f"{error} To speak these words, put --text before them.") from error
        raise


def _pieces(name: str) -> Iterator[bytes]:
    """Whatever has come, without waiting for more."""
    if name != "-":
        with to_path(name, SpeechError).open("rb", buffering=0) as file:
            yield from iter(lambda: file.read(_READ_BYTES), b"")
        return
    if sys.stdin is None:
        raise SpeechError(f"{_STANDARD_INPUT} is closed. Give a file's name instead of -.")
    # Python aborts if it exits while another thread waits on the buffered stream.
    unbuffered = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)
    yield from iter(lambda: unbuffered.read(_READ_BYTES) or b"", b"")


def _whole(pieces: Iterable[bytes], name: str) -> bytes:
    content = bytearray()
    for piece in pieces:
        content += piece
        if len(content) > MAX_BYTES:
            raise SpeechError(f"{name}: larger than the limit of {MAX_BYTES // 1024:,} KB.")
    return bytes(content)


def _decoded(pieces: Iterator[bytes]) -> Iterator[str]:
    decoder, is_blank = TextDecoder(_STANDARD_INPUT.capitalize()), True
    for piece in chain(pieces, [b""]):
        text = decoder.decode(piece, final=not piece)
        is_blank = is_blank and not text.strip()
        yield text
    if is_blank:
        raise SpeechError("The text holds no words. Give something to say.")


def _headerless(pieces: Iterator[bytes]) -> Iterator[bytes]:
    first = next(pieces, b"")
    if first.startswith((b"RIFF", b"OggS", b"fLaC")):
        raise SpeechError("This is a sound file, which states its own rate. Leave out --pcm.")
    if first:
        yield first
        yield from pieces
