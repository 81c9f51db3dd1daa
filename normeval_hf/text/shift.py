"""Noticing ready-made texts whose rows are not those of their originals."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz import fuzz, process

_PROBES = 1000  # rows looked at, evenly spread
_RUN = 4  # rows running that must agree on a shift
_SEARCHES = 8  # suspect rows whose real partners are sought in the whole column
_BLOCK = 100_000
_UNLIKE, _ALIKE = 0.65, 0.8


def _heads(texts: pa.ChunkedArray) -> list[str]:
    return list(pc.utf8_lower(pc.utf8_slice_codeunits(texts, 0, 200)).to_pylist())


def _fit(original: str, normalized: str) -> float | None:
    """The share of the output's words that begin as some original word does; None for no words."""
    forms = normalized.split()[:15]
    return sum(form[:3] in original for form in forms) / len(forms) if forms and original else None


def find_shift(originals: pa.ChunkedArray, normalized: pa.ChunkedArray) -> tuple[int, int] | None:
    """The first row of a run that matches other rows than its own, and how far away they are."""
    rows = min(len(originals), len(normalized))

    def fit(row: int, by: int, run: int = _RUN) -> float:
        if row + by < 0:
            return 0
        left, right = _heads(originals[row : row + run]), _heads(normalized[row + by :][:run])
        fits = [one for one in map(_fit, left, right) if one is not None]
        return sum(fits) / len(fits) if len(fits) > run / 2 else 0

    stride = max(1, rows // _PROBES)
    probes = np.arange(0, rows, stride)
    left, right = (_heads(_rows_at(side, probes)) for side in (originals, normalized))
    fits = np.array([1 if one is None else one for one in map(_fit, left, right)])
    # The probes whose neighbours fit worst too come first, and then only the longer of them.
    around = np.convolve(fits, np.ones(3), "full")[1:-1]
    worst = [at for at in np.argsort(around, kind="stable") if fits[at] < _UNLIKE][: 8 * _SEARCHES]
    suspects = [int(probes[at]) for at in worst if fit(int(probes[at]), 0) < _UNLIKE]
    suspects = sorted(suspects[:: max(1, len(suspects) // _SEARCHES)])
    for row, partners in zip(suspects, _likeliest(originals, normalized, suspects), strict=True):
        for by in sorted((partner - row for partner in partners), key=abs):
            if fit(row, by) >= max(_ALIKE, fit(row, 0) + 0.25):
                low, high = -1, row  # bisect for the run's start
                while high - low > 1:
                    middle = (low + high) // 2
                    low, high = (
                        (low, middle) if fit(middle, by) > fit(middle, 0) else (middle, high)
                    )
                starts = (at for at in range(high, row) if fit(at, by, 1) >= _ALIKE > fit(at, 0, 1))
                return next(starts, row), by
    return None


def _rows_at(texts: pa.ChunkedArray, rows: np.ndarray) -> pa.ChunkedArray:
    """Chunk by chunk, as a take on the whole column would copy it first."""
    starts = np.cumsum([0, *map(len, texts.chunks)])
    parts = np.split(rows, np.searchsorted(rows, starts[1:-1]))
    taken = zip(texts.chunks, parts, starts, strict=False)
    return pa.chunked_array([chunk.take(part - start) for chunk, part, start in taken], texts.type)


def _likeliest(
    originals: pa.ChunkedArray, normalized: pa.ChunkedArray, rows: list[int]
) -> list[list[int]]:
    """For each of these rows, the few rows of the output that are most like it."""
    asked = [_heads(originals[row : row + 1])[0] for row in rows]
    found: list[list[tuple[float, int, int]]] = [[] for _ in rows]
    for start in range(0, len(normalized) if rows else 0, _BLOCK):
        block = _heads(normalized[start : start + _BLOCK])
        for row, own, scores in zip(
            rows, found, process.cdist(asked, block, scorer=fuzz.ratio, workers=-1), strict=True
        ):
            distances = abs(np.arange(len(block)) + start - row)
            own += [
                (-scores[at], distances[at], start + at)
                for at in np.lexsort((distances, -scores))[:5]
            ]
    return [[int(at) for *_, at in sorted(own)[:5]] for own in found]


def reordered(originals: pa.ChunkedArray, normalized: pa.ChunkedArray) -> bool:
    """The same words on both sides, yet a row is no more like its partner than like a stranger."""
    probes = np.arange(0, len(originals), max(1, len(originals) // 200))
    left, right = (_heads(_rows_at(side, probes)) for side in (originals, normalized))
    if min(len(set(left)), len(set(right))) < max(30, len(probes) / 2):
        return False
    known = {word[:3] for text in left for word in text.split()}
    words = [word[:3] in known for text in right for word in text.split()]
    strangers = right[len(right) // 2 :] + right[: len(right) // 2]
    rows = zip(left, right, strangers, strict=True)
    closer = sum(fuzz.ratio(text, own) >= fuzz.ratio(text, other) for text, own, other in rows)
    alike = 0.5 < len("".join(right)) / len("".join(left)) < 2 and sum(words) > len(words) / 2
    return alike and closer < 0.7 * len(left)
