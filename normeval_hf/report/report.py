"""A finished comparison."""

import json
import os
import threading
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

import msgspec

from normeval_hf.core.errors import InputError, cause, unknown
from normeval_hf.core.escaping import CONTROLS, spreadsheet
from normeval_hf.core.writing import check_writable, write_whole
from normeval_hf.corpus.readers.decoding import open_text
from normeval_hf.corpus.readers.json_lines import parse_json
from normeval_hf.report.data import FORMAT, Details, Summary, restored, saved
from normeval_hf.report.diff import Diff, diff
from normeval_hf.report.migration import from_format_1

SUFFIXES = {".html": "html", ".md": "markdown", ".tex": "latex", ".csv": "csv", ".json": "json"}


def format_of(path: Path) -> str:
    """The format that a path asks for, once it is known to be writable."""
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(
            f"Cannot tell the format of {path}. End it in one of: {', '.join(SUFFIXES)}."
        )
    check_writable(path)
    return SUFFIXES[path.suffix.lower()]


class Report:
    def __init__(self, summary: Summary, details: Details | Callable[[], Details]) -> None:
        """The findings and word tables are worked out when they are first read."""
        self.summary, self._details, self._reading = summary, details, threading.Lock()

    def details(self) -> Details:
        with self._reading:
            if callable(self._details):
                self._details = self._details()  # which lets go of the corpus
            return self._details

    def __reduce__(self) -> tuple[Any, ...]:
        return Report, (self.summary, self.details())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Report) and self.to_dict() == other.to_dict()

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Report":
        with open_text(Path(path)) as file:
            data = parse_json(file.read(), str(path))
        if not isinstance(data, dict) or not isinstance(data.get("format"), int):
            raise InputError(f"{path} is not a saved report.")
        if data["format"] not in range(1, FORMAT + 1):
            raise InputError(
                f"{path} has format {data['format']}; this version reads up to {FORMAT}. Upgrade."
            )
        try:
            return cls(*restored(from_format_1(data) if data["format"] == 1 else data))
        except (ValueError, msgspec.ValidationError) as error:
            raise InputError(f"{path} is a damaged report: {error}.") from error
        except (LookupError, TypeError, AttributeError) as error:
            raise InputError(f"{path} is a damaged report ({cause(error)}).") from error

    @property
    def signature(self) -> str:
        return self.summary.signature

    @property
    def notices(self) -> list[str]:
        return list(self.summary.notices)

    @property
    def results(self) -> dict[str, dict[str, Any]]:
        return {name: result.flat() for name, result in self.summary.results.items()}

    @property
    def recommendation(self) -> dict[str, Any]:
        return msgspec.structs.asdict(self.summary.recommendation)

    @property
    def failures(self) -> dict[str, str]:
        return dict(self.summary.failures)

    def to_dict(self) -> dict[str, Any]:
        return saved(self.summary, self.details())

    def to_frame(self) -> Any:
        """A pandas DataFrame with a row for each normalizer."""
        import pandas as pd

        return pd.DataFrame.from_dict(self._flat(), orient="index").rename_axis("normalizer")

    def _flat(self) -> dict[str, dict[str, Any]]:
        return {
            name: {key: value for key, value in result.items() if not isinstance(value, dict)}
            for name, result in self.results.items()
        }

    def word_table(self, name: str) -> list[tuple[str, str, int]]:
        """Every word with its most frequent form under a normalizer, and its count."""
        if name not in self.summary.results:
            raise unknown("normalizer", name, self.summary.results)
        table = self.details().words[name]
        return list(zip(table.word, table.form, table.count, strict=True))

    def save_table(self, name: str, path: str | os.PathLike[str]) -> None:
        """Write `word_table` as .tsv or .csv, which `table:PATH` reads back."""
        separator = {".csv": ",", ".tsv": "\t"}.get(Path(path).suffix.lower())
        if not separator:
            raise InputError(f"A word table is saved as .tsv or .csv, not {Path(path).name!r}.")
        rows = [("word", "form", "count"), *self.word_table(name)]
        write_whole(Path(path), spreadsheet(rows, separator).encode("utf-8-sig"))

    def diff(self, a: str, b: str) -> Diff:
        """The groups of words that one normalizer merges and the other splits."""
        return diff(a, self.word_table(a), b, self.word_table(b))

    def render(self, format: str = "table", **how: Any) -> str:
        """As `table` (for a terminal), `html`, `markdown`, `latex`, `csv` or `json`."""
        if format not in ("table", *SUFFIXES.values()):
            raise unknown("format", format, ["table", *SUFFIXES.values()])
        if format in ("json", "csv"):
            return self._json() if format == "json" else self._csv()
        name = "terminal" if format == "table" else format
        draw = import_module(f"normeval_hf.report.render.{name}").render
        return (
            draw(self.summary) if format == "latex" else draw(self.summary, self.details(), **how)
        )

    def _json(self) -> str:
        data = self.to_dict()
        words = json.dumps(data.pop("words"), ensure_ascii=False)  # long, so on one line
        text = f'{json.dumps(data, ensure_ascii=False, indent=1)[:-2]},\n "words": {words}\n}}\n'
        return CONTROLS.sub(lambda match: f"\\u{ord(match[0]):04x}", text)

    def _csv(self) -> str:
        flat = self._flat()
        keys = list(dict.fromkeys(key for result in flat.values() for key in result))
        rows = ([name, *map(result.get, keys), self.signature] for name, result in flat.items())
        return spreadsheet([["normalizer", *keys, "signature"], *rows])

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the format that the suffix names, whole or not at all."""
        format = format_of(Path(path))
        encoding = "utf-8-sig" if format == "csv" else "utf-8"  # Excel needs the mark to see UTF-8
        write_whole(Path(path), self.render(format).encode(encoding, "backslashreplace"))

    def __repr__(self) -> str:
        return self.render()

    def _repr_html_(self) -> str:
        return self.render("html", page=False)


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with the report of the normalizers that had finished."""

    def __init__(self, report: Report) -> None:
        super().__init__()
        self.report = report
