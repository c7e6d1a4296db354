"""Make an experiment for human viewers, and score its results. See docs/perception.md."""

import argparse
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path

from talkhead import TalkheadError

_LIBRARIES = ("av", "matplotlib")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m bench.perception", description=__doc__)
    commands = parser.add_subparsers(required=True)

    make = commands.add_parser("make", help="render the clips, and write the study")
    make.set_defaults(run=_make)
    make.add_argument("design", type=Path, help="visemes.yaml, clear.yaml or your own file")
    make.add_argument("--out", type=Path, required=True, metavar="DIR", help="a new folder")
    make.add_argument(
        "--recordings",
        type=Path,
        action="append",
        default=[],
        metavar="FOLDER",
        help="a talker's videos, each named after its word; repeat it for more talkers",
    )
    make.add_argument(
        "--jspsych", type=Path, metavar="FOLDER", help="take jsPsych from here, and not from npm"
    )
    make.add_argument("--post-to", metavar="URL", help="where the page sends a viewer's answers")

    score = commands.add_parser("score", help="print the scores, and write tables and plots")
    score.set_defaults(run=_score)
    score.add_argument("study", type=Path, metavar="DIR", help="the folder that `make` wrote")
    score.add_argument("results", type=Path, nargs="+", help="files, folders or JATOS's exports")
    score.add_argument("--out", type=Path, metavar="FOLDER", help="by default, DIR/scores")
    return parser


def _make(args: argparse.Namespace) -> None:
    from bench.perception.design import read_design
    from bench.perception.make import make

    key = make(read_design(args.design), args.out, args.recordings, args.jspsych, args.post_to)
    print(
        f"Made a study of {len(key.clips)} trials.\n"
        f"  Open {args.out / 'site/index.html'}, or put that folder on a web host.\n"
        f"  For JATOS, import {args.out / 'jatos.jzip'}.\n"
        f"  Keep {args.out / 'key.json'} safe and private. It alone says what each clip is."
    )


def _score(args: argparse.Namespace) -> None:
    from bench.perception.key import Key
    from bench.perception.plots import save_plots
    from bench.perception.report import report, save_tables
    from bench.perception.results import read_results
    from bench.perception.scores import Scores

    key, out = Key.read(args.study), args.out or args.study / "scores"
    runs, problems = read_results(args.results, key)
    for problem in problems:
        _complain(problem)
    if not runs:
        raise TalkheadError("There is no complete result of this study to score.")
    scores = Scores(key, runs)
    out.mkdir(parents=True, exist_ok=True)
    save_tables(scores, out)
    save_plots(scores, out)
    print(f"{report(scores)}\n\nThe tables and plots are in {out}.")


def _complain(message: object, *_: object) -> None:
    # A result file's name and content come from a stranger, and must not steer the terminal.
    shown = "".join(each if each.isprintable() else ascii(each)[1:-1] for each in str(message))
    print(shown, file=sys.stderr)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and give its exit status."""
    args = _parser().parse_args(arguments)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = _complain  # type: ignore[assignment]
            args.run(args)
        return 0
    except ModuleNotFoundError as error:
        if error.name not in _LIBRARIES:
            raise
        _complain(f'{error.name} is missing. In the clone, run: pip install ".[video]" matplotlib')
    except TalkheadError as error:
        _complain(error)
    except OSError as error:
        _complain(f"{error.filename}: {error.strerror}." if error.filename else error)
    except KeyboardInterrupt:
        return 130
    return 2


if __name__ == "__main__":
    sys.exit(main())
