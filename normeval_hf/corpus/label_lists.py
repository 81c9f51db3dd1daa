"""Several labels for a row, in the ways that they are stored, as lists of labels."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import compress
from typing import Any

from normeval_hf.core.errors import InputError, row_at
from normeval_hf.corpus.label_cells import ClassValues, label_name, mark_of

LIST = list | tuple | set | frozenset
_YES = ("1", "true", "yes", "y", "x")
_NO = ("0", "false", "no", "n")
_NOT_LABELLED = "-1"
_MARKS = frozenset([*_YES, *_NO, _NOT_LABELLED])
_FLAGS = {"0": False, "1": True, "0.0": False, "1.0": True, "False": False, "True": True}
_PRINTED_LIST = re.compile(r"""\s*\[\s*(["'].*["']\s*)?\]\s*""", re.DOTALL).fullmatch
_QUOTED = re.compile(r"'([^']*)'|\"([^\"]*)\"").findall


def has_lists(cells: list[Any]) -> bool:
    return any(issubclass(kind, LIST) for kind in set(map(type, cells)))


def are_printed_lists(cells: list[Any]) -> bool:
    """Such as ["joy", "love"], which a list becomes in a CSV file."""
    filled = {cell for cell in set(cells) if label_name(cell) is not None}
    return bool(filled) and all(isinstance(cell, str) and _PRINTED_LIST(cell) for cell in filled)


def split(cell: str) -> list[str]:
    """At commas, semicolons or bars. It can also be a list as Python or NumPy prints it."""
    inside = cell.strip()
    separators = "[,;|]"
    if inside[:1] + inside[-1:] in ("[]", "()", "{}"):
        inside = inside[1:-1].strip()
        if inside.startswith(("'", '"')):
            return [single or double for single, double in _QUOTED(inside)]
        if re.fullmatch(r"[\d.\s]*", inside):
            separators = r"\s"
    return [part.strip() for part in re.split(separators, inside) if part.strip()]


def joined_example(names: Sequence[str]) -> str | None:
    """A cell such as "sports, politics", each of whose parts also occurs without the others."""
    if all(re.fullmatch(r"[-+]?\d+(,(5|25|75)0?)?", name) for name in names):  # half stars
        return None
    parts_by_name = {name: {part.casefold() for part in split(name)} for name in names}
    uses = Counter(part for parts in parts_by_name.values() for part in parts)
    for name, parts in parts_by_name.items():
        if len(parts) > 1 and all(uses[part] > 1 for part in parts):
            return name
    return None


def as_lists(cells: list[Any]) -> ClassValues:
    """In a column of text, an empty cell is a row to which no label applies."""
    is_of_lists = has_lists(cells)
    lists: list[list[Any] | None] = []
    for cell in cells:
        if isinstance(cell, LIST):
            lists.append(list(cell))
        elif (name := label_name(cell)) is not None:
            lists.append(split(name))
        else:
            lists.append(None if is_of_lists else [])
    classes = getattr(cells, "classes", ())
    if not classes and are_flags(lists):
        return _flagged(lists)
    return ClassValues(lists, classes)


def are_flags(lists: Sequence[list[Any] | None]) -> bool:
    """A 0 or a 1 for each label, as scikit-learn and transformers store them."""
    filled = [row for row in lists if row is not None]
    lengths = set(map(len, filled))
    if len(lengths) != 1 or lengths.pop() < 2:
        return False
    return all(label_name(flag) in _FLAGS for row in filled for flag in row)


def _flagged(rows: list[list[Any] | None]) -> ClassValues:
    classes = [str(number) for number in range(len(next(filter(None, rows))))]
    lists = (
        row and [name for name, flag in zip(classes, row, strict=True) if _FLAGS[str(flag)]]
        for row in rows
    )
    return ClassValues(lists, classes)


def from_columns(columns: Mapping[str, list[Any]]) -> ClassValues:
    """Each column says whether its label applies. A row with only empty cells has no labels."""
    lists: list[list[str] | None] = []
    for row, cells in enumerate(zip(*columns.values(), strict=True)):
        marks = [mark_of(label_name(cell) or "") for cell in cells]
        for name, mark in zip(columns, marks, strict=True):
            if mark and mark not in _MARKS:
                raise InputError(
                    f"With several label columns, each must hold 0 or 1. The column {name!r} has "
                    f"{mark[:40]!r} in {row_at(row)}."
                )
        if not any(marks) or _NOT_LABELLED in marks:
            lists.append(None)
        else:
            lists.append(list(compress(columns, (mark in _YES for mark in marks))))
    return ClassValues(lists, columns)
