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
        unique = name
        copies = 1
        while unique in distinct or unique in taken:
            copies += 1
            unique = f"{name}{separator}{copies}"
        distinct.append(unique)
    return distinct


def fingerprint(*parts: Any) -> str:
    """Of columns of text, however they are chunked, of arrays, and of plain values."""
    whole = xxhash.xxh3_64()
    for part in parts:
        lengths = xxhash.xxh3_64()
        content = xxhash.xxh3_64()
        if isinstance(part, pa.ChunkedArray):
            for chunk in filter(len, part.chunks):
                # Arrow keeps the texts end to end, with the offset at which each one starts.
                _, offset_bytes, text_bytes = chunk.buffers()
                offsets = np.frombuffer(
                    offset_bytes, np.int64, count=len(chunk) + 1, offset=8 * chunk.offset
                )
                lengths.update(np.diff(offsets).data)
                content.update(memoryview(text_bytes or b"")[offsets[0] : offsets[-1]])
        elif isinstance(part, np.ndarray):
            content.update(part.tobytes())
        else:
            content.update(ascii(part).encode())
        whole.update(lengths.digest() + content.digest())
    return whole.hexdigest()
