"""`repair`: which words must not be merged, as labelled rows show it."""

from typing import NamedTuple

import numpy as np

from normeval_hf.text.forms import WordForms
from normeval_hf.text.lexicon import NOTHING

P_VALUE = 0.01


class LabelledWords(NamedTuple):
    labels: np.ndarray  # of the distinct rows
    row: np.ndarray  # with `word`: each word of each of those rows, once
    word: np.ndarray


class Kept(NamedTuple):
    word: int
    form: int
    p_value: float
    label: int  # to which it leans most, against the rest of its group
    own: tuple[int, int]  # its rows with that label, and all its rows
    rest: tuple[int, int]


def words_to_keep(labelled: LabelledWords, forms: WordForms) -> list[Kept]:
    """A G-test of each word's rows by label against the rest of its group; the surest first."""
    from scipy.sparse import csr_array
    from scipy.special import chdtrc, xlogy

    def information(counts: np.ndarray) -> np.ndarray:
        return xlogy(counts, counts)

    usual, size = forms.usual, len(forms.lexicon)
    form_of = np.zeros(size, np.int64)
    form_of[usual.word] = usual.form
    label, shape = labelled.labels[labelled.row], (size, labelled.labels.max() + 1)
    by_word = csr_array((np.ones(len(label)), (labelled.word, label)), shape).tocoo()
    # An erased word is merged with nothing, so it is set against all the other rows.
    merged = form_of[labelled.word] != NOTHING
    groups = np.append(form_of[labelled.word[merged]], np.full(len(labelled.labels), NOTHING))
    labels = np.append(label[merged], labelled.labels)
    by_group = csr_array((np.ones(len(groups)), (groups, labels)), shape)
    word, own = by_word.row, by_word.data
    if not len(word):
        return []
    total = by_group[form_of[word], by_word.col]
    rows, group_rows = by_word.sum(axis=1), by_group.sum(axis=1)[form_of]
    cells = np.bincount(
        word, information(own) + information(total - own) - information(total), size
    )
    g = 2 * (cells + information(group_rows) - information(rows) - information(group_rows - rows))
    freedom = np.maximum(np.diff(by_group.indptr)[form_of] - 1, 1)
    p_values = chdtrc(freedom, np.maximum(g, 0))
    chosen = np.flatnonzero((p_values < P_VALUE) & (form_of != np.arange(size)))
    lean = own / rows[word] - (total - own) / np.maximum(group_rows - rows, 1)[word]
    by_lean = np.lexsort((-lean, word))
    kept = []
    for one in chosen[np.lexsort((forms.lexicon.ranks()[chosen], p_values[chosen]))].tolist():
        at = by_lean[np.searchsorted(word, one)]
        shares = (own[at], rows[one]), (total[at] - own[at], group_rows[one] - rows[one])
        mine, rest = ((int(some), int(every)) for some, every in shares)
        kept.append(Kept(one, form_of[one], p_values[one], by_word.col[at], mine, rest))
    return kept
