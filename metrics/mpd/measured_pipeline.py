"""A pipeline that reads its labels as `compare` read them."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import is_classifier, is_regressor
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing

from normeval_hf.core.errors import InputError
from normeval_hf.core.options import TaskName
from normeval_hf.corpus.columns import check_same_order, same_length
from normeval_hf.corpus.labels import Labels, as_labels

from .multi_label import MultiLabel


class MeasuredPipeline(Pipeline):
    """Spellings of one label are one class, and a row without a label is left out."""

    def fit(self, X: Any, y: Any = None, **params: Any) -> Self:
        super().fit(*self._labelled(X, y), **params)
        return self

    def score(self, X: Any, y: Any = None, sample_weight: Any = None, **params: Any) -> float:
        X, y = self._labelled(X, y)
        if self._task() == "classes":
            y = _spelled_as(self.classes_.tolist(), y)
        return float(super().score(X, y, sample_weight, **params))

    def _task(self) -> TaskName | None:
        """None for a slice that ends before the model."""
        model = self[-1]
        if isinstance(model, MultiLabel):
            return "multi-label"
        if is_regressor(model):
            return "numbers"
        return "classes" if is_classifier(model) else None

    def _labelled(self, X: Any, y: Any) -> tuple[Any, Any]:
        task = self._task()
        if task is None or y is None:
            return X, y
        check_same_order(X, y)
        labels = as_labels(y, task)
        rows = np.flatnonzero(labels.codes >= 0).tolist()
        if not rows:
            raise InputError("labels: no row has a label.")
        if task == "numbers":
            y = [labels.values[code] for code in labels.codes]
        elif task == "classes":
            y = _usual_values(labels)
        if len(rows) == len(labels.codes):
            return X, y
        same_length("labels", len(labels.codes), len(X))
        return _safe_indexing(X, rows), _safe_indexing(y, rows)


def _usual_values(labels: Labels) -> list[Any]:
    """For each row, its class as it is most often given, so that predictions look the same."""
    codes = labels.codes.tolist()
    given = [value for value, code in zip(labels.given, codes, strict=True) if code >= 0]
    if not _can_be_classes(given):
        return [labels.names[code] for code in codes]
    value_of: dict[int, Any] = {}
    for (code, value), _ in Counter(zip(codes, labels.given, strict=True)).most_common():
        value_of.setdefault(code, value)
    return [value_of[code] for code in codes]


def _can_be_classes(values: Sequence[Any]) -> bool:
    """scikit-learn takes only strings, or only whole numbers."""
    if all(isinstance(value, str) for value in values):
        return True
    return all(isinstance(value, int | float) and value.is_integer() for value in values)


def _spelled_as(classes: list[Any], cells: list[Any]) -> list[Any]:
    codes = as_labels([*classes, *cells], "classes").codes.tolist()
    class_of = dict(zip(codes, classes, strict=False))
    cell_codes = codes[len(classes) :]
    return [class_of.get(code, cell) for code, cell in zip(cell_codes, cells, strict=True)]
