"""`talkhead clear`: make a video's speech clearer, or learn a profile from recordings."""

import argparse
import shlex
from pathlib import Path

import numpy as np

from talkhead.authoring.clear.learn import TARGETS, LearnedProfile, learn_profile
from talkhead.authoring.clear.recordings import read_pairs
from talkhead.authoring.clear.video import ENDINGS, clear_video
from talkhead.errors import TalkheadError, printable
from talkhead.kernels.motion.layout import CUBIC_TERMS
from talkhead.motion.gestures import VOWEL_CLASSES
from talkhead.outputs.files.progress import progress_bar
from talkhead.pose_layout import CHIN_Y, LEFT_X, LOWER_Y, RIGHT_X, UPPER_Y


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the actions `video` and `learn`."""
    actions = parser.add_subparsers(metavar="ACTION", required=True)

    def action(name: str, summary: str, job: object) -> argparse.ArgumentParser:
        added = actions.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
        added.set_defaults(job=job)
        return added

    video = action("video", "make the talker in a video speak more clearly", _video)
    video.epilog = "Change only the videos of people who have agreed to it."
    video.add_argument("source", metavar="IN", help="a video of one talker, seen from the front")
    video.add_argument("-o", "--out", required=True, help=f"a file: {', '.join(ENDINGS)}")
    video.add_argument(
        "--clear",
        type=float,
        default=1.0,
        metavar="DF",
        help="-1 mumbled, 0 plain, 1 clear (default), up to 3",
    )
    video.add_argument("--profile", metavar="FILE", help="a profile from 'talkhead clear learn'")
    video.add_argument("--lengthen", action="store_true", help="stretch picture and sound too")
    said = video.add_mutually_exclusive_group()
    said.add_argument("--text", help="what is said, to be aligned to the sound")
    said.add_argument(
        "--transcript",
        metavar="FILE",
        help="timed phones, subtitles or words (default: a file named like IN, else the sound)",
    )
    video.add_argument("--lang", metavar="TAG", help="the language, such as en or pt-BR")
    video.add_argument("--mute", action="store_true", help="leave the sound out")

    learn = action("learn", "learn how a talker's clear vowels differ from plain ones", _learn)
    learn.add_argument(
        "recordings",
        nargs="+",
        type=Path,
        metavar="PLAIN CLEAR",
        help="for each talker, two folders whose files pair up by name, or two files: lip tracks "
        "(.csv) or videos, each with a transcript of the same name beside it",
    )
    learn.add_argument("-o", "--out", required=True, type=Path, metavar="FILE.yaml")
    learn.add_argument(
        "--target",
        choices=TARGETS,
        default="average",
        help="average over talkers (default), or take one and align the recordings at rest",
    )
    learn.add_argument("--lang", help="the language, which decides what vowels are lax")


def run(args: argparse.Namespace) -> None:
    """Run the chosen action."""
    args.job(args)


def _video(args: argparse.Namespace) -> None:
    with progress_bar() as progress:
        clear_video(
            args.source,
            args.out,
            args.clear,
            lengthen=args.lengthen,
            profile=args.profile,
            text=args.text,
            transcript=args.transcript,
            language=args.lang,
            mute=args.mute,
            progress=progress,
        )


def _learn(args: argparse.Namespace) -> None:
    if len(args.recordings) % 2:
        raise TalkheadError("Give recordings in twos: a talker's plain ones, then the clear ones.")
    if args.out.suffix.lower() not in (".yaml", ".yml"):
        raise TalkheadError(f"{args.out}: a profile's name must end in .yaml.")
    sources = zip(args.recordings[::2], args.recordings[1::2], strict=True)
    learned = learn_profile([read_pairs(*source, args.lang) for source in sources], args.target)
    learned.profile.save(args.out)
    _report(learned)
    print(f"Use it with: talkhead say FILE --profile {printable(shlex.quote(str(args.out)))}")


def _report(learned: LearnedProfile) -> None:
    print("At mid-vowel, in L:  pairs  opening   width     jaw  duration")
    middles = learned.profile.curves @ 0.5 ** np.arange(CUBIC_TERMS)
    rows = zip(VOWEL_CLASSES, learned.vowel_counts, middles, learned.profile.growth, strict=False)
    for name, count, moved, growth in rows:
        changes = (
            f"{moved[UPPER_Y] - moved[LOWER_Y]:+z8.3f} {moved[RIGHT_X] - moved[LEFT_X]:+z7.3f} "
            f"{-moved[CHIN_Y]:+z7.3f} {growth:+z9.0%}"
        )
        print(f"{name:20} {count:5} {changes if count else '  not measured, so left plain'}")
