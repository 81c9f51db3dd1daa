"""Paired tests and intervals."""

import math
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


def _t_test(mean: float, variance: float, freedom: int) -> Estimate:
    from scipy.special import stdtr

    error = math.sqrt(variance)
    if error < _ROUNDING:
        return Estimate(mean, 0.0, freedom, 1.0 if abs(mean) < _ROUNDING else 0.0)
    return Estimate(mean, error, freedom, float(2 * stdtr(freedom, -abs(mean) / error)))


def corrected_t(differences: np.ndarray) -> Estimate:
    """The corrected resampled t-test (Nadeau and Bengio 2003) on repeats × folds differences."""
    runs, folds = differences.size, differences.shape[1]
    variance = (1 / runs + 1 / (folds - 1)) * differences.var(ddof=1)
    return _t_test(float(differences.mean()), variance, runs - 1)


def wilcoxon(differences: np.ndarray) -> Estimate:
    """Repeats reuse the rows, so they are not pooled: p is the median of each repeat's own."""
    from scipy import stats

    p_values = [stats.wilcoxon(row).pvalue if row.any() else 1.0 for row in differences]
    return replace(corrected_t(differences), p_value=float(np.median(p_values)))


def clustered_t(values: np.ndarray, clusters: np.ndarray) -> Estimate:
    """A t-test of the mean in which each of two or more clusters is one independent draw."""
    mean = math.fsum(values) / len(values)
    totals = np.bincount(np.unique(clusters, return_inverse=True)[1], values - mean)
    variance = len(totals) / (len(totals) - 1) * math.fsum(totals**2) / len(values) ** 2
    t = _t_test(mean, variance, len(totals) - 1)
    # Clusters that all agree have no spread, but are no rarer than that many equal coin tosses.
    return replace(t, p_value=max(t.p_value, 0.5 ** (len(totals) - 1)))


def holm(p_values: Sequence[float]) -> list[float]:
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    scaled = np.asarray(p_values)[order] * np.arange(len(order), 0, -1)
    adjusted[order] = np.minimum(1, np.maximum.accumulate(scaled))
    return adjusted.tolist()


@dataclass(frozen=True)
class Effect:
    """A downstream score on both sides, fold by fold or query by query."""

    measure: str
    original: np.ndarray
    normalized: np.ndarray
    test: Callable[[np.ndarray], Estimate]
    parts: Mapping[str, "Effect"] = field(default_factory=dict)  # one per classifier

    @cached_property
    def estimate(self) -> Estimate:
        return self.test(self.normalized - self.original)

    def against(self, other: "Effect") -> Estimate:
        return self.test(self.normalized - other.normalized)

    def values(self, key: str) -> dict[str, float]:
        low, high = np.clip(self.estimate.interval(), -1, 1).tolist()
        values = {
            key: self.estimate.mean,
            f"{key}_low": low,
            f"{key}_high": high,
            f"{key}_p_value": self.estimate.p_value,
            f"{key}_original": float(self.original.mean()),
            f"{key}_normalized": float(self.normalized.mean()),
        }
        for name, part in self.parts.items():
            values |= part.values(f"{key}_{name}")
        return values
