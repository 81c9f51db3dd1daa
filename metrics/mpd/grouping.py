"""The rows that must stay in one fold, so that no model is tested on what it was trained on."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from normeval_hf.core.records import Grouping
from normeval_hf.scoring.original import Original

from .features import count_matrix
from .near_duplicates import near_duplicates


@dataclass(frozen=True)
class Groups:
    of_row: np.ndarray  # numbered from 0
    kinds: tuple[Grouping, ...]
    notices: tuple[str, ...] = ()


def groups_of(original: Original, rows: np.ndarray, folds: int) -> Groups:
    """From content alone, so that the order of the rows does not matter."""
    corpus = original.corpus
    assert corpus.labels is not None
    if corpus.groups is None and original.options.groups is False:
        by_content = np.lexsort((corpus.labels.codes[rows], original.row_hashes[rows]))
        return Groups(np.argsort(by_content), kinds=())
    duplicates = _duplicates(original, rows, folds)
    if corpus.groups is None:
        return duplicates
    return _with_given(duplicates, corpus.groups.codes[rows], folds)


def _duplicates(original: Original, rows: np.ndarray, folds: int) -> Groups:
    hashes = original.row_hashes[rows]
    _, first_copy, text_of_row = np.unique(hashes, return_index=True, return_inverse=True)
    counts = count_matrix(original.words_at(rows), original.lexicon)
    group_of_text = near_duplicates(counts[first_copy])
    texts = len(group_of_text)
    if np.bincount(group_of_text).max() <= max(texts / folds, 1):
        return Groups(group_of_text[text_of_row], ("near-duplicates",))
    if texts < 2 * folds:  # in so small a corpus, any two rows would overfill a fold
        return Groups(text_of_row, ("duplicates",))
    notice = (
        "So many rows are nearly the same that they would overfill a fold, so only rows with the "
        "same words are kept together, and the scores may be too high."
    )
    return Groups(text_of_row, ("duplicates",), (notice,))


def _with_given(duplicates: Groups, given_codes: np.ndarray, folds: int) -> Groups:
    """Two given groups that share a text become one: the components of a graph of both kinds."""
    first_given = duplicates.of_row.max() + 1
    # A row with no given group is tied only to its duplicates.
    given_node = np.where(given_codes < 0, duplicates.of_row, first_given + given_codes)
    nodes = max(int(given_node.max()) + 1, first_given)
    ties = coo_array((np.ones(len(given_node)), (duplicates.of_row, given_node)), (nodes, nodes))
    _, component = connected_components(ties)
    joined = _numbered(component[duplicates.of_row])
    given = _numbered(given_node)

    most_rows = max(len(given) / folds, 2 * int(np.bincount(given).max()))
    has_enough_groups = joined.max() + 1 >= min(folds, given.max() + 1)
    if np.bincount(joined).max() <= most_rows and has_enough_groups:
        return Groups(joined, ("given", *duplicates.kinds), duplicates.notices)
    notice = (
        "Shared texts chain the given groups into too few or too large ones, so only the given "
        "groups are kept together; a text that occurs in two groups can be in two folds."
    )
    return Groups(given, ("given",), (notice,))


def _numbered(groups: np.ndarray) -> np.ndarray:
    return np.unique(groups, return_inverse=True)[1]
