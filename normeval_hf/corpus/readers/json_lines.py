"""JSON Lines, and a JSON list of objects."""

import json
from pathlib import Path
from typing import Any, TextIO

import pyarrow as pa

from normeval_hf.core.errors import InputError


def parse_json(text: str, place: str) -> Any:
    try:
        return json.loads(text, parse_constant=lambda _: None)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{place} is not valid JSON: {error}.") from None


def read_records(file: TextIO, path: Path) -> list[dict[str, Any]]:
    whole = file.read(1000).lstrip().startswith("[")
    file.seek(0)
    if whole:
        records = parse_json(file.read(), str(path))
    else:
        lines = enumerate(file, 1)
        records = [parse_json(line, f"{path}, line {n},") for n, line in lines if line.strip()]
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict | str):
            raise InputError(f"{path}: entry {number} is neither an object nor a string.")
    return [record if isinstance(record, dict) else {"text": record} for record in records]


def read_json_table(file: TextIO, path: Path) -> pa.Table:
    records = read_records(file, path)
    if len(records) == 1 and all(isinstance(cell, dict | list) for cell in records[0].values()):
        raise InputError(f"{path} is one object. Save a list of rows (pandas: orient='records').")
    names = dict.fromkeys(name for record in records for name in record)
    try:
        return pa.table(
            {name: to_column([record.get(name) for record in records]) for name in names}
        )
    except UnicodeError:
        raise InputError(f"{path} escapes a lone surrogate, which is not valid Unicode.") from None


def to_column(values: Any) -> pa.Array:
    """A column that mixes types, as 1 and "1", becomes text."""
    try:
        return pa.array(values, from_pandas=True)
    except (pa.ArrowException, OverflowError):
        return pa.array(
            [None if value is None or value != value else str(value) for value in values]
        )
