"""Bytes to text. Nothing is guessed."""

import codecs
import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import TextIOWrapper
from pathlib import Path
from typing import Any, TextIO

from normeval_hf.core.errors import InputError, cause
from normeval_hf.core.messages import Message, Remedy

_MARKS = {
    codecs.BOM_UTF8: "UTF-8",
    codecs.BOM_UTF32_LE: "UTF-32-LE",  # before UTF-16's mark, with which it starts
    codecs.BOM_UTF32_BE: "UTF-32-BE",
    codecs.BOM_UTF16_LE: "UTF-16-LE",
    codecs.BOM_UTF16_BE: "UTF-16-BE",
}
_MOST_ZEROS = 4  # an export may leave a few
_REMEDY = Message(
    "Save it as UTF-8.",
    Remedy("For a corpus you can also name its encoding, as with {option}.", "encoding", "cp1252"),
)


@dataclass(frozen=True)
class Encoding:
    name: str
    mark: bytes  # the byte-order mark that the file starts with, if any


def suffix_of(path: Path) -> str:
    """Of what a .gz file holds."""
    return (path.with_suffix("") if is_packed(path) else path).suffix.lower()


def is_packed(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def encoding_of(path: Path, stated: str | None) -> Encoding:
    with _open_bytes(path) as file:
        return _encoding(file.peek(4), stated)


@contextmanager
def open_text(
    path: Path, stated: str | None = None, newline: str | None = None
) -> Iterator[TextIO]:
    """Errors inside the block are taken to be this file's, so write nothing there."""
    with _open_bytes(path) as file:
        encoding = _encoding(file.peek(4), stated)
        file.read(len(encoding.mark))
        try:
            # UTF-16 without its mark can be valid UTF-8, with a zero between the letters.
            start = file.peek(200)[:200].decode(encoding.name, "ignore")
            if len(list(filter(None, start.split("\0")))) > _MOST_ZEROS:
                raise InputError(
                    f"{path} is not {encoding.name} text. It looks like UTF-16 without a "
                    "byte-order mark. Save it as UTF-8.",
                    Remedy("For a corpus you can also use {option}.", "encoding", "utf-16-le"),
                )
            yield TextIOWrapper(file, encoding.name, newline=newline)
        except UnicodeError as error:
            raise InputError(
                f"{path} is not {encoding.name} text{_near(error)}.", _REMEDY
            ) from None


@contextmanager
def _open_bytes(path: Path) -> Iterator[Any]:
    try:
        with gzip.open(path) if is_packed(path) else path.open("rb") as file:
            yield file
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"Cannot read {path}: {cause(error)}.") from error


def _encoding(start: bytes, stated: str | None) -> Encoding:
    try:
        "".encode("utf-8" if stated is None else stated)
    except LookupError, TypeError, ValueError:
        raise InputError(
            f"Unknown encoding {stated!r}. Give a name that Python knows, such as cp1252."
        ) from None
    for mark, name in _MARKS.items():
        if start.startswith(mark):
            return Encoding(name, mark)
    # Writing in utf-8-sig would add a mark that this file does not have.
    if stated is None or codecs.lookup(stated).name in ("utf-8", "utf-8-sig"):
        return Encoding("UTF-8", b"")
    if codecs.lookup(stated).name in ("utf-16", "utf-32"):
        raise InputError(
            f"The file has no byte-order mark, so {stated} is not enough. Give the byte order "
            f"too, as in {stated}-le."
        )
    return Encoding(stated, b"")


def _near(error: UnicodeError) -> str:
    if not isinstance(error, UnicodeDecodeError):
        return ""
    around = error.object[max(error.start - 20, 0) : error.end + 10]
    return f", near {around.decode(error.encoding, 'replace')!r}"
