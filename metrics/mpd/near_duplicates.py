"""Rows whose TF-IDF cosine is 0.9 or more, found without comparing all pairs.

This is locality-sensitive hashing, in four steps:

1. Weighted MinHash picks one term from each row. Two rows with a cosine of 0.9 pick the same term
   about four times in five.
2. Banding: three such picks make a band, and each row has 14 bands. Rows that agree on a whole band
   are a candidate pair. Near-duplicates agree on none with a chance of (1 - 0.8**3)**14 = 0.00004.
   Where many rows agree, each is paired with only a few, and step 4 joins them through a chain.
3. The exact cosine of each candidate pair is computed, so no pair is joined by mistake.
4. The groups are the connected components of the pairs that pass.
"""

import numpy as np
from scipy.sparse import coo_array, csr_matrix
from scipy.sparse.csgraph import connected_components

from normeval_hf.text.packing import first_of, pack, second_of

from .features import idf, tf_idf

COSINE = 0.9
_BANDS = 14
_HASHES_PER_BAND = 3
_BITS_PER_HASH = 21  # three fit an int64; a term number that overflows only adds candidates
_NEIGHBOURS = 2  # later rows of its bucket that a row is paired with
_PAIRS_AT_ONCE = 100_000


def near_duplicates(counts: csr_matrix) -> np.ndarray:
    """A group number for each row of term counts. A chain of near-duplicates is one group."""
    row_count, term_count = counts.shape
    rows_with_term = np.bincount(counts.indices, minlength=term_count)
    vectors = tf_idf(counts.copy(), idf(row_count, rows_with_term))
    nonempty_rows = np.flatnonzero(np.diff(vectors.indptr))
    if len(nonempty_rows) < 2:
        return np.arange(row_count)

    minhash = _WeightedMinHash(vectors, nonempty_rows)
    bands = [minhash.draw_band() for _ in range(_BANDS)]
    candidates = _candidate_pairs(bands, nonempty_rows)
    return _components(_close_pairs(candidates, vectors), row_count)


class _WeightedMinHash:
    """Picks a term from each row, with a chance in proportion to the term's squared weight.

    Each term draws one exponential number, which all rows share. A row picks the term whose number,
    divided by its squared weight in that row, is smallest.
    """

    def __init__(self, vectors: csr_matrix, nonempty_rows: np.ndarray) -> None:
        self._random = np.random.default_rng(0)
        self._term_count = vectors.shape[1]
        self._row_starts = vectors.indptr[nonempty_rows]
        # These two have an entry for each term of each row.
        self._terms = vectors.indices
        self._inverse_squares = (vectors.data**-2).astype(np.float32)

    def draw_terms(self) -> np.ndarray:
        """The term that each row picks, under a new hash function."""
        draws = self._random.standard_exponential(self._term_count, np.float32)
        values = draws[self._terms] * self._inverse_squares
        # NumPy has no argmin by row, so each value carries its term through the minimum. The bits
        # of positive floats, read as integers, sort as the floats do.
        entries = pack(values.view(np.int32), self._terms)
        return second_of(np.minimum.reduceat(entries, self._row_starts))

    def draw_band(self) -> np.ndarray:
        """Each row's bucket: an integer whose bits are the numbers of three picked terms."""
        buckets = self.draw_terms()
        for place in range(1, _HASHES_PER_BAND):
            buckets += self.draw_terms() << (_BITS_PER_HASH * place)
        return buckets


def _candidate_pairs(bands: list[np.ndarray], rows: np.ndarray) -> np.ndarray:
    """The distinct pairs of rows that share a bucket in some band, packed.

    All pairs of a large bucket would take quadratic time. So a bucket is sorted by the next band,
    which brings its most similar rows together, and only neighbours are paired.
    """
    pairs = []
    for number, buckets in enumerate(bands):
        next_band = bands[(number + 1) % len(bands)]
        order = np.lexsort((next_band, buckets))
        for distance in range(1, _NEIGHBOURS + 1):
            earlier = order[:-distance]
            later = order[distance:]
            same_bucket = buckets[earlier] == buckets[later]
            pairs.append(pack(rows[earlier[same_bucket]], rows[later[same_bucket]]))
    return np.unique(np.concatenate(pairs))


def _close_pairs(candidates: np.ndarray, vectors: csr_matrix) -> np.ndarray:
    """The candidates whose cosine is high enough, checked in blocks to bound memory."""
    close = []
    for pairs in np.array_split(candidates, len(candidates) // _PAIRS_AT_ONCE + 1):
        products = vectors[first_of(pairs)].multiply(vectors[second_of(pairs)])
        cosines = np.asarray(products.sum(axis=1)).ravel()  # the vectors have length 1
        close.append(pairs[cosines >= COSINE])
    return np.concatenate(close)


def _components(pairs: np.ndarray, row_count: int) -> np.ndarray:
    edges = (first_of(pairs), second_of(pairs))
    graph = coo_array((np.ones(len(pairs)), edges), (row_count, row_count))
    _, groups = connected_components(graph, directed=False)
    return groups
