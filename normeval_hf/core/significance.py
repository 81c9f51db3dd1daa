"""Paired tests and intervals."""

import math
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from normeval_hf.core.options import ALPHA

_POWER = 0.8
_ROUNDING = 1e-12


@dataclass(frozen=True)
class Estimate:
    mean: float
    error: float  # standard error
    freedom: int
    p_value: float

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        half = self._quantile((1 + level) / 2) * self.error
        return self.mean - half, self.mean + half

    @property
    def detectable(self) -> float:
        """The smallest true effect that a t-test this precise would find four times in five."""
        return (self._quantile(1 - ALPHA / 2) + self._quantile(_POWER)) * self.error

    def _quantile(self, share: float) -> float:
        from scipy.special import stdtrit  # scipy is slow to import, and word metrics need none

        return float(stdtrit(self.freedom, share))


Test = Callable[[np.ndarray], Estimate]  # of paired differences


def _t_test(mean: float, variance: float, freedom: int, rows: float) -> Estimate:
    """Scores that all agree have no spread, yet one more row could have moved them by 1 ÷ rows."""
    from scipy.special import stdtr

    error = float(max(math.sqrt(variance), 1 / rows))
    p_value = float(2 * stdtr(freedom, -abs(mean) / max(error, _ROUNDING)))
    return Estimate(mean, error, freedom, max(p_value, sys.float_info.min))


def corrected_t(
    differences: np.ndarray,
    rows: float = math.inf,
    folds: int | None = None,
    repeats_narrow: bool = True,
) -> Estimate:
    """The corrected resampled t-test (Nadeau and Bengio 2003) on repeats × folds differences.

    `folds` is how many the rows were cut into, if only some of those were run.
    Without `repeats_narrow`, the variance is that of one repeat.
    """
    runs = differences.size
    folds = folds or differences.shape[1]
    counted_runs = runs if repeats_narrow else differences.shape[1]
    variance = (1 / counted_runs + 1 / (folds - 1)) * differences.var(ddof=1)
    return _t_test(float(differences.mean()), variance, runs - 1, rows)


def wilcoxon(
    differences: np.ndarray, rows: float = math.inf, repeats_narrow: bool = True
) -> Estimate:
    """Repeats reuse the rows, so they are not pooled: p is the median of each repeat's own."""
    from scipy import stats

    p_values = [stats.wilcoxon(row).pvalue if row.any() else 1.0 for row in differences]
    estimate = corrected_t(differences, rows, repeats_narrow=repeats_narrow)
    return replace(estimate, p_value=float(np.median(p_values)))


def clustered_t(values: np.ndarray, clusters: np.ndarray, rows: float = math.inf) -> Estimate:
    """A t-test of the mean in which each of two or more clusters is one independent draw."""
    mean = math.fsum(values) / len(values)
    totals = np.bincount(np.unique(clusters, return_inverse=True)[1], values - mean)
    variance = len(totals) / (len(totals) - 1) * math.fsum(totals**2) / len(values) ** 2
    estimate = _t_test(mean, variance, len(totals) - 1, rows)
    # Clusters that all agree are no rarer than that many equal coin tosses.
    return replace(estimate, p_value=max(estimate.p_value, 0.5 ** (len(totals) - 1)))


def pseudo_values(whole: float, without_each: np.ndarray) -> np.ndarray:
    """The jackknife: a value for each part, with the mean and the spread of a score of all."""
    return whole - (len(without_each) - 1) * (without_each - without_each.mean())


def sampled_mean(values: np.ndarray, population: int) -> Estimate:
    """The mean of a whole population, from some of it drawn without replacement."""
    variance = values.var(ddof=1) / len(values) * (1 - len(values) / population)
    return _t_test(math.fsum(values) / len(values), variance, len(values) - 1, math.inf)


def holm(p_values: Sequence[float]) -> list[float]:
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    scaled = np.asarray(p_values, float)[order] * np.arange(len(order), 0, -1)
    adjusted[order] = np.minimum(1, np.maximum.accumulate(scaled))
    return adjusted.tolist()
