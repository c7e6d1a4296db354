"""Fit the dominance table of natural motion to real talkers.

    python -m tools.fit_motion FOLDER[:WEIGHT]... --credit TEXT [--out viseme_db/motion.yaml]

The fit drives the engine itself, with the face's own shapes. A corpus has few words, so
every number is drawn toward what phonetics expects; a group that the corpus lacks keeps just that.
"""

import argparse
import textwrap
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares

import talkhead as th
from bench.quality.corpus import MEASURES, CorpusClip, Floats, read_corpus, weighted_folder
from talkhead.data import DATABASE
from talkhead.kernels.motion import layout as at
from talkhead.motion import movement
from talkhead.motion.gestures import gestures
from talkhead.motion.style import Style
from talkhead.motion.timeline import Timeline

# For each group: its strength on opening, width and jaw, and how far its pull on opening spreads,
# in seconds. Sounds made with the lips hold them, and sounds made with the tongue yield.
EXPECTED = {
    "p": (3.0, 1.2, 2.0, 0.07),
    "f": (2.5, 1.5, 2.0, 0.07),
    "th": (2.5, 1.5, 2.0, 0.07),
    "t": (0.6, 0.5, 1.0, 0.04),
    "s": (1.0, 1.0, 1.5, 0.05),
    "l": (0.6, 0.6, 0.6, 0.06),
    "sh": (1.5, 1.5, 2.0, 0.07),
    "lh": (0.8, 0.6, 1.0, 0.06),
    "k": (0.4, 0.4, 0.5, 0.07),
    "r": (0.5, 0.4, 0.6, 0.05),
    "er": (1.5, 1.5, 1.2, 0.08),
    "w": (3.0, 2.5, 2.0, 0.08),
    "j": (0.8, 0.7, 0.8, 0.07),
    "h": (0.6, 0.6, 0.6, 0.08),
    "spread": (1.2, 1.2, 1.0, 0.08),
    "open": (1.2, 1.0, 1.0, 0.08),
    "rounded": (2.0, 2.5, 1.8, 0.09),
    "weak": (0.6, 0.5, 0.6, 0.08),
    "fronted": (2.0, 1.5, 1.8, 0.09),
    "glide": (0.8, 0.7, 0.8, 0.08),
    "rounded glide": (0.8, 0.7, 0.8, 0.08),
}
# Not fitted: the corpus hardly has these sounds between open vowels, where the eye most needs them.
FIRMNESS = {
    "th": (0.5, 0.0, 0.5),
    "t": (0.35, 0.0, 0.4),
    "s": (0.7, 0.3, 0.7),
    "l": (0.35, 0.0, 0.0),
    "sh": (0.7, 0.3, 0.7),
    "lh": (0.4, 0.0, 0.4),
    "r": (0.25, 0.0, 0.25),
    "w": (0.0, 0.4, 0.0),
    "j": (0.3, 0.0, 0.3),
    "rounded": (0.2, 0.5, 0.0),
}
# Width changes more slowly than opening.
SPREAD_BY_CHANNEL = (1.0, 1.4, 1.0)
EXPECTED_LEAD = 0.012
# One step of doubt in each fitted number. For the first three it is in the logarithm.
DOUBT = np.array([0.5, 0.35, 0.35, 0.012, 0.11])
STEPS_SHAPE = (len(at.GROUPS), at.CHANNEL_COUNT, len(DOUBT))
MAX_STEPS = 3.5
# What one step costs, in the squared error of frames as a share of their variance.
# Width differs most from talker to talker, so it is held nearest to what is expected.
STEP_COSTS = (1.5, 6.0, 3.0)
# Each channel's spread as a share of the expected table's. It and the mean are held this firmly.
SWING = (1.15, 1.0, 1.15)
SIZE_COST = 1.0
_CLIP_GAP = 5.0

HEADER = """\
# How hard, and for how long, each group of sounds pulls on the lips (docs/motion.md).
# Written by tools/fit_motion.py.
{credit}
# Three runs to a row: opening | width | jaw. Each is strength, onset (s), decay (s), lead (s),
# haste (a share of the face's range) and firmness.
dominance:
"""


def dominance_table(steps: Floats) -> Floats:
    """The table that lies so many steps (GROUPS x CHANNELS x DOUBT) from EXPECTED."""
    expected = np.array([EXPECTED[group] for group in at.GROUPS])
    table = steps * DOUBT
    spreads = np.outer(expected[:, -1], SPREAD_BY_CHANNEL)
    for field, value in {
        movement.STRENGTH: expected[:, :-1],
        movement.ONSET: spreads,
        movement.DECAY: spreads,
    }.items():
        table[..., field] = value * np.exp(table[..., field])
    table[..., movement.LEAD] += EXPECTED_LEAD
    firmness = [FIRMNESS.get(group, (0, 0, 0)) for group in at.GROUPS]
    return np.dstack([table, firmness])


class Rehearsal:
    """A face saying some clips, one after another."""

    def __init__(self, clips: Sequence[CorpusClip], face: th.Face) -> None:
        self._corpus, self._articulation = clips, face.articulation
        self.groups = {
            gesture.group
            for clip in clips
            for phone in clip.speech.phones
            for gesture in gestures(phone.ipa, clip.speech.language, False)
        }
        self._clips = np.repeat(range(len(clips)), [len(clip.times) for clip in clips])
        self._talkers = np.unique([clip.talker for clip in clips], return_inverse=True)[1][
            self._clips
        ]
        self._real = np.concatenate([clip.lips for clip in clips])
        poses = self._poses(np.zeros(STEPS_SHAPE))
        # The measures are all but linear in a pose, and one product is far faster to repeat.
        lips = (face.measure(th.Pose(values)) for values in poses)
        measured = np.array([[getattr(frame, name) for name in MEASURES] for frame in lips])
        self._measuring = np.linalg.lstsq(poses, measured, rcond=1e-6)[0]
        self._expected = measured

    def _poses(self, steps: Floats) -> NDArray[np.int32]:
        face = movement.bare_face(self._articulation, dominance_table(steps))
        timeline, poses, start = Timeline(face, 1 / self._corpus[0].fps, idle=0), [], 0.0
        for clip in self._corpus:
            timeline.add(clip.speech.replace(audio=None), start, Style())
            poses += [timeline.pose(start + time).values for time in clip.times.tolist()]
            start += clip.speech.duration + _CLIP_GAP
        return np.array(poses)

    def errors(self, steps: Floats, channel: int) -> Floats:
        """For each frame, in standard deviations, so that least squares maximises r."""
        ours = self._poses(steps) @ self._measuring[:, channel]
        expected = self._expected[:, channel]
        # r cannot see the size of a movement, and is best served by a timid one.
        size = np.array(
            [ours.mean() - expected.mean(), ours.std() - SWING[channel] * expected.std()]
        )
        size *= SIZE_COST * np.sqrt(len(ours)) / expected.std()
        return np.append(
            self._standardised(ours) - self._standardised(self._real[:, channel]), size
        )

    def r(self, steps: Floats) -> str:
        """Of opening / width / jaw."""
        errors = (self.errors(steps, channel)[:-2] for channel in range(at.CHANNEL_COUNT))
        return " / ".join(f"{1 - np.mean(each**2) / 2:.3f}" for each in errors)

    def _standardised(self, values: Floats) -> Floats:
        values = values - (np.bincount(self._clips, values) / np.bincount(self._clips))[self._clips]
        variances = np.bincount(self._talkers, values**2) / np.bincount(self._talkers)
        return np.asarray(values / np.sqrt(variances)[self._talkers])


def fit_channel(
    rehearsals: Sequence[tuple[Rehearsal, float]], steps: Floats, channel: int, rounds: int
) -> None:
    """Improve one channel of `steps`, in place. Each rehearsal comes with its weight."""
    groups = sorted(set().union(*(rehearsal.groups for rehearsal, _ in rehearsals)))

    def errors(shifted: Floats) -> Floats:
        tried = shifted - 2 * MAX_STEPS
        steps[groups, channel] = tried.reshape(-1, len(DOUBT))
        misses = (np.sqrt(weight) * each.errors(steps, channel) for each, weight in rehearsals)
        return np.concatenate([*misses, np.sqrt(STEP_COSTS[channel]) * tried])

    # SciPy's differences are relative, and must be large beside the rounding of a pose.
    first = steps[groups, channel].ravel() + 2 * MAX_STEPS
    bounds = MAX_STEPS, 3 * MAX_STEPS
    errors(least_squares(errors, first, bounds=bounds, diff_step=0.01, max_nfev=rounds).x)


def as_yaml(table: Floats, credit: str) -> str:
    """The text of viseme_db/motion.yaml."""
    text = HEADER.format(credit=textwrap.indent(textwrap.fill(credit, 98), "# "))
    for group, channels in zip(at.GROUPS, table, strict=True):
        runs = (f"{run[0]:.2f} " + " ".join(f"{n:.3f}" for n in run[1:]) for run in channels)
        text += f"  {group}: {' | '.join(runs)}\n"
    return text


def main() -> None:
    """Fit, report and write the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+")
    parser.add_argument("--credit", required=True, help="whose recordings they are")
    parser.add_argument("--face", default="default")
    parser.add_argument("--hold-out", nargs="+", default=[], help="talkers to keep for tuning")
    parser.add_argument("--out", type=Path, default=DATABASE / "motion.yaml")
    parser.add_argument("--rounds", type=int, default=4)
    args = parser.parse_args()
    face, rehearsals = th.Face.load(args.face, lazy=True), []
    for folder, weight in map(weighted_folder, args.folders):
        clips = [clip for clip in read_corpus(folder) if clip.talker not in args.hold_out]
        rehearsals.append((Rehearsal(clips, face), weight))
    steps = np.zeros(STEPS_SHAPE)
    for channel in range(at.CHANNEL_COUNT):
        fit_channel(rehearsals, steps, channel, args.rounds)
    for name, (rehearsal, _) in zip(args.folders, rehearsals, strict=True):
        print(f"{name}: r of opening / width / jaw {rehearsal.r(steps)}")
    args.out.write_text(as_yaml(dominance_table(steps), args.credit), "utf-8")


if __name__ == "__main__":
    main()
