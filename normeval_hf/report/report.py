"""A finished comparison. Everything it shows comes from one JSON-ready dict."""

import copy
import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from normeval_hf.errors import InputError, unknown
from normeval_hf.files.decoding import open_text
from normeval_hf.files.json_lines import parse_json
from normeval_hf.files.word_table import write_word_table
from normeval_hf.files.writing import check_writable, spreadsheet, write_whole
from normeval_hf.report.diff import Diff, diff
from normeval_hf.report.render.layout import CONTROLS

FORMAT = 1
SUFFIXES = {".html": "html", ".md": "markdown", ".tex": "latex", ".csv": "csv", ".json": "json"}


def format_of(path: Path) -> str:
    """The format that a path asks for, once it is known to be writable."""
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(
            f"Cannot tell the format of {path}. End it in one of: {', '.join(SUFFIXES)}."
        )
    check_writable(path)
    return SUFFIXES[path.suffix.lower()]


@dataclass(frozen=True, repr=False)
class Report:
    _data: dict[str, Any]

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Report":
        with open_text(Path(path)) as file:
            data = parse_json(file.read(), str(path))
        if not isinstance(data, dict) or not isinstance(data.get("format"), int):
            raise InputError(f"{path} is not a saved report.")
        if data["format"] != FORMAT:
            raise InputError(
                f"{path} has format {data['format']}; this version reads {FORMAT}. Upgrade it."
            )
        report = cls(data)
        try:
            report.render("html")
            [report.word_table(name) for name in report.results]
        except Exception as error:
            raise InputError(
                f"{path} is a damaged report ({type(error).__name__}: {error})."
            ) from error
        return report

    @property
    def signature(self) -> str:
        return self._data["signature"]

    @property
    def notices(self) -> list[str]:
        return list(self._data["notices"])

    @property
    def results(self) -> dict[str, dict[str, Any]]:
        return copy.deepcopy(self._data["results"])

    @property
    def recommendation(self) -> dict[str, Any]:
        return dict(self._data["recommendation"])

    @property
    def failures(self) -> dict[str, str]:
        return dict(self._data["failures"])

    def to_dict(self) -> dict[str, Any]:
        return json.loads(json.dumps(self._data))  # a copy, and far quicker than deepcopy

    def to_frame(self) -> Any:
        """A pandas DataFrame with a row for each normalizer."""
        import pandas as pd

        return pd.DataFrame.from_dict(self._flat(), orient="index").rename_axis("normalizer")

    def _flat(self) -> dict[str, dict[str, Any]]:
        return {
            name: {key: value for key, value in result.items() if not isinstance(value, dict)}
            for name, result in self._data["results"].items()
        }

    def word_table(self, name: str) -> list[tuple[str, str, int]]:
        """Every word with its most frequent form under a normalizer, and its count."""
        if name not in self._data["words"]:
            raise unknown("normalizer", name, self._data["words"])
        table = self._data["words"][name]
        return list(zip(table["word"], table["form"], table["count"], strict=True))

    def save_table(self, name: str, path: str | os.PathLike[str]) -> None:
        """Write `word_table` as .tsv or .csv, which `table:PATH` reads back."""
        write_word_table(Path(path), self.word_table(name))

    def diff(self, a: str, b: str) -> Diff:
        """The groups of words that one normalizer merges and the other splits."""
        return diff(a, self.word_table(a), b, self.word_table(b))

    def render(self, format: str = "table", **how: Any) -> str:
        """As `table` (for a terminal), `html`, `markdown`, `latex`, `csv` or `json`."""
        own: dict[str, Callable[[], str]] = {"json": self._json, "csv": self._csv}
        if format in own:
            return own[format]()
        if format not in ("table", *SUFFIXES.values()):
            raise unknown("format", format, ["table", *SUFFIXES.values()])
        renderer = import_module(
            f"normeval_hf.report.render.{'terminal' if format == 'table' else format}"
        )
        return renderer.render(self._data, **how)

    def _json(self) -> str:
        # The word tables are long and only machines read them, so they get one line.
        head = json.dumps(
            {k: v for k, v in self._data.items() if k != "words"}, ensure_ascii=False, indent=1
        )
        text = (
            f'{head[:-2]},\n "words": {json.dumps(self._data["words"], ensure_ascii=False)}\n}}\n'
        )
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
