"""What the classifiers see. Words are counted once; each fold only reweights the counts."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix

from normeval_hf.core.names import fingerprint
from normeval_hf.text.lexicon import Lexicon
from normeval_hf.text.rows import Rows

CHARACTER_NGRAMS = (3, 5)
# Most n-grams occur in one row only, and so many columns drown naive Bayes in its own smoothing.
CHARACTER_LEAST_ROWS = 2


def count_matrix(rows: Rows, lexicon: Lexicon, characters: bool = False) -> csr_matrix:
    """Rows × terms, with the columns in the order that scikit-learn's vectorizers give."""
    words = np.flatnonzero(np.bincount(rows.ids, minlength=len(lexicon)))
    words = words[np.argsort(lexicon.ranks()[words])]
    column = np.zeros(len(lexicon), np.int32)
    column[words] = np.arange(len(words))
    # A cell of 1 for each occurrence; `sum_duplicates` adds them up, in place.
    occurrences = (np.ones(len(rows.ids)), column[rows.ids], rows.offsets.copy())
    counts = csr_matrix(occurrences, (len(rows), len(words)))
    if characters and len(words):
        from sklearn.feature_extraction.text import CountVectorizer

        ngrams = CountVectorizer(analyzer="char_wb", ngram_range=CHARACTER_NGRAMS, lowercase=False)
        # Each distinct word is cut into n-grams once: (rows × words) @ (words × n-grams).
        counts = counts @ ngrams.fit_transform(lexicon.spell(words))
    counts.sum_duplicates()
    return counts


def tf_idf(counts: csr_matrix, weights: np.ndarray) -> csr_matrix:
    """Turns the counts into TF-IDF rows of length 1, in place.

    These are TfidfVectorizer's defaults. Its checks would cost more than a small fold's sums.
    """
    counts.data *= weights[counts.indices]
    row = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
    counts.data /= np.sqrt(np.bincount(row, counts.data**2))[row]
    return counts


def idf(rows: int, rows_with: np.ndarray) -> np.ndarray:
    """The smoothed inverse document frequency, from the number of rows with each term."""
    return np.log((1 + rows) / (1 + rows_with)) + 1


@dataclass(frozen=True)
class Sample:
    features: Any  # counts or vectors, or None if every classifier reads the texts
    texts: list[str] | None
    labels: np.ndarray
    least_rows: int  # training rows that a term needs

    @cached_property
    def fingerprint(self) -> str:
        arrays = [self.features]
        if isinstance(self.features, csr_matrix):
            arrays = [self.features.data, self.features.indices, self.features.indptr]
        return fingerprint(*arrays, self.texts, self.labels, self.least_rows)

    def vectors(self, train: np.ndarray, test: np.ndarray) -> tuple[Any, Any]:
        """For counts, TF-IDF whose vocabulary and weights come from the training rows alone."""
        if self.features is None:
            return None, None
        train_rows = self.features[train]
        test_rows = self.features[test]
        if not isinstance(self.features, csr_matrix):
            return train_rows, test_rows
        rows_with = np.bincount(train_rows.indices, minlength=train_rows.shape[1])
        terms = np.flatnonzero(rows_with >= self.least_rows)
        weights = idf(len(train), rows_with[terms])
        return tf_idf(train_rows[:, terms], weights), tf_idf(test_rows[:, terms], weights)
