"""The options for how the face moves, which `say` and `serve` share."""

import argparse
from typing import Any

from talkhead.errors import check_range
from talkhead.motion.movement import MAX_IDLE, MAX_SWAY
from talkhead.motion.style import MOTIONS, VISEME_SETS, Style
from talkhead.motion.timeline import EXPRESSION_NAMES


def add_arguments(parser: argparse.ArgumentParser, captions: bool = True) -> None:
    """Add the options that `style_keywords` reads."""
    group = parser.add_argument_group("movement")
    group.add_argument(
        "--motion",
        choices=MOTIONS,
        help="blend sounds as a real talker does (default), or morph from key to key",
    )
    group.add_argument(
        "--visemes",
        choices=VISEME_SETS,
        help="shape each consonant by its vowels (default), or use one shape for each",
    )
    group.add_argument(
        "--clear",
        type=float,
        metavar="DF",
        help="-1 mumbled, 0 plain, 1 clear, up to 3 (default: 0; 1 with --profile or --lengthen)",
    )
    group.add_argument("--profile", metavar="FILE", help="a profile from 'talkhead clear learn'")
    group.add_argument(
        "--lengthen", action="store_true", help="apply --clear to durations and the sound too"
    )
    group.add_argument(
        "--idle",
        type=float,
        default=1.0,
        metavar="AMOUNT",
        help=f"how often the eyes blink and glance, from 0 to {MAX_IDLE:g} (default: 1)",
    )
    group.add_argument(
        "--no-idle", dest="idle", action="store_const", const=0.0, help="keep head and eyes still"
    )
    group.add_argument(
        "--sway",
        type=float,
        metavar="AMOUNT",
        help=f"how far the head moves, from 0 to {MAX_SWAY:g} (default: as --idle)",
    )
    group.add_argument("--seed", type=int, help="for other movements, and a repeatable Piper voice")
    group.add_argument("--expression", choices=EXPRESSION_NAMES, default="neutral")
    if not captions:
        parser.set_defaults(captions=False, font=None)
        return
    group = parser.add_argument_group("captions")
    group.add_argument("--captions", action="store_true", help="draw the words as they are spoken")
    group.add_argument("--font", metavar="FILE", help="for captions in a script that ours lacks")


def style_keywords(args: argparse.Namespace) -> dict[str, Any]:
    """The checked keywords for `animate`, `poses` and `Head`."""
    given = {name: getattr(args, name) for name in ("motion", "visemes", "clear", "profile")}
    style = Style(lengthen=args.lengthen, **{k: v for k, v in given.items() if v is not None})
    idle = check_range("--idle", args.idle, 0, MAX_IDLE)
    sway = idle if args.sway is None else check_range("--sway", args.sway, 0, MAX_SWAY)
    life = {"idle": idle, "sway": sway, "seed": args.seed or 0, "expression": args.expression}
    return {**vars(style), **life, "captions": args.font or args.captions}
