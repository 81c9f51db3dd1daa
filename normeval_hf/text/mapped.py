"""The output of a normalizer that needs no context, which is never written out whole."""

from collections.abc import Iterator
from itertools import compress, count
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from normeval_hf.text.forms import WordForms
from normeval_hf.text.hyphens import has_hyphen, hyphenated_places
from normeval_hf.text.lexicon import Lexicon
from normeval_hf.text.packing import first_of, pack, second_of
from normeval_hf.text.rewrite import Rewriter
from normeval_hf.text.rows import Rows
from normeval_hf.text.tokenized import Tokenized, TokenizedTexts


class _Table(NamedTuple):
    """The first three have an entry for each spelling."""

    spellings: list[str]
    forms: list[str]
    word_ids: np.ndarray
    in_chunks: Rows  # the entries that each chunk has


class MappedTexts(Tokenized):
    def __init__(self, original: TokenizedTexts, rewriter: Rewriter) -> None:
        lexicon = original.lexicon.extension()
        self.lexicon = lexicon
        self.bounds = original.bounds
        self.rewriter = rewriter
        self._original = original

        # Each distinct spelling is rewritten once. Its form may be no word, one, or several.
        spellings, word_ids, in_chunks = original.spellings
        table = _Table(spellings, rewriter.of_words(spellings), word_ids, in_chunks)
        if rewriter.spares_hyphenated:
            table = _with_hyphenated(table, original.lexicon, rewriter)
        spellings, forms, word_ids, in_chunks = table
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


def _with_hyphenated(table: _Table, lexicon: Lexicon, rewriter: Rewriter) -> _Table:
    """A spelling gets a second entry for its uses as a part of a hyphenated word."""
    chunks = list(lexicon.chunks)
    places = [
        table.in_chunks.offsets[number] + place
        for number in compress(count(), map(has_hyphen, chunks))
        for place in hyphenated_places(chunks[number], lexicon.tokenizer)
    ]
    if not places:
        return table
    # Second entries are numbered after all first ones. An entry that no chunk has is left out.
    size = len(table.spellings)
    entries = table.in_chunks.ids.copy()
    entries[places] += size
    used, renumbered = np.unique(entries, return_inverse=True)
    alone = used[used < size].tolist()
    parts = [table.spellings[entry - size] for entry in used[used >= size].tolist()]
    return _Table(
        spellings=[table.spellings[entry] for entry in alone] + parts,
        forms=[table.forms[entry] for entry in alone] + rewriter.of_hyphenated(parts),
        word_ids=table.word_ids[used % size],
        in_chunks=Rows(renumbered, table.in_chunks.offsets),
    )


def _summed_links(
    lexicon: Lexicon, word_ids: np.ndarray, form_ids: np.ndarray, uses: np.ndarray
) -> WordForms:
    """The arrays have an entry for each spelling. Two spellings of a word may share a form."""
    links, link_of_spelling = np.unique(pack(word_ids, form_ids), return_inverse=True)
    counts = np.bincount(link_of_spelling, uses).astype(np.int64)
    words = first_of(links)
    return WordForms(lexicon, word=words, span=words, form=second_of(links), count=counts)
