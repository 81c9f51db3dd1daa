"""The separator of a CSV or TSV file, and what its quotes mean."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from normeval_hf.core.escaping import without_new_formula
from normeval_hf.corpus.columns import MAX_ROW_BYTES
from normeval_hf.corpus.headings import key
from normeval_hf.corpus.readers.table_file import WouldLose

SEPARATORS = "\t;,|"  # of two that fit equally well, the earlier is less likely to be in a text
NO_SEPARATOR = "\x1f"  # for a CSV file of one column, in which commas are text
_BREAKS = re.compile("[\t\r\n]+")


@dataclass(frozen=True)
class Dialect:
    separator: str
    quotes_are_text: bool = False

    @property
    def _skips_spaces(self) -> bool:
        """People type a space after a comma, also before a quote."""
        return self.separator in ",;|"

    def reader(self, lines: Iterable[str], strict: bool = True) -> Any:
        csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_BYTES))
        return csv.reader(
            lines,
            delimiter=self.separator,
            quoting=csv.QUOTE_NONE if self.quotes_are_text else csv.QUOTE_MINIMAL,
            skipinitialspace=self._skips_spaces,
            strict=strict,
        )

    def cell_pattern(self, index: int) -> re.Pattern[str]:
        """Its group is that cell, as it is written in a record that `reader` accepts."""
        separator = re.escape(self.separator)
        cell = rf"[^{separator}\r\n]*+"
        if not self.quotes_are_text:
            cell = rf'"[^"]*+(?:""[^"]*+)*+"|{cell}'
        spaces = " *+" if self._skips_spaces else ""
        return re.compile(rf"(?:{spaces}(?>{cell}){separator}){{{index}}}{spaces}({cell})")

    def written(self, text: str, old: str, is_alone: bool) -> str:
        """The text as a cell in the place of `old`, which has quotes if it was quoted."""
        was_quoted = old.startswith('"') and not self.quotes_are_text
        if text.startswith(("=", "+", "-", "@")):
            text = without_new_formula(old[1:] if was_quoted else old, text)
        if was_quoted:
            return _quoted(text.replace("\n", "\r\n") if "\r\n" in old else text)
        if is_alone and not text.strip() and not self.quotes_are_text:
            return _quoted(text)  # other programs skip an empty line
        if self.separator == " " and len(text.split()) != 1:
            raise WouldLose(
                f"{old!r} becomes {text!r}, and between spaces a cell must be one word. Save the "
                "file with tabs between its columns."
            )
        if self.separator in "\t ":
            return _bare(text, old)
        if self.separator == NO_SEPARATOR:
            needs_quotes = "," in text and "," not in old
        else:
            needs_quotes = self.separator in text
        if needs_quotes or "\n" in text or "\r" in text or text.lstrip().startswith('"'):
            return _quoted(text)
        return text


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _bare(text: str, old: str) -> str:
    """Some programs read a TSV cell's quotes as text and others do not. Both read this alike."""
    if not text.isprintable():
        text = _BREAKS.sub(" ", text)
    if text.startswith('"') and not old.startswith('"'):
        return f" {text}"
    return text


def find_separator(lines: list[str], separators: str, known_names: set[str]) -> str | None:
    """The one in the header, or else the one that cuts most rows alike. None: one column."""
    lines = [line for line in lines if line.strip()]
    if not lines:
        return None
    shares = {separator: share_cut_alike(lines, separator) for separator in separators}
    for separator in sorted(separators, key=shares.__getitem__, reverse=True):
        # Below the first line, such words could also be a short text.
        top = lines[:5] if shares[separator] > 0.3 else lines[:1]
        if any(names_columns(line, separator, known_names) for line in top):
            return separator
    best = max(separators, key=shares.__getitem__)
    if shares[best] < 0.5 or key(lines[0].strip().strip('"')) in known_names:
        return None
    return best


def names_columns(line: str, separator: str, known_names: set[str]) -> bool:
    cells = [cell.strip().strip('"') for cell in line.split(separator)]
    # The line may be a whole document, whose sentences are slow to turn into keys.
    longest = 2 * max(map(len, known_names))
    names = (key(cell) for cell in cells if len(cell) <= longest)
    return len(cells) > 1 and not known_names.isdisjoint(names)


def share_cut_alike(lines: list[str], separator: str) -> float:
    """The share of the rows that have the most usual number of cells, of two or more."""
    dialect = Dialect(separator, quotes_are_text=separator in "\t ")
    try:
        widths = Counter(map(len, dialect.reader(lines, strict=False)))
    except csv.Error:
        return 0.0
    cut = [rows for width, rows in widths.items() if width > 1]
    return max(cut, default=0) / max(widths.total(), 1)


def dialect_of(separator: str, lines: Iterable[str]) -> Dialect:
    """Excel and pandas quote TSV cells, and other tools write quotes as they come.

    Only the whole file can tell which it is.
    """
    if separator != "\t":
        return Dialect(separator, quotes_are_text=separator == " ")
    lines_by_tabs: Counter[int] = Counter()

    def counted_lines() -> Iterator[str]:
        for line in lines:
            if line.strip():
                lines_by_tabs[line.count("\t")] += 1
                yield line

    try:
        rows = sum(1 for _ in Dialect("\t").reader(counted_lines()))
    except csv.Error:
        return Dialect("\t", quotes_are_text=True)
    # Two stray quotes can pair up across lines that are each a whole row.
    lines_are_rows = len(lines_by_tabs) == 1 and 0 not in lines_by_tabs
    return Dialect("\t", quotes_are_text=lines_are_rows and rows < lines_by_tabs.total())
