"""What the classifiers see. Words are counted once; each fold only reweights the counts."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_matrix, hstack

from normeval_hf.core.names import fingerprint
from normeval_hf.core.options import TaskName
from normeval_hf.text.lexicon import Lexicon
from normeval_hf.text.rows import Rows

_NGRAM_SIZES = (3, 4, 5)
# As scikit-learn's vectorizers take them.
CHARACTER_NGRAMS = {"analyzer": "char_wb", "ngram_range": (_NGRAM_SIZES[0], _NGRAM_SIZES[-1])}
# Most n-grams occur in one row only, and so many columns drown naive Bayes in its own smoothing.
CHARACTER_LEAST_ROWS = 2
BLOCK_WEIGHT = 1 / math.sqrt(2)  # so that a row of two blocks has length 1 too


class Counts(NamedTuple):
    matrix: csr_matrix  # rows × terms, in the order that scikit-learn's vectorizers give
    least_rows: int = 1  # training rows that a term needs

    def vectors(self, train: np.ndarray, test: np.ndarray) -> tuple[csr_matrix, csr_matrix]:
        """TF-IDF whose vocabulary and weights come from the training rows alone."""
        train_rows = self.matrix[train]
        rows_with = np.bincount(train_rows.indices, minlength=train_rows.shape[1])
        terms = np.flatnonzero(rows_with >= self.least_rows)
        weights = idf(len(train), rows_with[terms])
        return tf_idf(train_rows[:, terms], weights), tf_idf(self.matrix[test][:, terms], weights)


def count_matrix(rows: Rows, lexicon: Lexicon) -> csr_matrix:
    """Rows × words."""
    words = _used_words(rows, lexicon)
    column = np.zeros(len(lexicon), np.int32)
    column[words] = np.arange(len(words))
    return _counted(Rows(column[rows.ids], rows.offsets), len(words))


def ngrams_of_words(rows: Rows, lexicon: Lexicon) -> Counts:
    return _ngrams(count_matrix(rows, lexicon), lexicon.spell(_used_words(rows, lexicon)))


def ngrams_of_texts(texts: list[str], fold: Callable[[str], str]) -> Counts:
    """With the punctuation that touches a word, which often tells of a label."""
    numbers: dict[str, int] = {}
    chunks = [
        [numbers.setdefault(chunk, len(numbers)) for chunk in fold(text).split()] for text in texts
    ]
    return _ngrams(_counted(Rows.of_lists(chunks), len(numbers)), list(numbers))


def _used_words(rows: Rows, lexicon: Lexicon) -> np.ndarray:
    words = np.flatnonzero(np.bincount(rows.ids, minlength=len(lexicon)))
    return words[np.argsort(lexicon.ranks()[words])]


def _counted(rows: Rows, columns: int) -> csr_matrix:
    # A cell of 1 for each occurrence; `sum_duplicates` adds them up, in place.
    occurrences = (np.ones(len(rows.ids)), rows.ids, rows.offsets.copy())
    counts = csr_matrix(occurrences, (len(rows), columns))
    counts.sum_duplicates()
    return counts


def _ngrams(counts: csr_matrix, words: list[str]) -> Counts:
    """Each distinct word is cut into n-grams once: (rows × words) @ (words × n-grams)."""
    if words:
        by_word = list(map(_ngrams_in, words))
        column = {ngram: number for number, ngram in enumerate(sorted(set(chain(*by_word))))}
        columns = Rows.of_lists([list(map(column.__getitem__, ngrams)) for ngrams in by_word])
        counts = counts @ _counted(columns, len(column))
        counts.sum_duplicates()
    return Counts(counts, CHARACTER_LEAST_ROWS)


def _ngrams_in(word: str) -> list[str]:
    """As scikit-learn's char_wb, whose import would double the time of a cached run."""
    return [
        padded[start : start + size]
        for padded in (f" {part} " for part in word.split())
        for size in _NGRAM_SIZES
        for start in range(len(padded) - size + 1)
    ]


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
    """It has blocks of counts, or embeddings, or neither if every classifier reads the texts."""

    blocks: list[Counts]
    embeddings: np.ndarray | None
    texts: list[str] | None
    labels: np.ndarray  # by row: a class's code, a flag for each label, or a number
    task: TaskName

    @cached_property
    def fingerprint(self) -> str:
        parts: list[Any] = [self.embeddings, self.texts, self.labels]
        for matrix, least_rows in self.blocks:
            parts += [matrix.data, matrix.indices, matrix.indptr, least_rows]
        return fingerprint(*parts)

    def vectors(self, train: np.ndarray, test: np.ndarray) -> tuple[Any, Any]:
        if self.embeddings is not None:
            return self.embeddings[train], self.embeddings[test]
        if not self.blocks:
            return None, None
        if len(self.blocks) == 1:
            return self.blocks[0].vectors(train, test)
        of_train, of_test = zip(*(block.vectors(train, test) for block in self.blocks), strict=True)
        return hstack(of_train, "csr") * BLOCK_WEIGHT, hstack(of_test, "csr") * BLOCK_WEIGHT
