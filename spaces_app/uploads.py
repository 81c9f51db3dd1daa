"""A visitor's file as a table, within the Space's limits."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import parquet

from normeval_hf.core.errors import InputError
from normeval_hf.corpus.opening import open_file
from normeval_hf.corpus.readers.workbook import unpacked_size
from normeval_hf.corpus.reading import Reading, Sheet

from .serving import MAX_ROW_CHARACTERS, MAX_ROWS, MAX_UNPACKED_MB

_TOO_MANY = (
    f"The file is over this page's limit of {MAX_ROWS:,} rows. The command has no such limit."
)
_TOO_BIG = f"The file unpacks to over this page's limit of {MAX_UNPACKED_MB} MB."


@contextmanager
def by_its_name(upload: Path) -> Iterator[None]:
    """An error does not tell the visitor where this server keeps their file."""
    try:
        yield
    except InputError as error:
        raise type(error)(error.message.with_renamed(str(upload), upload.name)) from None


def read_upload(upload: str, reading: Reading) -> Sheet:
    path = Path(upload)
    with by_its_name(path):
        check_size(path)
        sheet = open_file(path, reading).read(MAX_ROWS)
    table = sheet.table
    if table.num_rows > MAX_ROWS:
        raise InputError(_TOO_MANY)
    for name, column in zip(table.column_names, table.columns, strict=True):
        if str(column.type).endswith("string"):
            row = pc.index(pc.greater(pc.utf8_length(column), MAX_ROW_CHARACTERS), True).as_py()
            if row >= 0:
                raise InputError(
                    f"Row {row + 1} of {name!r} is over this page's limit of "
                    f"{MAX_ROW_CHARACTERS:,} characters."
                )
    return sheet


def check_size(path: Path) -> None:
    if path.suffix.lower() == ".gz":  # whose size is unknown until it is unpacked
        raise InputError("This page takes no .gz file. Unpack it first.")
    if path.suffix.lower() in (".xlsx", ".xlsm") and unpacked_size(path) > MAX_UNPACKED_MB * 1e6:
        raise InputError(_TOO_BIG)
    if path.suffix.lower() == ".parquet":
        _check_parquet(path)


def _check_parquet(path: Path) -> None:
    """A small Parquet file can repeat one long text millions of times."""
    try:
        file, size = parquet.ParquetFile(path), 0
        if file.metadata.num_rows > MAX_ROWS:
            raise InputError(_TOO_MANY)
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        if sum(group.total_byte_size for group in groups) > MAX_UNPACKED_MB * 1e6:
            raise InputError(_TOO_BIG)
        for batch in file.iter_batches(batch_size=8):
            if (size := size + batch.nbytes) > MAX_UNPACKED_MB * 1e6:
                raise InputError(_TOO_BIG)
    except pa.ArrowException, OSError:
        return  # the reader names the cause
