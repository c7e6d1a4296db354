"""How much of the intended change `talkhead clear video` makes, when its output is tracked again.

    python -m bench.quality.clear_video FOLDER [--clips N] [--factors 1 2 3] [--listen]

FOLDER holds videos, each with timed phones beside it. DF 0 is always run, and shows how far
encoding alone moves the tracker.
"""

import argparse
import tempfile
from math import pi
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from talkhead.authoring.clear.conversion import Conversion, displacements
from talkhead.authoring.video.labelled_videos import LabelledVideo, find_videos, speech_in
from talkhead.motion.clear import duration_class
from talkhead.motion.gestures import VOWEL_CLASSES
from talkhead.motion.style import Style
from talkhead.vision.video import VideoFile, track_video

MEASURES = ("opening", "v_stretch", "h_stretch", "jaw")
Table = NDArray[np.float64]
"""A row for each phone, and a column for each of MEASURES."""


def measured(video: Path) -> tuple[NDArray[np.float64], Table]:
    """Each frame's time and measures."""
    lips = track_video(video).lips()
    return lips["time_s"], np.column_stack([lips[name] for name in MEASURES])


def intended(take: LabelledVideo, factor: float, times: NDArray[np.float64]) -> Table:
    """The change that the animation makes at these times."""
    at = displacements(take.speech, Style(clear=factor), 1 / np.median(np.diff(times)))
    upper, lower, left, right, chin = np.array([at(time) for time in times]).swapaxes(0, 1)
    opening = (upper - lower)[:, 1]
    return np.column_stack([opening, opening, (right - left)[:, 0], -chin[:, 1]])


def trial(take: LabelledVideo, factors: list[float], listen: bool, out: Path) -> dict[str, Table]:
    """For the middle frame of each vowel, and the most closed frame of each p, b and m."""
    times, plain = measured(take.video)
    vowels, classes, closures = [], [], []
    for start, end, _, ipa in take.speech.phones:
        within = np.flatnonzero((times >= start) & (times < end))
        if not len(within):
            continue
        if (kind := duration_class(ipa, take.speech.language)) >= 0:
            vowels.append(np.abs(times - (start + end) / 2).argmin())
            classes.append(kind)
        elif ipa in ("p", "b", "m"):
            closures.append(within[plain[within, 0].argmin()])
    tables = {"classes": np.array(classes, float), "plain": plain[vowels]}
    conversion = Conversion(VideoFile(take.video), take.speech, None)
    speech = speech_in(take.video, None, None, None) if listen else take.speech
    for factor in factors:
        conversion.write(out, speech, Style(clear=factor), mute=True)
        change = measured(out)[1] - plain
        tables[f"made {factor}"], tables[f"closures {factor}"] = change[vowels], change[closures, 0]
        tables[f"meant {factor}"] = intended(take, factor, times)[vowels]
    return tables


def main() -> None:
    """Print the share of the change that is found again, then the paper's lip measures."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--clips", type=int, help="use only this many, evenly spread")
    parser.add_argument("--factors", type=float, nargs="+", default=[1, 2, 3])
    parser.add_argument("--listen", action="store_true", help="convert by the sound alone")
    args = parser.parse_args()
    takes, factors = find_videos(args.folder), [0, *args.factors]
    takes = takes[:: len(takes) // (args.clips or len(takes)) or 1][: args.clips]
    with tempfile.TemporaryDirectory() as scratch:
        trials = [trial(take, factors, args.listen, Path(scratch, "out.mp4")) for take in takes]
    pooled = {name: np.concatenate([each[name] for each in trials]) for name in trials[0]}
    print(
        f"{len(takes)} clips, {len(pooled['plain'])} vowels, {len(pooled['closures 0'])} closures"
    )
    print(f"DF  share of {', '.join(MEASURES)}; closures' change in L: mean, 95%, most")
    for factor in factors:
        made, meant = pooled[f"made {factor}"], pooled[f"meant {factor}"]
        shares = np.nansum(made * np.sign(meant), 0) / np.abs(meant).sum(0).clip(1e-9)
        gaps = pooled[f"closures {factor}"]
        figures = np.nanmean(gaps), *np.nanquantile(gaps, (0.95, 1))
        found = " ".join(f"{share:5.0%}" if factor else "    -" for share in shares)
        print(f"{factor:2g} {found}   " + " ".join(f"{gap:z7.4f}" for gap in figures))
    print("At mid-vowel, in L, for each DF: vertical | horizontal | jaw | eccentricity | area")
    for kind, name in enumerate(VOWEL_CLASSES):
        if (chosen := pooled["classes"] == kind).any():
            lips = [(pooled["plain"] + pooled[f"made {factor}"])[chosen] for factor in factors]
            _, tall, wide, jaw = np.transpose(lips, (2, 0, 1))
            ratio = np.minimum(tall, wide) / np.maximum(tall, wide)
            columns = tall, wide, jaw, np.sqrt(1 - ratio**2), pi / 4 * tall * wide
            cells = (" ".join(f"{n:.2f}" for n in np.nanmean(each, 1)) for each in columns)
            print(f"| {name} ({chosen.sum()}) | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
