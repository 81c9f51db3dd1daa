"""Bytes to text."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import charset_normalizer

from normeval_hf.errors import InputError, cause

_SAMPLE = 16_000_000


def encoding_of(path: Path) -> str:
    with _reading(path), path.open("rb") as file:
        head = file.read(_SAMPLE)
        if len(head) == _SAMPLE:  # end on a whole character
            head = head.rpartition(b"\n")[0] or head
        match = charset_normalizer.from_bytes(
            head, cp_isolation=["utf_8", "utf_16", "cp1252"], preemptive_behaviour=False
        ).best()
        if match is None:
            raise UnicodeError
    return "utf_8_sig" if match.encoding == "utf_8" else match.encoding


@contextmanager
def open_text(path: Path, newline: str | None = None) -> Iterator[TextIO]:
    with _reading(path), path.open(encoding=encoding_of(path), newline=newline) as text:
        yield text


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except UnicodeError:
        raise InputError(
            f"{path} is not UTF-8, UTF-16 or Windows-1252 text. Save it as UTF-8."
        ) from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {cause(error)}.") from error
