"""R² as scikit-learn has it, for a fold or row by row."""

import numpy as np


def by_row(true: np.ndarray, predicted: np.ndarray) -> dict[str, np.ndarray]:
    """The means of these are R², and as the skill Pearson's correlation."""
    if not np.ptp(true):  # there is nothing to explain
        return {"r2": np.zeros(len(true)), "skill": np.zeros(len(true))}
    products = (true - true.mean()) * (predicted - predicted.mean())
    spread = true.std() * predicted.std() if np.ptp(predicted) else np.inf
    return {"r2": 1 - (true - predicted) ** 2 / true.var(), "skill": products / spread}


def of_fold(true: np.ndarray, predicted: np.ndarray) -> dict[str, float]:
    return {name: float(values.mean()) for name, values in by_row(true, predicted).items()}
