"""CSV and TSV. The writer puts each new cell into the very text that was read."""

import csv
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, pairwise
from pathlib import Path
from typing import TextIO

import pyarrow as pa

from normeval_hf.core.errors import InputError, counted
from normeval_hf.corpus.readers.dialect import Dialect, dialect_of
from normeval_hf.corpus.readers.grid import HEAD_ROWS, Grid, head_of, without_empty_end
from normeval_hf.corpus.readers.header import Column, Row
from normeval_hf.corpus.readers.table_file import BLOCK_CHARACTERS, Block, Edits, TextFile
from normeval_hf.corpus.reading import Format, Hints


@dataclass(frozen=True)
class _Records:
    rows: list[Row]
    texts: list[str]  # each row as it is written
    long: dict[int, list[str]]  # by index, the lines of each row that has several


class Delimited(TextFile):
    def __init__(self, path: Path, hints: Hints, separator: str) -> None:
        super().__init__(path, hints)
        with self._opened() as file:
            self._dialect = dialect_of(separator, file)
        with self._opened() as file:
            head = head_of(read_rows(file, self._dialect, path), hints)
        self._grid = Grid(head, path.name, hints)
        self.column_names = self._grid.names
        self._lines_by_long_row: dict[int, int] = {}
        self.format = Format(
            {"\t": "TSV", " ": "a table"}.get(separator, "CSV"),
            self.encoding.name,
            separator=separator if self._grid.width > 1 else None,
            header=self._grid.header_row,
        )

    def blocks(self) -> Iterator[Block]:
        with self._opened() as file:
            above: list[str] = []
            reader = self._dialect.reader(_noted(file, above))
            for _ in range(self._grid.rows_above):
                next(reader)
            first_number = self._grid.rows_above + 1
            for records in self._records(file, lines_before=len(above)):
                self._check_quotes(records, first_number)
                yield Block(self._grid.table(records.rows), ("".join(above), records.texts))
                above, first_number = [], first_number + len(records.rows)

    def _records(self, file: TextIO, lines_before: int) -> Iterator[_Records]:
        while lines := file.readlines(BLOCK_CHARACTERS):
            more: list[str] = []  # the rest of the quoted cell in which the block may end
            reader = self._dialect.reader(chain(lines, _noted(file, more)))
            rows: list[Row] = []
            ends, last_line = [0], len(lines)
            try:
                for row in reader:
                    rows.append(tuple(row))  # so many lists would keep the collector busy
                    ends.append(reader.line_num)
                    if reader.line_num >= last_line:
                        break
            except csv.Error as error:
                raise _unreadable(self.path, lines_before + ends[-1] + 1, error) from None
            lines_before += ends[-1]
            yield _with_texts(rows, lines + more, ends)

    def _check_quotes(self, records: _Records, first_number: int) -> None:
        """Two stray quotes make valid CSV, in which the rows between them are one cell."""
        if not records.long:
            return
        columns = [Column(records.rows[:HEAD_ROWS], index) for index in range(self._grid.width)]
        quotes_often = sum('"' in text for text in records.texts) > len(records.long)
        for index, lines in records.long.items():
            self._lines_by_long_row[first_number + index] = len(lines)
            cut = [line.split(self._dialect.separator) for line in lines if line.strip()]
            if len(cut) > (2 if quotes_often else 1) and _are_rows(cut, columns):
                raise InputError(
                    f"{self.path.name}: a stray quote in row {first_number + index}, at "
                    f"{lines[0].strip()[:40]!r}, runs on over {len(lines)} lines that look like "
                    "rows. Remove it; or put the cell in quotes, and write each quote inside it "
                    "twice."
                )

    def _joined(self, tables: list[pa.Table]) -> pa.Table:
        return without_empty_end(tables)

    def notices(self) -> list[str]:
        notices = self._grid.notices()
        if long := self._lines_by_long_row:
            longest = max(long, key=long.__getitem__)
            notices.append(
                f"{self.path.name} has {counted(len(long), 'row')} with a quoted cell of several "
                f"lines; the longest, row {longest}, has {long[longest]} lines. If they are rows, "
                "remove the quote that opens them."
            )
        return notices

    def _edited_text(self, block: Block, edits: Edits) -> str:
        above, records = block.raw[0], list(block.raw[1])
        written, is_alone = self._dialect.written, self._grid.width == 1
        for name, cells in edits.items():
            find_cell = self._dialect.cell_pattern(self.column_names.index(name)).match
            for index, text in enumerate(cells.to_pylist()):
                if text is not None:
                    record = records[index]
                    old = find_cell(record)
                    assert old is not None
                    start, stop = old.span(1)
                    records[index] = (
                        record[:start] + written(text, old[1], is_alone) + record[stop:]
                    )
        return above + "".join(records)


def read_rows(lines: Iterable[str], dialect: Dialect, path: Path) -> Iterator[list[str]]:
    reader, lines_read = dialect.reader(lines), 0
    try:
        for row in reader:
            lines_read = reader.line_num
            yield row
    except csv.Error as error:
        raise _unreadable(path, lines_read + 1, error) from None


def _noted(file: TextIO, seen: list[str]) -> Iterator[str]:
    while line := file.readline():
        seen.append(line)
        yield line


def _unreadable(path: Path, line: int, error: csv.Error) -> InputError:
    return InputError(
        f"{path}: the row that starts on line {line} has a stray quote or is too long ({error}). "
        "Inside a quoted cell, write a quote twice."
    )


def _with_texts(rows: list[Row], lines: list[str], ends: list[int]) -> _Records:
    """`ends` has the number of lines that had been read before each row, and after the last."""
    if len(rows) == len(lines):
        return _Records(rows, lines, {})
    texts, long = [], {}
    for index, (start, stop) in enumerate(pairwise(ends)):
        if stop - start == 1:
            texts.append(lines[start])
        else:
            long[index] = lines[start:stop]
            texts.append("".join(long[index]))
            rows[index] = tuple(cell.replace("\r\n", "\n") for cell in rows[index])
    return _Records(rows, texts, long)


def _are_rows(lines: list[list[str]], columns: list[Column]) -> bool:
    """Whether each line has the table's cells, with a label or a number where the table has one."""
    if len(columns) < 2 or any(len(cells) != len(columns) for cells in lines):
        return False
    for index, column in enumerate(columns):
        fits = column.has if column.has_classes else column.could_have
        if all(fits(cells[index].strip()) for cells in lines):
            return True
    return False
