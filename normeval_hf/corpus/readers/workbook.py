"""Excel workbooks. openpyxl streams them; calamine's dense grid could be made huge by one cell."""

import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any

from normeval_hf.core.errors import InputError, cause
from normeval_hf.corpus.headings import key, known_names
from normeval_hf.corpus.labels import label_name
from normeval_hf.corpus.readers.grid import MAX_COLUMNS, Hints, Sheet, to_sheet
from normeval_hf.corpus.readers.header import filled

MAX_UNPACKED_BYTES = 1_000_000_000


def unpacked_size(path: Path) -> int:
    with _reading(path), zipfile.ZipFile(path) as archive:
        return sum(member.file_size for member in archive.infolist())


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"Cannot read {path} as an .xlsx workbook: {cause(error)}.") from error


@contextmanager
def open_sheets(path: Path) -> Iterator[dict[str, Any]]:
    import openpyxl

    if unpacked_size(path) > MAX_UNPACKED_BYTES:
        raise InputError(f"{path} unpacks to over the limit of 1 GB. Save it as CSV or Parquet.")
    with _reading(path), closing(openpyxl.load_workbook(path, True, data_only=True)) as book:
        yield {sheet.title: sheet for sheet in book.worksheets}


def cells_of(sheet: Any) -> Iterator[list[str]]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # the stated size is often wrong
    for row in sheet.iter_rows(values_only=True):
        if len(row) > MAX_COLUMNS:
            raise InputError(f"Sheet {sheet.title!r} is over the limit of {MAX_COLUMNS:,} columns.")
        yield [unescape(cell) if isinstance(cell, str) else label_name(cell) or "" for cell in row]


def first_sheet(path: Path) -> list[list[str]]:
    """Its rows that are not empty, with no header assumed."""
    with open_sheets(path) as sheets:
        return [row for row in cells_of(next(iter(sheets.values()))) if filled(row)]


def read_workbook(path: Path, hints: Hints) -> Sheet:
    name = hints.sheet
    with open_sheets(path) as sheets:
        chosen = _choose(sheets, name, known_names(hints.columns), path)
        rows = cells_of(sheets[chosen])
        head = list(islice(rows, 200))
        width = max(map(len, head), default=0)  # a sheet leaves out the empty cells that end a row
        head = [row + [""] * (width - len(row)) for row in head]
        sheet = to_sheet(chain(head, (row[:width] for row in rows)), path.name, hints)
    used = (f"Read the sheet {chosen!r} of {len(sheets)}.",) if len(sheets) > 1 and not name else ()
    return Sheet(sheet.table, used + sheet.notices, sheet.first_row, chosen)


def _choose(sheets: dict[str, Any], name: str | None, known: set[str], path: Path) -> str:
    listed = ", ".join(map(repr, sheets))
    if name is not None:
        for title in sheets:
            if key(title) == key(name):
                return title
        raise InputError(f"{path} has no sheet {name!r}. Its sheets: {listed}.")
    heads = {title: list(islice(cells_of(sheet), 30)) for title, sheet in sheets.items()}
    used = [title for title, head in heads.items() if any(map(filled, head))] or list(sheets)[:1]
    named = [title for title in used if known & {key(cell) for row in heads[title] for cell in row}]
    for candidates in (used, named):
        if len(candidates) == 1:
            return candidates[0]
    raise InputError(f"{path} has several sheets: {listed}. Choose one with --sheet.")
