"""Smaller training sets, each inside the next, for the same test rows."""

import numpy as np


def sizes(training_rows: int, classes: int) -> list[int]:
    """Three or four below the full size, evenly spaced on a log scale; none if it is too small."""
    smallest = _rounded(max(50, 4 * classes, training_rows / 100), digits=1)
    if training_rows < 4 * smallest:
        return []
    count = 4 if training_rows > 60 * smallest else 3
    steps = np.geomspace(smallest, training_rows, count + 1)
    return [_rounded(size, digits=2) for size in steps[:-1]]


def _rounded(number: float, digits: int) -> int:
    """To significant digits."""
    return int(float(f"{number:.{digits}g}"))


def smaller(train: np.ndarray, labels: np.ndarray, size: int, seed: list[int]) -> np.ndarray:
    """A stratified sample. `train` is in an order that content decides, and the result keeps it."""
    train_labels = labels[train]
    shuffled = np.random.default_rng(seed).permutation(len(train))
    by_class = shuffled[np.argsort(train_labels[shuffled], kind="stable")]
    classes = train_labels[by_class]
    # Rows are taken by how far into their class they stand, so every size keeps the proportions.
    rank_in_class = np.arange(len(train)) - np.searchsorted(classes, classes)
    quantile_in_class = rank_in_class / np.bincount(classes)[classes]
    chosen = by_class[np.argsort(quantile_in_class, kind="stable")[:size]]
    return train[np.sort(chosen)]
