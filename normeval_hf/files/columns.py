"""Finding the text and label columns of a table, and reading them."""

import json
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from normeval_hf.errors import InputError
from normeval_hf.inputs import as_texts

TEXT_NAMES = (
    "text", "texts", "sentence", "sentences", "original", "review", "reviews", "reviewtext",
    "comment", "comments", "content", "document", "tweet", "message", "body", "utterance", "বাক্য",
)  # fmt: skip
LABEL_NAMES = (
    "label", "labels", "class", "category", "target", "sentiment", "polarity", "intent", "topic",
    "emotion", "rating", "stars",
)  # fmt: skip
_MISSING = ("nan", "#n/a", "<na>")
_MAYBE_MISSING = ("na", "n/a", "null", "none")


def key(name: str) -> str:
    """Headers match whatever their case and spacing."""
    return re.sub(r"[\s_\ufeff\u200b-]+", "", unicodedata.normalize("NFC", name)).casefold()


def known_names(wanted: Iterable[str]) -> set[str]:
    """The keys that mark a row as the header."""
    return {*TEXT_NAMES, *LABEL_NAMES, *map(key, wanted)}


def listed(table: pa.Table) -> str:
    names = [repr(name[:40]) for name in table.column_names]
    return ", ".join(names[:30]) + ", …" * (len(names) > 30)


def find_column(table: pa.Table, name: str) -> str:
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

    unlabelled = [name for name in free if key(name) not in LABEL_NAMES and _head(table, name)]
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
    for keys in (LABEL_NAMES[:2], LABEL_NAMES):
        if named := [name for name in _called(table, keys) if name not in taken]:
            return named[0] if len(named) == 1 else None
    free = [name for name in table.column_names if name not in taken and _head(table, name)]
    if len(free) == 1 and not pa.types.is_nested(table[free[0]].type):
        cells = _head(table, free[0])
        return free[0] if 1 < len(set(cells)) <= len(cells) / 5 else None
    return None


def texts_of(table: pa.Table, name: str) -> pa.ChunkedArray:
    """An empty cell is an empty text."""
    try:
        return as_texts(pc.fill_null(table[name].cast(pa.large_string()), ""), f"column {name!r}")
    except pa.ArrowException:
        raise InputError(f"The column {name!r} holds {table[name].type}, not text.") from None


def labels_of(table: pa.Table, name: str) -> tuple[list[Any], list[str]]:
    """The labels with their spellings unified, and notices of what was unified."""
    cells = table[name].to_pylist()
    metadata = json.loads((table.schema.metadata or {}).get(b"huggingface", "{}"))
    feature = metadata.get("info", {}).get("features", {}).get(name)
    if isinstance(feature, dict) and (classes := feature.get("names")):  # a ClassLabel
        return [None if cell is None or cell < 0 else classes[cell] for cell in cells], []
    if not str(table[name].type).endswith("string"):
        return cells, []
    spellings: dict[str, list[str]] = defaultdict(list)
    for cell, _ in sorted(
        Counter(filter(None, cells)).items(), key=lambda item: (-item[1], item[0])
    ):
        plain = unicodedata.normalize("NFC", " ".join(cell.split())).casefold()
        spellings[re.sub(r"^([-+]?\d+)[.,]0{1,2}$", r"\1", plain)].append(cell)
    doubtful = [plain for plain in spellings if plain in _MAYBE_MISSING]
    missing = {"", *_MISSING}
    notices = []
    if all(re.fullmatch(r"[-+.,\d]+", plain) for plain in spellings.keys() - missing - {*doubtful}):
        missing |= {*doubtful}
    elif doubtful:
        notices.append(
            f"The label {spellings[doubtful[0]][0]!r} counts as a class. Empty it if it is not one."
        )
    label = {
        cell: plain if plain.lstrip("-+").isdigit() else same[0].strip()
        for plain, same in spellings.items()
        for cell in same
        if plain not in missing
    }
    if merged := [
        " = ".join(map(repr, same)) for plain, same in spellings.items() if same[1:] and plain
    ]:
        notices.append(f"Read as one label: {'; '.join(merged[:5])}.")
    return [label.get(cell) for cell in cells], notices
