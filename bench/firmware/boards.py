"""Linking a program with a kit, and running it on one of QEMU's boards."""

import subprocess
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from talkhead.kernels import catalogue, xtensa

HERE = Path(__file__).parent
_XTENSA = f"{catalogue.BOARDS['esp32s3'].features},+rvector,+coprocessor,+timers1,+exception"


class Board(NamedTuple):
    """Three commands, and the addresses of code, constants and RAM."""

    compiler: str
    linker: str
    emulator: str
    addresses: tuple[int, int, int]


BOARDS = {
    # The Pico SDK passes floats as softfp, and most others in the FPU's registers.
    "m33": Board(
        "arm-none-eabi-gcc -mcpu=cortex-m33 -mfloat-abi=softfp -DMHZ=20",
        "arm-none-eabi-ld",
        "qemu-system-arm -M mps2-an505",
        (0x10000000, 0x80000000, 0x38000000),
    ),
    "m7": Board(
        "arm-none-eabi-gcc -mcpu=cortex-m7 -mfloat-abi=hard -mfpu=fpv5-sp-d16 -DMHZ=25",
        "arm-none-eabi-ld",
        "qemu-system-arm -M mps2-an500",
        (0, 0x60000000, 0x20000000),
    ),
    "rv32": Board(
        "riscv64-unknown-elf-gcc -march=rv32imafc -mabi=ilp32f",
        "riscv64-unknown-elf-ld -m elf32lriscv",
        "qemu-system-riscv32 -M virt -bios none",
        (0x80000000, 0x81000000, 0x84000000),
    ),
    # Debian's only GNU tools for Xtensa are the ESP8266's, which has no register windows.
    "esp32s3": Board(
        "clang-22 --target=xtensa -S -DMHZ=40 -Wno-unused-command-line-argument"
        + "".join(f" -Xclang -target-feature -Xclang {name}" for name in _XTENSA.split(",")),
        "xtensa-lx106-elf-ld",
        "qemu-system-xtensa -M sim -cpu de233_fpu -device loader,addr=0x100000,cpu-num=0",
        (0x100000, 0x1000000, 0x4000000),
    ),
}


def link(target: str, kit: Path, sources: list[Path], options: Sequence[str] = ()) -> Path:
    """Build a program with no library at all, and give its path."""
    board, program, objects = BOARDS[target], kit / "program.elf", [kit / "talkhead.o"]
    flags = ["-c", "-O2", "-Wall", "-Wextra", "-Werror", "-ffreestanding", f"-I{kit}", f"-I{HERE}"]
    for source in (HERE / "start.c", *sources):
        objects.append(made := kit / f"{source.stem}.o")
        subprocess.run([*board.compiler.split(), *flags, *options, source, "-o", made], check=True)
        if target == "esp32s3":
            made.write_bytes(xtensa.assemble(made.read_text(), _XTENSA))
    places = zip(("CODE_AT", "DATA_AT", "RAM_AT"), board.addresses, strict=True)
    layout = [f"--defsym={name}={address}" for name, address in places] + [f"-T{HERE}/board.ld"]
    quiet = "-z", "noexecstack", "--no-warn-rwx-segments"
    linker = [*board.linker.split(), *layout, *quiet, "--gc-sections"]
    subprocess.run([*linker, *objects, "-o", program], check=True)
    return program


def run(target: str, program: Path) -> dict[str, list[int]]:
    """Run a program to its end, and give the numbers that it printed, by name."""
    options = "-nographic -monitor none -icount shift=0 -semihosting -kernel"
    command = [*BOARDS[target].emulator.split(), *options.split(), str(program)]
    output = subprocess.check_output(
        command, stdin=subprocess.DEVNULL, stderr=subprocess.STDOUT, text=True, timeout=600
    )
    printed = defaultdict(list)
    for name, _, number in (line.rpartition(" ") for line in output.splitlines()):
        if number.isdigit():
            printed[name].append(int(number))
    if printed["status"] != [0]:
        raise RuntimeError(f"The program failed on {target}: {output[-300:]}")
    return printed


def player(target: str, kit: Path, file: str, holding: bool = False) -> Path:
    """Build player.c to say a kit's NAME.speech, or to hear its NAME.raw."""
    kind = "SOUND" if file.endswith(".raw") else "SPEECH"
    return link(target, kit, [HERE / "player.c"], [f'-D{kind}="{file}"', f"-DHOLDING={holding:d}"])


def flash_of(program: Path) -> int:
    """The bytes of a program's code and constants."""
    return int(subprocess.check_output(["size", program], text=True).splitlines()[1].split()[0])
