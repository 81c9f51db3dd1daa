"""Scoring classifiers on the splits of one side."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from normeval_hf.core.errors import InputError, cause
from normeval_hf.core.options import Options
from normeval_hf.core.parallel import on_cores
from normeval_hf.core.progress import track

from . import features
from .classifiers import fit_predict, reads_text
from .finetune import FineTuned

MEASURES = ("accuracy", "f1_macro", "f1_weighted")
Scores = dict[str, dict[str, np.ndarray]]  # classifier to measure to repeats × folds


@dataclass(frozen=True)
class Sample:
    features: Any  # counts or vectors, or None if every classifier reads the texts
    texts: list[str] | None
    labels: np.ndarray
    least_rows: int  # training rows that a term needs


def fit_and_score(
    sample: Sample,
    splits: list[tuple[np.ndarray, np.ndarray]],
    classifiers: dict[str, Any],
    options: Options,
) -> Scores:
    heavy = {name: one for name, one in classifiers.items() if isinstance(one, FineTuned)}
    light = {name: one for name, one in classifiers.items() if name not in heavy}
    by_fold: list[dict[str, Any]] = [{} for _ in splits]
    for chosen, title in ((light, "cross-validating"), (heavy, "fine-tuning")):
        if not chosen:
            continue
        tasks = [(sample, train, test, chosen) for train, test in splits]
        # One transformer already fills the machine.
        one_by_one = chosen is heavy and not options.scheduler
        results = (
            (_fold(*task) for task in tasks) if one_by_one else on_cores(_fold, tasks, options)
        )
        for result, scores in zip(track(results, title, len(tasks)), by_fold, strict=True):
            scores.update(result)
    return {
        name: {
            measure: np.reshape([fold[name][at] for fold in by_fold], (options.repeats, -1))
            for at, measure in enumerate(MEASURES)
        }
        for name in classifiers
    }


def _fold(
    sample: Sample, train: np.ndarray, test: np.ndarray, classifiers: dict[str, Any]
) -> dict[str, tuple[float, float, float]]:
    scores = {}
    vectors = (
        None
        if sample.features is None
        else features.split(sample.features, train, test, sample.least_rows)
    )
    for name, classifier in classifiers.items():
        if reads_text(classifier) and sample.texts is not None:
            seen, unseen = ([sample.texts[row] for row in rows] for rows in (train, test))
        else:
            assert vectors is not None
            seen, unseen = vectors
        try:
            predicted = fit_predict(classifier, seen, sample.labels[train], unseen)
        except Exception as error:
            raise InputError(f"classifier {name} failed: {cause(error)}.") from error
        scores[name] = _measure(sample.labels[test], np.ravel(predicted).astype(np.int64))
    return scores


def _measure(true: np.ndarray, predicted: np.ndarray) -> tuple[float, float, float]:
    """As scikit-learn's: F1 is averaged over the classes that are true or predicted."""
    size = int(max(true.max(), predicted.max())) + 1
    support = np.bincount(true, minlength=size)
    either = support + np.bincount(predicted, minlength=size)
    hits = np.bincount(true[true == predicted], minlength=size)
    present = either > 0
    f1 = 2 * hits[present] / either[present]
    return hits.sum() / len(true), f1.mean(), np.average(f1, weights=support[present])
