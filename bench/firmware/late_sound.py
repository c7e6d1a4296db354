"""How well the lips follow sound that th_hear is given only just before it plays.

    python -m bench.firmware.late_sound CORPUS [--rates HZ...] [--ahead SECONDS...]

Sound comes in packets of 60 ms, and each is given `--ahead` of its first sample. The scores are
those of bench.quality.listening.
"""

import argparse
from collections.abc import Iterator
from ctypes import byref, c_int64
from pathlib import Path

import numpy as np

import talkhead as th
from bench.quality.corpus import MEASURES, Floats, read_corpus
from bench.quality.listening import FPS, recordings, score
from talkhead.firmware.baking import bake_face
from talkhead.firmware.header import ram_of
from talkhead.kernels import layout
from talkhead.kernels.blocks import checked, numbers
from talkhead.kernels.loader import entry, pointer
from talkhead.motion.gestures import to_ticks
from talkhead.motion.movement import manner_of
from talkhead.motion.pose import Pose
from talkhead.motion.style import Style
from talkhead.speech.audio import to_pcm

PACKET = 0.06


def heard_poses(face: th.Face, sound: th.Audio, rate: int, ahead: float) -> Iterator[Pose]:
    """Call the engine as firmware would, and give each pose from the sound's start to its end."""
    baked = bake_face(face, manner_of(1 / FPS, 0, 0, 0), Style(), "neutral")
    ram = np.empty(ram_of(face.block.header), np.uint8)
    head = layout.Head.from_buffer(ram.data)
    checked(entry("open")(byref(head), len(ram), pointer(baked), len(baked)))
    packets, given = [*map(to_pcm, sound.blocks(rate, round(PACKET * rate))), b""], 0
    for frame in range(-2 * FPS, int(np.ceil(sound.duration * FPS))):
        while given < len(packets) and given * PACKET - ahead <= frame / FPS + 1e-9:
            count, plays_at = len(packets[given]) // 2, c_int64(to_ticks(given * PACKET))
            assert entry("hear")(byref(head), packets[given], count, rate, plays_at) == count
            given += 1
        checked(entry("advance")(byref(head), c_int64(to_ticks(frame / FPS))))
        if frame >= 0:
            yield Pose(numbers(head.pose, np.int32).copy())


def heard_lips(face: th.Face, sound: th.Audio, rate: int, ahead: float) -> Floats:
    """Frames x MEASURES."""
    measured = map(face.measure, heard_poses(face, sound, rate, ahead))
    return np.array([[getattr(lips, name) for name in MEASURES] for lips in measured])


def main() -> None:
    """Score each rate at each lead."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--rates", nargs="+", type=int, default=[16000, 24000])
    parser.add_argument("--ahead", nargs="+", type=float, default=[0, 0.06, 0.12, 0.24, 0.6, 1.2])
    args = parser.parse_args()
    face, heard = th.Face.load(size=(120, 150)), recordings(read_corpus(args.corpus))
    for rate in args.rates:
        for ahead in args.ahead:
            tracks = (heard_lips(face, each.sound, rate, ahead) for each in heard)
            scores = score([each.clip for each in heard], tracks)
            print(f"{rate} Hz, {ahead:.2f} s ahead: {scores}", flush=True)


if __name__ == "__main__":
    main()
