"""Merged words that pointed to different labels."""

from typing import NamedTuple

import numpy as np

from normeval_hf.findings.groups import Groups
from normeval_hf.normalizers.g_test import Cells, g_statistics
from normeval_hf.normalizers.training import LabelledWords
from normeval_hf.scoring.metric import LISTED, Entry, Listing
from normeval_hf.scoring.original import Original
from normeval_hf.scoring.pair import Pair

_LABELLED_ROWS = 20_000
_SHUFFLES = 19  # so the largest shuffled score is passed by chance one time in twenty


class _Uses(NamedTuple):
    """Parallel arrays: each use of a merged word in a labelled row."""

    row: np.ndarray
    member: np.ndarray  # the word's index in the `Groups`


def labelled_words(original: Original) -> LabelledWords | None:
    """A sample of the training rows, if their labels are classes that repeat."""
    labels = original.corpus.labels
    usable = original.corpus.trainable
    if labels is None or not labels.are_classes or len(labels.names) > usable.sum() / 2:
        return None
    if not usable.any():
        return None
    return original.labelled_words(original.sample(usable, _LABELLED_ROWS))


def costly(pair: Pair, groups: Groups, labelled: LabelledWords | None) -> Listing:
    method = "Words that pointed to different labels, beyond what shuffled labels give."
    entries = []
    if labelled is not None and len(groups.word):
        entries = _entries(pair, groups, labelled)
    return Listing("costly", "Costly merges", method, entries)


def _entries(pair: Pair, groups: Groups, labelled: LabelledWords) -> list[Entry]:
    """The groups that score above every group under shuffled labels: a permutation test."""
    member_of_word = np.full(len(pair.original.lexicon), -1)
    member_of_word[groups.word] = np.arange(len(groups.word))
    members = member_of_word[labelled.word]
    uses = _Uses(labelled.row[members >= 0], members[members >= 0])

    random = np.random.default_rng(pair.original.options.seed)
    cut_off = 1.0
    for _ in range(_SHUFFLES):
        shuffled = random.permutation(labelled.labels)
        cut_off = max(cut_off, _scores(groups, uses, shuffled).max())

    scores = _scores(groups, uses, labelled.labels)
    highest = np.argsort(-scores, kind="stable")[:LISTED]
    return [
        _entry(pair, groups, group, uses, labelled.labels)
        for group in highest
        if scores[group] > cut_off
    ]


def _scores(groups: Groups, uses: _Uses, row_labels: np.ndarray) -> np.ndarray:
    """For each group: G of its table of words × labels, less the G that chance gives on average."""
    tables = len(groups.start)
    classes = row_labels.max() + 1
    keys, counts = np.unique(uses.member * classes + row_labels[uses.row], return_counts=True)
    member, label = np.divmod(keys, classes)
    group = groups.group[member]
    column_keys, column = np.unique(group * classes + label, return_inverse=True)

    words_in_group = np.bincount(groups.group[np.unique(member)], minlength=tables)
    labels_in_group = np.bincount(column_keys // classes, minlength=tables)
    degrees_of_freedom = np.maximum(words_in_group - 1, 0) * (labels_in_group - 1)
    return g_statistics(Cells(group, member, column, counts), tables) - degrees_of_freedom


def _entry(pair: Pair, groups: Groups, group: int, uses: _Uses, row_labels: np.ndarray) -> Entry:
    labels = pair.original.corpus.labels
    assert labels is not None
    in_group = groups.group[uses.member] == group
    members, table_rows = np.unique(uses.member[in_group], return_inverse=True)
    table = np.zeros((len(members), len(labels.names)), int)
    np.add.at(table, (table_rows, row_labels[uses.row[in_group]]), 1)

    spelling = pair.forms.lexicon.words
    words = []
    notes = []
    for table_row, label in _leanings(table):
        word = spelling[groups.word[members[table_row]]]
        counts = table[table_row]
        words.append(word)
        notes.append(f"{word}: {labels.names[label]} in {counts[label]} of {counts.sum()} rows")
    return Entry(words, spelling[groups.form[group]], "; ".join(notes))


def _leanings(table: np.ndarray) -> list[tuple[int, int]]:
    """The two words that differ most from their group, each with the label that it leans to."""
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    residuals = (table - expected) / np.sqrt(expected + 1)  # Pearson's, damped for rare cells
    leanings = []
    for _ in range(2):
        word = int(residuals.max(axis=1).argmax())
        label = int(residuals[word].argmax())
        leanings.append((word, label))
        residuals[word] = -np.inf
        residuals[:, label] = -np.inf
    return sorted(leanings)
