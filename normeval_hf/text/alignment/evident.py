"""Rows that align in only one sensible way, settled for a whole batch at once."""

import zlib

import numpy as np

from normeval_hf.text.lexicon import NOTHING
from normeval_hf.text.rows import Rows
from normeval_hf.text.words import bare

FITS_NOTHING = -1
_LENGTH_BITS = 20
_LONGEST_ROW = 400  # the scan takes a step per word; long rows go faster by anchors


def shape(word: str) -> int:
    """A word's first two letters and its length, packed so that one subtraction compares both."""
    letters = bare(word) or word
    return zlib.crc32(letters[:2].encode()) << (_LENGTH_BITS + 1) | len(letters)


def _fits(word_shapes: np.ndarray, form_shapes: np.ndarray) -> np.ndarray:
    """The form starts as the word does, and is no longer."""
    return (word_shapes - form_shapes).view(np.uint64) < 1 << _LENGTH_BITS


def settle(
    words: Rows, forms: Rows, word_shapes: np.ndarray, form_shapes: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Which rows are evident, and the word and form of every position in them."""
    settled = np.zeros(len(words), bool)
    word_ids, form_ids = [words.ids[:0]], [forms.ids[:0]]
    shorter = (forms.lengths < words.lengths) & (words.lengths <= _LONGEST_ROW)
    for rows, method in ((forms.lengths == words.lengths, _in_step), (shorter, _with_drops)):
        if rows.any():
            some, theirs = words.where(rows), forms.where(rows)
            sure, partners = method(
                some, theirs, word_shapes.take(some.ids), form_shapes.take(theirs.ids)
            )
            settled[rows] = sure
            keep = slice(None) if sure.all() else np.repeat(sure, some.lengths)
            word_ids.append(some.ids[keep])
            form_ids.append(partners[keep])
    return settled, np.concatenate(word_ids), np.concatenate(form_ids)


def _in_step(
    words: Rows, forms: Rows, word_shapes: np.ndarray, form_shapes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Equal lengths pair by position. One misfit is an irregular form; two may be a shift."""
    misfits = np.flatnonzero(~_fits(word_shapes, form_shapes))
    firsts = misfits[:-1][np.diff(misfits) == 1]
    rows = words.row_of(firsts)
    sure = np.ones(len(words), bool)
    sure[rows[rows == words.row_of(firsts + 1)]] = False
    return sure, forms.ids


def _with_drops(
    words: Rows, forms: Rows, word_shapes: np.ndarray, form_shapes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Sure where fitting the forms from the left and from the right picks the same words."""
    form_shapes = np.append(form_shapes, 0)  # a finished row looks one past its end
    order = np.argsort(-words.lengths)  # the rows still running are then always the first ones
    running = np.searchsorted(-words.lengths[order], -np.arange(words.lengths.max()))

    def scan(step: int) -> tuple[np.ndarray, np.ndarray]:
        word_at, form_at = (
            (rows.offsets[:-1] if step > 0 else rows.offsets[1:] - 1)[order]
            for rows in (words, forms)
        )
        end = form_at + step * forms.lengths[order]
        taken = np.zeros(len(word_shapes), bool)
        for count in running.tolist():
            here, there = word_at[:count], form_at[:count]
            hit = _fits(word_shapes.take(here), form_shapes.take(there)) & (there != end[:count])
            taken[here] = hit
            there += step * hit
            here += step
        complete = np.empty(len(words), bool)
        complete[order] = form_at == end
        return np.flatnonzero(taken & np.repeat(complete, words.lengths)), complete

    (from_left, sure), (from_right, _) = scan(1), scan(-1)
    partners = np.full(len(words.ids), NOTHING, np.int32)
    partners[from_left] = forms.where(sure).ids
    sure[words.row_of(from_left[words.ids[from_left] != words.ids[from_right]])] = False
    return sure, partners
