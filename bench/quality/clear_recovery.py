"""Whether `talkhead clear learn` recovers a known profile that was applied to real lip tracks.

    python -m bench.quality.clear_recovery CORPUS

Each clip is lengthened and displaced by the bundled profile, and sampled at its own frame rate.
"""

import argparse
from pathlib import Path

import numpy as np
from scipy.interpolate import CubicSpline

from bench.quality.corpus import CorpusClip, read_corpus
from talkhead.authoring.clear.learn import learn_profile
from talkhead.authoring.clear.recordings import Pair, TrackedSpeech
from talkhead.authoring.clear.tracks import read_track
from talkhead.kernels.common import TICKS
from talkhead.kernels.motion.layout import CUBIC_TERMS
from talkhead.motion.clear import lengthen
from talkhead.motion.gestures import CONSONANT, VOWEL_CLASSES, divide, gestures, to_ticks
from talkhead.motion.lip_track import COORDINATES
from talkhead.motion.profile import bundled_profile
from talkhead.motion.style import Style

_POWERS = np.arange(CUBIC_TERMS)


def with_clear_twin(clip: CorpusClip) -> Pair:
    """A real recording, and what it would be if the bundled profile were true of its talker."""
    track = read_track(clip.path.with_suffix(".csv"), COORDINATES)
    anchors = np.column_stack([track[name] for name in COORDINATES])
    found = np.isfinite(anchors).all(axis=1)
    plain = TrackedSpeech(clip.path.stem, clip.speech, track["time_s"][found], anchors[found])
    longer = lengthen(clip.speech, Style(clear=1, lengthen=True))
    old, new = ([0, *(phone.end for phone in speech.phones)] for speech in (clip.speech, longer))
    times = np.arange(0, longer.duration, 1 / clip.fps)
    moved = CubicSpline(plain.times, plain.anchors)(np.interp(times, new, old))
    for phone in longer.phones:
        sounds = gestures(phone.ipa, longer.language, False)
        for start, end, sound in divide(to_ticks(phone.start), to_ticks(phone.end), sounds):
            if sound.vowel_class != CONSONANT:
                u = (np.rint(times * TICKS) - start) / (end - start)
                within = (u >= 0) & (u < 1)
                curves = bundled_profile().curves[sound.vowel_class]
                moved[within] += u[within, None] ** _POWERS @ curves.T
    return plain, TrackedSpeech(plain.name, longer, times, moved)


def main() -> None:
    """Print each vowel class's largest displacement and largest error, in L."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    learned, counts = learn_profile([map(with_clear_twin, read_corpus(parser.parse_args().corpus))])
    applied, places = bundled_profile(), np.linspace(0.1, 0.9, 9) ** _POWERS[:, None]
    print("class          pairs  applied   error  growth applied, learned")
    for index, name in enumerate(VOWEL_CLASSES):
        truth, ours = (profile.curves[index] @ places for profile in (applied, learned))
        if counts[index]:
            print(
                f"{name:14} {counts[index]:5} {np.abs(truth).max():8.4f} "
                f"{np.abs(ours - truth).max():7.4f} {applied.growth[index]:15.3f} "
                f"{learned.growth[index]:z8.3f}"
            )


if __name__ == "__main__":
    main()
