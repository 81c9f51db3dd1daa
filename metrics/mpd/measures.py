"""Accuracy and F1 as scikit-learn has them, for a fold or row by row."""

import numpy as np

from normeval_hf.core.significance import pseudo_values

TITLES = {"f1_macro": "macro-F1", "f1_weighted": "weighted F1", "accuracy": "accuracy"}
NO_CLASS = -1  # a prediction that is none of the labels: a miss, and no class of its own


def _counts(true: np.ndarray, predicted: np.ndarray) -> tuple[np.ndarray, ...]:
    """By class: its rows, its rows plus its predictions, and its hits."""
    size = int(max(true.max(), predicted.max())) + 1
    support = np.bincount(true, minlength=size)
    either = support + np.bincount(predicted[predicted != NO_CLASS], minlength=size)
    return support, either, np.bincount(true[true == predicted], minlength=size)


def _f1(hits: np.ndarray, either: np.ndarray) -> np.ndarray:
    return 2 * hits / np.maximum(either, 1)


def _beyond_chance(true: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """Row by row; their mean is Cohen's kappa."""
    support, either, _ = _counts(true, predicted)
    by_chance = (either - support)[true] / len(true)
    return ((true == predicted) - by_chance) / max(1 - by_chance.mean(), 1e-9)


def of_fold(true: np.ndarray, predicted: np.ndarray) -> dict[str, float]:
    """F1 is averaged over the classes that are true or predicted."""
    support, either, hits = _counts(true, predicted)
    f1 = _f1(hits, either)
    return {
        "accuracy": hits.sum() / len(true),
        "f1_macro": f1[either > 0].mean(),
        "f1_weighted": np.average(f1, weights=support),
        "kappa": _beyond_chance(true, predicted).mean(),
    }


def by_row(true: np.ndarray, predicted: np.ndarray) -> dict[str, np.ndarray]:
    """F1 is no mean over rows, so each row gets its jackknife value: what leaving it out does."""
    support, either, hits = _counts(true, predicted)
    f1, whole, hit = _f1(hits, either), of_fold(true, predicted), true == predicted
    other = ~hit & (predicted != NO_CLASS)
    own_left = either[true] - 1 - hit
    own = _f1(hits[true] - hit, own_left)
    others_change = other * (_f1(hits[predicted], either[predicted] - 1) - f1[predicted])
    classes = np.count_nonzero(either) - (own_left == 0) - (other & (either[predicted] == 1))
    macro = (f1.sum() - f1[true] + own + others_change) / np.maximum(classes, 1)
    weighted = support @ f1 - (support * f1)[true] + (support[true] - 1) * own
    weighted = (weighted + support[predicted] * others_change) / (len(true) - 1)
    return {
        "accuracy": hit.astype(float),
        "f1_macro": pseudo_values(whole["f1_macro"], macro),
        "f1_weighted": pseudo_values(whole["f1_weighted"], weighted),
        "kappa": _beyond_chance(true, predicted),
    }
