"""Counting how often each word took each form."""

from collections import Counter

import numpy as np
import pyarrow.compute as pc

from normeval_hf.text.alignment.gaps import Link
from normeval_hf.text.forms import WordForms
from normeval_hf.text.lexicon import NOTHING, Lexicon
from normeval_hf.text.packing import first_of, pack, second_of


class Tally:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        # What `add` was given: the distinct packed pairs of word and form, in order.
        self._pairs = np.zeros(0, np.int64)
        self._counts = np.zeros(0, np.int64)
        self.solved_links: Counter[Link] = Counter()  # those of gaps, which come one at a time

    def add(self, words: np.ndarray, forms: np.ndarray) -> None:
        """Count that each of these words took the form beside it."""
        pairs, counts = pc.value_counts(pack(words, forms)).flatten()
        self._pairs, self._counts = self._summed_with(pairs.to_numpy(), counts.to_numpy())

    def _summed_with(self, pairs: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        pairs = np.concatenate([self._pairs, pairs])
        counts = np.concatenate([self._counts, counts])
        order = np.argsort(pairs, kind="stable")  # quick, as the old pairs are in order
        firsts = np.flatnonzero(np.diff(pairs[order], prepend=-1))
        return pairs[order[firsts]], np.add.reduceat(counts[order], firsts)

    def copy(self) -> Tally:
        twin = Tally(self.lexicon)
        twin._pairs = self._pairs  # shared, as `add` replaces the arrays and never writes in them
        twin._counts = self._counts
        twin.solved_links = self.solved_links.copy()
        return twin

    def forms(self) -> WordForms:
        # Both tables have the columns word, span, form and count.
        links = [(*link, count) for link, count in self.solved_links.items()]
        solved = np.array(links, np.int64).reshape(-1, 4)
        is_merged = solved[:, 0] != solved[:, 1]

        # Single words join the counted pairs. Only merged runs of words, which are few, stay apart.
        word, _, form, count = solved[~is_merged].T
        pairs, counts = self._summed_with(pack(word, form), count)
        words = first_of(pairs)
        single = np.column_stack([words, words, second_of(pairs), counts])
        table = np.vstack([single, solved[is_merged]])

        is_inserted = table[:, 0] == NOTHING
        word, span, form, count = table[~is_inserted].T
        inserted = int(table[is_inserted, 3].sum())
        return WordForms(self.lexicon, word, span, form, count, inserted)
