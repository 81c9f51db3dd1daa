"""Cutting rows at the words that took their expected form, which leaves short gaps to solve.

    words      the   cats   were   not   running
    expected    -    cat    were   not   run
    forms            cat    be     not   run

An anchor is a word matched with a form that is its expected one: here cats, not and running. The
anchors of a row are a longest common subsequence of its expected and its actual forms. A gap is
what lies between two anchors, and is one of three kinds:

- It has no forms, so its words were dropped (the).
- It has one word and one form, so that word became that form (were: be).
- Any other gap is open, and is left to `gaps.GapSolver`.

All rows of a batch are handled at once, as one flat array. A position is an index into that array.
"""

from typing import NamedTuple

import numpy as np

from normeval_hf.text.alignment.gaps import Gap
from normeval_hf.text.alignment.subsequence import common_positions
from normeval_hf.text.lexicon import NOTHING
from normeval_hf.text.rows import Rows


class _Anchors(NamedTuple):
    """The positions of each anchor's word and form. Gap i lies between anchors i and i + 1."""

    words: np.ndarray
    forms: np.ndarray

    def words_per_gap(self) -> np.ndarray:
        return np.diff(self.words) - 1

    def forms_per_gap(self) -> np.ndarray:
        return np.diff(self.forms) - 1


class Cut(NamedTuple):
    word_ids: np.ndarray  # of the words outside open gaps
    form_ids: np.ndarray  # the form that each of those took
    open_gaps: list[Gap]


def cut(words: Rows, forms: Rows, expected: np.ndarray) -> Cut:
    """`expected` has the id of each word's expected form, by the word's id."""
    words = _fenced(words)
    forms = _fenced(forms)
    expected_forms = Rows(expected[words.ids], words.offsets)
    anchors = _Anchors(*common_positions(expected_forms, forms))
    anchors = _without_possible_splits(anchors, words.ids, forms.ids)

    words_per_gap = anchors.words_per_gap()
    forms_per_gap = anchors.forms_per_gap()
    is_one_to_one = (words_per_gap == 1) & (forms_per_gap == 1)
    is_open = (forms_per_gap > 0) & ~is_one_to_one

    form_taken = _forms_taken(anchors, is_one_to_one, words.ids, forms.ids)
    settled = ~_in_open_gap(anchors, words_per_gap, is_open) & (words.ids != NOTHING)
    open_gaps = _open_gaps(anchors, is_open, words.ids, forms.ids)
    return Cut(words.ids[settled], form_taken[settled], open_gaps)


def _fenced(rows: Rows) -> Rows:
    """With a fence, the id NOTHING, at the start of each row and after the last row.

    Fences are always anchors, so no gap crosses from one row into the next.
    """
    ids = np.insert(rows.ids, rows.offsets, NOTHING)
    return Rows(ids, rows.offsets + np.arange(len(rows) + 1))


def _without_possible_splits(
    anchors: _Anchors, word_ids: np.ndarray, form_ids: np.ndarray
) -> _Anchors:
    """An anchor beside a spare form may be only one part of a split word (don't: do not).

    Such an anchor is given up, so that the solver sees the word together with all its parts.
    """
    forms_per_gap = anchors.forms_per_gap()
    has_spare_form = forms_per_gap > anchors.words_per_gap()
    anchor_words = word_ids[anchors.words]
    changed = anchor_words != form_ids[anchors.forms]

    doubtful = np.zeros(len(anchor_words), bool)
    doubtful[1:] = has_spare_form  # the anchor after such a gap
    doubtful[:-1] |= has_spare_form  # the anchor before it
    # "don't the" becomes "do not": if don't is anchored at do, "not" seems to be the form of "the".
    doubtful[:-1] |= changed[:-1] & (forms_per_gap > 0)

    kept = ~doubtful | (anchor_words == NOTHING)
    return _Anchors(anchors.words[kept], anchors.forms[kept])


def _forms_taken(
    anchors: _Anchors, is_one_to_one: np.ndarray, word_ids: np.ndarray, form_ids: np.ndarray
) -> np.ndarray:
    """By word position: the form of an anchor or of a one-to-one gap, and otherwise NOTHING."""
    form_taken = np.full(len(word_ids), NOTHING, np.int32)
    form_taken[anchors.words] = form_ids[anchors.forms]
    lone_words = anchors.words[:-1][is_one_to_one] + 1
    lone_forms = anchors.forms[:-1][is_one_to_one] + 1
    form_taken[lone_words] = form_ids[lone_forms]
    return form_taken


def _in_open_gap(anchors: _Anchors, words_per_gap: np.ndarray, is_open: np.ndarray) -> np.ndarray:
    """By word position."""
    # Each gap's flag covers its words and the anchor before it. The last fence has no gap.
    inside = np.append(np.repeat(is_open, words_per_gap + 1), False)
    inside[anchors.words] = False
    return inside


def _open_gaps(
    anchors: _Anchors, is_open: np.ndarray, word_ids: np.ndarray, form_ids: np.ndarray
) -> list[Gap]:
    def contents(ids: np.ndarray, positions: np.ndarray) -> list[tuple[int, ...]]:
        starts = (positions[:-1][is_open] + 1).tolist()
        stops = positions[1:][is_open].tolist()
        id_list = ids.tolist()  # a list is much faster to slice than an array
        return [tuple(id_list[start:stop]) for start, stop in zip(starts, stops, strict=True)]

    words = contents(word_ids, anchors.words)
    forms = contents(form_ids, anchors.forms)
    return list(zip(words, forms, strict=True))
