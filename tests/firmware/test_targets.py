import subprocess
from pathlib import Path

import numpy as np
import pytest

from bench.firmware import boards
from talkhead.firmware.header import STACK

ROOT = Path(__file__).parents[2]
LINUX = {
    "host": ("cc", None),
    "aarch64": ("aarch64-linux-gnu-gcc", "qemu-aarch64-static"),
    "armv7l": ("arm-linux-gnueabihf-gcc", "qemu-arm-static"),
    "armv6l": ("arm-linux-gnueabihf-gcc", "qemu-arm-static"),
}
DIVISION = {"__aeabi_uidiv", "__aeabi_uidivmod"}
ARITHMETIC = {"armv7l": DIVISION, "armv6l": DIVISION, "esp32s3": {"__divsf3", "__muldi3"}}


def need_tools(target, need):
    for command in (*boards.BOARDS[target][:3], *(["llc-22"] if target == "esp32s3" else [])):
        need(command.split()[0])


def check_symbols(kit, target):
    listing = subprocess.check_output(["readelf", "-sW", kit / "talkhead.o"], text=True)
    symbols = [line.split()[-2:] for line in listing.splitlines() if " GLOBAL " in line]
    called = {name for section, name in symbols if section == "UND"}
    assert called - {"_GLOBAL_OFFSET_TABLE_", *ARITHMETIC.get(target, ())} <= {"memset", "memcpy"}
    assert len(symbols) - len(called) == 11
    sections = subprocess.check_output(["readelf", "-SW", kit / "talkhead.o"], text=True)
    assert " WA " not in sections


@pytest.mark.parametrize("target", LINUX)
def test_linux_draws_pythons_pixels(target, bake, build, need, python_frames):
    compiler, emulator = LINUX[target]
    kit = bake("--example", "--size", "240x240", "--target", target)
    program = build(kit, kit / "example.c", "-static", compiler=compiler)
    command = [*([need(emulator)] if emulator else []), program, "face.bin"]
    for name, argument in ("hello.speech", "hello.speech"), ("hello.raw", "-"):
        sound = (kit / "hello.raw").read_bytes()
        frames = subprocess.check_output([*command, argument], input=sound, cwd=kit)
        assert np.array_equal(np.frombuffer(frames, "<u2"), python_frames[name].ravel())
    check_symbols(kit, target)


@pytest.mark.parametrize("target", boards.BOARDS)
def test_a_microcontroller_draws_pythons_pixels(target, bake, need, python_frames):
    need_tools(target, need)
    kit, flash = bake("--example", "--size", "240x240", "--target", target), {}
    for name, frames in python_frames.items():
        program = boards.player(target, kit, name)
        printed = boards.run(target, program)
        sums = frames.reshape(len(frames), -1).cumsum(1, np.uint32).sum(1, np.uint32)
        assert printed["checksum"] == sums.tolist()
        assert printed["stack"][0] < STACK
        assert printed["ram"][0] + printed["stack"][0] <= 320 * 1024
        flash[name] = boards.flash_of(program) - (kit / name).stat().st_size
    assert flash["hello.speech"] + 300 * 1024 < flash["hello.raw"] <= 3 << 20
    check_symbols(kit, target)


@pytest.mark.parametrize("target", boards.BOARDS)
@pytest.mark.parametrize("background", ["transparent", "docs/pictures/museum.webp"])
def test_every_order_and_format_gives_what_this_machine_does(target, background, bake, build, need):
    need_tools(target, need)
    behind = background if background == "transparent" else ROOT / background
    options = ROOT / "examples/ola.lab", "--face", "toon", "--size", "83x70", "--clear", "1"
    here, there = (bake(*options, "--background", behind, "--target", t) for t in ("host", target))
    source = ROOT / "tests/firmware/every_format.c"
    expected = [int(line) for line in subprocess.check_output([build(here, source)]).split()]
    assert boards.run(target, boards.link(target, there, [source]))["checksum"] == expected
    assert len(set(expected)) == 64
