"""Texts that were normalized elsewhere: a column, a file, or a list."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from normeval_hf.core.errors import InputError, counted
from normeval_hf.corpus.columns import as_texts, has_text, same_length
from normeval_hf.corpus.corpus import Corpus
from normeval_hf.corpus.headings import find_column, texts_of
from normeval_hf.corpus.readers.decoding import suffix_of
from normeval_hf.corpus.readers.files import TABLE_SUFFIXES, applicable, read_table
from normeval_hf.corpus.reading import Hints, Reading
from normeval_hf.corpus.roles import find_roles
from normeval_hf.normalizers.steps import ReadyStep
from normeval_hf.text.shift import find_shift, reordered

_MOST_ROWS_READ = 100  # of a run of blanks, to count the words that it lost


def from_texts(values: Any, name: str, corpus: Corpus | None) -> ReadyStep:
    if corpus is None:
        raise InputError(f"{name} is already normalized, so it can be compared but not applied.")
    texts = as_texts(values, name)
    originals = corpus.texts
    if shift := find_shift(originals, texts):
        row, offset = shift
        fault = "missing" if offset < 0 else "surplus"
        raise InputError(
            f"{name} is out of step from row {min(row, row + offset) + 1} on: the corpus's row "
            f"{row + 1} matches its row {row + 1 + offset}. Look for {fault} or moved lines there."
        )
    same_length(name, len(texts), len(originals))
    if reordered(originals, texts):
        raise InputError(f"{name} is in another order than the corpus. Rows pair by position.")
    _check_finished(originals, texts, name)
    return ReadyStep(texts)


def _check_finished(originals: pa.ChunkedArray, texts: pa.ChunkedArray, name: str) -> None:
    """A normalizer empties a short row here and there; a run of blanks is work not done."""
    rows = np.flatnonzero(has_text(originals))
    blank = ~has_text(texts)[rows]
    if not blank.any():
        return
    runs = np.flatnonzero(np.diff(blank, prepend=False, append=False)).reshape(-1, 2)
    last = runs[-1]
    longest = runs[np.argmax(runs[:, 1] - runs[:, 0])]
    for start, stop in (last.tolist(), longest.tolist()):
        length = stop - start
        rows_read = min(length, _MOST_ROWS_READ)
        lost_text = " ".join(originals[rows[start] :][:rows_read].to_pylist())
        lost_many_words = len(lost_text.split()) >= max(8, 3 * rows_read)
        if lost_many_words and _chance_of_run(blank, start, stop) < 0.01:
            raise InputError(
                f"{name} looks unfinished: it is blank for {counted(length, 'row')} with text, "
                f"from row {rows[start] + 1} on. Fill them in, or take those rows out of the "
                "corpus. If the normalizer really empties them, write a - there."
            )


def _chance_of_run(blank: np.ndarray, start: int, stop: int) -> float:
    """If rows were emptied at random, as often as outside this run (Laplace's estimate)."""
    length = int(stop - start)
    rate = (blank.sum() - length + 1) / (len(blank) - length + 2)
    # A run at the very end has one place to be. Any other could have been anywhere.
    places = 1 if stop == len(blank) else len(blank)
    return float(rate**length * places)


def from_column(name: str, corpus: Corpus | None) -> ReadyStep:
    if corpus is None or corpus.table is None:
        raise InputError(f"column:{name} needs a corpus with columns, such as a file or a Dataset.")
    texts = texts_of(corpus.table, find_column(corpus.table, name))
    return from_texts(texts, f"column:{name}", corpus)


def from_file(path: Path, corpus: Corpus | None) -> ReadyStep:
    """It is read as the corpus's file was."""
    hints = replace(corpus.hints, sheet=None) if corpus else Hints()
    if suffix_of(path) not in TABLE_SUFFIXES:  # lines of text, whatever the corpus is
        hints = Hints(encoding=hints.encoding)
    table = read_table(path, applicable(hints, path)).table
    column = corpus.columns.get("text") if corpus else None
    if column is None or column not in table.column_names:
        column = find_roles(table, Reading()).require_text(table)
    texts = texts_of(table, column)
    if corpus is not None and len(texts) != len(corpus.texts):
        texts = _without_spare_blanks(texts, corpus.texts)
    return from_texts(texts, f"file:{path}", corpus)


def _without_spare_blanks(texts: pa.ChunkedArray, originals: pa.ChunkedArray) -> pa.ChunkedArray:
    """Blank lines at the end of either file pair with nothing, and shift nothing."""
    shared = min(len(texts), len(originals))
    if np.any(has_text(texts[shared:])) or np.any(has_text(originals[shared:])):
        return texts
    padding = pa.array([""] * (len(originals) - shared), pa.large_string())
    return pa.chunked_array([*texts[:shared].chunks, padding])
