"""Aligning the words of two texts when nothing else says which became which.

Rows whose alignment is evident are settled in bulk (`evident`). What they show about each word
(`habits`) anchors the other rows (`anchors`), and the short gaps between anchors are solved
(`gaps`). No step looks at row order.
"""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from normeval_hf.core.progress import track
from normeval_hf.text.alignment import anchors, evident
from normeval_hf.text.alignment.gaps import Gap, GapSolver
from normeval_hf.text.alignment.habits import USUALLY_DROPPED, Habits, learn_habits
from normeval_hf.text.alignment.tally import Tally
from normeval_hf.text.forms import WordForms
from normeval_hf.text.lexicon import NOTHING
from normeval_hf.text.rows import Rows
from normeval_hf.text.tokenized import Tokenized

_TRIAL_ROWS = 2000


def align(original: Tokenized, normalized: Tokenized) -> WordForms:
    # One side's lexicon extends the other's; runs of words are added to a copy of it.
    lexicon = max(original.lexicon, normalized.lexicon, key=len).extension()
    tally = Tally(lexicon)
    is_open = np.ones(original.row_count, bool)  # by row: not aligned yet

    shapes = lexicon.each(evident.shape)
    _settle_evident(original, normalized, is_open, shapes, shapes, tally)
    known = tally.forms()
    if not is_open.any():
        return known
    habits = learn_habits(known, original, normalized)

    stride = is_open.sum() // _TRIAL_ROWS + 1
    many_open = stride > 1
    little_known = known.count.sum() < original.counts.sum() / 2
    if many_open or little_known:
        # A trial alignment of some open rows teaches the irregular forms.
        trial = tally.copy()
        sample = is_open & (original.row_hashes % stride == 0)
        _search(original, normalized, sample, habits, trial)
        habits = learn_habits(trial.forms(), original, normalized)
    if many_open:
        # Those forms make more rows evident, and settling a row is much faster than searching it.
        shapes = lexicon.each(evident.shape)  # the trial has added to the lexicon
        expected = _expected_shapes(habits, shapes)
        _settle_evident(original, normalized, is_open, expected, shapes, tally)

    _search(original, normalized, is_open, habits, tally)
    return tally.forms()


def _expected_shapes(habits: Habits, shapes: np.ndarray) -> np.ndarray:
    """By word id: the shape of its usual form, or of the word itself if it has none."""
    expected = np.where(habits.form == NOTHING, shapes, shapes[habits.form])
    expected[habits.drop_rate > USUALLY_DROPPED] = evident.FITS_NOTHING
    return expected


def _batches(
    original: Tokenized, normalized: Tokenized, chosen: np.ndarray
) -> Iterator[tuple[np.ndarray, Rows, Rows]]:
    """For each batch, a view of its part of `chosen`, and the chosen rows of both sides."""
    batches = zip(original.bounds, original.batches(), normalized.batches(), strict=True)
    for (start, stop), words, forms in track(batches, "aligning words", len(original.bounds)):
        chosen_in_batch = chosen[start:stop]
        if chosen_in_batch.any():
            yield chosen_in_batch, words.where(chosen_in_batch), forms.where(chosen_in_batch)


def _settle_evident(
    original: Tokenized,
    normalized: Tokenized,
    is_open: np.ndarray,
    word_shapes: np.ndarray,
    form_shapes: np.ndarray,
    tally: Tally,
) -> None:
    """Tally the evident rows among the open ones, and close them in `is_open`."""
    for open_in_batch, words, forms in _batches(original, normalized, is_open):
        settled, word_ids, form_ids = evident.settle(words, forms, word_shapes, form_shapes)
        tally.add(word_ids, form_ids)
        open_in_batch[np.flatnonzero(open_in_batch)[settled]] = False


def _search(
    original: Tokenized, normalized: Tokenized, chosen: np.ndarray, habits: Habits, tally: Tally
) -> None:
    """Tally the chosen rows by their anchors and gaps. Each distinct gap is solved once."""
    gaps: Counter[Gap] = Counter()
    for _, words, forms in _batches(original, normalized, chosen):
        word_ids, form_ids, open_gaps = anchors.cut(words, forms, habits.form)
        tally.add(word_ids, form_ids)
        gaps.update(open_gaps)
    solver = GapSolver(tally.lexicon, habits)
    for gap, count in gaps.items():
        for link in solver.solve(gap):
            tally.solved_links[link] += count
