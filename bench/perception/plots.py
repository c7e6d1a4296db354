"""Scores and confusions as pictures."""

import textwrap
from collections import defaultdict
from math import ceil
from pathlib import Path

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from bench.perception.design import Measure
from bench.perception.report import IN_PERCENT, TITLES, pooled_confusions
from bench.perception.results import NONE_OF_THESE
from bench.perception.scores import NO_ANSWER, Cell, Score, Scores

_COLUMNS = 2


def save_plots(scores: Scores, folder: Path) -> None:
    """Write scores.png and confusions.png."""
    with matplotlib.rc_context({"text.parse_math": False, "savefig.dpi": 130}):
        _plot_scores(scores).savefig(folder / "scores.png")
        _plot_confusions(scores).savefig(folder / "confusions.png")


def _panels(count: int, width: float, height: float) -> tuple[Figure, list[Axes]]:
    rows = ceil(count / _COLUMNS)
    figure = Figure((width * _COLUMNS, height * rows + 0.8), layout="constrained")
    return figure, [figure.add_subplot(rows, _COLUMNS, n + 1) for n in range(count)]


def _plot_scores(scores: Scores) -> Figure:
    by_measure: dict[Measure, list[Score]] = defaultdict(list)
    for score in scores.scores:
        by_measure[score.measure].append(score)
    names = dict.fromkeys(score.cell.condition for score in scores.scores)
    colours = {name: f"C{n}" for n, name in enumerate(names)}
    figure, panels = _panels(len(by_measure), 6, 3.6)
    for axes, (measure, rows) in zip(panels, by_measure.items(), strict=True):
        _plot_measure(axes, measure, rows, colours)
    panels[0].axhline(100 / len(scores.design.words), color="black", ls=":", lw=1)
    panels[0].set_ylim(0, 103)
    handles = [
        *(Patch(color=colour, label=name) for name, colour in colours.items()),
        Line2D([], [], color="black", marker="D", mfc="white", ls="", label="the paper"),
        Line2D([], [], color="black", ls=":", lw=1, label="guessing"),
    ]
    figure.legend(handles=handles, loc="outside upper center", ncols=6, frameon=False)
    note = f"Means and 95% intervals. Viewers: {len(scores.runs)}. {scores.design.paper.note}"
    figure.supxlabel(textwrap.fill(note, 170), fontsize=9)
    return figure


def _plot_measure(axes: Axes, measure: Measure, rows: list[Score], colours: dict[str, str]) -> None:
    """A cluster of bars for each level of noise and group of words."""
    scale = 100 if measure in IN_PERCENT else 1
    clusters = list(dict.fromkeys(_cluster(score.cell) for score in rows))
    names = list(dict.fromkeys(score.cell.condition for score in rows))
    width = 0.8 / len(names)
    for _, cell, estimate, paper in rows:
        x = clusters.index(_cluster(cell)) - 0.4 + (names.index(cell.condition) + 0.5) * width
        colour = colours[cell.condition]
        if estimate:
            axes.bar(x, scale * estimate.value, 0.92 * width, color=colour)
            if estimate.low is not None and estimate.high is not None:
                axes.vlines(x, scale * estimate.low, scale * estimate.high, "black", lw=1.2)
        if paper is not None:
            axes.plot(x, scale * paper, "D", mfc="white", mec="black" if estimate else colour)
    axes.set_xticks(range(len(clusters)), clusters)
    axes.set_xlim(-0.5, len(clusters) - 0.5)
    if measure.startswith("confidence"):
        axes.set_ylim(1, 5.1)
    measured = any(score.estimate for score in rows)
    axes.set_title(TITLES[measure] + ("" if measured else ": the paper's only"))
    axes.spines[["top", "right"]].set_visible(False)


def _cluster(cell: Cell) -> str:
    return f"{cell.group} words" + ("" if cell.snr_db is None else f", {cell.snr_db:g} dB")


def _plot_confusions(scores: Scores) -> Figure:
    design = scores.design
    words = list(design.words)
    answers = words + [NONE_OF_THESE] * design.answers.none
    answers += [NO_ANSWER] * bool(design.answers.seconds)
    side = 2.6 + len(words) / 8
    figure, panels = _panels(len(design.conditions), side + 0.8, side)
    each_word = len(scores.runs) * len(design.talkers) * len(design.levels)
    for axes, condition in zip(panels, design.conditions, strict=True):
        counts = pooled_confusions(scores, condition.name)
        shares = [[100 * counts[word, answer] / each_word for answer in answers] for word in words]
        image = axes.imshow(shares, cmap="magma_r", vmin=0, vmax=100)
        axes.set_xticks(range(len(answers)), answers, rotation=90, fontsize=8)
        axes.set_yticks(range(len(words)), words, fontsize=8)
        axes.set(title=condition.name, xlabel="answered", ylabel="said")
    figure.colorbar(image, ax=panels, label="% of the word's trials", shrink=0.4)
    return figure
