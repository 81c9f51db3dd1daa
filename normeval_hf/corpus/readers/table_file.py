"""What every format has: a reader that gives blocks of rows, and a writer that edits them."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa

from normeval_hf.core.errors import InputError
from normeval_hf.corpus.columns import joined_tables
from normeval_hf.corpus.readers.decoding import encoding_of, open_text
from normeval_hf.corpus.reading import Format, Hints, Sheet

MAX_COLUMNS = 2000
BLOCK_CHARACTERS = 8_000_000
_MOST_MISSING_CELLS = 5_000_000

Edits = dict[str, pa.ChunkedArray]  # by column: each row's new cell, or null where it stays


@dataclass(frozen=True)
class Block:
    table: pa.Table
    raw: Any = None  # the same rows as the file has them, for its writer


class WouldLose(InputError):
    """The file cannot be written back without a loss, which the message names."""


class TableFile(ABC):
    format: Format
    values_fit_csv = False  # all its cells are text, so CSV is a way out of a `WouldLose`

    def __init__(self, path: Path) -> None:
        self.path = path
        self.names_by_role: dict[str, tuple[str, ...]] = {}

    @abstractmethod
    def blocks(self) -> Iterator[Block]: ...

    @abstractmethod
    def write(self, edited: Iterable[tuple[Block, Edits]], output: BinaryIO) -> None:
        """A copy of the file in which only the edited cells differ. It gets every block."""

    def notices(self) -> list[str]:
        """About all that has been read and written so far."""
        return []

    def holds_text(self, block: Block, column: str) -> np.ndarray:
        """False for a number or a date among texts, which is never rewritten."""
        return np.ones(block.table.num_rows, bool)

    def read(self, most_rows: int | None = None) -> Sheet:
        """Reading stops as soon as the table is known to have more than `most_rows`."""
        tables, rows = [], 0
        for block in self.blocks():
            tables.append(block.table)
            rows += block.table.num_rows
            if most_rows and rows > most_rows and len(self._joined(tables)) > most_rows:
                break
        table = self._joined(tables)
        if not table.num_rows:
            raise InputError(f"{self.path} has no rows.")
        return Sheet(table, self.format, tuple(self.notices()), self.names_by_role)

    def _joined(self, tables: list[pa.Table]) -> pa.Table:
        return joined_tables(tables)


class TextFile(TableFile):
    """Its copy keeps the encoding, the byte-order mark and each line's end."""

    def __init__(self, path: Path, hints: Hints) -> None:
        super().__init__(path)
        self.encoding = encoding_of(path, hints.encoding)

    @abstractmethod
    def _edited_text(self, block: Block, edits: Edits) -> str: ...

    def _opened(self) -> Any:
        return open_text(self.path, self.encoding.name, newline="")

    def write(self, edited: Iterable[tuple[Block, Edits]], output: BinaryIO) -> None:
        output.write(self.encoding.mark)
        for block, edits in edited:
            try:
                output.write(self._edited_text(block, edits).encode(self.encoding.name))
            except UnicodeEncodeError as error:
                raise WouldLose(
                    f"The normalized text has {error.object[error.start]!r}, which "
                    f"{self.encoding.name} cannot hold. Save {self.path.name} as UTF-8 first."
                ) from None


def check_size(source: object, columns: int, rows: int = 0, cells: int = 0) -> None:
    """A table takes memory for the cells that its file leaves out, too."""
    if columns > MAX_COLUMNS:
        raise InputError(f"{source} is over the limit of {MAX_COLUMNS:,} columns.")
    if columns * rows > max(_MOST_MISSING_CELLS, 100 * (cells + rows)):
        raise InputError(
            f"{source} has {columns:,} columns, and its rows leave out over 99% of them. "
            "Save only the columns that you need."
        )


def distinct_names(header: Iterable[str]) -> list[str]:
    """An empty name becomes the column's number, and a repeated one gets that number too."""
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = " ".join(cell.split()) or str(number)
        while name in names:
            name = f"{name} ({number})"
        names[name] = None
    return list(names)
