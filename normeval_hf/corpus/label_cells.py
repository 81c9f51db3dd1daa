"""The cells of a column of labels, as people type them."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from numbers import Integral, Real
from typing import Any

from normeval_hf.corpus.columns import as_list, is_missing

_MISSING = ("", "nan", "<na>", "#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!")
_MAYBE_MISSING = ("na", "n/a", "null", "none")
_NUMBER = re.compile(r"[-+.,\d]+(e[-+]?\d+)?").fullmatch


class ClassValues(list[Any]):
    """The cells of a column that declares its classes, as a ClassLabel does, by number."""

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


@lru_cache  # such a column has only a few different cells
def mark_of(cell: str) -> str:
    """What a cell of a 0/1 column says. No class can be named "n/a" there, so that is a gap."""
    mark = _plain(cell)
    return "" if mark in _MISSING + _MAYBE_MISSING else mark


def plain_cells(values: Any, name: str) -> list[Any]:
    """Without NumPy's and torch's types."""
    return [cell.tolist() if hasattr(cell, "tolist") else cell for cell in as_list(values, name)]


def in_order(names: Iterable[str]) -> list[str]:
    ordered = sorted(names)
    if all(re.fullmatch(r"-?\d{1,18}", name) for name in ordered):
        ordered.sort(key=int)
    return ordered


def is_whole(name: str) -> bool:
    return name.lstrip("-+").isdigit()


def unified(cells: list[Any]) -> tuple[list[Any], list[str]]:
    """The labels, and notices of what was read as what. Only strings are touched."""
    counts = Counter(cell for cell in cells if isinstance(cell, str))
    spellings: dict[str, list[str]] = defaultdict(list)
    for cell in sorted(counts, key=lambda cell: (-counts[cell], cell)):
        spellings[_plain(cell)].append(cell)
    doubtful = spellings.keys() & _MAYBE_MISSING
    missing, notices = set(_MISSING), []
    others = spellings.keys() - missing - doubtful
    if all(map(_NUMBER, others)):
        missing |= doubtful
    elif doubtful:
        shown = spellings[min(doubtful)][0]
        notices.append(f"The label {shown!r} counts as a class. Empty it if it is not one.")
    label_of_cell: dict[str, str] = {}
    merged = []
    for plain, variants in spellings.items():
        if plain in missing:
            continue
        name = plain if _NUMBER(plain) else variants[0].strip()
        label_of_cell |= dict.fromkeys(variants, name)
        if len(variants) > 1:
            merged.append(" = ".join(map(repr, variants)))
    if merged:
        notices.append(f"Read as one label: {'; '.join(merged[:5])}.")
    return [label_of_cell.get(cell) if isinstance(cell, str) else cell for cell in cells], notices


def _plain(cell: str) -> str:
    """Without case and spacing, with an ASCII minus, and with 1.0, 1,0 and 1e0 as 1."""
    plain = unicodedata.normalize("NFKC", " ".join(cell.split())).casefold()
    plain = plain.replace("\N{MINUS SIGN}", "-")
    return re.sub(r"^([-+]?\d+)(?:\.0+|,00?|(?:\.0+)?e\+?0+)$", r"\1", plain)
