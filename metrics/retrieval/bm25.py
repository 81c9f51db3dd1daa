"""Lucene's BM25 on this package's words."""

from importlib.metadata import version

import numpy as np
import pyarrow as pa

from normeval_hf.core import records
from normeval_hf.core.names import fingerprint
from normeval_hf.core.progress import track
from normeval_hf.corpus.corpus import Judgments
from normeval_hf.text.tokenized import Tokenized

from .ranks import ranks_by

K1, B = 0.9, 0.4


class Index:
    def __init__(self, passages: Tokenized) -> None:
        import bm25s

        words = passages.words_at(np.arange(passages.bounds[-1][1]))
        terms, ids = np.unique(words.ids, return_inverse=True)
        self._tokenizer = passages.lexicon.tokenizer
        self._size = len(words)
        self._terms = dict(zip(passages.lexicon.spell(terms), range(len(terms)), strict=True))
        self._index = bm25s.BM25(k1=K1, b=B, method="lucene", dtype="float64")
        if len(terms):
            documents = [part.tolist() for part in np.split(ids, words.offsets[1:-1])]
            self._index.index((documents, dict(self._terms)), show_progress=False)

    def scores(self, query: str) -> np.ndarray:
        known = [self._terms[word] for word in self._tokenizer.words(query) if word in self._terms]
        return self._index.get_scores(known) if known else np.zeros(self._size)


class Bm25:
    def record(self) -> records.Bm25:
        return records.Bm25(K1, B, version("bm25s"))

    def sees(self, passages: Tokenized, queries: pa.ChunkedArray) -> str:
        words = list(map(passages.lexicon.tokenizer.words, queries.to_pylist()))
        return fingerprint(passages.row_hashes, words)

    def ranks(
        self, passages: Tokenized, queries: pa.ChunkedArray, relevant: list[Judgments]
    ) -> list[np.ndarray]:
        scores = map(Index(passages).scores, queries.to_pylist())
        return list(map(ranks_by, track(scores, "searching", len(queries)), relevant, strict=True))
