"""Parquet. The writer keeps the types, the compression and the footer's entries."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import parquet

from normeval_hf.core.errors import InputError, detail
from normeval_hf.corpus.readers.table_file import (
    BLOCK_CHARACTERS,
    Block,
    Edits,
    TableFile,
    WouldLose,
    check_size,
    distinct_names,
)
from normeval_hf.corpus.reading import Format

_MOST_BLOCK_ROWS = 100_000


class Parquet(TableFile):
    format = Format("Parquet")

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        with self._reading():
            with parquet.ParquetFile(path) as file:
                self._metadata = file.metadata
                check_size(path, len(file.schema_arrow))
            self._int96_unit = self._exact_int96_unit()
            with self._opened(self._int96_unit) as file:
                self._schema = file.schema_arrow
            self._names = distinct_names(self._schema.names)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (pa.ArrowException, OSError, UnicodeError) as error:
            raise InputError(f"Cannot read {self.path} as Parquet.", detail(error)) from error

    def _opened(self, int96_unit: str | None) -> Any:
        return parquet.ParquetFile(self.path, coerce_int96_timestamp_unit=int96_unit)

    def _int96_columns(self) -> list[str]:
        return [leaf.path for leaf in self._metadata.schema if leaf.physical_type == "INT96"]

    def _exact_int96_unit(self) -> str | None:
        """INT96 times have nanoseconds in any year, and Arrow's have only one or the other."""
        columns = self._int96_columns()
        if not columns:
            return "ns"
        with self._opened("ns") as in_nanoseconds, self._opened("us") as in_microseconds:
            fine, wide = in_nanoseconds.read(columns), in_microseconds.read(columns)
        if wide.cast(fine.schema, safe=False).equals(fine):  # which overflow alike
            return "us"
        if fine.cast(wide.schema, safe=False).equals(wide):
            return "ns"
        return None

    def blocks(self) -> Iterator[Block]:
        groups = map(self._metadata.row_group, range(self._metadata.num_row_groups))
        row_bytes = sum(group.total_byte_size for group in groups) / (self._metadata.num_rows or 1)
        rows = max(1, min(_MOST_BLOCK_ROWS, int(BLOCK_CHARACTERS / max(row_bytes, 1))))
        with self._reading(), self._opened(self._int96_unit) as file:
            # Arrow cannot read a nested dictionary in a batch that spans two row groups.
            for group in range(file.num_row_groups):
                for batch in file.iter_batches(rows, row_groups=[group]):
                    yield Block(
                        pa.table(batch.columns, self._names, metadata=self._schema.metadata)
                    )

    def write(self, edited: Iterable[tuple[Block, Edits]], output: BinaryIO) -> None:
        try:
            with self._writer(output, self._compression()) as writer:
                for block, edits in edited:
                    columns = [
                        _edited(block.table[name], edits[name]) if name in edits else column
                        for name, column in zip(self._names, block.table.columns, strict=True)
                    ]
                    writer.write_table(pa.Table.from_arrays(columns, schema=self._schema))
        except pa.ArrowException as error:
            raise WouldLose(
                f"{self.path} has a column that cannot be written back. Save its text as a column "
                "of strings, in a file without that column.",
                detail(error),
            ) from error

    def holds_text(self, block: Block, column: str) -> Any:
        kind = block.table[column].type
        is_number_or_time = pa.types.is_primitive(kind) or pa.types.is_decimal(kind)
        return super().holds_text(block, column) & (not is_number_or_time)

    def _writer(self, output: Any, compression: Any) -> Any:
        leaves = list(self._metadata.schema)
        writer = parquet.ParquetWriter(
            output,
            self._schema,
            compression=compression,
            use_deprecated_int96_timestamps=bool(self._int96_columns()),
            use_compliant_nested_type=not any(".list.item" in leaf.path for leaf in leaves),
            store_decimal_as_integer=any(
                leaf.logical_type.type == "DECIMAL" and leaf.physical_type.startswith("INT")
                for leaf in leaves
            ),
            store_schema=False,  # the footer is copied, with the Arrow schema if it has one
        )
        if self._metadata.metadata:
            writer.add_key_value_metadata(self._metadata.metadata)
        return writer

    def _compression(self) -> dict[str, str]:
        """By the copy's columns. A trial with no rows shows that each keeps its type."""
        trial = pa.BufferOutputStream()
        self._writer(trial, "none").close()
        copies = list(parquet.read_metadata(pa.BufferReader(trial.getvalue())).schema)
        group, compression = self._metadata.row_group(0), {}
        for index, (leaf, copy) in enumerate(zip(self._metadata.schema, copies, strict=True)):
            kind = leaf.logical_type.type
            # A plain integer needs no annotation, and Arrow leaves that out.
            if kind not in ("NONE", "INT", copy.logical_type.type):
                self._refuse(leaf.path, f"its type {kind}")
            if leaf.physical_type == "INT96" and self._int96_unit is None:
                self._refuse(leaf.path, "its nanoseconds, or its dates outside 1678 to 2262")
            codec = group.column(index).compression
            compression[copy.path] = "NONE" if codec == "UNCOMPRESSED" else codec
        return compression

    def _refuse(self, column: str, loss: str) -> None:
        raise WouldLose(
            f"In a copy of {self.path}, the column {column!r} would lose {loss}. Save the file "
            "without that column, or with another type for it."
        )


def _edited(old: pa.ChunkedArray, new: pa.ChunkedArray) -> pa.ChunkedArray:
    if new.null_count == len(new):
        return old
    return pc.if_else(new.is_null(), old.cast(new.type), new).cast(old.type)
