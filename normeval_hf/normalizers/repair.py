"""`repair`: a keep list that is learned from labelled rows.

The words that share a form are a group. A word is kept if a G-test shows that its labels differ
from those of the rest of its group.
"""

from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple

import numpy as np

from normeval_hf.normalizers.g_test import Cells, g_statistics
from normeval_hf.normalizers.keeping import Keep
from normeval_hf.normalizers.steps import Step
from normeval_hf.normalizers.training import LabelledWords, Training
from normeval_hf.text.lexicon import NOTHING

P_VALUE = 0.01


class Share(NamedTuple):
    with_label: int
    rows: int


class Evidence(NamedTuple):
    """That a word's labels differ from those of the rest of its group."""

    word: str
    p_value: float
    label: str  # to which the word leans most
    word_share: Share
    rest_share: Share


class KeptWord(NamedTuple):
    word: str
    form: str  # what it would become
    evidence: Evidence  # on the word itself, or on its form


@dataclass(frozen=True, eq=False, repr=False)
class Repair(Keep):
    learns: ClassVar[bool] = True
    kept: tuple[KeptWord, ...] = ()  # the surest first; a saved step has only its `words`

    @property
    def is_fitted(self) -> bool:
        return self.words is not None

    def fit(self, training: Training) -> Repair:
        kept = _words_to_keep(training)
        fold = training.forms.lexicon.tokenizer.fold
        words = {fold(entry.word) for entry in kept}
        return replace(self, words=tuple(sorted(words)), kept=tuple(kept))


def learning_again(steps: tuple[Step, ...]) -> tuple[Step, ...]:
    """Saved steps, in which `repair` is a fixed list, with the last `repair` able to learn."""
    last = max(index for index, step in enumerate(steps) if step.spec == "repair")
    fixed = steps[last]
    repair = Repair(name=fixed.name, spec=fixed.spec, words=fixed.words, notices=fixed.notices)
    return (*steps[:last], repair, *steps[last + 1 :])


def _words_to_keep(training: Training) -> list[KeptWord]:
    lexicon = training.forms.lexicon
    usual = training.forms.usual
    form_of = np.full(len(lexicon), NOTHING, np.int64)
    form_of[usual.word] = usual.form
    is_changed = form_of != np.arange(len(lexicon))

    evidence = _differing(training, form_of, tested=is_changed)

    # A word that is its own form can stand apart only if the rest of its group is kept.
    rest = training.labelled.without(list(evidence))
    stems = _differing(replace(training, labelled=rest), form_of, tested=~is_changed)
    in_group_of_stem = np.isin(form_of[rest.word], list(stems))
    for word in np.unique(rest.word[in_group_of_stem]).tolist():
        if word not in stems:
            evidence[word] = stems[form_of[word]]

    kept = [
        KeptWord(lexicon.words[word], lexicon.words[form_of[word]], reason)
        for word, reason in evidence.items()
    ]
    return sorted(kept, key=lambda entry: (entry.evidence.p_value, entry.word))


def _differing(training: Training, form_of: np.ndarray, tested: np.ndarray) -> dict[int, Evidence]:
    """Those of the `tested` words whose labels differ from those of the rest of their group."""
    if not len(training.labelled.word):
        return {}
    counts = _count(training.labelled, form_of)
    p_values = _p_values(counts)
    words = np.flatnonzero(tested & (p_values < P_VALUE))
    evidence = {}
    for word, cell in zip(words.tolist(), _leanings(counts, words), strict=True):
        evidence[word] = Evidence(
            training.forms.lexicon.words[word],
            float(p_values[word]),
            training.label_names[counts.label[cell]],
            Share(int(counts.of_word[cell]), int(counts.word_total[word])),
            Share(int(counts.of_rest[cell]), int(counts.rest_total[word])),
        )
    return evidence


class _Counts(NamedTuple):
    """Rows by label, of each word and of the rest of its group."""

    # A cell for each label that a word occurs with, in the order of the words:
    word: np.ndarray
    label: np.ndarray
    of_word: np.ndarray
    of_rest: np.ndarray
    # By word:
    word_total: np.ndarray
    rest_total: np.ndarray
    labels_in_group: np.ndarray


def _count(labelled: LabelledWords, form_of: np.ndarray) -> _Counts:
    from scipy.sparse import csr_array

    def tally(words: np.ndarray, labels: np.ndarray) -> csr_array:
        shape = (len(form_of), labelled.labels.max() + 1)
        return csr_array((np.ones(len(words)), (words, labels)), shape)

    labels = labelled.labels[labelled.row]
    forms = form_of[labelled.word]
    by_word = tally(labelled.word, labels).tocoo()
    # An erased word is merged with nothing, so its group is all rows.
    merged = forms != NOTHING
    by_group = tally(
        np.append(forms[merged], np.full(len(labelled.labels), NOTHING)),
        np.append(labels[merged], labelled.labels),
    )
    word_total = by_word.sum(axis=1)
    return _Counts(
        word=by_word.row,
        label=by_word.col,
        of_word=by_word.data,
        of_rest=by_group[form_of[by_word.row], by_word.col] - by_word.data,
        word_total=word_total,
        rest_total=by_group.sum(axis=1)[form_of] - word_total,
        labels_in_group=np.diff(by_group.indptr)[form_of],
    )


def _p_values(counts: _Counts) -> np.ndarray:
    """Each word has a table of two rows, itself and the rest, with a column for each label."""
    from scipy.special import chdtrc

    words = np.arange(len(counts.word_total))
    columns = np.arange(len(counts.word))
    # The labels that a word never has share one column. That leaves G as it is, and saves room.
    other_labels = counts.rest_total - np.bincount(counts.word, counts.of_rest, len(words))
    cells = Cells(
        table=np.concatenate([counts.word, counts.word, words]),
        row=np.concatenate([2 * counts.word, 2 * counts.word + 1, 2 * words + 1]),
        column=np.concatenate([columns, columns, len(columns) + words]),
        counts=np.concatenate([counts.of_word, counts.of_rest, other_labels]),
    )
    g = np.maximum(g_statistics(cells, len(words)), 0)  # rounding can take it just below 0
    degrees_of_freedom = np.maximum(counts.labels_in_group - 1, 1)
    return chdtrc(degrees_of_freedom, g)


def _leanings(counts: _Counts, words: np.ndarray) -> np.ndarray:
    """For each of these words, the cell in which its share is furthest above the rest's."""
    word_share = counts.of_word / counts.word_total[counts.word]
    rest_share = counts.of_rest / np.maximum(counts.rest_total, 1)[counts.word]
    strongest_first = np.lexsort((rest_share - word_share, counts.word))
    return strongest_first[np.searchsorted(counts.word, words)]
