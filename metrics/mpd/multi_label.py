"""The last step of a multi-label pipeline."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone

from normeval_hf.corpus.label_cells import label_name
from normeval_hf.corpus.label_lists import LIST, are_flags, as_lists
from normeval_hf.corpus.labels import Labels, as_labels, label_values

from .estimators import for_task
from .targets import SeveralLabels


class MultiLabel(ClassifierMixin, BaseEstimator):
    """It takes labels in any form that `compare` takes.

    It predicts a list of labels for each row or, if it was given 0/1 flags, such flags.
    """

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def fit(self, X: Any, y: Any) -> MultiLabel:
        labels = as_labels(y, "multi-label", complete=True)
        lists = [list(cell) for cell in labels.given if isinstance(cell, LIST)]
        self.gives_flags_ = getattr(y, "ndim", 1) == 2 or are_flags(lists)
        as_given = {label_name(label): label for row in lists for label in row}
        self.classes_ = np.array([as_given.get(name, name) for name in labels.classes], object)
        if self.gives_flags_:
            self.classes_ = np.arange(len(labels.classes))
        self.estimator_ = for_task(clone(self.estimator), "multi-label").fit(X, _flags(labels))
        return self

    def predict(self, X: Any) -> Any:
        flags = self.estimator_.predict(X).astype(bool)
        if self.gives_flags_:
            return flags.astype(int)
        return [self.classes_[row].tolist() for row in flags]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of rows whose labels are all right."""
        if self.gives_flags_:
            labels = as_labels(y, "multi-label", complete=True)
            return float(super().score(X, _flags(labels), sample_weight))
        codes = as_labels(
            [*as_lists(label_values(y, "labels")), *self.predict(X)], "multi-label"
        ).codes
        true, predicted = np.split(codes, 2)
        return float(np.average(true == predicted, weights=sample_weight))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        return tags


def _flags(labels: Labels) -> np.ndarray:
    """Rows × labels: whether each label applies."""
    flags: np.ndarray = SeveralLabels(labels).values[labels.codes]
    return flags
