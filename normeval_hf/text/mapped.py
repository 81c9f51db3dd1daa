"""The output of a normalizer that needs no context, which is never written out whole."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from normeval_hf.text.forms import WordForms
from normeval_hf.text.rewrite import Rewriter
from normeval_hf.text.rows import Rows
from normeval_hf.text.tokenized import Tokenized, TokenizedTexts


class MappedTexts(Tokenized):
    def __init__(self, original: TokenizedTexts, rewriter: Rewriter) -> None:
        self.lexicon = lexicon = original.lexicon.extension()
        self._original, self.rewriter, self.bounds = original, rewriter, original.bounds
        spellings, word_ids, in_chunks = original.spellings
        forms = rewriter.of_words(spellings)
        parts = [
            [word_id] if form == word else lexicon.ids_in(form)
            for word_id, word, form in zip(word_ids.tolist(), spellings, forms, strict=True)
        ]
        uses = in_chunks.counts(original.chunk_counts, len(spellings))
        self.as_written = spellings, forms, uses
        # Two spellings of one word may get one form or two.
        links = word_ids << 32 | np.fromiter(map(lexicon.joined, parts), np.int64)
        links, link_of = np.unique(links, return_inverse=True)
        words, times = links >> 32, np.bincount(link_of, uses).astype(np.int64)
        self.forms = WordForms(lexicon, words, words, links & 0xFFFFFFFF, times)
        if rewriter.by_word:
            self._chunk_words = in_chunks.expand(Rows.of_lists(parts))
        else:  # clean-up also changes what stands between the words
            numbers = lexicon.read_chunks(rewriter.of_chunks(list(original.lexicon.chunks)))
            self._chunk_words = lexicon.chunk_words().take(numbers)
        self.counts = self._chunk_words.counts(original.chunk_counts, len(lexicon))

    def batches(self) -> Iterator[Rows]:
        return self._original.expanded(self._chunk_words)

    def texts_at(self, rows: np.ndarray) -> list[str]:
        texts = pa.chunked_array([self._original.texts_at(rows)], pa.large_string())
        return list(self.rewriter.rewrite(texts).to_pylist())

    def chunks(self) -> list[str]:
        return self.rewriter.of_chunks(self._original.chunks())
