"""Intervals and tests. The viewer is the unit, since one person's answers are not independent."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import stats

_TAIL = 0.025


class Estimate(NamedTuple):
    """A mean over viewers, with its 95% interval if there is one."""

    value: float
    low: float | None
    high: float | None
    viewers: int


def proportion(shares: Sequence[float], trials_each: int) -> Estimate:
    """The mean share of right answers, with Korn and Graubard's interval.

    That is the exact binomial interval, for as many trials as the viewers' spread is worth. So it
    stays within 0 and 1 and has a width even if all score nothing. With one viewer, it describes
    that viewer alone.
    """
    viewers, mean = len(shares), float(np.mean(shares))
    trials = float(viewers * trials_each)
    if viewers > 1:
        penalty = (stats.t.isf(_TAIL, trials - 1) / stats.t.isf(_TAIL, viewers - 1)) ** 2
        if variance := float(np.var(shares, ddof=1)) / viewers:
            trials = min(trials, penalty * mean * (1 - mean) / variance)
    right, wrong = mean * trials, (1 - mean) * trials
    low = float(stats.beta.ppf(_TAIL, right, wrong + 1)) if right else 0.0
    high = float(stats.beta.isf(_TAIL, right + 1, wrong)) if wrong else 1.0
    return Estimate(mean, low, high, viewers)


def mean(values: Sequence[float]) -> Estimate | None:
    """The mean of one value from each viewer, with Student's interval."""
    if len(values) < 2:
        return Estimate(values[0], None, None, 1) if values else None
    centre = float(np.mean(values))
    reach = float(stats.t.isf(_TAIL, len(values) - 1) * stats.sem(values))
    return Estimate(centre, centre - reach, centre + reach, len(values))


def mann_whitney(better: Sequence[float], than: Sequence[float]) -> tuple[float, float]:
    """U, and the one-sided p that the first scores are no higher."""
    result = stats.mannwhitneyu(better, than, alternative="greater")
    return float(result.statistic), float(result.pvalue)


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjust for the number of tests, by Holm's method."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    scaled = np.asarray(p_values)[order] * np.arange(len(order), 0, -1)
    adjusted[order] = np.minimum(np.maximum.accumulate(scaled), 1)
    return [float(each) for each in adjusted]
