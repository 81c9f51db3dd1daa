"""A row of the corpus for each entry of the lists."""

from collections import defaultdict

import numpy as np
import regex

from normeval_hf.findings.results import Example
from normeval_hf.scoring.metric import Entry
from normeval_hf.scoring.pair import Pair
from normeval_hf.text.alignment.marks import Spans, marks
from normeval_hf.text.words import Tokenizer

_TRIES = 20  # rows with the word that are searched for one that also shows the form
_LETTER = regex.compile(r"\X")
_EXCERPT, _ALIGNED = 260, 4000  # characters


def examples(pair: Pair, entries: list[Entry]) -> list[Example]:
    rows = _rows(pair, entries)
    wanted = np.unique([r for r, entry in zip(rows, entries, strict=True) if not entry.query])
    original, normalized = (
        dict(zip(wanted.tolist(), side.texts_at(wanted.astype(int)), strict=True))
        for side in (pair.original, pair.normalized)
    )
    tokenizer = pair.original.lexicon.tokenizer
    return [
        _example(row, *(entry.query or (original[row], normalized[row])), entry, tokenizer)
        for entry, row in zip(entries, rows, strict=True)
    ]


def _rows(pair: Pair, entries: list[Entry]) -> list[int]:
    ids, tokenizer = pair.normalized.lexicon.ids, pair.original.lexicon.tokenizer
    found = {at: entry.row for at, entry in enumerate(entries) if entry.row is not None}
    waiting = defaultdict(list)
    for at, entry in enumerate(entries):
        if entry.row is None:
            word = entry.words[-1]  # which a list may give as it is written
            waiting[ids[tokenizer.fold(word) if tokenizer.folds else word]].append(at)
    batches = zip(
        pair.original.bounds, pair.original.batches(), pair.normalized.batches(), strict=True
    )
    for (start, _), words, forms in batches:
        sought = np.zeros(len(ids), bool)
        sought[list(waiting)] = True
        positions = np.flatnonzero(sought.take(words.ids))
        hits = words.ids[positions]
        for word in np.unique(hits).tolist():
            rows = words.row_of(positions[hits == word][:_TRIES]).tolist()
            outputs = {row: forms.ids[forms.offsets[row] : forms.offsets[row + 1]] for row in rows}
            for at in waiting.pop(word):
                form = (entries[at].form or "").strip()
                mark = ids.get(form.split()[-1], -1) if form else word
                stays = entries[at].form != ""
                showing = [row for row in rows if (mark in outputs[row]) == stays] or rows
                found[at] = start + min(showing, key=lambda row: abs(words.lengths[row] - 10))
        if not waiting:
            break
    return [found[at] for at in range(len(entries))]


def _example(row: int, original: str, normalized: str, entry: Entry, by: Tokenizer) -> Example:
    """A long row is cut to the part around its first mark."""
    texts, starts = (original, normalized), [0, 0]
    if len(original) > _ALIGNED:  # the rest is too far from the word to matter
        sought = regex.escape(entry.words[-1] if entry.words else "")
        found = regex.search(rf"(?i)(?<!\w){sought}(?!\w)", original)
        starts[0] = max(0, (found.start() if found else 0) - _ALIGNED // 2)
        starts[1] = starts[0] * len(normalized) // len(original)
    parts = [text[start : start + _ALIGNED] for text, start in zip(texts, starts, strict=True)]
    spans = marks(parts[0], parts[1], entry.words, entry.form, by)
    share = spans[0][0][0] / len(parts[0]) if spans[0] and entry.words else 0
    (before, old), (after, new) = (
        _excerpt(part, own, own[0][0] if own and entry.words else round(share * len(part)))
        for part, own in zip(parts, spans, strict=True)
    )
    return Example(row + 1, before, after, (old, new), "query" if entry.query else "row")


def _excerpt(text: str, spans: Spans, centre: int) -> tuple[str, Spans]:
    if len(text) <= _EXCERPT:
        return text, spans
    start = max(0, centre - _EXCERPT // 2)
    stop = start + _EXCERPT
    if start:  # cut at spaces, where there are any
        start = max(start, text.find(" ", start, centre) + 1)
    if stop < len(text) and (space := text.rfind(" ", centre + 40, stop)) > 0:
        stop = space
    start, stop = (_letter_start(text, at) for at in (start, stop))
    opening = "… " * (start > 0)
    shift = len(opening) - start
    inside = [(a + shift, b + shift) for a, b in spans if start <= a and b <= stop]
    return opening + text[start:stop] + " …" * (stop < len(text)), inside


def _letter_start(text: str, at: int) -> int:
    """Never between a Bangla letter and its signs."""
    near = max(0, at - 30)
    starts = (letter.start() for letter in _LETTER.finditer(text, near, at + 1))
    return at if at >= len(text) else max(starts, default=at)
