"""`talkhead bake`: make a kit for C firmware."""

import argparse
from collections.abc import Iterable
from os.path import realpath
from pathlib import Path
from typing import Any

from talkhead import firmware
from talkhead.animation import Animation
from talkhead.cli import appearance, reading, screen, style
from talkhead.errors import TalkheadError, check_range, printable
from talkhead.face.face import ZOOMS, Face
from talkhead.files import to_path, whole_files
from talkhead.firmware.baking import TARGETS, bake_engine, bake_face, bake_speech
from talkhead.firmware.header import STACK, header, ram_of
from talkhead.kernels.paint.layout import TILE
from talkhead.motion.movement import manner_of
from talkhead.motion.style import Style
from talkhead.motion.timeline import MAX_FPS, MIN_FPS
from talkhead.speech.audio import MAX_SAMPLE_RATE, MIN_SAMPLE_RATE, to_pcm
from talkhead.speech.readers.files import is_plain_text

Files = dict[str, Iterable[Any]]
"""Each one's content, in pieces, by its name."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add every option of `bake`."""
    add = parser.add_argument
    add("-o", "--out", default="kit", metavar="FOLDER", help="where the kit goes (default: kit)")
    add("--target", choices=TARGETS, default="host", help="the CPU (default: this computer's)")
    add("--sample-rate", type=int, default=16000, metavar="HZ", help="of NAME.raw (default: 16000)")
    add("--zoom", choices=("none", *ZOOMS), default="none", help="fill the picture with this part")
    reading.add_arguments(parser, nargs="*")
    appearance.add_arguments(parser)
    style.add_arguments(parser, captions=False)


def run(args: argparse.Namespace) -> None:
    """Write the kit, and say what it will take."""
    if args.out == "-":
        raise TalkheadError("A kit is several files. Give --out a folder.")
    check_range("--fps", args.fps, MIN_FPS, MAX_FPS)
    check_range("--sample-rate", args.sample_rate, MIN_SAMPLE_RATE, MAX_SAMPLE_RATE)
    options, folder, inputs = style.style_keywords(args), to_path(args.out), _inputs(args)
    chosen = Style(**{name: options[name] for name in vars(Style())})
    manner = manner_of(1 / args.fps, options["idle"], options["sway"], options["seed"])
    placing = {"background": args.background, "zoom": screen.chosen_zoom(args), "place": args.place}
    face = Face.load(args.face, args.size, visemes=chosen.visemes, **placing)

    data: Files = {"face.bin": [bake_face(face, manner, chosen, args.expression)]}
    for name, one in inputs.items():
        speech = Animation(reading.read_speech(one), face, args.fps, **options).speech
        data[f"{name}.speech"] = [bake_speech(speech, chosen)]
        if speech.audio:
            sound = speech.audio.fitted(speech.duration)
            data[f"{name}.raw"] = map(to_pcm, sound.blocks(args.sample_rate))
    manual = header(face.block.header, args.target, args.fps, args.sample_rate)
    engine, engine_size = bake_engine(args.target, manual)
    example = Path(firmware.__file__).with_name("example.c").read_bytes()
    code = {"talkhead.h": [manual.encode()], "talkhead.o": [engine], "example.c": [example]}
    _write(folder, code | data, inputs.values())

    flash = {"talkhead.o": engine_size} | {name: (folder / name).stat().st_size for name in data}
    ram = {"th_head": ram_of(face.block.header), "a tile of RGB565": 2 * TILE**2, "stack": STACK}
    _report("Flash", flash)
    _report("RAM", ram)


def _inputs(args: argparse.Namespace) -> dict[str, argparse.Namespace]:
    """The options for each speech, by its name."""
    is_single = args.example or (args.text, args.audio) != (None, None)
    if is_single and len(args.file) > 1:
        raise TalkheadError("--text, --audio and --example go with one FILE at most.")
    inputs: dict[str, argparse.Namespace] = {}
    for file in args.file or [None] * is_single:
        path = "hello" if args.example else file or args.audio or "text"
        name = "input" if path == "-" else Path(path).stem
        if name.casefold() in map(str.casefold, inputs):
            raise TalkheadError(f"Two inputs would both be {name}.speech. Leave out or rename one.")
        inputs[name] = one = argparse.Namespace(**vars(args) | {"file": file})
        # Among several inputs, a voice is for the texts.
        if len(args.file) > 1 and not (Path(file).is_file() and is_plain_text(Path(file))):
            one.voice = one.rate = None
    return inputs


def _write(folder: Path, contents: Files, inputs: Iterable[argparse.Namespace]) -> None:
    paths = [folder / name for name in contents]
    read = {realpath(file) for one in inputs for file in reading.input_files(one)}
    for path in paths:
        if realpath(path) in read:
            raise TalkheadError(f"{path}: is an input and would be replaced. Change --out.")
    with whole_files(*paths) as scratches:
        for scratch, pieces in zip(scratches, contents.values(), strict=True):
            with scratch.open("wb") as file:
                file.writelines(pieces)


def _report(title: str, sizes: dict[str, int]) -> None:
    print(f"{title}: {sum(sizes.values()) / 1024:,.0f} KB")
    for name, size in sizes.items():
        print(f"{size / 1024:10,.1f} KB  {printable(name)}")
