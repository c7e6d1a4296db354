"""What the kit costs a microcontroller: instructions a frame, RAM and flash.

    python -m bench.firmware.cost [--target m33] [--only still moving] [OPTIONS OF BAKE]

It says examples/hello.lab at 240 x 240 and 30 fps in QEMU, a tile at a time. RAM is the head, a
screen, a tile and the deepest stack. Flash is the whole linked program, less its speech or sound.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import mean

from bench.firmware.boards import BOARDS, flash_of, player, run

STAGES = ("input", "advance", "draw", "paint")
CASES = {
    "still": ("hello.speech", False, ["--sway", "0"]),
    "moving": ("hello.speech", False, []),
    "holding": ("hello.speech", True, []),
    "listening": ("hello.raw", False, []),
}
"""For each: what is played, whether the head holds, and options of `bake`."""


def report(case: str, target: str, options: list[str], kit: Path) -> None:
    """Bake, run and print one case. The first frame, which paints everything, is left out."""
    file, holding, own = CASES[case]
    bake = ["bake", "--example", "--size", "240x240", "--target", target, "--out", str(kit)]
    subprocess.check_output([sys.executable, "-m", "talkhead", *bake, *own, *options])
    program = player(target, kit, file, holding)
    printed = run(target, program)
    frames = len(printed["checksum"])
    stages = {name: [count / 1e6 for count in printed[name][1:frames]] for name in STAGES}
    worst = max(map(sum, zip(*(stages[name] for name in STAGES[1:]), strict=True)))
    # Sound is taken ahead of its time, so its cost is shared among all frames.
    stages["input"] = [sum(printed["input"]) / 1e6 / frames]
    parts = ", ".join(f"{name} {mean(counts):.2f}" for name, counts in stages.items())
    (ram,), (stack,) = printed["ram"], printed["stack"]
    flash = flash_of(program) - (kit / file).stat().st_size
    print(
        f"{case:10}{sum(map(mean, stages.values())):6.2f} million a frame ({parts}; worst "
        f"{worst:.1f}; opening {printed['open'][0] / 1e6:.1f}), RAM {(ram + stack) / 1024:.1f} KB "
        f"(stack {stack / 1024:.1f}), flash {flash / 1024:,.0f} KB",
        flush=True,
    )


def main() -> None:
    """Report on each case."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--target", choices=BOARDS, default="m33")
    parser.add_argument("--only", nargs="+", choices=CASES, default=CASES)
    args, options = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as kit:
        for case in args.only:
            report(case, args.target, options, Path(kit))


if __name__ == "__main__":
    main()
