"""What a report and a study share: they render, save whole, and show themselves."""

import os
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

from normeval_hf.core.errors import InputError, unknown
from normeval_hf.core.escaping import spreadsheet
from normeval_hf.core.writing import check_writable, write_whole
from normeval_hf.corpus.readers.decoding import open_text
from normeval_hf.corpus.readers.json_rows import parse_json

SUFFIXES = {".html": "html", ".md": "markdown", ".tex": "latex", ".csv": "csv", ".json": "json"}


def format_of(path: Path) -> str:
    """The format that a path asks for, once it is known to be writable."""
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(
            f"Cannot tell the format of {path}. End it in one of: {', '.join(SUFFIXES)}."
        )
    check_writable(path)
    return SUFFIXES[path.suffix.lower()]


def read_saved(path: str | os.PathLike[str]) -> dict[str, Any]:
    with open_text(Path(path)) as file:
        data = parse_json(file.read(), str(path))
    if not isinstance(data, dict) or not isinstance(data.get("format"), int) or "steps" in data:
        raise InputError(f"{path} is not a saved report.")
    return data


def _as_csv(records: list[dict[str, Any]]) -> str:
    columns = list(dict.fromkeys(key for record in records for key in record))
    columns.sort(key=lambda column: column == "signature")  # it is long, so it goes last
    rows = [[record.get(column) for column in columns] for record in records]
    return spreadsheet([columns, *rows])


class Document(ABC):
    @abstractmethod
    def to_dict(self) -> dict[str, Any]: ...

    @abstractmethod
    def _records(self) -> list[dict[str, Any]]:
        """Every number, with a record for each row of the CSV file."""

    @abstractmethod
    def _render(self, format: str, **how: Any) -> str: ...

    def render(self, format: str = "table", **how: Any) -> str:
        """As `table` (for a terminal), `html`, `markdown`, `latex`, `csv` or `json`."""
        if format not in ("table", *SUFFIXES.values()):
            raise unknown("format", format, ["table", *SUFFIXES.values()])
        if format == "csv":
            return _as_csv(self._records())
        return self._render("terminal" if format == "table" else format, **how)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the format that the suffix names, whole or not at all."""
        format = format_of(Path(path))
        encoding = "utf-8-sig" if format == "csv" else "utf-8"  # Excel needs the mark to see UTF-8
        write_whole(Path(path), self.render(format).encode(encoding, "backslashreplace"))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Document) and self.to_dict() == other.to_dict()

    def __repr__(self) -> str:
        return self.render()

    def _repr_html_(self) -> str:
        return self.render("html", page=False)


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with the report or the study of what had finished."""

    def __init__(self, report: Any) -> None:
        super().__init__()
        self.report = report
