"""Paired tests and intervals."""

import math
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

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


def _t_test(mean: float, variance: float, freedom: int, rows: float) -> Estimate:
    """Scores that all agree have no spread, yet one more row could have moved them by 1 ÷ rows."""
    from scipy.special import stdtr

    error = float(max(math.sqrt(variance), 1 / rows))
    p_value = float(2 * stdtr(freedom, -abs(mean) / max(error, _ROUNDING)))
    return Estimate(mean, error, freedom, max(p_value, sys.float_info.min))


def corrected_t(differences: np.ndarray, rows: float = math.inf) -> Estimate:
    """The corrected resampled t-test (Nadeau and Bengio 2003) on repeats × folds differences."""
    runs, folds = differences.size, differences.shape[1]
    variance = (1 / runs + 1 / (folds - 1)) * differences.var(ddof=1)
    return _t_test(float(differences.mean()), variance, runs - 1, rows)


def wilcoxon(differences: np.ndarray, rows: float = math.inf) -> Estimate:
    """Repeats reuse the rows, so they are not pooled: p is the median of each repeat's own."""
    from scipy import stats

    p_values = [stats.wilcoxon(row).pvalue if row.any() else 1.0 for row in differences]
    return replace(corrected_t(differences, rows), p_value=float(np.median(p_values)))


def clustered_t(values: np.ndarray, clusters: np.ndarray, rows: float = math.inf) -> Estimate:
    """A t-test of the mean in which each of two or more clusters is one independent draw."""
    mean = math.fsum(values) / len(values)
    totals = np.bincount(np.unique(clusters, return_inverse=True)[1], values - mean)
    variance = len(totals) / (len(totals) - 1) * math.fsum(totals**2) / len(values) ** 2
    t = _t_test(mean, variance, len(totals) - 1, rows)
    # Clusters that all agree are no rarer than that many equal coin tosses.
    return replace(t, p_value=max(t.p_value, 0.5 ** (len(totals) - 1)))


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
    scaled = np.asarray(p_values)[order] * np.arange(len(order), 0, -1)
    adjusted[order] = np.minimum(1, np.maximum.accumulate(scaled))
    return adjusted.tolist()


@dataclass(frozen=True)
class Effect:
    """A score on both sides, by fold, row or query. One array for both means the same input."""

    measure: str
    original: np.ndarray
    normalized: np.ndarray
    test: Callable[[np.ndarray], Estimate]
    parts: Mapping[str, "Effect"] = field(default_factory=dict)  # one per classifier
    blind: str | None = None  # why the experiment could not have seen a change

    @cached_property
    def estimate(self) -> Estimate:
        if self.normalized is self.original:
            return Estimate(0.0, 0.0, 1, 1.0)
        return self.test(self.normalized - self.original)

    def against(self, other: "Effect") -> "Effect":
        """With another normalizer in the place of the original text."""
        parts = {name: part.against(other.parts[name]) for name, part in self.parts.items()}
        blind = self.blind and other.blind
        return replace(self, original=other.normalized, parts=parts, blind=blind)

    def values(self, key: str, reference: str = "original") -> dict[str, float]:
        low, high = self.estimate.interval()
        if max(abs(self.original.mean()), abs(self.normalized.mean())) <= 1:
            low, high = max(low, -1), min(high, 1)
        values = {
            key: self.estimate.mean,
            f"{key}_low": low,
            f"{key}_high": high,
            f"{key}_p_value": self.estimate.p_value,
            f"{key}_{reference}": float(self.original.mean()),
            f"{key}_normalized": float(self.normalized.mean()),
        }
        for name, part in self.parts.items():
            values |= part.values(f"{key}_{name}", reference)
        return values
