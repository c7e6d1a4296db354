"""How well a machine reads the lips in real videos that `talkhead clear video` has changed.

    python -m bench.quality.clear_reading TRAIN TEST [--cache DIR]

The folders and the reader are those of bench.quality.intelligibility. The reader is trained on
plain videos alone, as in the clear-speech paper, and sees every DF through the same crop.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np

from bench.quality.intelligibility import FACTORS, SLOTS, filmed, samples, watched
from bench.quality.intelligibility_reader import Reader, crop_mouths
from talkhead.authoring.clear.conversion import Conversion
from talkhead.authoring.video.labelled_videos import LabelledVideo, find_videos
from talkhead.motion.style import Style
from talkhead.vision.tracker import Pixels
from talkhead.vision.video import VideoFile, read_frames


def cleared(take: LabelledVideo, cache: Path) -> list[Pixels]:
    """The mouth through a clip, at each of FACTORS."""
    video, tracked, out = VideoFile(take.video), watched(take, cache), cache / "cleared.mp4"
    nearest = tracked.numbers.searchsorted(np.arange(video.frame_count))
    landmarks = tracked.landmarks.take(nearest, axis=0, mode="clip")
    conversion, clips = Conversion(video, take.speech, None), []
    for factor in FACTORS:
        conversion.write(out, take.speech, Style(clear=factor), mute=True)
        clips.append(crop_mouths((pixels for _, pixels in read_frames(out)), landmarks))
    return clips


def main() -> None:
    """Print each DF's scores, and its gain over DF 0 with the standard error of that."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train", type=Path)
    parser.add_argument("test", type=Path)
    parser.add_argument("--cache", type=Path, help="keeps one talker's tracks for the next run")
    args = parser.parse_args()
    train, test = find_videos(args.train), find_videos(args.test)
    with tempfile.TemporaryDirectory() as scratch:
        cache = args.cache or Path(scratch)
        cache.mkdir(parents=True, exist_ok=True)
        seen = [filmed(take, cache) for take in train]
        shown = list(zip(*(cleared(take, cache) for take in test), strict=True))
    readers = {kind: Reader(samples(train, seen, kind)) for kind in SLOTS}
    right = np.array(
        [
            [reader.right(samples(test, list(clips), kind)) for kind, reader in readers.items()]
            for clips in shown
        ],
        float,
    )
    print(f"A machine's scores on {len(test)} sentences, after training on {len(train)}.\n")
    print(f"| DF | {' | '.join(SLOTS)} | gain on both, in points |\n|---|---|---|---|")
    for factor, marks in zip(FACTORS, right, strict=True):
        gains = 100 * (marks - right[0]).ravel()
        scores = " | ".join(f"{score:.0%}" for score in marks.mean(1))
        print(
            f"| {factor} | {scores} | {gains.mean():+.1f} ± {gains.std() / gains.size**0.5:.1f} |"
        )


if __name__ == "__main__":
    main()
