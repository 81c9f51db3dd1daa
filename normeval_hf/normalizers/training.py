"""What a step is given to learn from. It is all word ids, so a fold reads no text again."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from normeval_hf.text.forms import WordForms


@dataclass(frozen=True)
class LabelledWords:
    """Rows as sets of words. `row` and `word` are parallel, and list each word of a row once."""

    labels: np.ndarray  # by row
    row: np.ndarray
    word: np.ndarray

    def without(self, words: Sequence[int]) -> LabelledWords:
        stays = ~np.isin(self.word, words)
        return LabelledWords(self.labels, self.row[stays], self.word[stays])


@dataclass(frozen=True)
class Training:
    labelled: LabelledWords  # the training rows, and no others
    label_names: Sequence[str]
    forms: WordForms  # what the steps before the one that learns make of each word
