"""What MPD needs of a model, whether it is trained afresh or frozen."""

from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np

from normeval_hf.core.effects import Side
from normeval_hf.core.errors import NotApplicable
from normeval_hf.core.records import Prediction, Sampling, Training
from normeval_hf.core.significance import Test
from normeval_hf.scoring.metric import Listing
from normeval_hf.scoring.original import Original
from normeval_hf.scoring.pair import Pair

from .targets import Target


@dataclass(frozen=True)
class Outcome:
    """Of one side."""

    scores: dict[str, dict[str, np.ndarray]]  # by classifier and measure; then by fold or row
    saw: str  # a fingerprint of all that the models were given
    # For a frozen model, row by row:
    texts: list[str] = field(default_factory=list)
    answers: list[object] = field(default_factory=list)

    def side(self, measure: str, classifiers: list[str]) -> Side:
        """The mean over these classifiers."""
        return Side(np.mean([self.scores[name][measure] for name in classifiers], axis=0), self.saw)


class Experiment(Protocol):
    rows: np.ndarray  # of the corpus
    target: Target
    measure: str
    test: Test
    precedence: int
    parts: list[str]  # the classifiers that are also reported each alone
    curve_sizes: list[int]  # the training sizes of the curve, ending in the full one; or none

    def run(self, pair: Pair | None, training_rows: int | None = None) -> Outcome:
        """Of the original text, if there is no pair."""

    def counted(self, before: Outcome) -> list[str]:
        """The classifiers whose mean is the score."""

    def record(self, before: Outcome) -> Training | Prediction: ...

    def notices(self, pair: Pair, before: Outcome, after: Outcome) -> list[str]: ...

    def listings(self, pair: Pair, before: Outcome, after: Outcome) -> list[Listing]: ...

    def details(self) -> dict[str, Any]: ...

    def options_used(self) -> set[str]: ...


@dataclass(frozen=True)
class LabelledRows:
    training: np.ndarray  # within `max_rows`
    test_set: np.ndarray
    sampling: Sampling  # of the training rows
    available: int  # training rows before that
    unlabelled: int

    @classmethod
    def of(cls, original: Original) -> LabelledRows:
        corpus, options = original.corpus, original.options
        assert corpus.labels is not None
        labelled = original.has_text & (corpus.labels.codes >= 0)
        if not labelled.any():
            raise NotApplicable("No row has a label.")
        test_set = np.flatnonzero(labelled & ~corpus.trainable)
        if corpus.test_rows and not len(test_set):
            raise NotApplicable("No row of the test set has a label.")
        trainable = labelled & corpus.trainable
        training = original.sample(trainable, options.max_rows)
        available = int(trainable.sum())
        drawn = len(training) if len(training) < available else None
        sampling = Sampling(options.seed, options.max_rows, drawn)
        return cls(
            training, test_set, sampling, available, int((original.has_text & ~labelled).sum())
        )
