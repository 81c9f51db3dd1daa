"""Aligning the words of two texts when nothing else says which became which.

Rows whose alignment is evident are settled in bulk (`evident`). What they show about each word
anchors the other rows (`anchors`), and the short gaps between anchors are solved (`gaps`).
No step looks at row order.
"""

from collections import Counter

import numpy as np
import pyarrow.compute as pc

from normeval_hf.progress import track
from normeval_hf.text import anchors, evident
from normeval_hf.text.gaps import Gap, GapSolver, Habits
from normeval_hf.text.lexicon import NOTHING, Lexicon
from normeval_hf.text.links import Links
from normeval_hf.text.side import Side

_USUALLY = 0.7  # a word dropped this often anchors nothing


class _Tally:
    def __init__(self) -> None:
        self.keys, self.counts = np.zeros(0, np.int64), np.zeros(0, np.int64)
        self.spans: Counter[tuple[int, int, int]] = Counter()

    def add(self, words: np.ndarray, forms: np.ndarray) -> None:
        found = pc.value_counts(words.astype(np.int64) << 32 | forms)
        keys = np.concatenate([self.keys, found.field("values").to_numpy()])
        counts = np.concatenate([self.counts, found.field("counts").to_numpy()])
        self.keys, inverse = np.unique(keys, return_inverse=True)
        self.counts = np.bincount(inverse, counts, len(self.keys)).astype(np.int64)

    def copy(self) -> "_Tally":
        twin = _Tally()
        twin.keys, twin.counts = self.keys, self.counts
        return twin

    def links(self, lexicon: Lexicon) -> Links:
        words = self.keys >> 32
        table = np.column_stack([words, words, self.keys & 0xFFFFFFFF, self.counts])
        if self.spans:
            table = np.vstack([table, [(*link, count) for link, count in self.spans.items()]])
            links, inverse = np.unique(table[:, :3], axis=0, return_inverse=True)
            table = np.column_stack([links, np.bincount(inverse, table[:, 3]).astype(np.int64)])
        inserted = table[:, 0] == NOTHING
        word, span, form, count = table[~inserted].T
        return Links(lexicon, word, span, form, count, int(table[inserted, 3].sum()))


def align(original: Side, normalized: Side) -> Links:
    lexicon = original.lexicon
    total = original.counts().sum()
    normalized.counts()  # both sides are now in the lexicon
    shapes = lexicon.each(evident.shape)
    sure, open_rows = _Tally(), []
    batches = zip(original.batches(), normalized.batches(), strict=True)
    for words, forms in track(batches, "aligning words", len(original.bounds)):
        settled, word_ids, form_ids = evident.settle(words, forms, shapes)
        sure.add(word_ids, form_ids)
        open_rows.append(~settled)
    links = sure.links(lexicon)
    if not any(rows.any() for rows in open_rows):
        return links
    # Where few rows were evident, a first alignment of the rest supplies the evidence.
    for _ in range(1 if links.count.sum() > total / 2 else 2):
        habits = _habits(links, original, normalized)
        tally, gaps = sure.copy(), Counter[Gap]()
        rest = zip(open_rows, original.batches(), normalized.batches(), strict=True)
        for rows, words, forms in track(rest, "aligning hard rows", len(open_rows)):
            if rows.any():
                word_ids, form_ids, found = anchors.cut(
                    words.where(rows), forms.where(rows), habits.form
                )
                tally.add(word_ids, form_ids)
                gaps.update(found)
        solver = GapSolver(lexicon, habits)
        for gap, count in gaps.items():
            for link in solver.solve(gap):
                tally.spans[link] += count
        links = tally.links(lexicon)
    return links


def _habits(links: Links, original: Side, normalized: Side) -> Habits:
    lexicon = links.lexicon
    size, present = len(lexicon), normalized.counts() > 0
    kept = links.where(present[links.form] & (links.span == links.word)).usual
    form = np.zeros(size, np.int64)
    form[kept.word] = kept.form
    forms = set(lexicon.spell(np.flatnonzero(present)))
    for word_id in np.flatnonzero((original.counts() > 0) & (form == NOTHING)).tolist():
        word = lexicon.words[word_id]  # with no evidence, guess its longest beginning that occurs
        beginnings = (word, *(word[:end] for end in range(min(len(word) - 1, 40), 0, -1)))
        form[word_id] = lexicon.ids[next((start for start in beginnings if start in forms), "")]
    dropped = np.bincount(links.word, links.count * (links.form == NOTHING), size)
    drop_rate = dropped / (np.bincount(links.word, links.count, size) + 1)
    form[drop_rate > _USUALLY] = NOTHING
    return Habits(form, drop_rate)
