"""The output of a word-by-word normalizer, which is never written out whole."""

from collections.abc import Iterator

import numpy as np

from normeval_hf.text.forms import WordForms
from normeval_hf.text.rewrite import Rewriter
from normeval_hf.text.rows import Rows
from normeval_hf.text.tokenized import Tokenized, TokenizedTexts


class MappedTexts(Tokenized):
    def __init__(self, original: TokenizedTexts, rewriter: Rewriter) -> None:
        self.lexicon = lexicon = original.lexicon.extension()
        self._original, self.rewriter, self.bounds = original, rewriter, original.bounds
        spellings, word_ids, in_chunks = original.spellings
        rewriter.learn(spellings)
        parts = [
            [word_id] if rewriter.forms[word] == word else lexicon.ids_in(rewriter.forms[word])
            for word_id, word in zip(word_ids.tolist(), spellings, strict=True)
        ]
        # Two spellings of one word may get one form or two.
        links = word_ids << 32 | np.fromiter(map(lexicon.joined, parts), np.int64)
        links, link_of = np.unique(links, return_inverse=True)
        uses = np.bincount(link_of, in_chunks.counts(original.chunk_counts, len(spellings)))
        words = links >> 32
        self.forms = WordForms(lexicon, words, words, links & 0xFFFFFFFF, uses.astype(np.int64))
        self._chunk_words = in_chunks.expand(Rows.of_lists(parts))
        self.counts = self._chunk_words.counts(original.chunk_counts, len(lexicon))

    def batches(self) -> Iterator[Rows]:
        return self._original.expanded(self._chunk_words)

    def texts_at(self, rows: np.ndarray) -> list[str]:
        return self.rewriter.rewrite(self._original.texts_at(rows))

    def chunks(self) -> list[str]:
        return self.rewriter.rewrite(self._original.chunks())
