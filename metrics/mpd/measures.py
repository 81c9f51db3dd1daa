"""Accuracy and F1 as scikit-learn has them, for a fold or row by row."""

from typing import NamedTuple

import numpy as np

from normeval_hf.core.significance import pseudo_values

NO_CLASS = -1  # a prediction that is none of the labels: a miss, and no class of its own


class _Counts(NamedTuple):
    """By class."""

    support: np.ndarray  # its rows
    mentions: np.ndarray  # its rows plus its predictions, which is the denominator of F1
    hits: np.ndarray


def _counts(true: np.ndarray, predicted: np.ndarray) -> _Counts:
    classes = int(max(true.max(), predicted.max())) + 1
    support = np.bincount(true, minlength=classes)
    predictions = np.bincount(predicted[predicted != NO_CLASS], minlength=classes)
    hits = np.bincount(true[true == predicted], minlength=classes)
    return _Counts(support, support + predictions, hits)


def _f1(hits: np.ndarray, mentions: np.ndarray) -> np.ndarray:
    return 2 * hits / np.maximum(mentions, 1)


def _kappa_by_row(true: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """Each row's agreement beyond chance. Their mean is Cohen's kappa."""
    support, mentions, _ = _counts(true, predicted)
    predictions = mentions - support
    by_chance = predictions[true] / len(true)
    return ((true == predicted) - by_chance) / max(1 - by_chance.mean(), 1e-9)


def of_fold(true: np.ndarray, predicted: np.ndarray) -> dict[str, float]:
    """F1 is averaged over the classes that are true or predicted."""
    support, mentions, hits = _counts(true, predicted)
    f1 = _f1(hits, mentions)
    return {
        "accuracy": hits.sum() / len(true),
        "f1_macro": f1[mentions > 0].mean(),
        "f1_weighted": np.average(f1, weights=support),
        "skill": _kappa_by_row(true, predicted).mean(),
    }


def by_row(true: np.ndarray, predicted: np.ndarray) -> dict[str, np.ndarray]:
    """F1 is not a mean over rows, so each row gets its jackknife pseudo-value."""
    whole = of_fold(true, predicted)
    macro, weighted = _f1_without_each_row(true, predicted)
    return {
        "accuracy": (true == predicted).astype(float),
        "f1_macro": pseudo_values(whole["f1_macro"], macro),
        "f1_weighted": pseudo_values(whole["f1_weighted"], weighted),
        "skill": _kappa_by_row(true, predicted),
    }


def _f1_without_each_row(true: np.ndarray, predicted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Macro and weighted F1 with each row left out in turn, for all rows at once.

    Leaving a row out changes the F1 of at most two classes: its true class, and the class that it
    was mistaken for.
    """
    support, mentions, hits = _counts(true, predicted)
    f1 = _f1(hits, mentions)
    is_hit = true == predicted
    is_mistaken = ~is_hit & (predicted != NO_CLASS)

    true_mentions_left = mentions[true] - 1 - is_hit  # a hit mentions its class twice
    true_class_f1 = _f1(hits[true] - is_hit, true_mentions_left)
    mistaken_class_f1 = _f1(hits[predicted], mentions[predicted] - 1)
    mistaken_class_gain = np.where(is_mistaken, mistaken_class_f1 - f1[predicted], 0)

    # A class that only this row mentions leaves the macro average.
    true_class_leaves = true_mentions_left == 0
    mistaken_class_leaves = is_mistaken & (mentions[predicted] == 1)
    classes_left = np.count_nonzero(mentions) - true_class_leaves - mistaken_class_leaves
    macro_sum = f1.sum() - f1[true] + true_class_f1 + mistaken_class_gain

    weighted_sum = support @ f1 - (support * f1)[true] + (support[true] - 1) * true_class_f1
    weighted_sum += support[predicted] * mistaken_class_gain
    return macro_sum / np.maximum(classes_left, 1), weighted_sum / (len(true) - 1)
