"""How well a machine reads the lips of a face, beside the talker that the face was built from.

    python -m bench.quality.intelligibility TRAIN TEST [--cache DIR]

Both are folders of one GRID talker's clips: NAME.mp4 at 25 fps, NAME.lab and NAME.words.lab.
The reader and the face are made from TRAIN alone. With no TEST, a quarter of TRAIN is held out.
"""

import argparse
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import talkhead as th
from bench.quality.intelligibility_reader import FPS, Reader, Sample, crop_mouths
from talkhead.authoring.stored import save_within_limit
from talkhead.authoring.video.footage import Footage, TrackedClip, watch
from talkhead.authoring.video.from_video import face_from_footage
from talkhead.authoring.video.labelled_videos import LabelledVideo, find_videos
from talkhead.vision.tracker import Pixels, track
from talkhead.vision.video import read_frames

SLOTS = {"digits": 4, "letters": 3}
"""Where each kind of word stands in a GRID sentence."""
MOTIONS: dict[str, dict[str, Any]] = {
    "simple": {"motion": "keyframe", "visemes": "simple"},
    "context": {"motion": "keyframe", "visemes": "context"},
    "natural": {"motion": "natural", "visemes": "context"},
}
FACTORS = (0, 1, 2, 3)
HTK_SECOND = 1e7

Marks = dict[str, NDArray[np.bool_]]
"""For each kind of word, whether each clip's was read correctly."""


def watched(take: LabelledVideo, cache: Path) -> TrackedClip:
    """The face's track in a clip."""
    path = cache / f"{take.video.stem}.npz"
    if not path.exists():
        np.savez(path, **watch(take.video)._asdict())
    return TrackedClip(**np.load(path))


def filmed(take: LabelledVideo, cache: Path) -> Pixels:
    """The real mouth through a clip."""
    path = cache / f"{take.video.stem}.mouths.npy"
    if not path.exists():
        tracked, frames = watched(take, cache), [pixels for _, pixels in read_frames(take.video)]
        nearest = tracked.numbers.searchsorted(np.arange(len(frames)))
        landmarks = tracked.landmarks.take(nearest, axis=0, mode="clip")
        np.save(path, crop_mouths(frames, landmarks))
    return np.asarray(np.load(path))


def rendered(takes: list[LabelledVideo], face: th.Face, **options: Any) -> list[Pixels]:
    """The face's mouth through each clip's sentence. Its head is still, so it is tracked once."""
    rest = track([(0, next(th.animate(takes[0].speech, face, idle=False)).pixels)]).landmarks
    clips = []
    for take in takes:
        frames = th.animate(take.speech, face, FPS, copy=False, idle=False, **options)
        landmarks = np.repeat(rest, int(take.speech.duration * FPS), 0)
        clips.append(crop_mouths((frame.pixels for frame in frames), landmarks))
    return clips


def samples(takes: list[LabelledVideo], clips: list[Pixels], kind: str) -> list[Sample]:
    """One kind of word from each clip."""
    found = []
    for take, mouths in zip(takes, clips, strict=True):
        rows = map(str.split, take.video.with_suffix(".words.lab").read_text().splitlines())
        start, end, word = [row for row in rows if row[2] not in ("sil", "sp")][SLOTS[kind]]
        found.append(Sample(word, int(start) / HTK_SECOND, int(end) / HTK_SECOND, mouths))
    return found


def contribution(synthetic: float, natural: float, chance: float) -> float:
    """Ouni's relative visual contribution, with chance in place of the score for sound alone."""
    return 1 - (natural - synthetic) / (1 - chance)


def report(name: str, marks: Marks, real: Marks, readers: dict[str, Reader]) -> None:
    """Print one row: each accuracy and contribution, then both kinds' with its standard error."""
    cells = []
    for kind, reader in readers.items():
        score = marks[kind].mean()
        cells += [f"{score:.0%}", f"{contribution(score, real[kind].mean(), reader.chance):.2f}"]
    chance = float(np.mean([reader.chance for reader in readers.values()]))
    ours, theirs = (np.concatenate(list(each.values())).astype(float) for each in (marks, real))
    error = (ours - theirs).std() / np.sqrt(len(ours)) / (1 - chance)
    both = contribution(ours.mean(), theirs.mean(), chance)
    print(f"| {name} | {' | '.join(cells)} | {both:.2f} ± {error:.2f} |", flush=True)


def run(train: list[LabelledVideo], test: list[LabelledVideo], cache: Path) -> None:
    """Train the readers, build the face and print the table."""
    seen = [filmed(take, cache) for take in train]
    readers = {kind: Reader(samples(train, seen, kind)) for kind in SLOTS}

    def read(clips: list[Pixels]) -> Marks:
        return {kind: reader.right(samples(test, clips, kind)) for kind, reader in readers.items()}

    source = face_from_footage(Footage(train, (watched(take, cache) for take in train)))
    save_within_limit(source, cache / "face", overwrite=True)
    face = th.Face.load(cache / "face")
    print(f"A machine's scores on {len(test)} sentences, after training on {len(train)}.\n")
    print("| shown | digits | RVC | letters | RVC | RVC of both |\n|---|---|---|---|---|---|")
    clips = [filmed(take, cache) for take in test]
    real = read(clips)
    report("real video", real, real, readers)
    report(
        "a still picture", read([clip[:1].repeat(len(clip), 0) for clip in clips]), real, readers
    )
    for name, options in MOTIONS.items():
        for factor in FACTORS:
            marks = read(rendered(test, face, clear=factor, **options))
            report(f"{name}, DF {factor}", marks, real, readers)


def main() -> None:
    """Run from the command line."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train", type=Path)
    parser.add_argument("test", type=Path, nargs="?")
    parser.add_argument("--cache", type=Path, help="keeps one talker's tracks for the next run")
    args = parser.parse_args()
    train = find_videos(args.train)
    if args.test:
        test = find_videos(args.test)
    else:
        test = train[::4]
        del train[::4]
    with tempfile.TemporaryDirectory() as scratch:
        cache = args.cache or Path(scratch)
        cache.mkdir(parents=True, exist_ok=True)
        run(train, test, cache)


if __name__ == "__main__":
    main()
