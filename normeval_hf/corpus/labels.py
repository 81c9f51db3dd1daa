"""Labels as people type them, as codes with one spelling each."""

import json
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np
import pyarrow as pa

from normeval_hf.core.errors import InputError, row_at
from normeval_hf.corpus.columns import as_list, is_missing

_MISSING = ("", "nan", "<na>", "#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!")
_MAYBE_MISSING = ("na", "n/a", "null", "none")
_DECIMAL = re.compile(r"[-+]?\d*[.,]?\d+(e[-+]?\d+)?")
_MOST_GRADES = 20  # more distinct decimals than this are measurements, not star ratings


@dataclass(frozen=True)
class Labels:
    codes: np.ndarray  # an index into `names` for each row, or -1 where there is no label
    names: tuple[str, ...]
    unfit: str | None = None  # why these are not one class for each row
    notices: tuple[str, ...] = ()
    given: Sequence[Any] = ()  # each row's value as it came
    classes: tuple[str, ...] = ()  # a ClassLabel's names, by number


class ClassValues(list[Any]):
    """The cells of a ClassLabel column, which has a number and a name for each class."""

    def __init__(self, cells: Iterable[Any] = (), classes: Iterable[str] = ()) -> None:
        super().__init__(cells)
        self.classes = tuple(classes)


def label_name(value: Any) -> str | None:
    """1 and 1.0 are one label; "01" is another."""
    if is_missing(value):
        return None
    if isinstance(value, Real) and not isinstance(value, bool) and float(value).is_integer():
        return str(value if isinstance(value, Integral) else int(float(value)))
    return str(value) if str(value).strip() else None


def label_values(values: Any, name: str) -> list[Any]:
    """Plain values, with None for the −1 that a ClassLabel column has for no label."""
    if isinstance(values, ClassValues):
        return values
    rows = [row.tolist() if hasattr(row, "tolist") else row for row in as_list(values, name)]
    if type(getattr(values, "features", None)).__name__ == "ClassLabel":
        return ClassValues((None if row == -1 else row for row in rows), values.features.names)
    return rows


def as_labels(values: Any, name: str, complete: bool = False) -> Labels:
    given = label_values(values, name)
    cells, several = _without_lists(given, name)
    rows, notices = _unified(cells)
    name_of = {value: label_name(value) for value in set(rows)}
    names = sorted({label for label in name_of.values() if label is not None})
    if all(re.fullmatch(r"-?\d{1,18}", label) for label in names):
        names.sort(key=int)
    code_of = {label: code for code, label in enumerate(names)} | {None: -1}
    codes = np.array([code_of[name_of[row]] for row in rows], dtype=np.int64)
    if complete and (codes < 0).any():
        raise InputError(f"{name}: {row_at(int(codes.argmin()))} is missing (None, NaN or blank).")
    unfit = _why_unfit(name_of, names, several or _several_in_one(names))
    return Labels(codes, tuple(names), unfit, tuple(notices), given, getattr(given, "classes", ()))


def _why_unfit(name_of: dict[Any, str | None], names: list[str], several: str | None) -> str | None:
    """`several` is a cell that has several labels, if there is one."""
    fractions = [value for value, name in name_of.items() if name and not _is_whole(name)]
    are_measurements = (
        bool(fractions)
        and all(map(_DECIMAL.fullmatch, names))
        and (isinstance(fractions[0], float) or len(names) > _MOST_GRADES)
    )
    # "4,27" can be a number with a decimal comma, or two labels.
    if several and not (are_measurements and any("." in name for name in names)):
        return (
            f"Some rows have several labels, such as {several!r}, and each combination would count "
            "as a class. Give one label for each row, or run once for each label as yes or no."
        )
    if are_measurements:
        some = ", ".join(names[:3])
        return f"The labels are a continuous target ({some}, …). Bin them into classes."
    return None


def _is_whole(name: str) -> bool:
    return name.lstrip("-+").isdigit()


def _without_lists(values: list[Any], name: str) -> tuple[list[Any], str | None]:
    """Each list of labels as one cell, and the first such cell that has several."""
    if not any(issubclass(kind, list | tuple | set | dict) for kind in set(map(type, values))):
        return values, None
    cells, several = [], None
    for index, value in enumerate(values):
        if isinstance(value, dict) or (isinstance(value, list | tuple | set) and name != "labels"):
            raise InputError(f"{name}: {row_at(index)} holds several values. Give one per row.")
        if isinstance(value, list | tuple | set):
            parts = sorted(set(filter(None, map(label_name, value))))
            value = ", ".join(parts)
            if len(parts) > 1:
                several = several or value
        cells.append(value)
    return cells, several


def _several_in_one(names: list[str]) -> str | None:
    """A cell such as "sports, politics", each of whose parts also occurs without the others."""
    if all(re.fullmatch(r"[-+]?\d+(,(5|25|75)0?)?", name) for name in names):  # half stars
        return None
    parts_by_name = {}
    for name in names:
        pieces = re.split("[,;|]", name.strip("[]{}()"))
        parts_by_name[name] = {piece.strip(" '\"").casefold() for piece in pieces} - {""}
    uses = Counter(part for parts in parts_by_name.values() for part in parts)
    for name, parts in parts_by_name.items():
        if len(parts) > 1 and all(uses[part] > 1 for part in parts):
            return name
    return None


def labels_of(table: pa.Table, name: str) -> list[Any]:
    cells = table[name].to_pylist()
    metadata = json.loads((table.schema.metadata or {}).get(b"huggingface", "{}"))
    feature = metadata.get("info", {}).get("features", {}).get(name)
    if isinstance(feature, dict) and (classes := feature.get("names")):  # a ClassLabel
        names = (None if number is None or number < 0 else classes[number] for number in cells)
        return ClassValues(names, classes)
    if pa.types.is_floating(table[name].type):  # as text, so that half stars are read as in a CSV
        cells = list(map(label_name, cells))
    return list(cells)


def _unified(cells: list[Any]) -> tuple[list[Any], list[str]]:
    """The labels, and notices of what was read as what. Only strings are touched."""
    counts = Counter(cell for cell in cells if isinstance(cell, str))
    spellings: dict[str, list[str]] = defaultdict(list)
    for cell in sorted(counts, key=lambda cell: (-counts[cell], cell)):
        spellings[_plain(cell)].append(cell)
    doubtful = spellings.keys() & _MAYBE_MISSING
    missing, notices = set(_MISSING), []
    if all(re.fullmatch(r"[-+.,\d]+", plain) for plain in spellings.keys() - missing - doubtful):
        missing |= doubtful
    elif doubtful:
        shown = spellings[min(doubtful)][0]
        notices.append(f"The label {shown!r} counts as a class. Empty it if it is not one.")
    label_of_cell: dict[str, str] = {}
    merged = []
    for plain, variants in spellings.items():
        if plain in missing:
            continue
        commonest = variants[0].strip()
        label_of_cell |= dict.fromkeys(variants, plain if _is_whole(plain) else commonest)
        if len(variants) > 1:
            merged.append(" = ".join(map(repr, variants)))
    if merged:
        notices.append(f"Read as one label: {'; '.join(merged[:5])}.")
    return [label_of_cell.get(cell) if isinstance(cell, str) else cell for cell in cells], notices


def _plain(cell: str) -> str:
    """Without case and spacing, and with 1.0, 1,0 and 1e0 as 1."""
    plain = unicodedata.normalize("NFKC", " ".join(cell.split())).casefold()
    return re.sub(r"^([-+]?\d+)(?:\.0+|,00?|(?:\.0+)?e\+?0+)$", r"\1", plain)
