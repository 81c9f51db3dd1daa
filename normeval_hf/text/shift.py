"""Noticing ready-made texts that have slipped against their originals."""

import pyarrow as pa
from rapidfuzz import fuzz

_PROBES = 1000  # rows looked at, evenly spread
_RUN = 3  # rows in a row that must agree on the shift
_OFFSETS = (1, -1, 2, -2, 3, -3)


def _head(texts: pa.ChunkedArray, row: int) -> str:
    return texts[row].as_py()[:200].lower().strip() if 0 <= row < len(texts) else ""


def reordered(originals: pa.ChunkedArray, normalized: pa.ChunkedArray) -> bool:
    """The same words on both sides, yet a row is no more like its partner than like a stranger."""
    probes = range(0, len(originals), max(1, len(originals) // 200))
    left, right = ([_head(texts, row) for row in probes] for texts in (originals, normalized))
    if min(len(set(left)), len(set(right))) < max(30, len(probes) / 2):
        return False
    known = {word[:3] for text in left for word in text.split()}
    words = [word[:3] in known for text in right for word in text.split()]
    strangers = right[len(right) // 2 :] + right[: len(right) // 2]
    rows = zip(left, right, strangers, strict=True)
    closer = sum(fuzz.ratio(text, own) >= fuzz.ratio(text, other) for text, own, other in rows)
    alike = 0.5 < len("".join(right)) / len("".join(left)) < 2 and sum(words) > len(words) / 2
    return alike and closer < 0.7 * len(left)


def find_shift(originals: pa.ChunkedArray, normalized: pa.ChunkedArray) -> tuple[int, int] | None:
    """The first row that plainly matches a neighbour of its partner, and how far away that is."""
    rows = min(len(originals), len(normalized))

    def offset(row: int) -> int | None:
        """0 for a row that is in place, None for one that cannot tell."""
        original = _head(originals, row)
        own = fuzz.ratio(original, _head(normalized, row))
        if not original or own > 75:
            return 0 if original else None
        scores = {by: fuzz.ratio(original, _head(normalized, row + by)) for by in _OFFSETS}
        by = max(scores, key=scores.__getitem__)
        return by if scores[by] >= max(60, own + 25) else 0 if own >= scores[by] else None

    stride = max(1, rows // _PROBES)
    for probe in range(0, rows, stride):
        by = offset(probe)
        if not by:
            continue
        near = [(row, offset(row)) for row in range(probe, min(rows, probe + 4 * _RUN))]
        if [found for _, found in near if found is not None][:_RUN] == [by] * _RUN:
            earlier = range(max(0, probe - 4 * stride), probe + 1)
            first = probe
            for row in reversed(earlier):
                found = offset(row)
                if found == 0:
                    break
                first = row if found == by else first
            return first, by
    return None
