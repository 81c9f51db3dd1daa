"""What either kind of experiment gives for one side."""

from dataclasses import dataclass, field

import numpy as np

Scores = dict[str, dict[str, np.ndarray]]  # by classifier and measure; by fold or by row


@dataclass(frozen=True, eq=False)
class Outcome:
    scores: Scores
    answers: list[object] = field(default_factory=list)  # of a model that is not retrained
    _means: dict[tuple[str, ...], np.ndarray] = field(default_factory=dict)

    def mean(self, measure: str, classifiers: list[str]) -> np.ndarray:
        """The same array each time, which tells an `Effect` that nothing changed."""
        key = measure, *classifiers
        if key not in self._means:
            self._means[key] = np.mean([self.scores[name][measure] for name in classifiers], axis=0)
        return self._means[key]
