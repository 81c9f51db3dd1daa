"""Users' text stays text in a terminal and in a spreadsheet."""

import csv
import io
import json
import re
from collections.abc import Iterable
from typing import Any

# Characters that steer a terminal or reorder a line, beside those that JSON escapes anyway.
CONTROLS = re.compile("[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# The start of a cell that a spreadsheet would run, behind any apostrophes that guard it.
_FORMULA = re.compile(r"'*\s*[=+\-@]|'*[\t\r]")
# Narrower, so that "-5 degrees" and "@name" pass: a sign counts only before a call or a link.
_WORKING_FORMULA = re.compile(r"=|[+\-@][^(|!]*[\w'][(|!]\S")


def plain(text: str) -> str:
    """One line in which nothing is a command."""
    text = re.sub(r"[\t\n\r]+", " ", text)
    return re.sub(rf"[\x00-\x1f]|{CONTROLS.pattern}", lambda match: ascii(match[0])[1:-1], text)


def spreadsheet(rows: Iterable[Iterable[Any]], separator: str = ",") -> str:
    """Text that would be a formula gets the apostrophe that spreadsheets use to mean text."""
    text = io.StringIO()
    # Quoted always, or a semicolon would start a new cell where that is the separator.
    writer = csv.writer(
        text, delimiter=separator, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC
    )
    for row in rows:
        writer.writerow(map(_guarded, row))
    return text.getvalue()


def _guarded(cell: Any) -> Any:
    if isinstance(cell, str) and _FORMULA.match(cell):
        return f"'{cell}"
    return cell


def as_typed(cell: str) -> str:
    """Undo the apostrophe of `spreadsheet`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def as_json(data: Any, indent: int | None = None) -> str:
    text = json.dumps(data, ensure_ascii=False, indent=indent)
    return CONTROLS.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def without_new_formula(before: str, after: str) -> str:
    """A normalizer that drops a cell's first words must not bare a formula behind them."""
    if _WORKING_FORMULA.match(after) and not _FORMULA.match(before):
        return f"'{after}"
    return after
