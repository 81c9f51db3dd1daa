"""The output of a normalizer that needs no context, which is never written out whole."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from normeval_hf.text.forms import WordForms
from normeval_hf.text.lexicon import Lexicon
from normeval_hf.text.packing import first_of, pack, second_of
from normeval_hf.text.rewrite import Rewriter
from normeval_hf.text.rows import Rows
from normeval_hf.text.tokenized import Tokenized, TokenizedTexts


class MappedTexts(Tokenized):
    def __init__(self, original: TokenizedTexts, rewriter: Rewriter) -> None:
        lexicon = original.lexicon.extension()
        self.lexicon = lexicon
        self.bounds = original.bounds
        self.rewriter = rewriter
        self._original = original

        # Each distinct spelling is rewritten once. Its form may be no word, one, or several.
        spellings, word_ids, in_chunks = original.spellings
        forms = rewriter.of_words(spellings)
        ids_in_forms = [
            [word_id] if form == word else lexicon.ids_in(form)
            for word_id, word, form in zip(word_ids.tolist(), spellings, forms, strict=True)
        ]
        uses = in_chunks.counts(original.chunk_counts, len(spellings))
        self.as_written = (spellings, forms, uses)
        form_ids = np.fromiter(map(lexicon.joined, ids_in_forms), np.int64)
        self.forms = _summed_links(lexicon, word_ids, form_ids, uses)

        if rewriter.by_word:
            self._chunk_words = in_chunks.expand(Rows.of_lists(ids_in_forms))
        else:  # clean-up also changes what stands between the words
            numbers = lexicon.read_chunks(rewriter.of_chunks(list(original.lexicon.chunks)))
            self._chunk_words = lexicon.chunk_words().take(numbers)
        self.counts = self._chunk_words.counts(original.chunk_counts, len(lexicon))

    def batches(self) -> Iterator[Rows]:
        return self._original.expanded(self._chunk_words)

    def texts_at(self, rows: np.ndarray) -> list[str]:
        texts = pa.chunked_array([self._original.texts_at(rows)], pa.large_string())
        return list(self.rewriter.rewrite(texts).to_pylist())


def _summed_links(
    lexicon: Lexicon, word_ids: np.ndarray, form_ids: np.ndarray, uses: np.ndarray
) -> WordForms:
    """The arrays have an entry for each spelling. Two spellings of a word may share a form."""
    links, link_of_spelling = np.unique(pack(word_ids, form_ids), return_inverse=True)
    counts = np.bincount(link_of_spelling, uses).astype(np.int64)
    words = first_of(links)
    return WordForms(lexicon, word=words, span=words, form=second_of(links), count=counts)
