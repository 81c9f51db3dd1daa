"""A row of the corpus for each entry of the lists."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache

import numpy as np

from normeval_hf.findings.results import Example
from normeval_hf.scoring.metric import Entry
from normeval_hf.scoring.pair import Pair
from normeval_hf.text.words import bare

_TRIES = 20  # rows with the word that are searched for one that also shows the form
_EXCERPT = 40  # words


def examples(pair: Pair, entries: list[Entry]) -> list[Example]:
    rows = _rows(pair, entries)
    wanted = np.unique(np.array(rows, int))
    original, normalized = (
        dict(zip(wanted.tolist(), side.texts_at(wanted), strict=True))
        for side in (pair.original, pair.normalized)
    )
    split = cache(str.split)  # many entries may come from one very long row
    return [
        Example(row + 1, *_excerpt(original[row], normalized[row], entry.words[-1:], split))
        for entry, row in zip(entries, rows, strict=True)
    ]


def _rows(pair: Pair, entries: list[Entry]) -> list[int]:
    ids = pair.normalized.lexicon.ids
    found = {at: entry.row for at, entry in enumerate(entries) if entry.row is not None}
    waiting = defaultdict(list)
    for at, entry in enumerate(entries):
        if entry.row is None:
            waiting[ids[entry.words[-1]]].append(at)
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
                form = entries[at].form
                mark = ids.get(form.split()[-1], -1) if form else word
                showing = [row for row in rows if (mark in outputs[row]) == bool(form)] or rows
                found[at] = start + min(showing, key=lambda row: abs(words.lengths[row] - 10))
        if not waiting:
            break
    return [found[at] for at in range(len(entries))]


def _excerpt(
    original: str, normalized: str, words: list[str], split: Callable[[str], list[str]]
) -> tuple[str, str]:
    """A long row is cut to the part around the word."""
    before, after = split(original), split(normalized)
    if max(len(before), len(after)) <= _EXCERPT:
        return original[:2000], normalized[:2000]
    try:
        at = before.index(words[0]) if words else 0
    except ValueError:  # it stands there with a capital or punctuation
        sought = bare(words[0])
        at = before.index(next((c for c in dict.fromkeys(before) if bare(c) == sought), before[0]))
    start, pace = max(0, at - _EXCERPT // 2), len(after) / max(len(before), 1)

    def part(chunks: list[str], first: int, size: int) -> str:
        text = " ".join(chunks[first : first + size])[:2000]
        return "… " * (first > 0) + text + " …" * (first + size < len(chunks))

    return part(before, start, _EXCERPT), part(
        after, round(start * pace), round(_EXCERPT * pace) or 1
    )
