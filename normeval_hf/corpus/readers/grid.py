"""From the cells of a sheet or a CSV file to named columns."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice
from operator import itemgetter

import numpy as np
import pyarrow as pa

from normeval_hf.core.errors import InputError, counted
from normeval_hf.core.messages import Message, Remedy
from normeval_hf.corpus.columns import has_text, joined_tables
from normeval_hf.corpus.headings import known_names
from normeval_hf.corpus.readers.header import Row, Start, filled, find_start
from normeval_hf.corpus.readers.table_file import check_size, distinct_names
from normeval_hf.corpus.reading import Hints

HEAD_ROWS = 200  # these decide where the table starts and how wide it is


def head_of(rows: Iterable[Row], hints: Hints) -> list[Row]:
    return list(islice(rows, HEAD_ROWS + int(hints.header or 0)))


def padded(row: Row, width: int) -> Row:
    """Cut to that width, or filled up with empty cells."""
    return (*row[:width], *[""] * (width - len(row)))


class Grid:
    def __init__(self, head: list[Row], source: str, hints: Hints) -> None:
        self._source, self._head = source, head
        self._start = _start(head, source, hints)
        self._header = tuple(head[self._start.row]) if self._start.is_header else None
        self.rows_above = self._start.row + self._start.is_header  # titles and the header
        widths = Counter(len(row) for row in head[self._start.row :] if filled(row))
        self.width = len(self._header) if self._header else widths.most_common(1)[0][0]
        names = list(self._header or [""] * self.width)
        if self._header and _has_row_names(head[self.rows_above :], self.width):
            names.insert(0, "")
            self.width += 1
        check_size(source, self.width)
        self.names = distinct_names(names)
        self._rows = self._cells = 0
        self._short_rows: list[int] = []
        self._repeated_headers: list[int] = []

    @property
    def header_row(self) -> int | bool:
        return self._start.row + 1 if self._header else False

    def table(self, rows: list[Row]) -> pa.Table:
        """The next rows of data, as tuples. Empty ones stay, so that rows keep their numbers."""
        first_number = self.rows_above + self._rows + 1
        self._rows += len(rows)
        self._cells += sum(map(len, rows))
        check_size(self._source, self.width, self._rows, self._cells)
        if set(map(len, rows)) != {self.width} or self._header in rows:
            rows = [self._fitted(row, number) for number, row in enumerate(rows, first_number)]
        columns = (list(map(itemgetter(index), rows)) for index in range(self.width))
        return pa.table([pa.array(cells, pa.large_string()) for cells in columns], self.names)

    def _fitted(self, row: Row, number: int) -> Row:
        if row == self._header and self.width > 1:  # as when files are joined end to end
            self._repeated_headers.append(number)
            return [""] * self.width
        if filled(row[self.width :]):
            raise InputError(
                f"{self._source}: row {number} has {len(row)} cells, and the table has "
                f"{counted(self.width, 'column')}. Put quotes around a text that holds the "
                "separator."
            )
        if len(row) < self.width and filled(row):
            self._short_rows.append(number)
        return padded(row, self.width)

    def notices(self) -> list[str]:
        notices, start, source = [], self._start, self._source
        if titles := sum(1 for row in self._head[: start.row] if filled(row)):
            notices.append(f"Skipped {counted(titles, 'title row')} above the table in {source}.")
        first = ", ".join(self._head[start.row]).strip(", ")[:40]
        if start.is_guess and start.is_header:
            notices.append(
                Message(
                    f"Guessed that {first!r} is the header of {source}.",
                    Remedy("If it is data, say so with {option}.", "header", False),
                    Remedy("If another row is the header, give its number to {option}.", "header"),
                )
            )
        elif start.is_guess:
            notices.append(
                Message(
                    f"{source} seems to have no header, so its columns are named 1, 2, …",
                    Remedy("If its first row is one, say so with {option}.", "header", True),
                )
            )
        if repeats := self._repeated_headers:
            notices.append(
                f"{source} repeats its header in {counted(len(repeats), 'row')}, first in row "
                f"{repeats[0]}. Such a row counts as empty."
            )
        if short := self._short_rows:
            notices.append(
                f"{source} has {counted(len(short), 'row')} with fewer than {self.width} cells, "
                f"first in row {short[0]}. The missing cells count as empty."
            )
        return notices


def _start(head: list[Row], source: str, hints: Hints) -> Start:
    if not any(map(filled, head)):
        raise InputError(f"{source} has no rows.")
    if hints.header is None or isinstance(hints.header, bool):
        return find_start(head, known_names(hints.names), hints.header)
    if hints.header > len(head) or not filled(head[hints.header - 1]):
        raise InputError(f"Row {hints.header} of {source} is empty, so it cannot be the header.")
    return Start(hints.header - 1, is_header=True, is_guess=False)


def _has_row_names(rows: list[Row], names: int) -> bool:
    """R numbers the rows in a first column, and leaves that column out of the header."""
    rows = list(filter(filled, rows))
    return bool(rows) and all(len(row) == names + 1 and row[0].isdecimal() for row in rows)


def without_empty_end(tables: list[pa.Table]) -> pa.Table:
    """The tables as one. Spreadsheets often save empty rows below the data."""
    for index in reversed(range(len(tables))):
        last = tables[index]
        used = np.flatnonzero(np.any([has_text(column) for column in last.columns], axis=0))
        if len(used):
            return joined_tables([*tables[:index], last.slice(0, used[-1] + 1)])
    return pa.table({})
