"""What the classifiers see. Words are counted once; each fold only reweights the counts."""

from typing import Any

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.utils.sparsefuncs_fast import inplace_csr_row_normalize_l2

from normeval_hf.text.lexicon import Lexicon
from normeval_hf.text.rows import Rows

CHARACTER_NGRAMS = (3, 5)
# Most n-grams occur in one row only, and so many columns drown naive Bayes in its own smoothing.
CHARACTER_LEAST_ROWS = 2


def count_matrix(rows: Rows, lexicon: Lexicon, characters: bool) -> csr_matrix:
    """Rows × terms, with the columns in the order that scikit-learn's vectorizers give."""
    _, first, columns = np.unique(lexicon.ranks()[rows.ids], return_index=True, return_inverse=True)
    counts = csr_matrix((np.ones(len(columns)), columns, rows.offsets), (len(rows), len(first)))
    if characters and len(first):
        ngrams = CountVectorizer(analyzer="char_wb", ngram_range=CHARACTER_NGRAMS, lowercase=False)
        counts = counts @ ngrams.fit_transform(lexicon.spell(rows.ids[first]))
    counts.sum_duplicates()
    return counts


def split(features: Any, train: np.ndarray, test: np.ndarray, least_rows: int) -> tuple[Any, Any]:
    """For counts, TF-IDF whose vocabulary and weights come from the training rows alone."""
    if isinstance(features, np.ndarray):
        return features[train], features[test]
    seen = features[train]
    rows_with = np.bincount(seen.indices, minlength=seen.shape[1])
    terms = np.flatnonzero(rows_with >= least_rows)
    # TfidfVectorizer's defaults, without its checks, which cost more than the sums on a small fold.
    weights = np.log((1 + len(train)) / (1 + rows_with[terms])) + 1
    parts = seen[:, terms], features[test][:, terms]
    for part in parts:
        part.data *= weights[part.indices]
        inplace_csr_row_normalize_l2(part)
    return parts
