"""Bytes to text."""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from pathlib import Path
from typing import TextIO

from charset_normalizer import from_bytes

from normeval_hf.core.errors import InputError, cause

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # with more, short files are misread
_SAMPLE = 16_000_000


def suffix_of(path: Path) -> str:
    """Of what a .gz file holds."""
    return (path.with_suffix("") if _packed(path) else path).suffix.lower()


def _packed(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    try:
        with gzip.open(path) if _packed(path) else path.open("rb") as file:
            head = file.read(_SAMPLE)
            if len(head) == _SAMPLE:  # end on a whole character
                head = head.rpartition(b"\n")[0] or head
            match = from_bytes(head, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
            if match is None:
                raise UnicodeError
            file.seek(0)
            yield TextIOWrapper(file, "utf_8_sig" if match.encoding == "utf_8" else match.encoding)
    except UnicodeError:
        raise InputError(
            f"{path} is not UTF-8, UTF-16 or Windows-1252 text. Save it as UTF-8."
        ) from None
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"Cannot read {path}: {cause(error)}.") from error
