"""Writing a file whole or not at all, and cells that a spreadsheet will not run."""

import csv
import io
import os
import re
import shutil
import uuid
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from normeval_hf.errors import InputError, cause

_FORMULA = r"'*\s*[=+\-@]|'*[\t\r]"


def check_writable(path: Path) -> None:
    folder = path.resolve().parent
    if not folder.is_dir():
        raise InputError(f"Cannot write {path}: the folder {folder} does not exist.")
    if path.exists() and not path.is_file():
        raise InputError(f"Cannot write {path}: it is not a plain file.")
    if not os.access(folder, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
        raise InputError(f"Cannot write {path}: permission denied.")


def write_whole(path: Path, content: bytes) -> None:
    check_writable(path)
    target = path.resolve()
    draft = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {cause(error)}.") from error
    finally:
        draft.unlink(missing_ok=True)


def spreadsheet(rows: Iterable[Iterable[Any]], separator: str = ",") -> str:
    """Text that would be a formula gets the apostrophe that spreadsheets use to mean text."""
    text = io.StringIO()
    # Quoted always, or a semicolon would start a new cell where that is the separator.
    writer = csv.writer(
        text, delimiter=separator, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC
    )
    for row in rows:
        writer.writerow(f"'{c}" if isinstance(c, str) and re.match(_FORMULA, c) else c for c in row)
    return text.getvalue()


def as_typed(cell: str) -> str:
    """Undo the apostrophe of `spreadsheet`."""
    return cell[1:] if cell.startswith("'") and re.match(_FORMULA, cell) else cell
