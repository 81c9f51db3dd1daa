"""Finding the text and label columns of a table, and reading them."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from normeval_hf.core.errors import InputError
from normeval_hf.corpus.columns import as_texts

TEXT_NAMES = (
    "text", "texts", "sentence", "sentences", "original", "review", "reviews", "reviewtext",
    "comment", "comments", "content", "document", "tweet", "message", "body", "utterance", "বাক্য",
)  # fmt: skip
LABEL_NAMES = (
    "label", "labels", "class", "category", "target", "sentiment", "polarity", "intent", "topic",
    "emotion", "rating", "stars",
)  # fmt: skip


def key(name: str) -> str:
    """Headers match whatever their case and spacing."""
    return re.sub(r"[\s_\ufeff\u200b-]+", "", unicodedata.normalize("NFC", name)).casefold()


def known_names(wanted: Iterable[str]) -> set[str]:
    """The keys that mark a row as the header."""
    return {*TEXT_NAMES, *LABEL_NAMES, *map(key, wanted)}


def listed(table: pa.Table) -> str:
    names = [repr(name[:40]) for name in table.column_names]
    return ", ".join(names[:30]) + ", …" * (len(names) > 30)


def find_column(table: pa.Table, wanted: object) -> str:
    name = str(wanted)
    matches = [name] if name in table.column_names else _called(table, [key(name)])
    if len(matches) != 1:
        problem = "Several columns match" if matches else "There is no column"
        raise InputError(f"{problem} {name!r}. The columns are: {listed(table)}.")
    return matches[0]


def _called(table: pa.Table, keys: Collection[str]) -> list[str]:
    # A repeated header was given its position, "text (3)", and is as good a match as the first.
    return [name for name in table.column_names if key(re.sub(r" \(\d+\)$", "", name)) in keys]


def _head(table: pa.Table, name: str) -> list[Any]:
    return [cell for cell in table[name][:1000].to_pylist() if cell is not None and cell != ""]


def text_column(table: pa.Table, taken: Collection[str] = ()) -> str:
    free = [name for name in table.column_names if name not in taken] or table.column_names

    def prose(name: str) -> bool:
        cells = _head(table, name)
        worded = {
            cell for cell in cells if isinstance(cell, str) and re.search(r"[^\W\d]\S*\s+\S", cell)
        }
        return len(worded) > len(cells) / 4

    def lettered(name: str) -> bool:
        return any(
            isinstance(cell, str) and re.search(r"[^\W\d]", cell) for cell in _head(table, name)
        )

    unlabelled = [name for name in free if key(name) not in LABEL_NAMES and lettered(name)]
    for candidates in (_called(table, TEXT_NAMES[:1]), _called(table, TEXT_NAMES), unlabelled):
        candidates = [name for name in candidates if name in free]
        if len(candidates) > 1:
            candidates = list(filter(prose, candidates))
        if len(candidates) == 1:
            return candidates[0]
        if candidates:
            break
    raise InputError(f"Which column is the text? Choose with --text-column from: {listed(table)}.")


def label_column(table: pa.Table, taken: Collection[str]) -> str | None:
    """The obvious one, if there is one."""
    taken = [*taken, *(one.name for one in table.schema if pa.types.is_nested(one.type))]
    for keys in (LABEL_NAMES[:2], LABEL_NAMES):
        if named := [name for name in _called(table, keys) if name not in taken]:
            return named[0] if len(named) == 1 else None
    free = [name for name in table.column_names if name not in taken and _head(table, name)]
    if len(free) == 1:
        cells = _head(table, free[0])
        return free[0] if 1 < len(set(cells)) <= len(cells) / 5 else None
    return None


def texts_of(table: pa.Table, name: str) -> pa.ChunkedArray:
    """An empty cell is an empty text."""
    try:
        return as_texts(pc.fill_null(table[name].cast(pa.large_string()), ""), f"column {name!r}")
    except pa.ArrowException:
        raise InputError(
            f"The column {name!r} holds {str(table[name].type)[:40]}, not text."
        ) from None
