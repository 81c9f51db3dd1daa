"""A row of the corpus for each entry of the lists."""

from collections import defaultdict

import numpy as np

from normeval_hf.findings.excerpts import example
from normeval_hf.findings.results import Example
from normeval_hf.scoring.metric import Entry
from normeval_hf.scoring.pair import Pair
from normeval_hf.text.rows import Rows

_TRIES = 20  # rows with the word that are searched for one that also shows the form
_IDEAL_WORDS = 10  # in the row of an example


def examples(pair: Pair, entries: list[Entry]) -> list[Example]:
    rows = _rows(pair, entries)
    entry_rows = list(zip(entries, rows, strict=True))
    wanted = sorted({row for entry, row in entry_rows if not entry.query})
    originals = pair.original.texts_at(np.array(wanted, int))
    outputs = pair.normalized.texts_at(np.array(wanted, int))
    texts_of = dict(zip(wanted, zip(originals, outputs, strict=True), strict=True))

    found = []
    for entry, row in entry_rows:
        original, normalized = entry.query or texts_of[row]
        found.append(example(row, original, normalized, entry, pair.original.lexicon.tokenizer))
    return found


def _rows(pair: Pair, entries: list[Entry]) -> list[int]:
    """An entry that names no row gets one from the first batch that has its last word."""
    ids = pair.normalized.lexicon.ids
    tokenizer = pair.original.lexicon.tokenizer
    row_of_entry = {}
    waiting = defaultdict(list)  # for each word, the entries that still need a row with it
    for index, entry in enumerate(entries):
        if entry.row is not None:
            row_of_entry[index] = entry.row
            continue
        word = entry.words[-1]
        if tokenizer.folds:  # a list may give the word as it is written
            word = tokenizer.fold(word)
        waiting[ids[word]].append(index)

    batches = zip(
        pair.original.bounds, pair.original.batches(), pair.normalized.batches(), strict=True
    )
    for (first_row, _), words, forms in batches:
        sought = np.zeros(len(ids), bool)
        sought[list(waiting)] = True
        positions = np.flatnonzero(sought.take(words.ids))
        hits = words.ids[positions]
        for word_id in np.unique(hits).tolist():
            candidates = words.row_of(positions[hits == word_id][:_TRIES]).tolist()
            for index in waiting.pop(word_id):
                showing = _showing(entries[index], word_id, candidates, forms, ids)
                best = min(
                    showing or candidates, key=lambda row: abs(words.lengths[row] - _IDEAL_WORDS)
                )
                row_of_entry[index] = first_row + best
        if not waiting:
            break
    return [row_of_entry[index] for index in range(len(entries))]


def _showing(
    entry: Entry, word_id: int, rows: list[int], forms: Rows, ids: dict[str, int]
) -> list[int]:
    """Those of the rows whose output shows what the entry says became of the word."""
    outputs = {row: forms.ids[forms.offsets[row] : forms.offsets[row + 1]] for row in rows}
    if entry.form == "":  # it was erased
        return [row for row in rows if word_id not in outputs[row]]
    form_words = (entry.form or "").split()
    expected = ids.get(form_words[-1], -1) if form_words else word_id
    return [row for row in rows if expected in outputs[row]]
