"""Users' text stays text in a terminal and in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable
from typing import Any

# Characters that steer a terminal or reorder a line, beside those that JSON escapes anyway.
CONTROLS = re.compile("[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_FORMULA = r"'*\s*[=+\-@]|'*[\t\r]"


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
        writer.writerow(f"'{c}" if isinstance(c, str) and re.match(_FORMULA, c) else c for c in row)
    return text.getvalue()


def as_typed(cell: str) -> str:
    """Undo the apostrophe of `spreadsheet`."""
    return cell[1:] if cell.startswith("'") and re.match(_FORMULA, cell) else cell
