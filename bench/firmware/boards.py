"""Linking a program with a kit, and running it on one of QEMU's boards."""

import subprocess
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent
PLAYER = HERE / "player.c"


class Board(NamedTuple):
    """Two commands, and the addresses of code, constants and RAM."""

    compiler: str
    emulator: str
    addresses: tuple[int, int, int]


BOARDS = {
    # The Pico SDK passes floats as softfp, and most others in the FPU's registers.
    "m33": Board(
        "arm-none-eabi-gcc -mcpu=cortex-m33 -mfloat-abi=softfp -DMHZ=20",
        "qemu-system-arm -M mps2-an505",
        (0x10000000, 0x80000000, 0x38000000),
    ),
    "m7": Board(
        "arm-none-eabi-gcc -mcpu=cortex-m7 -mfloat-abi=hard -mfpu=fpv5-sp-d16 -DMHZ=25",
        "qemu-system-arm -M mps2-an500",
        (0, 0x60000000, 0x20000000),
    ),
    "rv32": Board(
        "riscv64-unknown-elf-gcc -march=rv32imafc -mabi=ilp32f",
        "qemu-system-riscv32 -M virt -bios none",
        (0x80000000, 0x81000000, 0x84000000),
    ),
}


def link(target: str, kit: Path, *sources_and_options: str | Path) -> Path:
    """Build a program with no C library, and give its path."""
    board, program = BOARDS[target], kit / "program.elf"
    places = zip(("CODE_AT", "DATA_AT", "RAM_AT"), board.addresses, strict=True)
    command: list[str | Path] = [
        *board.compiler.split(),
        *("-O2", "-Wall", "-Wextra", "-Werror", "-ffreestanding", "-nostdlib", "-I", kit),
        *(f"-Wl,--defsym={name}={address}" for name, address in places),
        *("-T", HERE / "board.ld", "-Wl,--gc-sections,-z,noexecstack,--no-warn-rwx-segments"),
        *("-I", HERE, HERE / "start.c", *sources_and_options, kit / "talkhead.o", "-lgcc"),
    ]
    subprocess.run([*command, "-o", program], check=True)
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
    return link(target, kit, PLAYER, f'-D{kind}="{file}"', f"-DHOLDING={holding:d}")


def flash_of(program: Path) -> int:
    """The bytes of a program's code and constants."""
    return int(subprocess.check_output(["size", program], text=True).splitlines()[1].split()[0])
