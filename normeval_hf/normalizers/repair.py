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


class Evidence(NamedTuple):
    """That a word's labels differ from those of the rest of its group."""

    word: int
    p_value: float
    label: int  # to which it leans most
    own: tuple[int, int]  # its rows with that label, and all its rows
    rest: tuple[int, int]


class Kept(NamedTuple):
    word: int
    form: int
    why: Evidence  # on the word itself, or on the word that it would become


def words_to_keep(labelled: LabelledWords, forms: WordForms) -> list[Kept]:
    """The surest first."""
    usual, ids = forms.usual, np.arange(len(forms.lexicon))
    form_of = np.zeros(len(ids), np.int64)
    form_of[usual.word] = usual.form
    changed = _differing(labelled, form_of, form_of != ids)
    kept = [Kept(why.word, int(form_of[why.word]), why) for why in changed]
    # A word that is its own form can stand apart only if the rest of its group is kept.
    left = ~np.isin(labelled.word, [one.word for one in kept])
    rest = LabelledWords(labelled.labels, labelled.row[left], labelled.word[left])
    stems = {why.word: why for why in _differing(rest, form_of, form_of == ids)}
    for word in np.unique(rest.word[np.isin(form_of[rest.word], list(stems))]).tolist():
        if word not in stems:
            kept.append(Kept(word, int(form_of[word]), stems[form_of[word]]))
    return sorted(kept, key=lambda one: (one.why.p_value, forms.lexicon.words[one.word]))


def _differing(labelled: LabelledWords, form_of: np.ndarray, tested: np.ndarray) -> list[Evidence]:
    """A G-test of each word's rows by label against the rest of its group."""
    from scipy.sparse import csr_array
    from scipy.special import chdtrc, xlogy

    def information(counts: np.ndarray) -> np.ndarray:
        return xlogy(counts, counts)

    if not len(labelled.word):
        return []
    label, shape = labelled.labels[labelled.row], (len(form_of), labelled.labels.max() + 1)
    by_word = csr_array((np.ones(len(label)), (labelled.word, label)), shape).tocoo()
    # An erased word is merged with nothing, so it is set against all the other rows.
    merged = form_of[labelled.word] != NOTHING
    groups = np.append(form_of[labelled.word[merged]], np.full(len(labelled.labels), NOTHING))
    labels = np.append(label[merged], labelled.labels)
    by_group = csr_array((np.ones(len(groups)), (groups, labels)), shape)
    word, own, rows = by_word.row, by_word.data, by_word.sum(axis=1)
    rest = by_group[form_of[word], by_word.col] - own
    rest_rows = by_group.sum(axis=1)[form_of] - rows
    cells = information(own) + information(rest) - information(own + rest)
    margins = information(rows + rest_rows) - information(rows) - information(rest_rows)
    g = 2 * (np.bincount(word, cells, len(form_of)) + margins)
    p_values = chdtrc(np.maximum(np.diff(by_group.indptr)[form_of] - 1, 1), np.maximum(g, 0))
    by_lean = np.lexsort((rest / np.maximum(rest_rows, 1)[word] - own / rows[word], word))
    chosen = np.flatnonzero((p_values < P_VALUE) & tested)
    return [
        Evidence(
            one,
            p_values[one],
            by_word.col[at],
            (int(own[at]), int(rows[one])),
            (int(rest[at]), int(rest_rows[one])),
        )
        for one, at in zip(chosen.tolist(), by_lean[np.searchsorted(word, chosen)], strict=True)
    ]
