"""Noticing ready-made texts whose rows are not those of their originals."""

from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz import fuzz, process

_PROBES = 1000  # rows looked at, evenly spread
_RUN = 4  # consecutive rows that must agree on a shift
_SEARCHES = 8  # suspect rows whose real partners are sought in the whole column
_PARTNERS = 5  # tried for each suspect
_BLOCK = 100_000  # rows searched at a time
_HEAD = 200  # characters of a row that are compared
# Levels of fit, as `_text_fit` measures it.
_UNLIKE = 0.65
_ALIKE = 0.8
_CLEARLY_BETTER = 0.25


def find_shift(originals: pa.ChunkedArray, normalized: pa.ChunkedArray) -> tuple[int, int] | None:
    """The first row of a run that matches other rows than its own, and how far away they are."""
    suspects = _suspects(originals, normalized)
    partners_by_suspect = _likeliest_partners(originals, normalized, suspects)
    for row, partners in zip(suspects, partners_by_suspect, strict=True):
        needed = max(_ALIKE, _run_fit(originals, normalized, row, shift=0) + _CLEARLY_BETTER)
        for shift in sorted((partner - row for partner in partners), key=abs):
            if _run_fit(originals, normalized, row, shift) >= needed:
                return _start_of_shift(originals, normalized, row, shift), shift
    return None


def _suspects(originals: pa.ChunkedArray, normalized: pa.ChunkedArray) -> list[int]:
    """A few rows that start a run which fits its output badly."""
    row_count = min(len(originals), len(normalized))
    probes = np.arange(0, row_count, max(1, row_count // _PROBES))
    measured = map(
        _text_fit, _heads_at(originals, probes), _heads_at(normalized, probes), strict=False
    )
    fits = np.array([1 if fit is None else fit for fit in measured])
    # A shift spoils many rows, so the probes whose neighbours also fit badly come first.
    with_neighbours = np.convolve(fits, np.ones(3), "full")[1:-1]
    order = np.argsort(with_neighbours, kind="stable")
    worst = probes[order[fits[order] < _UNLIKE]][: 8 * _SEARCHES].tolist()
    suspects = [row for row in worst if _run_fit(originals, normalized, row, shift=0) < _UNLIKE]
    return sorted(suspects[:: max(1, len(suspects) // _SEARCHES)])


def _likeliest_partners(
    originals: pa.ChunkedArray, normalized: pa.ChunkedArray, rows: list[int]
) -> list[list[int]]:
    """For each of these rows, the rows of the output most like it; the nearest among equals."""
    if not rows:
        return []
    queries = [_heads(originals[row : row + 1])[0] for row in rows]
    # For each row: the negated score, the distance and the number of the best in each block.
    found: list[list[tuple[float, int, int]]] = [[] for _ in rows]
    for start in range(0, len(normalized), _BLOCK):
        block = _heads(normalized[start : start + _BLOCK])
        scores_by_row = process.cdist(queries, block, scorer=fuzz.ratio, workers=-1)
        for row, candidates, scores in zip(rows, found, scores_by_row, strict=True):
            distances = abs(np.arange(len(block)) + start - row)
            for best in np.lexsort((distances, -scores))[:_PARTNERS].tolist():
                candidates.append((-scores[best], distances[best], start + best))
    return [[row for _, _, row in sorted(candidates)[:_PARTNERS]] for candidates in found]


def _start_of_shift(
    originals: pa.ChunkedArray, normalized: pa.ChunkedArray, shifted_row: int, shift: int
) -> int:
    fit = partial(_run_fit, originals, normalized)
    # A binary search for the first run that fits better with the shift than without.
    low = -1
    high = shifted_row
    while high - low > 1:
        middle = (low + high) // 2
        if fit(middle, shift) > fit(middle, 0):
            high = middle
        else:
            low = middle
    # That run may begin with rows that are still in place.
    for row in range(high, shifted_row):
        if fit(row, shift, length=1) >= _ALIKE and fit(row, 0, length=1) < _ALIKE:
            return row
    return shifted_row


def _run_fit(
    originals: pa.ChunkedArray,
    normalized: pa.ChunkedArray,
    row: int,
    shift: int,
    length: int = _RUN,
) -> float:
    """The mean fit of a run of rows to the output `shift` rows on; 0 if half of it is empty."""
    if row + shift < 0:
        return 0
    texts = _heads(originals[row : row + length])
    outputs = _heads(normalized[row + shift :][:length])
    fits = [fit for fit in map(_text_fit, texts, outputs, strict=False) if fit is not None]
    return sum(fits) / len(fits) if len(fits) > length / 2 else 0


def _text_fit(original: str, normalized: str) -> float | None:
    """The share of the output's words whose first letters are in the original; None if empty."""
    forms = normalized.split()[:15]
    if not forms or not original:
        return None
    return sum(form[:3] in original for form in forms) / len(forms)


def reordered(originals: pa.ChunkedArray, normalized: pa.ChunkedArray) -> bool:
    """The same words on both sides, yet a row is no more like its partner than like a stranger."""
    probes = np.arange(0, len(originals), max(1, len(originals) // 200))
    texts = _heads_at(originals, probes)
    outputs = _heads_at(normalized, probes)
    distinct = min(len(set(texts)), len(set(outputs)))
    if distinct < max(30, len(probes) / 2) or not _same_words(texts, outputs):
        return False
    half = len(outputs) // 2
    strangers = outputs[half:] + outputs[:half]
    closer_to_partner = sum(
        fuzz.ratio(text, partner) >= fuzz.ratio(text, stranger)
        for text, partner, stranger in zip(texts, outputs, strangers, strict=True)
    )
    return closer_to_partner < 0.7 * len(texts)


def _same_words(texts: list[str], outputs: list[str]) -> bool:
    """Whether the two are of similar length, and most output words begin as some word does."""
    beginnings = {word[:3] for text in texts for word in text.split()}
    is_known = [form[:3] in beginnings for output in outputs for form in output.split()]
    length_ratio = sum(map(len, outputs)) / sum(map(len, texts))
    return 0.5 < length_ratio < 2 and sum(is_known) > len(is_known) / 2


def _heads(texts: pa.ChunkedArray) -> list[str]:
    return list(pc.utf8_lower(pc.utf8_slice_codeunits(texts, 0, _HEAD)).to_pylist())


def _heads_at(texts: pa.ChunkedArray, rows: np.ndarray) -> list[str]:
    """Taken chunk by chunk, as a take on the whole column would copy it first."""
    starts = np.cumsum([0, *map(len, texts.chunks)])
    rows_by_chunk = np.split(rows, np.searchsorted(rows, starts[1:-1]))
    taken = [
        chunk.take(chunk_rows - start)
        for chunk, chunk_rows, start in zip(texts.chunks, rows_by_chunk, starts, strict=False)
    ]
    return _heads(pa.chunked_array(taken, texts.type))
