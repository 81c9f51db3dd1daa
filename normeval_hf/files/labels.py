"""Labels as people type them, under one spelling each."""

import json
import re
import unicodedata
from collections import Counter, defaultdict
from typing import Any

import pyarrow as pa

from normeval_hf.inputs import label_name

_MISSING = ("", "nan", "<na>", "#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!")
_MAYBE_MISSING = ("na", "n/a", "null", "none")


def labels_of(table: pa.Table, name: str) -> tuple[list[Any], list[str]]:
    cells = table[name].to_pylist()
    metadata = json.loads((table.schema.metadata or {}).get(b"huggingface", "{}"))
    feature = metadata.get("info", {}).get("features", {}).get(name)
    if isinstance(feature, dict) and (classes := feature.get("names")):  # a ClassLabel
        return [None if cell is None or cell < 0 else classes[cell] for cell in cells], []
    if pa.types.is_floating(table[name].type):  # as text, so that half stars are read as in a CSV
        cells = list(map(label_name, cells))
    return unified(cells)


def unified(cells: list[Any]) -> tuple[list[Any], list[str]]:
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
    kept = {plain: same for plain, same in spellings.items() if plain not in missing}
    if merged := [" = ".join(map(repr, same)) for same in kept.values() if len(same) > 1]:
        notices.append(f"Read as one label: {'; '.join(merged[:5])}.")
    label = {
        cell: plain if plain.lstrip("-+").isdigit() else same[0].strip()
        for plain, same in kept.items()
        for cell in same
    }
    return [label.get(cell) if isinstance(cell, str) else cell for cell in cells], notices


def _plain(cell: str) -> str:
    plain = unicodedata.normalize("NFKC", " ".join(cell.split())).casefold()
    return re.sub(r"^([-+]?\d+)(?:\.0+|,00?|(?:\.0+)?e\+?0+)$", r"\1", plain)
