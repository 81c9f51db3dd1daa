"""Any supported file as a table, by its suffix."""

import re
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import TextIO

import pyarrow as pa

from normeval_hf.core.errors import InputError, cause
from normeval_hf.corpus.headings import key, known_names
from normeval_hf.corpus.readers.conllu import read_sentences
from normeval_hf.corpus.readers.decoding import open_text
from normeval_hf.corpus.readers.delimited import read_cells
from normeval_hf.corpus.readers.grid import Sheet, to_sheet
from normeval_hf.corpus.readers.json_lines import read_json_table
from normeval_hf.corpus.readers.workbook import read_workbook

SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl", ".json", ".parquet", ".conllu", ".txt")
_UNREAD = ".xls .ods .numbers .doc .docx .pdf .zip .gz .bz2 .xz .arrow"


def read_table(
    path: Path, sheet: str | None = None, wanted: Sequence[str] = (), most_rows: int | None = None
) -> Sheet:
    """`wanted` are columns that the user named, which help to find the header.

    With `most_rows`, reading may stop once the table is known to be longer than that.
    """
    enough = most_rows and most_rows + 100  # with room for title rows
    if not path.is_file():
        raise InputError(
            f"There is no file {path}." if not path.exists() else f"{path} is not a file."
        )
    suffix = path.suffix.lower()
    if sheet is not None and suffix not in (".xlsx", ".xlsm"):
        raise InputError(f"sheet is for .xlsx workbooks, and {path} is not one.")
    if suffix in _UNREAD.split():
        raise InputError(
            f"{suffix} files are not read. Save {path.name} as: {', '.join(SUFFIXES)}."
        )
    if suffix in (".xlsx", ".xlsm"):
        return read_workbook(path, sheet, wanted, enough)
    found = Sheet(_read_parquet(path)) if suffix == ".parquet" else _read_text(path, wanted, enough)
    if not found.table.num_rows:
        raise InputError(f"{path} has no rows.")
    return found


def _read_text(path: Path, wanted: Sequence[str], enough: int | None) -> Sheet:
    with open_text(path) as file:
        match path.suffix.lower():
            case ".jsonl" | ".ndjson" | ".json":
                found = Sheet(read_json_table(file, path))
            case ".conllu":
                found = Sheet(pa.Table.from_pylist(list(read_sentences(file, path))))
            case suffix if suffix in (".csv", ".tsv", ".tab") or _has_header(file, wanted):
                found = to_sheet(islice(read_cells(file, path, wanted), enough), path.name, wanted)
            case _:
                found = Sheet(_read_lines(file))
        if file.encoding != "cp1252":
            return found
    notice = f"Read {path.name} as Windows-1252. If it is not Western text, save it as UTF-8."
    return Sheet(found.table, (*found.notices, notice))


def _has_header(file: TextIO, wanted: Sequence[str]) -> bool:
    """A table under another suffix, such as Excel's "Unicode Text". Prose has spaces."""
    line = file.readline(10_000).strip()
    file.seek(0)
    cells = re.split("\t" if " " in line else "[\t,;]", line.replace('"', ""))
    return len(cells) > 1 and not known_names(wanted).isdisjoint(map(key, cells))


def _read_lines(file: TextIO) -> pa.Table:
    """Only CR and LF end a line, so that parallel files stay aligned."""
    blocks = []
    while text := file.read(4_000_000) + file.readline():
        blocks.append(pa.array(text.removesuffix("\n").split("\n"), pa.large_string()))
    return pa.table({"text": pa.chunked_array(blocks, pa.large_string())})


def _read_parquet(path: Path) -> pa.Table:
    from pyarrow import parquet

    try:
        return parquet.ParquetFile(path).read()
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"Cannot read {path} as Parquet: {cause(error)}.") from error
