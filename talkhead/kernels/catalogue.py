"""Which CPUs the kernels are compiled for, and where their libraries lie."""

import zlib
from functools import cache
from pathlib import Path
from typing import NamedTuple

SOURCES = Path(__file__).parent
COMPILED = SOURCES / "compiled"
VOICES = SOURCES.parents[1] / "viseme_db/voices"
"""The listening network is compiled in."""

SCALAR, X86, NEON = range(3)
"""The kinds of instructions that the painter's innermost loops are written for."""


class Cpu(NamedTuple):
    """One CPU to compile for, in LLVM's names."""

    triple: str
    """Write all four parts, or llvmlite drops the hard-float ABI."""
    model: str
    features: str = ""
    vectors: int = SCALAR
    abi: str = ""

    @property
    def is_bare(self) -> bool:
        """Whether it runs no operating system."""
        return "-none-" in self.triple


_X86, _ARM64, _ARM32 = (
    "x86_64-unknown-linux-gnu",
    "aarch64-unknown-linux-gnu",
    "armv6-unknown-linux-gnueabihf",
)
_ARMV6 = Cpu(_ARM32, "arm1176jzf-s", "+vfp2")
# A library never assumes the builder's own CPU, since wheels travel.
VARIANTS = {
    "x86_64": {
        "avx2": Cpu(_X86, "x86-64", "+avx2", X86),
        "ssse3": Cpu(_X86, "x86-64", "+ssse3", X86),
    },
    # Ordered for the slowest core, which cannot reorder. Pis before the 5 lack its cryptography.
    "aarch64": {"neon": Cpu(_ARM64, "cortex-a53", "+neon,-aes,-sha2,-crc", NEON)},
    "armv7l": {"neon": Cpu(_ARM32, "cortex-a8", "+neon", NEON), "baseline": _ARMV6},
    "armv6l": {"baseline": _ARMV6},
}
"""For each value of `uname -m`, its libraries, best first."""
VARIANTS |= {"arm64": VARIANTS["aarch64"], "AMD64": VARIANTS["x86_64"]}

# With "gnu" in its triple, ARM code calls memset itself, and not one of its __aeabi_ twins.
BOARDS = {
    "aarch64": VARIANTS["aarch64"]["neon"],
    "armv7l": VARIANTS["armv7l"]["neon"],
    "armv6l": _ARMV6,
    "m33": Cpu("thumbv8m.main-unknown-none-gnueabihf", "cortex-m33"),
    "m7": Cpu("thumbv7em-unknown-none-gnueabihf", "cortex-m7", "-fp64"),
    "rv32": Cpu("riscv32-unknown-none-elf", "generic-rv32", "+m,+f,+c", abi="ilp32f"),
    # QEMU's nearest core lacks the high multiply, so it is left out.
    "esp32s3": Cpu(
        "xtensa-unknown-none-elf",
        "generic",
        "+windowed,+density,+mul16,+mul32,+div32,+minmax,+sext,+nsa,+fp,+bool",
    ),
}
"""What a firmware kit can be made for, besides this machine."""


@cache
def fingerprint() -> int:
    """A checksum of the kernels' source. It names the library, so a stale one is never found."""
    files = [*sorted(SOURCES.rglob("*.py")), SOURCES.parent / "pose_layout.py"]
    checksum = 0
    for path in (*files, VOICES / "classes.yaml", VOICES / "network.npy"):
        checksum = zlib.crc32(path.read_bytes(), checksum)
    return checksum


def library_name(variant: str) -> str:
    """The file that holds the kernels for one kind of CPU."""
    return f"kernels-{variant}-{fingerprint():08x}.so"
