"""`talkhead say`: speak into a file, or live."""

import argparse
import os
import sys
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from talkhead.animation import Animation, poses
from talkhead.cli import appearance, config, live, reading, screen, style
from talkhead.errors import TalkheadError, TalkheadWarning, check_range
from talkhead.face.face import Face, face_folder
from talkhead.face.manifest import MANIFEST, read_manifest
from talkhead.motion.pose import Pose
from talkhead.motion.timeline import MAX_FPS, MIN_FPS
from talkhead.outputs.files.progress import progress_bar
from talkhead.outputs.files.save import (
    STANDARD_OUTPUT,
    WRITERS,
    check_output,
    in_writing_order,
    save,
)
from talkhead.speech.load import Source

_SHORT_SECONDS = 30
_LIVE_ONLY = ("display", "rotate", "sound_device", "volume", "sync_offset")
_FOR_A_SERVER = (
    *("server", "token", "config", "file", "example", "audio", "pcm", "text", "voice", "rate"),
    *("lang", "format", "unit", "tier", "alphabet", "clear", "lengthen", "motion", "visemes"),
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add every option of `say`."""
    parser.add_argument(
        "-o",
        "--out",
        action="append",
        metavar="FILE",
        help=f"write a file, and do not play: {' '.join(WRITERS)}, frames/%%04d.png, "
        "or - for raw RGB24 on standard output. It may be repeated",
    )
    parser.add_argument("--server", metavar="URL", help="have a running 'talkhead serve' say it")
    parser.add_argument("--token", help="for --server (default: $TALKHEAD_TOKEN)")
    for options in (config, reading, appearance, style, screen, live):
        options.add_arguments(parser)
    parser.set_defaults(default_of=parser.get_default)


def run(args: argparse.Namespace) -> None:
    """Speak."""
    if args.server is not None:
        from talkhead.cli.remote import say_there

        others = [name for name in vars(args) if name not in _FOR_A_SERVER]
        _refuse(args, others, "does not apply with --server, which has its own face and sound.")
        say_there(args)
        return
    _refuse(args, ["token"], "goes with --server.")
    options = style.style_keywords(args)
    fps = check_range("--fps", args.fps, MIN_FPS, MAX_FPS)
    if args.out is not None:
        _refuse(args, _LIVE_ONLY, "applies only to playing live. Leave out it or --out.")
        _write(args, fps, options)
        return
    source = reading.arriving_source(args) or reading.whole_source(args)
    with screen.open_display(args) as display:
        face = appearance.load_face(
            args, screen.chosen_zoom(args, display), display.size, lazy=True
        )
        face.prepare(_rehearsal(source, face, options))
        live.play(args, source, face, display, fps, options)


def _rehearsal(source: Source, face: Face, options: dict[str, Any]) -> list[Pose] | None:
    """The poses of a short speech that is known already, and so needs only some of the pictures."""
    match source.speech:
        case [speech] if speech.duration < _SHORT_SECONDS:
            quiet = {**options, "captions": False, "lengthen": False}
            return [pose for _, pose in poses(speech.replace(audio=None), face, **quiet)]
    return None


def _refuse(args: argparse.Namespace, names: Iterable[str], reason: str) -> None:
    for name in names:
        if getattr(args, name) != args.default_of(name):
            raise TalkheadError(f"--{name.replace('_', '-')} {reason}")


def _write(args: argparse.Namespace, fps: float, options: dict[str, Any]) -> None:
    # Each pass over the frames would give the same warnings again.
    warnings.simplefilter("default", TalkheadWarning)
    outs, inputs = in_writing_order(args.out), _inputs(args)
    for out in outs:
        check_output(out, inputs)
    face = appearance.load_face(args, screen.chosen_zoom(args), lazy=True)
    is_piped = "-" in (args.file, args.text) and sys.stdin is not None and not sys.stdin.seekable()
    if is_piped and outs == [STANDARD_OUTPUT] and (source := reading.arriving_source(args)):
        from talkhead.outputs.files.raw import write_while_arriving

        write_while_arriving(source, face, fps, options)
        return
    animation = Animation(reading.read_speech(args), face, fps, **options)
    for out in outs:
        with progress_bar() as progress:
            save(animation, out, progress, mute=args.mute)


def _inputs(args: argparse.Namespace) -> list[str | Path]:
    """Whatever the options may name, be it a profile, a font or a picture, and the face's files."""
    named = [value for name, value in vars(args).items() if name != "text" and type(value) is str]
    # Reading a manifest takes time, and nothing can be lost where nothing is replaced.
    if not any("%" in out or os.path.lexists(out) for out in args.out):
        return [*named]
    folder = face_folder(args.face)
    return [*named, *reading.input_files(args), folder / MANIFEST, *read_manifest(folder).files()]
