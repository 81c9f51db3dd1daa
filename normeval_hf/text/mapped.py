"""The output of a word-by-word normalizer, which is never written out whole."""

from collections.abc import Iterator
from itertools import chain

import numpy as np
import pyarrow as pa

from normeval_hf.text.forms import WordForms
from normeval_hf.text.rewrite import Rewriter
from normeval_hf.text.rows import Rows
from normeval_hf.text.tokenized import Tokenized


class MappedTexts(Tokenized):
    def __init__(self, original: Tokenized, rewriter: Rewriter) -> None:
        self.lexicon = lexicon = original.lexicon.extension()
        self._original, self.rewriter, self.bounds = original, rewriter, original.bounds
        word_ids = np.flatnonzero(original.counts)
        words = lexicon.spell(word_ids)
        rewriter.learn(words)
        parts = [
            [word_id] if rewriter.forms[word] == word else lexicon.ids_in(rewriter.forms[word])
            for word_id, word in zip(word_ids.tolist(), words, strict=True)
        ]
        forms = np.fromiter(map(lexicon.joined, parts), np.int64)
        self.forms = WordForms(lexicon, word_ids, word_ids, forms, original.counts[word_ids])
        sizes = np.zeros(len(original.counts), np.int64)
        sizes[word_ids] = list(map(len, parts))
        ids = np.fromiter(chain.from_iterable(parts), np.int32)
        self._parts = pa.LargeListArray.from_arrays(np.append(0, sizes.cumsum()), ids)
        self.counts = np.bincount(ids, original.counts.repeat(sizes), len(lexicon)).astype(np.int64)

    def batches(self) -> Iterator[Rows]:
        return (batch.expand(self._parts) for batch in self._original.batches())

    def texts_at(self, rows: np.ndarray) -> list[str]:
        return self.rewriter.rewrite(self._original.texts_at(rows))

    def chunks(self) -> list[str]:
        return self.rewriter.rewrite(self._original.chunks())
