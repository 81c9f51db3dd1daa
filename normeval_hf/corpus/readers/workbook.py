"""Excel workbooks. openpyxl streams them; calamine's dense grid could be made huge by one cell."""

import warnings
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa

from normeval_hf.core.errors import InputError, detail
from normeval_hf.core.messages import Remedy
from normeval_hf.corpus.headings import key, known_names
from normeval_hf.corpus.labels import label_name
from normeval_hf.corpus.readers.grid import Grid, head_of, padded, without_empty_end
from normeval_hf.corpus.readers.header import filled
from normeval_hf.corpus.readers.table_file import Block, Edits, TableFile, check_size
from normeval_hf.corpus.reading import Format, Hints

MAX_UNPACKED_BYTES = 1_000_000_000
_SETTINGS = "xl/workbook.xml"
_BLOCK_CELLS = 200_000


class Workbook(TableFile):
    values_fit_csv = True

    def __init__(self, path: Path, hints: Hints) -> None:
        super().__init__(path)
        self._notices: list[str] = []
        # It stays open for `blocks`, because opening it reads all its strings.
        self._book = _opened(path)
        with _reading(path):
            sheets = {sheet.title: sheet for sheet in self._book.worksheets}
            self._sheet = sheets[_choose(sheets, hints, path)]
            head = head_of(_text_rows(self._sheet), hints)
        if len(sheets) > 1 and hints.sheet is None:
            self._notices.append(f"Read the sheet {self._sheet.title!r} of {len(sheets)}.")
        if _has_uncomputed_formulas(path, self._sheet._worksheet_path):
            self._notices.append(
                f"{path.name} was written by a program that does not compute formulas, so their "
                "cells may read as empty or 0. If you need them, open and save it in a spreadsheet."
            )
        # A sheet leaves out the empty cells that end a row. Notes beside the table are not read.
        width = max(map(len, head), default=0)
        self._grid = Grid([padded(row, width) for row in head], path.name, hints)
        self.format = Format(
            "an Excel workbook", sheet=self._sheet.title, header=self._grid.header_row
        )

    def blocks(self) -> Iterator[Block]:
        width, rows_read, cells_read = self._grid.width, 0, 0
        with closing(self._book):
            rows = islice(_value_rows(self._sheet), self._grid.rows_above, None)
            while True:
                with _reading(self.path):
                    values = list(islice(rows, _BLOCK_CELLS // width))
                if not values:
                    return
                rows_read, cells_read = rows_read + len(values), cells_read + sum(map(len, values))
                check_size(self.path, width, rows_read, cells_read)
                texts = [padded(_as_texts(row), width) for row in values]
                yield Block(self._grid.table(texts), values)

    def _joined(self, tables: list[pa.Table]) -> pa.Table:
        return without_empty_end(tables)

    def notices(self) -> list[str]:
        return self._notices + self._grid.notices()

    def holds_text(self, block: Block, column: str) -> np.ndarray:
        index = self._grid.names.index(column)
        return np.array([len(row) > index and isinstance(row[index], str) for row in block.raw])

    def write(self, edited: Iterable[tuple[Block, Edits]], output: BinaryIO) -> None:
        from normeval_hf.corpus.readers.workbook_copy import write_copy

        texts, first_row = {}, self._grid.rows_above + 1
        for block, edits in edited:
            for name, cells in edits.items():
                column = self._grid.names.index(name) + 1
                for row, text in enumerate(cells.to_pylist(), first_row):
                    if text is not None:
                        texts[row, column] = text
            first_row += block.table.num_rows
        has_formulas = write_copy(self.path, self._sheet._worksheet_path, texts, output)
        if has_formulas:
            self._notices.append(
                "Formulas keep their saved results. If one reads the text, recalculate it."
            )


def unpacked_size(path: Path) -> int:
    with _reading(path), zipfile.ZipFile(path) as archive:
        return sum(member.file_size for member in archive.infolist())


def sheet_titles(path: Path) -> list[str]:
    with closing(_opened(path)) as book:
        return [sheet.title for sheet in book.worksheets]


def first_sheet(path: Path) -> list[list[str]]:
    """Its rows that are not empty, with no header assumed."""
    with closing(_opened(path)) as book, _reading(path):
        return [row for row in _text_rows(book.worksheets[0]) if filled(row)]


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"Cannot read {path} as an .xlsx workbook.", detail(error)) from error


def _opened(path: Path) -> Any:
    import openpyxl

    if unpacked_size(path) > MAX_UNPACKED_BYTES:
        raise InputError(f"{path} unpacks to over the limit of 1 GB. Save it as CSV or Parquet.")
    with _reading(path):
        return openpyxl.load_workbook(path, read_only=True, data_only=True)


def _has_uncomputed_formulas(path: Path, sheet_part: str) -> bool:
    """openpyxl and XlsxWriter ask the spreadsheet to compute everything when it opens the file."""
    with _reading(path), zipfile.ZipFile(path) as archive:
        settings = archive.read(_SETTINGS) if _SETTINGS in archive.namelist() else b""
        return b'fullCalcOnLoad="1"' in settings and b"</f>" in archive.read(sheet_part)


def _value_rows(sheet: Any) -> Iterator[tuple[Any, ...]]:
    sheet.reset_dimensions()  # the stated size is often wrong
    for row in sheet.iter_rows(values_only=True):
        check_size(f"Sheet {sheet.title!r}", len(row))
        yield row


def _text_rows(sheet: Any) -> Iterator[list[str]]:
    return map(_as_texts, _value_rows(sheet))


def _as_texts(values: Iterable[Any]) -> list[str]:
    from openpyxl.utils.escape import unescape

    return [unescape(cell) if isinstance(cell, str) else label_name(cell) or "" for cell in values]


def _choose(sheets: dict[str, Any], hints: Hints, path: Path) -> str:
    listed = ", ".join(map(repr, sheets))
    if hints.sheet is not None:
        for title in sheets:
            if key(title) == key(hints.sheet):
                return title
        raise InputError(f"{path} has no sheet {hints.sheet!r}. Its sheets: {listed}.")
    known = known_names(hints.names)
    heads = {title: list(islice(_text_rows(sheet), 30)) for title, sheet in sheets.items()}
    used = [title for title, head in heads.items() if any(map(filled, head))] or list(sheets)[:1]
    named = [title for title in used if known & {key(cell) for row in heads[title] for cell in row}]
    for candidates in (used, named):
        if len(candidates) == 1:
            return candidates[0]
    raise InputError(
        f"{path} has several sheets: {listed}.", Remedy("Choose one with {option}.", "sheet")
    )
