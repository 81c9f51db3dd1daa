"""Lucene's BM25 on this package's words."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from normeval_hf.text.tokenized import Tokenized, TokenizedTexts

K1, B = 0.9, 0.4


def search(passages: Tokenized, queries: pa.ChunkedArray) -> Iterator[np.ndarray]:
    """For each query, the score of every passage."""
    import bm25s

    asked = TokenizedTexts(queries, passages.lexicon)
    words = passages.words_at(np.arange(passages.bounds[-1][1]))
    terms, ids = np.unique(words.ids, return_inverse=True)
    term_of = np.full(len(asked.lexicon), -1)
    term_of[terms] = np.arange(len(terms))
    index = bm25s.BM25(k1=K1, b=B, method="lucene", dtype="float64")
    if len(terms):
        documents = [part.tolist() for part in np.split(ids, words.offsets[1:-1])]
        vocabulary = dict(zip(passages.lexicon.spell(terms), range(len(terms)), strict=True))
        index.index((documents, vocabulary), show_progress=False)
    by_query = asked.words_at(np.arange(len(queries)))
    for query in np.split(term_of[by_query.ids], by_query.offsets[1:-1]):
        known = query[query >= 0].tolist()
        yield index.get_scores(known) if known else np.zeros(len(words))
