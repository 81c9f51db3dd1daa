"""Bytes to text."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import charset_normalizer

from normeval_hf.errors import InputError, cause

_SAMPLE = 16_000_000


@contextmanager
def open_text(path: Path, newline: str | None = None) -> Iterator[TextIO]:
    refusal = InputError(f"{path} is not UTF-8, UTF-16 or Windows-1252 text. Save it as UTF-8.")
    try:
        with path.open("rb") as file:
            head = file.read(_SAMPLE)
        if len(head) == _SAMPLE:  # end on a whole character
            head = head.rpartition(b"\n")[0] or head
        match = charset_normalizer.from_bytes(
            head, cp_isolation=["utf_8", "utf_16", "cp1252"], preemptive_behaviour=False
        ).best()
        if match is None:
            raise refusal
        encoding = "utf_8_sig" if match.encoding == "utf_8" else match.encoding
        with path.open(encoding=encoding, newline=newline) as text:
            yield text
    except UnicodeError:
        raise refusal from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {cause(error)}.") from error
