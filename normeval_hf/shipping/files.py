"""`apply`: a file's copy in which the texts that `compare` scores are normalized."""

import codecs
import csv
import gzip
import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.compute as pc

from normeval_hf.core.errors import InputError, joined
from normeval_hf.core.escaping import without_new_formula
from normeval_hf.core.options import Options
from normeval_hf.core.writing import drafted
from normeval_hf.corpus.columns import joined_tables
from normeval_hf.corpus.headings import is_list, titled_texts
from normeval_hf.corpus.opening import open_file
from normeval_hf.corpus.readers.decoding import is_packed, suffix_of
from normeval_hf.corpus.readers.files import DOCUMENT_MARK
from normeval_hf.corpus.readers.lines import Lines
from normeval_hf.corpus.readers.table_file import Block, Edits, TableFile, WouldLose
from normeval_hf.corpus.reading import Reading, Sheet, reading_line
from normeval_hf.corpus.roles import DECIDING_ROWS, find_roles
from normeval_hf.corpus.table import from_sheet, has_a_word_on_each_line
from normeval_hf.normalizers.pipeline import Pipeline
from normeval_hf.normalizers.steps import TextStep
from normeval_hf.shipping.cells import CellNormalizer
from normeval_hf.shipping.labelled_lines import refuse_labelled_lines
from normeval_hf.shipping.text_check import TextCheck


class FitsOnlyCsv(WouldLose):
    """The file cannot be written back whole, but its values can be written as CSV."""


@dataclass(frozen=True)
class Applied:
    cells: int  # those with text, in the columns that were normalized
    changed: int
    notices: list[str]


def apply_to_file(
    pipeline: Pipeline, options: Options, source: Path, target: Path, reading: Reading
) -> Applied:
    """The target is written whole or not at all."""
    file = open_file(source, reading)
    as_csv = file.values_fit_csv and suffix_of(target) == ".csv"
    if suffix_of(target) != suffix_of(source) and not as_csv:
        raise InputError(
            f"The output has the input's format, so end its name in {suffix_of(source)!r}."
        )
    job = _Job(file, reading, pipeline, options)
    try:
        with _opened_for_writing(target) as output:
            if as_csv:
                _write_csv(job.edited_blocks(), output, with_header=file.format.header is not False)
            else:
                file.write(job.edited_blocks(), output)
    except WouldLose as loss:
        if not file.values_fit_csv:
            raise
        raise FitsOnlyCsv(
            f"{loss} To write only the table's values, name the output {target.stem}.csv."
        ) from loss
    notices = [*job.notices, *file.notices()]
    if as_csv:
        notices.append(f"{target.name} has only the values of the table in {source.name}.")
    return Applied(job.normalizer.cells, job.normalizer.changed, notices)


@contextmanager
def _opened_for_writing(target: Path) -> Iterator[Any]:
    with drafted(target) as draft:
        if is_packed(target):
            with gzip.GzipFile("", "wb", compresslevel=6, fileobj=draft) as packed:
                yield packed
        else:
            yield draft


class _Job:
    def __init__(
        self, file: TableFile, reading: Reading, pipeline: Pipeline, options: Options
    ) -> None:
        self._file = file
        self._reading = reading
        self.normalizer = CellNormalizer(pipeline, options)
        self._check = TextCheck(options)
        self._reads_texts = any(isinstance(step, TextStep) for step in pipeline.steps)
        self.notices: list[str] = []

    def edited_blocks(self) -> Iterator[tuple[Block, Edits]]:
        blocks = self._file.blocks()
        first_blocks = []  # which decide the columns' roles
        for block in blocks:
            first_blocks.append(block)
            if sum(first.table.num_rows for first in first_blocks) >= DECIDING_ROWS:
                break
        head = joined_tables([block.table for block in first_blocks])
        if not head.num_rows:
            raise InputError(f"{self._file.path} has no rows.")
        head = head.slice(0, DECIDING_ROWS)
        if isinstance(self._file, Lines) and self._reading.text_column != "text":
            refuse_labelled_lines(head["text"].to_pylist())
        columns = self._scored_columns(head)
        self._describe(head, columns)

        first_row = 0
        for block in chain(_handed_over(first_blocks), blocks):
            if block.table.num_columns > head.num_columns:  # JSON rows can bring new keys
                head = joined_tables([head, block.table.slice(0, 0)])
                if self._scored_columns(head) != columns:
                    raise InputError(
                        f"{self._file.path} has other keys after row {first_row:,}, which change "
                        "what its text is. Give all its rows the same keys."
                    )
            present = {
                role: name for role, name in columns.items() if name in block.table.schema.names
            }
            if "text" in present:
                self._check.add(titled_texts(block.table, present), first_row)
            edits = {
                name: self.normalizer.edits(
                    block.table, name, self._holds_text(block, name), first_row
                )
                for name in present.values()
            }
            yield block, edits
            first_row += block.table.num_rows
        self.notices += self._check.finish()

    def _holds_text(self, block: Block, column: str) -> Any:
        holds_text = self._file.holds_text(block, column)
        if self._file.format.separator not in (" ", "\t"):
            return holds_text
        is_word = pc.not_equal(block.table[column], DOCUMENT_MARK).to_numpy()
        return holds_text & is_word

    def _scored_columns(self, head: pa.Table) -> dict[str, str]:
        roles = find_roles(head, self._reading, self._file.names_by_role)
        roles.require_text(head)
        scored = ("title", "text", "queries")
        return {role: name for role, name in roles.columns.items() if role in scored}

    def _describe(self, head: pa.Table, columns: dict[str, str]) -> None:
        # The first rows alone may have no query, which would be an error.
        table = head.drop_columns(["queries"] if "queries" in columns else [])
        sheet = Sheet(table, self._file.format, names_by_role=self._file.names_by_role)
        corpus = from_sheet(sheet, "", self._reading)
        self.notices.append(reading_line(corpus.format, corpus.first_row()))
        if head.num_columns > 1:
            noun = "columns" if len(columns) > 1 else "column"
            self.notices.append(f"Normalized the {noun} {joined(map(repr, columns.values()))}.")
        text = columns["text"]
        by_line = corpus.lemmas is not None and has_a_word_on_each_line(head, text)
        if self._reads_texts and (by_line or is_list(head[text].type)):
            self.notices.append(
                "Each item was normalized on its own, so that it keeps its place. This normalizer "
                "reads whole texts, and may treat an item differently inside its sentence."
            )


def _handed_over(blocks: list[Block]) -> Iterator[Block]:
    """The list lets go of each block, so that its memory is freed after its turn."""
    while blocks:
        yield blocks.pop(0)


def _write_csv(edited: Iterable[tuple[Block, Edits]], output: BinaryIO, with_header: bool) -> None:
    output.write(codecs.BOM_UTF8)  # by which Excel knows the encoding
    for index, (block, edits) in enumerate(edited):
        columns = {name: block.table[name] for name in block.table.column_names}
        for name, cells in edits.items():
            columns[name] = pc.coalesce(cells, columns[name].cast(cells.type))
        rows = list(zip(*(cells.to_pylist() for cells in columns.values()), strict=True))
        if with_header and index == 0:
            rows.insert(0, tuple(columns))
        text = io.StringIO()
        csv.writer(text).writerows([without_new_formula("", cell) for cell in row] for row in rows)
        output.write(text.getvalue().encode())
