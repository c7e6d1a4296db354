"""A large screen on several cores against one, by the wall clock, from speech to its memory.

python -m bench.speed.cores [--size 1080x1920] [--face NAME]
"""

import argparse
import os
import statistics
import time
import zlib

import talkhead as th
from bench.speed.frames import EXAMPLES
from talkhead.benchmark.memory_screen import MemoryFramebuffer
from talkhead.cli.appearance import parse_size


def show_all(speech: th.Speech, face: th.Face, threads: int) -> tuple[float, int]:
    """Microseconds a frame, and a checksum of the last."""
    screen = MemoryFramebuffer(face.size, 32, threads=threads)
    animation = th.Animation(speech, face)
    start = time.perf_counter()
    for frame in animation.frames(copy=False):
        screen.show(frame)
    each = (time.perf_counter() - start) / len(animation) * 1e6
    return each, zlib.crc32(screen.screen.memory.data)


def main() -> None:
    """Print the median of nine rounds for each number of threads."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=parse_size, default=(1080, 1920))
    parser.add_argument("--face", default="default")
    args = parser.parse_args()
    speech = th.Speech.join([th.Speech.read(path) for path in EXAMPLES] * 3).replace(audio=None)
    face, counts = th.Face.load(args.face, args.size), range(1, (os.cpu_count() or 1) + 1)
    rounds = [[show_all(speech, face, threads) for threads in counts] for _ in range(9)]
    if len({checksum for results in rounds for _, checksum in results}) > 1:
        raise RuntimeError("The threads drew another picture.")
    medians = [statistics.median(results[n][0] for results in rounds) for n in range(len(counts))]
    for threads, each in zip(counts, medians, strict=True):
        print(f"{threads} threads: {each:.0f} µs a frame, {medians[0] / each:.2f} times as fast")


if __name__ == "__main__":
    main()
