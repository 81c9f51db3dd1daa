"""JSON Lines, and a JSON list of rows. The writer replaces strings in the text that was read."""

import json
import re
from collections.abc import Iterator
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from normeval_hf.core.errors import InputError
from normeval_hf.corpus.columns import to_flat_column
from normeval_hf.corpus.readers.decoding import suffix_of
from normeval_hf.corpus.readers.table_file import (
    BLOCK_CHARACTERS,
    Block,
    Edits,
    TextFile,
    check_size,
)
from normeval_hf.corpus.reading import Format, Hints

Span = tuple[int, int]
_ESCAPED = json.JSONEncoder().encode
_UNESCAPED = json.JSONEncoder(ensure_ascii=False).encode
_BEFORE_ITEM = re.compile(r"[\s,\[]*").match
_KEY = re.compile(r'[\s,{]*+"((?:[^"\\]++|\\.)*+)"\s*:\s*').match


@cache
def _decoder() -> json.JSONDecoder:
    return json.JSONDecoder(parse_constant=lambda _: None)  # NaN is a missing value


def parse_json(text: str, place: str) -> Any:
    try:
        return _decoder().decode(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{place} is not valid JSON: {error}.") from None


class JsonRows(TextFile):
    """A row is an object, or a string that is its text."""

    def __init__(self, path: Path, hints: Hints) -> None:
        super().__init__(path, hints)
        with self._opened() as file:
            lines = filter(str.strip, file)
            first, second = next(lines, "").strip(), next(lines, None)
        # A .json file can hold JSON Lines too, and then its first line is a whole row.
        is_one_value = suffix_of(path) == ".json" and (second is None or first[-1] not in '}"')
        self._is_whole = first.startswith("[") or (bool(first) and is_one_value)
        self.format = Format("JSON" if self._is_whole else "JSON Lines", self.encoding.name)

    def blocks(self) -> Iterator[Block]:
        names: dict[str, None] = {}
        rows = cells = 0
        for text, values in self._values():
            records = [self._record(value, number) for number, value in enumerate(values, rows + 1)]
            names |= dict.fromkeys(chain.from_iterable(records))
            rows, cells = rows + len(records), cells + sum(map(len, records))
            check_size(self.path, len(names), rows, cells)
            columns = {name: self._column(name, records) for name in names}
            yield Block(pa.table(columns), (text, records))

    def _values(self) -> Iterator[tuple[str, list[Any]]]:
        with self._opened() as file:
            if self._is_whole:
                text = file.read()
                yield text, self._rows_in(parse_json(text, str(self.path)))
                return
            lines_before = 0
            while lines := file.readlines(BLOCK_CHARACTERS):
                values = [
                    parse_json(line, f"{self.path}, line {number},")
                    for number, line in enumerate(lines, lines_before + 1)
                    if not line.isspace()
                ]
                lines_before += len(lines)
                yield "".join(lines), values

    def _rows_in(self, whole: Any) -> list[Any]:
        if isinstance(whole, list):
            return whole
        if isinstance(whole, dict) and any(isinstance(v, dict | list) for v in whole.values()):
            raise InputError(
                f"{self.path} is one object. Save a list of rows (pandas: orient='records')."
            )
        return [whole]

    def _record(self, value: Any, number: int) -> dict[str, Any]:
        if isinstance(value, dict):
            return value
        if isinstance(value, str):
            return {"text": value}
        raise InputError(f"{self.path}: entry {number} is neither an object nor a string.")

    def _column(self, name: str, records: list[dict[str, Any]]) -> pa.Array:
        try:
            name.encode()
            return to_flat_column([record.get(name) for record in records])
        except UnicodeError:
            raise InputError(
                f"{self.path} escapes a lone surrogate under the key {name!a}, which is not valid "
                "Unicode."
            ) from None

    def holds_text(self, block: Block, column: str) -> np.ndarray:
        _, records = block.raw
        return np.array([isinstance(row.get(column), str | list) for row in records], bool)

    def _edited_text(self, block: Block, edits: Edits) -> str:
        text, records = block.raw
        columns = {name: cells.to_pylist() for name, cells in edits.items()}
        replacements: list[tuple[Span, str]] = []
        position = 0
        for row in range(len(records)):
            spans, position = _value_spans(text, position)
            for name, cells in columns.items():
                if isinstance(cells[row], str):
                    replacements.append((spans[name], cells[row]))
                elif cells[row] is not None:
                    replacements += _changed_items(text, spans[name], cells[row])
        pieces, position = [], 0
        for (start, stop), new in sorted(replacements):
            encode = _ESCAPED if text[start:stop].isascii() else _UNESCAPED
            pieces += [text[position:start], encode(new)]
            position = stop
        return "".join([*pieces, text[position:]])


def _next_item(text: str, position: int) -> int:
    before = _BEFORE_ITEM(text, position)
    assert before is not None
    return before.end()


def _value_spans(text: str, position: int) -> tuple[dict[str, Span], int]:
    """Where the value of each key of the next row stands, and where that row ends."""
    position = _next_item(text, position)
    if text[position] == '"':
        _, end = _decoder().raw_decode(text, position)
        return {"text": (position, end)}, end
    spans = {}
    while key := _KEY(text, position):
        _, position = _decoder().raw_decode(text, key.end())
        name = json.loads(f'"{key[1]}"') if "\\" in key[1] else key[1]
        spans[name] = key.end(), position
    return spans, text.index("}", position) + 1


def _changed_items(text: str, span: Span, items: list[str | None]) -> Iterator[tuple[Span, str]]:
    stop = span[0]
    for new in items:
        start = _next_item(text, stop)
        old, stop = _decoder().raw_decode(text, start)
        if new is not None and new != old:
            yield (start, stop), new
