"""The papers' measures, from viewers' answers."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from statistics import fmean
from typing import NamedTuple, get_args

from bench.perception import inference
from bench.perception.design import ALL_WORDS, Figure, Measure
from bench.perception.inference import Estimate
from bench.perception.key import Key
from bench.perception.results import Answer, Run

NO_ANSWER = "no answer"


class Cell(NamedTuple):
    """Some of each viewer's trials."""

    group: str
    snr_db: float | None
    condition: str


class Score(NamedTuple):
    """A measure of a cell: ours, the paper's, or both."""

    measure: Measure
    cell: Cell
    estimate: Estimate | None
    paper: float | None


class Test(NamedTuple):
    """Whether viewers scored higher in a cell than in the same cell of another condition."""

    cell: Cell
    than: str
    u: float
    p: float
    holm_p: float
    paper: str


class Scores:
    """All that is reported of a study's complete runs."""

    def __init__(self, key: Key, runs: Sequence[Run]) -> None:
        self.key, self.design, self.runs = key, key.design, runs
        self.groups = {ALL_WORDS: list(self.design.words), **self.design.groups}
        self.confusions: dict[tuple[str, float | None], Counter[tuple[str, str]]]
        """For each condition and level, how often each word got each answer."""
        self.confusions = defaultdict(Counter)
        self._answers: dict[Cell, list[list[Answer]]] = defaultdict(lambda: [[] for _ in runs])
        for viewer, run in enumerate(runs):
            for each in run.trials:
                clip = key.clips[each.clip]
                counts = self.confusions[clip.condition, clip.snr_db]
                counts[clip.word, each.answer or NO_ANSWER] += 1
                for group, words in self.groups.items():
                    if clip.word in words:
                        self._answers[Cell(group, clip.snr_db, clip.condition)][viewer].append(each)
        self._accuracy = {
            cell: [fmean(map(self.is_right, answers)) for answers in viewers]
            for cell, viewers in self._answers.items()
        }
        self.scores = list(self._scores())
        self.tests = self._tests()

    def is_right(self, answer: Answer) -> bool:
        """Whether the answer is the word that was said."""
        return answer.answer == self.key.clips[answer.clip].word

    def _scores(self) -> Iterator[Score]:
        ours = [condition.name for condition in self.design.conditions]
        theirs = [name for figure in self.design.paper.figures for name in figure.conditions]
        cells = product(self.groups, self.design.levels, dict.fromkeys(ours + theirs))
        for measure, cell in product(get_args(Measure), map(Cell._make, cells)):
            estimate = self._estimate(measure, cell) if cell.condition in ours else None
            figures = (each for each in self._figures(cell, None) if each.measure == measure)
            paper = next((figure.value for figure in figures), None)
            if estimate or paper is not None:
                yield Score(measure, cell, estimate, paper)

    def _estimate(self, measure: Measure, cell: Cell) -> Estimate | None:
        if measure == "accuracy":
            return inference.proportion(self._accuracy[cell], len(self._answers[cell][0]))
        if measure in ("confidence if right", "confidence if wrong"):
            return inference.mean(self._confidence(cell, measure == "confidence if right"))
        return inference.mean(self._benefit(measure, cell))

    def _confidence(self, cell: Cell, right: bool) -> list[float]:
        ratings = (
            [
                each.confidence
                for each in answers
                if each.confidence and self.is_right(each) == right
            ]
            for answers in self._answers[cell]
        )
        return [fmean(each) for each in ratings if each]

    def _benefit(self, measure: Measure, cell: Cell) -> list[float]:
        """What seeing adds to hearing, for each viewer who left it room to add anything."""
        alone, real = self._baseline(cell, "nothing"), self._baseline(cell, "recording")
        if alone in (None, cell) or (measure == "RVC" and real in (None, cell)):
            return []
        assert alone
        heard, seen = self._accuracy[alone], self._accuracy[cell]
        if measure == "gain":
            return [both - sound for sound, both in zip(heard, seen, strict=True)]
        # Sumby and Pollack's measure takes the best face to be perfect. Ouni's takes the real one.
        best = self._accuracy[real] if real and measure == "RVC" else [1.0] * len(seen)
        scores = zip(heard, seen, best, strict=True)
        return [1 - (top - both) / (1 - sound) for sound, both, top in scores if sound < 1]

    def _baseline(self, cell: Cell, show: str) -> Cell | None:
        """The same cell in the first condition that shows this, unchanged."""
        plain = (each for each in self.design.conditions if each.show == show and not each.clear)
        return next((cell._replace(condition=each.name) for each in plain), None)

    def _tests(self) -> list[Test]:
        tests = []
        for group, snr_db, pair in product(
            self.groups, self.design.levels, self.design.comparisons
        ):
            cell, other = Cell(group, snr_db, pair.better), Cell(group, snr_db, pair.than)
            u, p = inference.mann_whitney(self._accuracy[cell], self._accuracy[other])
            paper = next((figure.result for figure in self._figures(cell, pair.than)), "")
            tests.append(Test(cell, pair.than, u, p, p, paper))
        adjusted = inference.holm([test.p for test in tests])
        return [test._replace(holm_p=p) for test, p in zip(tests, adjusted, strict=True)]

    def _figures(self, cell: Cell, than: str | None) -> Iterator[Figure]:
        for figure in self.design.paper.figures:
            same_trials = figure.group == cell.group and figure.snr_db in (None, cell.snr_db)
            if same_trials and cell.condition in figure.conditions and figure.than == than:
                yield figure
