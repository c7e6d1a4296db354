"""Estimate the drawing kernels' cycles on a Cortex-A53, with no board.

    python -m bench.speed.a53_estimate

It runs the AArch64 library on real frames in an emulator, counts each basic block, and prices the
blocks with LLVM's model of the core. Cache misses and Python are not counted. It needs
`pip install unicorn`, and Debian's gcc-aarch64-linux-gnu and llvm-19.
"""

import ctypes
import os
import re
import subprocess
import tempfile
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable
from itertools import product
from operator import itemgetter
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import unicorn
from unicorn import arm64_const as arm

import talkhead as th
from talkhead.benchmark.memory_screen import MemoryFramebuffer
from talkhead.benchmark.trial import sample_speech
from talkhead.kernels import loader
from talkhead.kernels.compiler import build
from tools.cross_build import LINKERS

Blocks = Counter[tuple[int, int]]
"""How often each (address, size) has run."""

SCREENS = [((240, 240), 16), ((800, 480), 16), ((1080, 1920), 32)]
EMULATED = ("th_draw", "th_paint")
FRAMES = range(20, 110, 7)
STACK, RETURN = 0x200000, 0x1F0000
REPEATS = 20


class EmulatedKernels:
    """Runs the library's entry points on this process's own buffers."""

    def __init__(self, code: bytes, listing: str) -> None:
        self.blocks: Blocks = Counter()
        self.is_on = False
        self._native = loader._library()[1]
        self._entries = {
            name: int(at, 16) for at, name in re.findall(r"(\w+) <(th_\w+)>:", listing)
        }
        self._stubs = {name: int(at, 16) for at, name in re.findall(r"(\w+) <(\w+)@plt>:", listing)}
        self._code = code

    def __getattr__(self, name: str) -> Callable[..., int]:
        """Stands in for the library's."""
        native = getattr(self._native, name)
        return lambda *at: self._run(name, at) if self.is_on and name in EMULATED else native(*at)

    def _run(self, name: str, arguments: tuple[Any, ...]) -> int:
        cpu = unicorn.Uc(unicorn.UC_ARCH_ARM64, unicorn.UC_MODE_ARM)
        cpu.mem_map(0, 2 * STACK)
        cpu.mem_write(0, self._code)
        maps = re.findall(r"(?m)^(\w+)-(\w+) rw", Path("/proc/self/maps").read_text())
        for start, end in ((int(a, 16), int(b, 16)) for a, b in maps):
            if start >= 2 * STACK:
                cpu.mem_map_ptr(start, end - start, unicorn.UC_PROT_ALL, start)
        cpu.hook_add(
            unicorn.UC_HOOK_BLOCK, lambda _, at, size, __: self.blocks.update([(at, size)])
        )
        for function, stub in self._stubs.items():
            cpu.hook_add(unicorn.UC_HOOK_CODE, _call_host, function, stub, stub)
        for register, argument in enumerate(arguments, arm.UC_ARM64_REG_X0):
            cpu.reg_write(register, ctypes.cast(argument, ctypes.c_void_p).value)
        cpu.reg_write(arm.UC_ARM64_REG_SP, STACK)
        cpu.reg_write(arm.UC_ARM64_REG_LR, RETURN)
        cpu.emu_start(self._entries[name], RETURN)
        return int(np.uint32(cpu.reg_read(arm.UC_ARM64_REG_W0)).astype(np.int32))


def _call_host(cpu: Any, _address: int, _size: int, function: str) -> None:
    """Do what memcpy or memset would. They move a few hundred bytes a frame."""
    to, given, size = (cpu.reg_read(arm.UC_ARM64_REG_X0 + n) for n in range(3))
    content = cpu.mem_read(given, size) if function == "memcpy" else [given & 255] * size
    cpu.mem_write(to, bytes(content))
    cpu.reg_write(arm.UC_ARM64_REG_PC, cpu.reg_read(arm.UC_ARM64_REG_LR))


def count_blocks(kernels: EmulatedKernels, size: tuple[int, int], bits: int, sway: float) -> Blocks:
    """Emulate FRAMES of some speech, and check the last against the native kernels'."""
    face = th.Face.load("default", size)
    screen, native = MemoryFramebuffer(size, bits), MemoryFramebuffer(size, bits)
    kernels.blocks = Counter()
    loader.entry.cache_clear()
    with patch.object(loader, "_library", lambda: ("emulated", kernels)):
        frames = th.animate(sample_speech(), face, copy=False, sway=sway)
        for number in range(FRAMES[-1] + 1):
            kernels.is_on = number in FRAMES
            screen.show(frame := next(frames))
    loader.entry.cache_clear()
    native.show(th.Renderer(face).draw(frame.pose))
    if not np.array_equal(screen.screen.memory, native.screen.memory):
        raise RuntimeError("The emulated kernels drew another picture.")
    return kernels.blocks


def price(blocks: list[list[str]]) -> list[float]:
    """Cycles for one pass through each block of instructions."""
    regions = ("\n".join(["# LLVM-MCA-BEGIN", *block, "# LLVM-MCA-END\n"]) for block in blocks)
    command = ["llvm-mca-19", "-mtriple=aarch64", "-mcpu=cortex-a53", f"-iterations={REPEATS}"]
    report = subprocess.run(
        command, input="".join(regions), text=True, capture_output=True, check=True
    ).stdout
    return [int(cycles) / REPEATS for cycles in re.findall(r"Total Cycles:\s+(\d+)", report)]


def main() -> None:
    """Print the estimate, and the stages that cost most."""
    os.environ["CC"] = LINKERS["aarch64"]
    with tempfile.TemporaryDirectory() as scratch:
        build(Path(scratch), "aarch64")
        (library,) = Path(scratch).glob("*.so")
        code = library.read_bytes()
        command = ["llvm-objdump-19", "-d", "--no-show-raw-insn", str(library)]
        listing = subprocess.check_output(command, text=True)
    lines = re.findall(r"^ +(\w+):\s+(.*)$", re.sub(r"0x\w+ <.*>", ".", listing), re.MULTILINE)
    text = {int(address, 16): instruction for address, instruction in lines}
    symbols = re.findall(r"^(\w+) <(?:\w*?\d+)??([a-z_]+)(?:B\d\w*|@plt)?>:", listing, re.MULTILINE)
    names = sorted((int(address, 16), name) for address, name in symbols)
    for (size, bits), sway in product(SCREENS, (1, 0)):
        blocks = count_blocks(EmulatedKernels(code, listing), size, bits, sway)
        each = price([[text[at] for at in range(start, start + n, 4)] for start, n in blocks])
        cycles = {block: cost * blocks[block] for block, cost in zip(blocks, each, strict=True)}
        instructions = sum(n // 4 * count for (_, n), count in blocks.items())
        total, frames = sum(cycles.values()), len(FRAMES)
        counts = f"{instructions / frames:,.0f} instructions, {total / frames:,.0f} cycles"
        print(f"{size}, sway {sway}: {counts}")
        stages: Counter[str] = Counter()
        for (start, _), cost in cycles.items():
            stages[names[bisect_right(names, start, key=itemgetter(0)) - 1][1]] += round(cost)
        print("  " + ", ".join(f"{name} {n / total:.0%}" for name, n in stages.most_common(8)))


if __name__ == "__main__":
    main()
