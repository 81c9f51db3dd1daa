"""Rows whose TF-IDF cosine is 0.9 or more, found without comparing all pairs.

Each row's words run a race in which a word's speed is its squared weight. Two such rows have the
same winner four times in five, so they meet in at least one of the bands almost surely.
"""

import numpy as np
from scipy.sparse import coo_array, csr_matrix
from scipy.sparse.csgraph import connected_components

from .features import idf, tf_idf

COSINE = 0.9
_BANDS, _RACES = 14, 3  # rows meet in a band if all its races have the same winners


def near_duplicates(counts: csr_matrix) -> np.ndarray:
    """A group number for each row; chains of near-duplicates are one group."""
    rows, terms = counts.shape
    vectors = tf_idf(counts.copy(), idf(rows, np.bincount(counts.indices, minlength=terms)))
    worded = np.flatnonzero(np.diff(vectors.indptr))
    if len(worded) < 2:
        return np.arange(rows)
    random, slowness = np.random.default_rng(0), (vectors.data**-2).astype(np.float32)

    def winners() -> np.ndarray:
        times = random.standard_exponential(terms, np.float32)[vectors.indices] * slowness
        entries = times.view(np.int32).astype(np.int64) << 32 | vectors.indices
        return np.minimum.reduceat(entries, vectors.indptr[worded]) & 0xFFFFFFFF

    bands = [sum(winners() << 21 * race for race in range(_RACES)) for _ in range(_BANDS)]
    met = []
    for band, next_band in zip(np.array(bands), [*bands[1:], bands[0]], strict=True):
        order = np.lexsort((next_band, band))  # in a crowd, only neighbours are compared
        for step in (1, 2):
            same = band[order[:-step]] == band[order[step:]]
            met.append(worded[order[:-step][same]] << 32 | worded[order[step:][same]])
    pairs = np.unique(np.concatenate(met))
    close = np.concatenate(
        [
            part[vectors[part >> 32].multiply(vectors[part & 0xFFFFFFFF]).sum(axis=1).A1 >= COSINE]
            for part in np.array_split(pairs, len(pairs) // 100_000 + 1)
        ]
    )
    ties = coo_array((np.ones(len(close)), (close >> 32, close & 0xFFFFFFFF)), (rows, rows))
    return connected_components(ties, directed=False)[1]
