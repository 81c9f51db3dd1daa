"""Aligning the words of two texts when nothing else says which became which.

Rows whose alignment is evident are settled in bulk (`evident`). What they show about each word
anchors the other rows (`anchors`), and the short gaps between anchors are solved (`gaps`).
No step looks at row order.
"""

from collections import Counter
from collections.abc import Iterator

import numpy as np
import pyarrow.compute as pc

from normeval_hf.core.progress import track
from normeval_hf.text.alignment import anchors, evident
from normeval_hf.text.alignment.gaps import Gap, GapSolver, Habits
from normeval_hf.text.forms import WordForms
from normeval_hf.text.lexicon import NOTHING, Lexicon
from normeval_hf.text.rows import Rows
from normeval_hf.text.tokenized import Tokenized, padded

_USUALLY = 0.7  # a word dropped this often anchors nothing
_SAMPLE = 2000  # rows


class _Tally:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.keys, self.counts = np.zeros(0, np.int64), np.zeros(0, np.int64)
        self.spans: Counter[tuple[int, int, int]] = Counter()

    def add(self, words: np.ndarray, forms: np.ndarray) -> None:
        found = pc.value_counts(words.astype(np.int64) << 32 | forms)
        self.keys, self.counts = self._merged(*(part.to_numpy() for part in found.flatten()))

    def _merged(self, keys: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        keys, counts = np.concatenate([self.keys, keys]), np.concatenate([self.counts, counts])
        order = np.argsort(keys, kind="stable")  # quick, as the old keys are in order
        firsts = np.flatnonzero(np.diff(keys[order], prepend=-1))
        return keys[order[firsts]], np.add.reduceat(counts[order], firsts)

    def copy(self) -> "_Tally":
        twin = _Tally(self.lexicon)
        twin.keys, twin.counts = self.keys, self.counts
        return twin

    def forms(self) -> WordForms:
        # Single words join the counted keys; only merged runs, which are few, stay apart.
        plain = {w << 32 | f: n for (w, span, f), n in self.spans.items() if span == w}
        keys, counts = self._merged(
            np.fromiter(plain, np.int64), np.fromiter(plain.values(), np.int64)
        )
        merged = [(*link, count) for link, count in self.spans.items() if link[0] != link[1]]
        table = np.vstack(
            [np.column_stack([keys >> 32, keys >> 32, keys & 0xFFFFFFFF, counts]), *merged]
        )
        inserted = table[:, 0] == NOTHING
        word, span, form, count = table[~inserted].T
        return WordForms(self.lexicon, word, span, form, count, int(table[inserted, 3].sum()))


def align(original: Tokenized, normalized: Tokenized) -> WordForms:
    # One side's lexicon extends the other's; runs of words are added to a copy of it.
    lexicon = max(original.lexicon, normalized.lexicon, key=len).extension()
    shapes = lexicon.each(evident.shape)
    sure, is_open = _Tally(lexicon), np.ones(original.bounds[-1][1], bool)
    _settle(original, normalized, is_open, shapes, shapes, sure)
    known = sure.forms()
    if not is_open.any():
        return known
    habits = _habits(known, original, normalized)
    stride = is_open.sum() // _SAMPLE + 1
    if stride > 1 or known.count.sum() < original.counts.sum() / 2:
        # A first alignment of some open rows teaches the irregular forms, which makes more evident.
        trial, sample = sure.copy(), is_open & (original.row_hashes % stride == 0)
        _search(original, normalized, sample, habits, trial)
        habits = _habits(trial.forms(), original, normalized)
    if stride > 1:
        shapes = lexicon.each(evident.shape)
        expected = np.where(habits.form == NOTHING, shapes, shapes[habits.form])
        expected[habits.drop_rate > _USUALLY] = evident.FITS_NOTHING
        _settle(original, normalized, is_open, expected, shapes, sure)
    _search(original, normalized, is_open, habits, sure)
    return sure.forms()


def _batches(
    original: Tokenized, normalized: Tokenized, chosen: np.ndarray
) -> Iterator[tuple[np.ndarray, Rows, Rows]]:
    """For each batch, its part of `chosen` and those rows of both sides."""
    batches = zip(original.bounds, original.batches(), normalized.batches(), strict=True)
    for (start, stop), words, forms in track(batches, "aligning words", len(original.bounds)):
        if (rows := chosen[start:stop]).any():
            yield rows, words.where(rows), forms.where(rows)


def _settle(
    original: Tokenized,
    normalized: Tokenized,
    is_open: np.ndarray,
    word_shapes: np.ndarray,
    form_shapes: np.ndarray,
    tally: _Tally,
) -> None:
    """Tally the evident rows among the open ones, and close them."""
    for rows, words, forms in _batches(original, normalized, is_open):
        settled, word_ids, form_ids = evident.settle(words, forms, word_shapes, form_shapes)
        tally.add(word_ids, form_ids)
        rows[np.flatnonzero(rows)[settled]] = False


def _search(
    original: Tokenized, normalized: Tokenized, chosen: np.ndarray, habits: Habits, tally: _Tally
) -> None:
    gaps = Counter[Gap]()
    for _, words, forms in _batches(original, normalized, chosen):
        word_ids, form_ids, found = anchors.cut(words, forms, habits.form)
        tally.add(word_ids, form_ids)
        gaps.update(found)
    solver = GapSolver(tally.lexicon, habits)
    for gap, count in gaps.items():
        for link in solver.solve(gap):
            tally.spans[link] += count


def _habits(known: WordForms, original: Tokenized, normalized: Tokenized) -> Habits:
    lexicon = known.lexicon
    size, present = len(lexicon), padded(normalized.counts, len(lexicon)) > 0
    kept = known.where(present[known.form] & (known.span == known.word)).usual
    form = np.zeros(size, np.int64)
    form[kept.word] = kept.form
    forms = set(lexicon.spell(np.flatnonzero(present)))
    for word_id in np.flatnonzero((padded(original.counts, size) > 0) & (form == NOTHING)).tolist():
        word = lexicon.words[word_id]  # with no evidence, guess its longest beginning that occurs
        beginnings = (word, *(word[:end] for end in range(min(len(word) - 1, 40), 0, -1)))
        form[word_id] = lexicon.ids[next((start for start in beginnings if start in forms), "")]
    dropped = np.bincount(known.word, known.count * (known.form == NOTHING), size)
    drop_rate = dropped / (np.bincount(known.word, known.count, size) + 1)
    form[drop_rate > _USUALLY] = NOTHING
    return Habits(form, drop_rate)
