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


def from_texts(values: Any, name: str, corpus: Corpus | None) -> ReadyStep:
    if corpus is None:
        raise InputError(f"{name} is already normalized, so it can be compared but not applied.")
    texts, originals = as_texts(values, name), corpus.texts
    if shift := find_shift(originals, texts):
        row, by = shift
        raise InputError(
            f"{name} is out of step from row {min(row, row + by) + 1} on: the corpus's row "
            f"{row + 1} matches its row {row + 1 + by}. Look for "
            f"{'missing' if by < 0 else 'surplus'} or moved lines there."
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
    runs = np.flatnonzero(np.diff(blank, prepend=False, append=False)).reshape(-1, 2)
    for start, stop in [*runs[-1:], *runs[np.argsort(runs[:, 0] - runs[:, 1])[:1]]]:
        length = int(stop - start)
        rate = (blank.sum() - length + 1) / (len(rows) - length + 2)
        chance = rate**length * (1 if stop == len(rows) else len(rows))
        words = len(" ".join(originals[rows[start] :][: min(length, 100)].to_pylist()).split())
        if chance < 0.01 and words >= max(8, 3 * min(length, 100)):
            raise InputError(
                f"{name} looks unfinished: it is blank for {counted(length, 'row')} with text, "
                f"from row {rows[start] + 1} on. Fill them in, or take those rows out of the "
                "corpus. If the normalizer really empties them, write a - there."
            )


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
    rows, shared = len(originals), min(len(texts), len(originals))
    if np.any(has_text(texts[shared:])) or np.any(has_text(originals[shared:])):
        return texts
    padding = pa.array([""] * (rows - shared), pa.large_string())
    return pa.chunked_array([*texts[:shared].chunks, padding])
