"""Paired scores of two sides, from which every verdict and comparison is made."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property

import numpy as np

from normeval_hf.core.significance import Estimate
from normeval_hf.core.values import Value


class Blind(Enum):
    """Why an experiment could not have seen a change."""

    SPELLING = auto()  # only case, punctuation or Unicode spelling differs, which words hide
    WORD_ORDER = auto()  # the same words stand in another order, which a bag of words hides
    AT_CHANCE = auto()  # the model has learned nothing on either side
    FINDS_NOTHING = auto()  # search is no better than chance on either side


@dataclass(frozen=True)
class Side:
    scores: np.ndarray  # by fold, row or query
    saw: str  # a fingerprint of all that the model was given


@dataclass(frozen=True)
class Effect:
    measure: str
    before: Side
    after: Side
    test: Callable[[np.ndarray], Estimate]
    formula: Callable[[np.ndarray, np.ndarray], float] | None = None  # else the mean difference
    parts: Mapping[str, Effect] = field(default_factory=dict)  # for each classifier
    blind: Blind | None = None
    is_bounded: bool = True  # the measure lies between 0 and 1

    @property
    def has_same_input(self) -> bool:
        return self.before.saw == self.after.saw

    @property
    def differences(self) -> np.ndarray:
        return self.after.scores - self.before.scores

    @cached_property
    def estimate(self) -> Estimate:
        if self.has_same_input:
            return Estimate(mean=0.0, error=0.0, freedom=1, p_value=1.0)
        estimate = self.test(self.differences)
        if self.formula is None:
            return estimate
        return replace(estimate, mean=self.formula(self.before.scores, self.after.scores))

    @property
    def interval(self) -> tuple[float, float]:
        low, high = self.estimate.interval()
        return (max(low, -1), min(high, 1)) if self.is_bounded else (low, high)

    def against(self, other: Effect) -> Effect:
        """With another normalizer in the place of the original text."""
        return replace(
            self,
            before=other.after,
            parts={name: part.against(other.parts[name]) for name, part in self.parts.items()},
            blind=self.blind and other.blind,
            is_bounded=self.is_bounded and other.is_bounded,
        )

    def value(self, baseline: Effect | None = None) -> Value:
        """Against the baseline, if there is one."""
        tested = self.against(baseline) if baseline else self
        return Value(
            tested.estimate.mean,
            tested.interval,
            tested.estimate.p_value,
            original=float(self.before.scores.mean()),
            normalized=float(self.after.scores.mean()),
            baseline=float(baseline.after.scores.mean()) if baseline else None,
            parts={
                name: part.value(baseline.parts[name] if baseline else None)
                for name, part in self.parts.items()
            },
        )
