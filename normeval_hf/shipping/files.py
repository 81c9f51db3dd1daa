"""Rewriting the text column of a file, a block of rows at a time."""

import gzip
import io
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO, TextIO

import pyarrow as pa
import pyarrow.compute as pc

from normeval_hf.core.errors import InputError, cause
from normeval_hf.core.escaping import without_new_formula
from normeval_hf.core.options import Options
from normeval_hf.core.writing import drafted, overwrites
from normeval_hf.corpus.headings import texts_of
from normeval_hf.corpus.readers import delimited, workbook
from normeval_hf.corpus.readers.decoding import open_text, suffix_of
from normeval_hf.corpus.readers.files import check_file, is_delimited
from normeval_hf.corpus.readers.grid import Hints, fitted, to_sheet
from normeval_hf.corpus.readers.json_lines import parse_json, to_column
from normeval_hf.corpus.readers.quotes import check_quotes
from normeval_hf.corpus.table import Reading, roles_of
from normeval_hf.normalizers.pipeline import Pipeline
from normeval_hf.normalizers.runner import Runner

_BLOCK_ROWS, _BLOCK_CHARACTERS, _HEAD = 100_000, 16_000_000, 1100


class _Job:
    def __init__(
        self, pipeline: Pipeline, options: Options, source: Path, reading: Reading
    ) -> None:
        self._pipeline, self.source, self.reading = pipeline, source, reading
        self.hints = Hints(tuple(reading.columns().values()), reading.header, reading.sheet)
        self.rows, self.notices = 0, list[str]()
        self._runner = Runner(options)

    def column(self, table: pa.Table) -> str:
        name = roles_of(table, self.reading)["text"]
        self.notices += [f"Normalized the column {name!r}."] * (table.num_columns > 1)
        return name

    def run(self, texts: Any) -> pa.ChunkedArray:
        if isinstance(texts, list):
            texts = pa.chunked_array([texts], pa.large_string())
        self._runner.go_to(self.rows)
        self.rows += len(texts)
        return self._runner.run(self._pipeline, texts)


def apply_to_file(
    pipeline: Pipeline, options: Options, source: Path, target: Path, reading: Reading
) -> tuple[int, list[str]]:
    """The number of rows, and notices. The target has the source's format."""
    job, suffix = _Job(pipeline, options, source, reading), suffix_of(source)
    check_file(source, job.hints)
    if overwrites(target, [source]):
        raise InputError(f"{target} is the input. Write the output under another name.")
    if suffix in (".conllu", ".xlsm"):
        raise InputError(f"A {suffix} file cannot be written back. Save its text as CSV or .xlsx.")
    if suffix_of(target) != suffix:
        raise InputError(f"The output has the input's format, so end its name in {suffix!r}.")
    write = {".parquet": _parquet, ".xlsx": _workbook}.get(suffix, _text)
    with drafted(target) as file:
        packed = target.suffix.lower() == ".gz"
        with gzip.GzipFile("", "wb", 6, file) if packed else nullcontext(file) as output:
            write(job, output)  # type: ignore[arg-type]
    return job.rows, job.notices


def _blocks(rows: Iterable[Any], size: Callable[[Any], int]) -> Iterator[list[Any]]:
    rows, count = iter(rows), 100
    while block := list(islice(rows, count)):
        yield block
        usual = sum(map(size, block[:1000])) / len(block[:1000]) + 1
        count = max(1, min(_BLOCK_ROWS, 10 * count, int(_BLOCK_CHARACTERS / usual)))


@contextmanager
def _like(source: TextIO, output: BinaryIO, path: Path) -> Iterator[tuple[TextIO, str]]:
    """The source's line ending, and the byte-order mark by which Excel knows an encoding."""
    marked = source.buffer.read(3) == b"\xef\xbb\xbf" or source.encoding == "cp1252"
    source.seek(0)
    source.readline()
    ending = source.newlines if isinstance(source.newlines, str) else "\n"
    source.seek(0)
    encoding = "utf-16" if "16" in source.encoding else "utf-8-sig" if marked else "utf-8"
    text = io.TextIOWrapper(output, "utf-8" if "json" in suffix_of(path) else encoding, newline="")
    try:
        yield text, ending
    finally:
        text.detach()


def _text(job: _Job, output: BinaryIO) -> None:
    with open_text(job.source) as source, _like(source, output, job.source) as (text, ending):
        if suffix_of(job.source) in (".json", ".jsonl", ".ndjson"):
            _json(job, source, text)
        elif is_delimited(source, job.source, job.hints):
            _delimited(job, source, text, ending)
        else:
            for lines in _blocks((line.removesuffix("\n") for line in source), len):
                done = pc.replace_substring_regex(job.run(lines), "[\r\n]+", " ")
                text.write(ending.join(done.to_pylist()) + ending)


def _delimited(job: _Job, source: TextIO, output: TextIO, ending: str) -> None:
    separator = delimited.separator_of(source, job.source, job.hints.columns)
    head = list(islice(delimited.read_cells(source, job.source, separator), _HEAD))
    sheet = to_sheet(head, job.source.name, job.hints)
    at, width = sheet.table.column_names.index(job.column(sheet.table)), sheet.table.num_columns
    job.notices += sheet.notices
    rows, write = delimited.copier(source, job.source, separator, output, ending)
    write(islice(rows, sheet.first_row))
    for block in _blocks(rows, lambda row: sum(map(len, row))):
        _check_rows(job, block, width, separator or ",", sheet.first_row + job.rows + 1)
        done = job.run([row[at] if len(row) > at else "" for row in block]).to_pylist()
        for row, text in zip(block, done, strict=True):
            if len(row) > at:
                row[at] = without_new_formula(row[at], text) if text[:1] in "=+-@" else text
        write(block)


def _check_rows(job: _Job, block: list[list[str]], width: int, separator: str, first: int) -> None:
    """As when the file is scored."""
    if max(map(len, block)) > width or any("\n" in "".join(row) for row in block):
        rows = list(fitted(block, width, job.source.name, first))
        columns = [pa.array(column, pa.large_string()) for column in zip(*rows, strict=True)]
        if columns:
            table = pa.table(columns, list(map(str, range(width))))
            check_quotes(table, separator, job.source.name, job.rows)


def _json(job: _Job, source: TextIO, output: TextIO) -> None:
    whole = source.read(1000).lstrip().startswith("[")
    source.seek(0)
    place = str(job.source)
    lines = (parse_json(t, f"{place}, line {n},") for n, t in enumerate(source, 1) if t.strip())
    records = iter(parse_json(source.read(), place) if whole else lines)
    head = list(islice(records, _HEAD))
    as_rows = [one if isinstance(one, dict) else {"text": one} for one in head]
    names = dict.fromkeys(name for one in as_rows for name in one)
    if not names:
        raise InputError(f"{place} has no rows.")
    name = job.column(pa.table({n: to_column([one.get(n) for one in as_rows]) for n in names}))
    opening, between, closing = ("[\n", ",\n", "\n]\n") if whole else ("", "\n", "\n")
    for block in _blocks(chain(head, records), lambda record: len(str(record))):
        cells = [one.get(name) if isinstance(one, dict) else one for one in block]
        done = map(_like_cell, cells, job.run(list(map(_as_text, cells))).to_pylist())
        mended = (
            (one | {name: cell} if name in one else one) if isinstance(one, dict) else cell
            for one, cell in zip(block, done, strict=True)
        )
        output.write(opening + between.join(json.dumps(one, ensure_ascii=False) for one in mended))
        opening = between
    output.write(closing)


def _as_text(cell: Any) -> str:
    return (
        " ".join(map(str, cell))
        if isinstance(cell, list)
        else cell
        if isinstance(cell, str)
        else ""
    )


def _like_cell(cell: Any, text: str) -> Any:
    """A list of words stays a list, and what is not text stays as it is."""
    return text.split() if isinstance(cell, list) else text if isinstance(cell, str) else cell


def _parquet(job: _Job, output: BinaryIO) -> None:
    from pyarrow import parquet

    try:
        file, name = parquet.ParquetFile(job.source), None
        with parquet.ParquetWriter(output, file.schema_arrow) as writer:
            for batch in file.iter_batches(_BLOCK_ROWS // 5):
                table = pa.table(batch)
                name = name or job.column(table)
                done, field = job.run(texts_of(table, name)), table.schema.field(name)
                done = pc.if_else(pc.is_null(table[name]), None, done)
                done = pc.utf8_split_whitespace(done) if pa.types.is_nested(field.type) else done
                at = table.column_names.index(name)
                writer.write_table(table.set_column(at, field, done.cast(field.type)))
    except pa.ArrowException as error:
        raise InputError(f"Cannot rewrite {job.source} as Parquet: {cause(error)}.") from error


def _workbook(job: _Job, output: BinaryIO) -> None:
    """Held whole, so that the other sheets, the formulas and the styles stay."""
    import openpyxl
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    sheet, book = workbook.read_workbook(job.source, job.hints), openpyxl.load_workbook(job.source)
    name = job.column(sheet.table)
    job.notices += sheet.notices
    column, before = sheet.table.column_names.index(name) + 1, texts_of(sheet.table, name)
    rows = zip(before.to_pylist(), job.run(before).to_pylist(), strict=True)
    for row, (old, new) in enumerate(rows, sheet.first_row + 1):
        if new != old:
            cell = book[sheet.title].cell(row, column)
            cell.value = ILLEGAL_CHARACTERS_RE.sub(lambda sign: f"_x{ord(sign[0]):04X}_", new)
            cell.data_type = "s"  # never a formula
    book.save(output)
