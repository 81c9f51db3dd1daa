"""Multi-label scores as scikit-learn has them. Both arguments are rows × labels of flags."""

import numpy as np

from normeval_hf.core.significance import pseudo_values


def _f1_scores(
    support: np.ndarray, predictions: np.ndarray, hits: np.ndarray
) -> dict[str, np.ndarray]:
    """The last axis is the labels. A label that is neither true nor predicted has an F1 of 0."""
    mentions = support + predictions
    f1 = 2 * hits / np.maximum(mentions, 1)
    return {
        "f1_macro": f1.mean(axis=-1),
        "f1_weighted": (f1 * support).sum(axis=-1) / np.maximum(support.sum(axis=-1), 1),
        "f1_micro": 2 * hits.sum(axis=-1) / np.maximum(mentions.sum(axis=-1), 1),
    }


def _means_by_row(true: np.ndarray, predicted: np.ndarray) -> dict[str, np.ndarray]:
    """The skill is Cohen's kappa over all the flags."""
    share_predicted = predicted.mean(axis=0)
    by_chance = np.where(true, share_predicted, 1 - share_predicted).mean(axis=1)
    agrees = true == predicted
    return {
        "accuracy": agrees.all(axis=1).astype(float),
        "skill": (agrees.mean(axis=1) - by_chance) / max(1 - by_chance.mean(), 1e-9),
    }


def of_fold(true: np.ndarray, predicted: np.ndarray) -> dict[str, float]:
    totals = (flags.sum(axis=0) for flags in (true, predicted, true & predicted))
    scores = _f1_scores(*totals) | _means_by_row(true, predicted)
    return {name: float(values.mean()) for name, values in scores.items()}


def by_row(true: np.ndarray, predicted: np.ndarray) -> dict[str, np.ndarray]:
    """F1 is not a mean over rows, so each row gets its jackknife pseudo-value."""
    whole = of_fold(true, predicted)
    without_each_row = (flags.sum(axis=0) - flags for flags in (true, predicted, true & predicted))
    f1_scores = _f1_scores(*without_each_row).items()
    by_jackknife = {name: pseudo_values(whole[name], values) for name, values in f1_scores}
    return by_jackknife | _means_by_row(true, predicted)
