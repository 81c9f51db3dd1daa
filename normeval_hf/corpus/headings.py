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
    "emotion", "rating", "stars", "শ্রেণি", "শ্রেণী", "লেবেল", "বিভাগ", "অনুভূতি",
)  # fmt: skip
WORD_NAMES = ("word", "words", "token", "tokens", "form")
LEMMA_NAMES = ("lemmas", "lemma", "goldlemmas", "goldlemma")
SPLIT_NAMES = ("train", "training", "test", "testing", "dev", "val", "valid", "validation", "eval")
FOLDER = "folder"  # the column that a folder's subfolders give
# Columns that say where a row came from, or what a model made of it, and not what it is.
_BOOKKEEPING = re.compile(
    r"\b(split|fold|set|subset|partition|batch|shard|id|idx|index|unnamed|source|file|filename|url"
    r"|date|time|timestamp|year|month|day|lang|language|annotator|worker|user|username|version"
    r"|length|count|train|test|pred|predicted|prediction|confidence)\b"
)


def key(name: str) -> str:
    """Headers match whatever their case and spacing."""
    return re.sub(r"[\s_\ufeff\u200b-]+", "", unicodedata.normalize("NFC", name)).casefold()


def known_names(wanted: Iterable[str]) -> set[str]:
    """The keys that mark a row as the header."""
    return {*TEXT_NAMES, *LABEL_NAMES, *LEMMA_NAMES, *map(key, wanted)}


def listed(table: pa.Table) -> str:
    names = [repr(name[:40]) for name in table.column_names]
    return ", ".join(names[:30]) + ", …" * (len(names) > 30)


def find_column(table: pa.Table, wanted: object) -> str:
    name = str(wanted)
    matches = [name] if name in table.column_names else called(table, [key(name)])
    if len(matches) != 1:
        problem = "Several columns match" if matches else "There is no column"
        raise InputError(f"{problem} {name!r}. The columns are: {listed(table)}.")
    return matches[0]


def has(table: pa.Table, name: str) -> bool:
    return bool(called(table, [key(name)]))


def called(table: pa.Table, keys: Collection[str]) -> list[str]:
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

    unlabelled = [
        name for name in free if key(name) not in (*LABEL_NAMES, FOLDER) and lettered(name)
    ]
    for candidates in (
        called(table, TEXT_NAMES[:1]),
        called(table, TEXT_NAMES),
        called(table, WORD_NAMES),
        unlabelled,
    ):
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
    free = [name for name in table.column_names if name not in taken and _head(table, name)]
    worded = {name: " ".join(re.findall("[A-Z]?[a-z]+|[A-Z]+", name)).lower() for name in free}
    free = [
        name
        for name in free
        if not _BOOKKEEPING.search(re.sub(r"\b(label|class|category) id", "", worded[name]))
        and not {key(str(cell)) for cell in _head(table, name)} <= set(SPLIT_NAMES)
    ]
    partly = [name for name in free if set(worded[name].split()) & set(LABEL_NAMES)]
    for names in (called(table, LABEL_NAMES[:2]), called(table, LABEL_NAMES), partly, [FOLDER]):
        if named := [name for name in names if name in free]:
            return named[0] if len(named) == 1 else None
    if len(free) == 1:
        cells = _head(table, free[0])
        return free[0] if 1 < len(set(cells)) <= len(cells) / 5 else None
    return None


def texts_of(table: pa.Table, name: str) -> pa.ChunkedArray:
    """An empty cell is an empty text, and a list of words is those words."""
    try:
        column = table[name]
        if pa.types.is_list(column.type) or pa.types.is_large_list(column.type):
            column = pc.binary_join(column, pa.scalar(" ", column.type.value_type))
        return as_texts(pc.fill_null(column.cast(pa.large_string()), ""), f"column {name!r}")
    except pa.ArrowException:
        raise InputError(
            f"The column {name!r} holds {str(table[name].type)[:40]}, not text."
        ) from None
