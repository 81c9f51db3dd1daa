"""Smaller training sets, each inside the next, for the same test rows."""

import numpy as np


def sizes(training_rows: int, classes: int) -> list[int]:
    """Three or four below the full size, evenly spaced on a log scale; none if it is too small."""
    least = float(f"{max(50, 4 * classes, training_rows / 100):.1g}")
    if training_rows < 4 * least:
        return []
    steps = np.geomspace(least, training_rows, 5 if training_rows > 60 * least else 4)
    return [int(float(f"{size:.2g}")) for size in steps[:-1]]


def smaller(train: np.ndarray, labels: np.ndarray, size: int, seed: list[int]) -> np.ndarray:
    """Stratified. `train` is in an order that content decides, and the result keeps it."""
    shuffled = np.random.default_rng(seed).permutation(len(train))
    by_class = shuffled[np.argsort(labels[train][shuffled], kind="stable")]
    classes = labels[train][by_class]
    place = (np.arange(len(train)) - np.searchsorted(classes, classes)) / np.bincount(classes)[
        classes
    ]
    return train[np.sort(by_class[np.argsort(place, kind="stable")[:size]])]
