"""Names for users' things, and fingerprints of their content."""

from collections.abc import Collection, Iterable
from typing import Any

import numpy as np
import pyarrow as pa
import xxhash


def name_of(thing: object) -> str:
    return str(getattr(thing, "__name__", type(thing).__name__))


def numbered(names: Iterable[str], separator: str, taken: Collection[str] = ()) -> list[str]:
    """The names made distinct: svc, svc_2, svc_3."""
    distinct: list[str] = []
    for name in names:
        unique, copies = name, 1
        while unique in distinct or unique in taken:
            copies += 1
            unique = f"{name}{separator}{copies}"
        distinct.append(unique)
    return distinct


def fingerprint(*parts: Any) -> str:
    """Of columns of text, however they are chunked, of arrays, and of plain values."""
    whole = xxhash.xxh3_64()
    for part in parts:
        sizes, content = xxhash.xxh3_64(), xxhash.xxh3_64()
        if isinstance(part, pa.ChunkedArray):
            for chunk in filter(len, part.chunks):
                _, offsets, letters = chunk.buffers()
                ends = np.frombuffer(offsets, np.int64, len(chunk) + 1, 8 * chunk.offset)
                sizes.update(np.diff(ends).data)
                content.update(memoryview(letters or b"")[ends[0] : ends[-1]])
        else:
            content.update(part.tobytes() if isinstance(part, np.ndarray) else ascii(part).encode())
        whole.update(sizes.digest() + content.digest())
    return whole.hexdigest()
