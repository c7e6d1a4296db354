"""What the served picture costs for each frame of speech, with its drawing."""

import argparse
import asyncio
import time
from math import inf
from pathlib import Path

from talkhead.animation import Animation
from talkhead.face.face import Face
from talkhead.render.frame import Frame
from talkhead.server.picture_feed import PictureFeed
from talkhead.speech.speech import Speech

EXAMPLE = Path(__file__).parents[2] / "examples" / "hello.lab"
SIZES = ((480, 600), (1280, 720), (1080, 1920))

# How many watch, and whether they take patches.
VIEWERS = {"page": (1, True), "8 pages": (8, True), "face.mjpg": (1, False)}


async def measure(animation: Animation, count: int, as_patches: bool) -> tuple[float, float]:
    """Give the milliseconds of CPU and the kilobytes that one viewer is sent, for each frame."""
    frames: list[Frame] = []
    feed, seen, sent = PictureFeed(animation.face, lambda: frames.pop(), inf), 0, 0
    start = time.process_time()
    for frame in animation.frames(copy=False):
        if frame.dirty:
            frames += [Frame(frame.time, frame.pixels, (), frame.pose)] * (count - 1) + [frame]
            pictures = await asyncio.gather(*(feed.after(seen, as_patches) for _ in range(count)))
            seen, sent = pictures[0][0], sent + len(pictures[0][1])
    return 1000 * (time.process_time() - start) / len(animation), sent / 1000 / len(animation)


def main() -> None:
    """Print one line for each size and kind of viewer. Sockets are left out."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", nargs=2, type=int, metavar=("W", "H"))
    parser.add_argument("--background", help="such as transparent")
    args = parser.parse_args()
    print("size       viewer      ms/frame  kB/frame")
    for size in [tuple(args.size)] if args.size else SIZES:
        face = Face.load("default", size=size, background=args.background)
        animation = Animation(Speech.read(EXAMPLE), face)
        for name, viewers in VIEWERS.items():
            milliseconds, kilobytes = asyncio.run(measure(animation, *viewers))
            print(f"{'x'.join(map(str, size)):11}{name:10}{milliseconds:10.3f}{kilobytes:10.1f}")


if __name__ == "__main__":
    main()
