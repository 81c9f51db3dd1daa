"""Any supported file as a table, by its suffix."""

import re
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import pyarrow as pa

from normeval_hf.errors import InputError, cause
from normeval_hf.files.columns import key, known_names
from normeval_hf.files.conllu import read_sentences
from normeval_hf.files.decoding import encoding_of, open_text
from normeval_hf.files.delimited import read_cells
from normeval_hf.files.grid import Sheet, to_sheet
from normeval_hf.files.json_lines import read_json_table
from normeval_hf.files.workbook import read_workbook

SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl", ".json", ".parquet", ".conllu", ".txt")
_UNREAD = (
    ".xls",
    ".ods",
    ".numbers",
    ".doc",
    ".docx",
    ".pdf",
    ".zip",
    ".gz",
    ".bz2",
    ".xz",
    ".arrow",
)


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
    if suffix in _UNREAD:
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
    match path.suffix.lower():
        case ".jsonl" | ".ndjson" | ".json":
            found = Sheet(read_json_table(path))
        case ".conllu":
            found = Sheet(pa.Table.from_pylist(list(read_sentences(path))))
        case suffix if suffix in (".csv", ".tsv", ".tab") or _has_header(path, wanted):
            found = to_sheet(islice(read_cells(path, wanted), enough), path.name, wanted)
        case _:
            found = Sheet(_read_lines(path))
    if encoding_of(path) == "cp1252":
        notice = f"Read {path.name} as Windows-1252. If it is not Western text, save it as UTF-8."
        return Sheet(found.table, (*found.notices, notice))
    return found


def _has_header(path: Path, wanted: Sequence[str]) -> bool:
    """A table under another suffix, such as Excel's "Unicode Text". Prose has spaces."""
    with open_text(path) as file:
        line = file.readline(10_000).strip()
    cells = re.split("\t" if " " in line else "[\t,;]", line.replace('"', ""))
    return len(cells) > 1 and not known_names(wanted).isdisjoint(map(key, cells))


def _read_lines(path: Path) -> pa.Table:
    """Only CR and LF end a line, so that parallel files stay aligned."""
    blocks = []
    with open_text(path) as file:
        while text := file.read(4_000_000) + file.readline():
            blocks.append(pa.array(text.removesuffix("\n").split("\n"), pa.large_string()))
    return pa.table({"text": pa.chunked_array(blocks, pa.large_string())})


def _read_parquet(path: Path) -> pa.Table:
    from pyarrow import parquet

    try:
        return parquet.ParquetFile(path).read()
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"Cannot read {path} as Parquet: {cause(error)}.") from error
