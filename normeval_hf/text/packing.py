"""Two numbers in one int64, so that NumPy and Arrow can sort, count and intersect pairs.

Both numbers lie between 0 and 2**31. Packed pairs sort by their first number, then by their second.
"""

import numpy as np

_BITS = 32


def pack(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return first.astype(np.int64, copy=False) << _BITS | second


def first_of(pairs: np.ndarray) -> np.ndarray:
    return pairs >> _BITS


def second_of(pairs: np.ndarray) -> np.ndarray:
    return pairs & ((1 << _BITS) - 1)
