"""Any supported file as a table, by its suffix."""

import re
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryDirectory
from typing import TextIO

import pyarrow as pa

from normeval_hf.core.errors import InputError, cause
from normeval_hf.corpus.headings import key, known_names
from normeval_hf.corpus.readers.conllu import read_sentences
from normeval_hf.corpus.readers.decoding import open_text, suffix_of
from normeval_hf.corpus.readers.delimited import read_cells, separator_of
from normeval_hf.corpus.readers.grid import Hints, Sheet, to_sheet
from normeval_hf.corpus.readers.json_lines import read_json_table
from normeval_hf.corpus.readers.quotes import check_quotes
from normeval_hf.corpus.readers.workbook import read_workbook

SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl", ".json", ".parquet", ".conllu", ".txt")
TABLE_SUFFIXES = (*SUFFIXES[:-1], ".tab", ".xlsm", ".ndjson")
_STARTS = {
    rb'\s*(\{\s*"|\[\s*[{"])': ".jsonl",
    rb"# (newdoc|sent_id|text =|global)": ".conllu",
    rb"\x1f\x8b": ".gz",
    rb"PAR1\x15": ".parquet",
    rb"PK\x03\x04": ".xlsx",
}
_UNREAD = ".xls .ods .numbers .doc .docx .pdf .zip .bz2 .xz .zst .tar .tgz .arrow .png .jpg"


def read_table(path: Path, hints: Hints = Hints()) -> Sheet:  # noqa: B008 (it is frozen)
    if str(path) == "-" or path.is_fifo():
        return _read_stream(path, hints)
    check_file(path, hints)
    if suffix_of(path) in (".xlsx", ".xlsm"):
        return read_workbook(path, hints)
    found = Sheet(_read_parquet(path)) if suffix_of(path) == ".parquet" else _read_text(path, hints)
    if not found.table.num_rows:
        raise InputError(f"{path} has no rows.")
    return found


def check_file(path: Path, hints: Hints) -> None:
    if not path.is_file():
        raise InputError(f"{path} is not a file." if path.exists() else f"There is no file {path}.")
    suffix = suffix_of(path)
    if hints.sheet is not None and suffix not in (".xlsx", ".xlsm"):
        raise InputError(f"sheet is for .xlsx workbooks, and {path} is not one.")
    if hints.header is not None and suffix in (".parquet", ".json", ".jsonl", ".ndjson", ".conllu"):
        raise InputError(f"header does not apply to a {suffix} file.")
    if suffix in _UNREAD.split():
        raise InputError(
            f"{suffix} files are not read. Save {path.name} as: {', '.join(SUFFIXES)}."
        )


def is_delimited(file: TextIO, path: Path, hints: Hints) -> bool:
    headed = _has_header(file, hints.columns) if hints.header is None else hints.header
    return suffix_of(path) in TABLE_SUFFIXES or headed or any(map(str.isdigit, hints.columns))


def _read_stream(path: Path, hints: Hints) -> Sheet:
    """Kept in a file, since the readers look ahead. Its first bytes stand for a suffix."""
    with (
        TemporaryDirectory() as folder,
        nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb") as stream,
    ):
        head = stream.read(100)
        suffix = next((end for start, end in _STARTS.items() if re.match(start, head)), "")
        copy = Path(folder, f"input{suffix}")
        with copy.open("wb") as file:
            file.write(head)
            copyfileobj(stream, file)
        try:
            return read_table(copy, hints)
        except InputError as error:
            raise InputError(str(error).replace(str(copy), "The input")) from None


def _read_text(path: Path, hints: Hints) -> Sheet:
    with open_text(path) as file:
        match suffix_of(path):
            case ".jsonl" | ".ndjson" | ".json":
                found = Sheet(read_json_table(file, path))
            case ".conllu":
                found = Sheet(pa.Table.from_pylist(list(read_sentences(file, path))))
            case _ if is_delimited(file, path, hints):
                separator = separator_of(file, path, hints.columns)
                found = to_sheet(read_cells(file, path, separator), path.name, hints)
                notices = check_quotes(found.table, separator or ",", path.name)
                found = Sheet(found.table, (*found.notices, *notices))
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
