"""Scores as text to read, and as CSV for other programs."""

import csv
import textwrap
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path

from bench.perception.design import Measure
from bench.perception.inference import Estimate
from bench.perception.scores import NO_ANSWER, Cell, Score, Scores

TITLES: dict[Measure, str] = {
    "accuracy": "Words right (%)",
    "gain": "Gain over sound alone (points)",
    "visual contribution": "Share of sound alone's errors removed",
    "RVC": "Relative visual contribution (RVC)",
    "confidence if right": "Confidence in right answers (1 to 5)",
    "confidence if wrong": "Confidence in wrong answers (1 to 5)",
}
IN_PERCENT = ("accuracy", "gain")
_SCORE_HEADER = ("words", "SNR dB", "condition", "mean", "95% interval", "paper")
_TEST_HEADER = ("words", "SNR dB", "condition", "better than", "U", "p", "Holm's p", "paper")
_COMMONEST = 4


def report(scores: Scores) -> str:
    """The tables, beside the paper's figures."""
    sections = [_summary(scores)]
    for measure, rows in groupby(scores.scores, lambda score: score.measure):
        sections.append(_table(TITLES[measure], _SCORE_HEADER, map(_score_row, rows)))
    if any(score.measure == "RVC" and not score.estimate for score in scores.scores):
        sections.append("RVC compares a face with the real talker, so it needs --recordings.")
    if scores.tests:
        tests = (
            (*_cell(test.cell), test.than, f"{test.u:g}", _p(test.p), _p(test.holm_p), test.paper)
            for test in scores.tests
        )
        sections.append(_table("Mann-Whitney tests, one-sided", _TEST_HEADER, tests))
    confusions = (
        (condition.name, _commonest_errors(pooled_confusions(scores, condition.name)))
        for condition in scores.design.conditions
    )
    sections.append(_table("Commonest errors", ("condition", "said > answered"), confusions))
    sections.append(textwrap.fill(scores.design.paper.note, 100))
    return "\n\n".join(filter(None, sections))


def pooled_confusions(scores: Scores, condition: str) -> Counter[tuple[str, str]]:
    """How often each word got each answer, over all levels of noise."""
    return sum((scores.confusions[condition, level] for level in scores.design.levels), Counter())


def save_tables(scores: Scores, folder: Path) -> None:
    """Write every figure unrounded, and every answer with what its clip was."""
    _save(
        folder / "scores.csv",
        ("measure", *Cell._fields, *Estimate._fields, "paper"),
        (
            (score.measure, *score.cell, *(score.estimate or [None] * 4), score.paper)
            for score in scores.scores
        ),
    )
    _save(
        folder / "tests.csv",
        (*Cell._fields, "than", "u", "p", "holm_p", "paper"),
        ((*test.cell, *test[1:]) for test in scores.tests),
    )
    _save(
        folder / "confusions.csv",
        ("condition", "snr_db", "word", "answer", "count"),
        (
            (*where, *pair, count)
            for where, counts in sorted(scores.confusions.items())
            for pair, count in sorted(counts.items())
        ),
    )
    _save(
        folder / "trials.csv",
        (
            *("viewer", "run", "trial", "talker", "condition", "snr_db", "word"),
            *("answer", "right", "confidence", "ms", "plays"),
        ),
        (
            (
                *(run.viewer, run.run, number, clip.talker, clip.condition, clip.snr_db, clip.word),
                *(each.answer or NO_ANSWER, int(scores.is_right(each))),
                *(each.confidence, each.ms, each.plays),
            )
            for run in scores.runs
            for number, each in enumerate(run.trials, 1)
            for clip in [scores.key.clips[each.clip]]
        ),
    )


def _summary(scores: Scores) -> str:
    answers = [each for run in scores.runs for each in run.trials]
    counts = {
        "Viewers": len(scores.runs),
        "Trials for each": len(scores.key.clips),
        "Answers missed, which count as wrong": sum(each.answer is None for each in answers),
        "Clips played again after an interruption": sum(each.plays > 1 for each in answers),
        "Failed sound checks": sum(run.failed_sound_checks for run in scores.runs),
    }
    lines = [f"{name}: {count}" for name, count in counts.items() if count]
    return "\n".join([*lines, f"Guessing gets {1 / len(scores.design.words):.1%} right."])


def _score_row(score: Score) -> tuple[str, ...]:
    def shown(value: float | None) -> str:
        if value is None:
            return ""
        return f"{100 * value:z.1f}" if score.measure in IN_PERCENT else f"{value:z.2f}"

    value, low, high = score.estimate[:3] if score.estimate else (None, None, None)
    interval = "" if low is None else f"{shown(low)} to {shown(high)}"
    return (*_cell(score.cell), shown(value) or "-", interval, shown(score.paper))


def _cell(cell: Cell) -> tuple[str, str, str]:
    return cell.group, "" if cell.snr_db is None else f"{cell.snr_db:g}", cell.condition


def _p(value: float) -> str:
    return "<0.001" if value < 0.001 else f"{value:.3f}"


def _commonest_errors(counts: Counter[tuple[str, str]]) -> str:
    errors = sorted((-count, *pair) for pair, count in counts.items() if pair[0] != pair[1])
    return ", ".join(f"{word} > {answer} ({-n})" for n, word, answer in errors[:_COMMONEST])


def _table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Align the columns, and leave out those that are empty."""
    columns = [column for column in zip(header, *rows, strict=True) if any(column[1:])]
    padded = [[text.ljust(max(map(len, column))) for text in column] for column in columns]
    return "\n".join(
        [title, *("  " + "  ".join(row).rstrip() for row in zip(*padded, strict=True))]
    )


def _save(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
