"""Which form each original word took, and how often."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from normeval_hf.text.lexicon import NOTHING, Lexicon


@dataclass(frozen=True)
class WordForms:
    """Parallel arrays of lexicon ids. A form of several words is one id, spelled with spaces."""

    lexicon: Lexicon
    word: np.ndarray
    span: np.ndarray  # the word, or the run of words that were merged with it
    form: np.ndarray
    count: np.ndarray
    inserted: int = 0  # normalized words that come from no original word

    def where(self, keep: np.ndarray) -> WordForms:
        return WordForms(
            self.lexicon, self.word[keep], self.span[keep], self.form[keep], self.count[keep]
        )

    @cached_property
    def usual(self) -> WordForms:
        """Each word's most frequent link, in code-point order of the words."""
        ranks = self.lexicon.ranks()
        # The last key sorts first. Among equally frequent links, a form wins over an erasure.
        order = np.lexsort((ranks[self.form], self.form == NOTHING, -self.count, ranks[self.word]))
        first_of_word = np.diff(self.word[order], prepend=-1) != 0
        return self.where(order[first_of_word])
