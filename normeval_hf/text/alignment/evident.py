"""Rows that align in only one sensible way, settled for a whole batch at once."""

import zlib

import numpy as np

from normeval_hf.text.lexicon import NOTHING
from normeval_hf.text.rows import Rows
from normeval_hf.text.words import bare

FITS_NOTHING = -1
_LENGTH_BITS = 20
_FORWARD = 1
_BACKWARD = -1
_LONGEST_ROW = 400  # the scan takes a step per word; long rows go faster by anchors


def shape(word: str) -> int:
    """A hash of the word's first two letters in the high bits, and its length in the low bits."""
    letters = bare(word) or word
    return zlib.crc32(letters[:2].encode()) << (_LENGTH_BITS + 1) | len(letters)


def _fits(word_shapes: np.ndarray, form_shapes: np.ndarray) -> np.ndarray:
    """Whether the form starts as the word does, and is no longer.

    One subtraction tests both. Other letters leave high bits set, and so does a longer form,
    because a negative difference is huge when it is read as unsigned.
    """
    return (word_shapes - form_shapes).view(np.uint64) < (1 << _LENGTH_BITS)


def settle(
    words: Rows, forms: Rows, word_shapes: np.ndarray, form_shapes: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Which rows are evident, the ids of all words in those rows, and the form that each took.

    The shapes are given by id.
    """
    same_length = forms.lengths == words.lengths
    shorter = (forms.lengths < words.lengths) & (words.lengths <= _LONGEST_ROW)
    settled = np.zeros(len(words), bool)
    word_ids = [words.ids[:0]]  # empty arrays, in case no row is evident
    form_ids = [forms.ids[:0]]
    for chosen, method in ((same_length, _in_step), (shorter, _with_drops)):
        if not chosen.any():
            continue
        chosen_words = words.where(chosen)
        chosen_forms = forms.where(chosen)
        is_evident, form_taken = method(
            chosen_words,
            chosen_forms,
            word_shapes.take(chosen_words.ids),
            form_shapes.take(chosen_forms.ids),
        )
        settled[chosen] = is_evident
        if is_evident.all():
            word_ids.append(chosen_words.ids)
            form_ids.append(form_taken)
        else:
            in_evident_row = np.repeat(is_evident, chosen_words.lengths)
            word_ids.append(chosen_words.ids[in_evident_row])
            form_ids.append(form_taken[in_evident_row])
    return settled, np.concatenate(word_ids), np.concatenate(form_ids)


# The two methods below get a shape for each position. They return which rows are evident, and the
# form that the word at each position took.


def _in_step(
    words: Rows, forms: Rows, word_shapes: np.ndarray, form_shapes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Rows of equal length pair by position.

    One misfit is an irregular form. Two side by side may be a shift, so that row stays open.
    """
    misfits = np.flatnonzero(~_fits(word_shapes, form_shapes))
    first_of_two = misfits[:-1][np.diff(misfits) == 1]
    rows = words.row_of(first_of_two)
    in_same_row = rows == words.row_of(first_of_two + 1)
    is_evident = np.ones(len(words), bool)
    is_evident[rows[in_same_row]] = False
    return is_evident, forms.ids


def _with_drops(
    words: Rows, forms: Rows, word_shapes: np.ndarray, form_shapes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """A shorter row is evident if greedy matching picks the same words from either end."""
    form_shapes = np.append(form_shapes, 0)  # a finished row looks one past its end
    # All rows advance together, a word at a time. With the longest rows first, those that still
    # have words are always at the front.
    order = np.argsort(-words.lengths)
    active_rows_by_step = np.searchsorted(-words.lengths[order], -np.arange(words.lengths.max()))

    def scan(direction: int) -> tuple[np.ndarray, np.ndarray]:
        """The positions of the words that get a form, in the rows where every form gets a word;
        and which rows those are."""
        word_cursors = _first_positions(words, direction)[order]
        form_cursors = _first_positions(forms, direction)[order]
        form_ends = form_cursors + direction * forms.lengths[order]
        matched = np.zeros(len(word_shapes), bool)
        for active in active_rows_by_step.tolist():
            word_positions = word_cursors[:active]  # views, so adding to them moves the cursors
            form_positions = form_cursors[:active]
            fits = _fits(word_shapes.take(word_positions), form_shapes.take(form_positions))
            fits &= form_positions != form_ends[:active]
            matched[word_positions] = fits
            form_positions += direction * fits
            word_positions += direction
        complete = np.empty(len(words), bool)
        complete[order] = form_cursors == form_ends
        return np.flatnonzero(matched & np.repeat(complete, words.lengths)), complete

    # A row that is complete from one end is complete from the other, so these two line up.
    from_left, is_evident = scan(_FORWARD)
    from_right, _ = scan(_BACKWARD)
    form_taken = np.full(len(words.ids), NOTHING, np.int32)
    form_taken[from_left] = forms.where(is_evident).ids
    disputed = from_left[words.ids[from_left] != words.ids[from_right]]
    is_evident[words.row_of(disputed)] = False
    return is_evident, form_taken


def _first_positions(rows: Rows, direction: int) -> np.ndarray:
    return rows.offsets[:-1] if direction == _FORWARD else rows.offsets[1:] - 1
