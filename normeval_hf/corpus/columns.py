"""The edge: columns of any kind become lists or checked Arrow text."""

import math
import re
from collections.abc import Iterable, Mapping, Set
from contextlib import suppress
from itertools import chain
from numbers import Real
from types import NoneType
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from normeval_hf.core.errors import InputError, row_at

MAX_ROW_BYTES = 100_000_000
_ENCODED_ROWS = 4000  # at a time


def _column(values: Any, name: str) -> Any:
    """Something that both `pa.array` and `list` read row by row."""
    if isinstance(values, str | bytes):
        raise InputError(f"{name} is a single string. Give a list with one item per row.")
    if getattr(values, "ndim", 1) != 1 or hasattr(values, "column_names"):
        raise InputError(f"{name} must be one column, not a table.")
    if isinstance(values, Mapping | Set) or not isinstance(values, Iterable):
        raise InputError(f"{name} must be a list or a column, not {type(values).__name__}.")
    if type(values).__module__.startswith("datasets."):
        return _datasets_column(values)
    if hasattr(values, "__arrow_array__") or hasattr(values, "to_numpy"):
        return values
    return values if isinstance(values, list | np.ndarray) else list(values)


def _datasets_column(column: Any) -> Any:
    """Straight from Arrow where no format or transform stands between; iterating is far slower."""
    if not hasattr(column, "__len__"):
        return list(column)
    if getattr(column.source, "format", {"type": "nested"})["type"] is not None:
        return column[:]
    return column.source.with_format("arrow", columns=[column.column_name])[:].column(0)


def as_list(values: Any, name: str) -> list[Any]:
    column = _column(values, name)
    for method in ("to_pylist", "tolist"):
        if hasattr(column, method):
            return list(getattr(column, method)())
    return list(column)


def as_texts(values: Any, name: str) -> pa.ChunkedArray:
    column = _column(values, name)
    try:
        texts = column if isinstance(column, pa.Array | pa.ChunkedArray) else _to_arrow(column)
        kind = texts.type.value_type if pa.types.is_dictionary(texts.type) else texts.type
        sound = "string" in str(kind) and not pa.types.is_nested(kind) and not texts.null_count
    except pa.ArrowException, UnicodeError, OverflowError:
        sound = False
    if not sound:
        texts = pa.array(_checked(as_list(column, name), name), pa.large_string())
    texts = texts if texts.type == pa.large_string() else texts.cast(pa.large_string())
    if texts.get_total_buffer_size() > MAX_ROW_BYTES:
        too_long = pc.index(pc.greater(pc.binary_length(texts), MAX_ROW_BYTES), True).as_py()
        if too_long >= 0:
            raise InputError(f"{name}: {row_at(too_long)} is over the limit of 100 MB a row.")
    return texts if isinstance(texts, pa.ChunkedArray) else pa.chunked_array([texts])


def as_tags(values: Any) -> pa.ChunkedArray:
    """A row's tags are a list, or a text with spaces between them."""
    rows = as_list(values, "tags")
    is_list = [isinstance(row, list | tuple | np.ndarray) for row in rows]
    joined = [
        " ".join(map(str, row)) if listed else row
        for row, listed in zip(rows, is_list, strict=True)
    ]
    return as_texts(joined, "tags")


def as_strings(values: Any, name: str) -> list[str]:
    """As `as_texts`, but a sound list need not go through Arrow."""
    if type(values) is list:
        with suppress(TypeError, UnicodeError):
            if len("".join(values).encode()) <= MAX_ROW_BYTES:
                return values
    return list(as_texts(values, name).to_pylist())


def _to_arrow(column: Any) -> Any:
    if not isinstance(column, list) or set(map(type, column)) != {str}:
        return pa.array(column)
    # Given strings, Arrow would leave a UTF-8 copy inside each of the caller's.
    chunks = []
    for start in range(0, len(column), _ENCODED_ROWS):
        encoded = list(map(str.encode, column[start : start + _ENCODED_ROWS]))
        chunks.append(pa.array(encoded, pa.large_binary()).view(pa.large_string()))
    return pa.chunked_array(chunks)


def _checked(values: list[Any], name: str) -> list[str]:
    for index, value in enumerate(values):
        if not isinstance(value, str):
            shown = "NaN" if value is not None and is_missing(value) else repr(value)[:60]
            raise InputError(f"{name}: {row_at(index)} is {shown}, not text.")
        if re.search("[\ud800-\udfff]", value):
            raise InputError(f"{name}: {row_at(index)} holds a lone surrogate, not valid Unicode.")
    return values


def has_text(texts: pa.ChunkedArray) -> np.ndarray:
    return ~pc.or_(pc.utf8_is_space(texts), pc.equal(texts, "")).to_numpy()


def is_missing(value: Any) -> bool:
    if isinstance(value, Real):
        return math.isnan(value)
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def same_length(name: str, length: int, rows: int) -> None:
    if length != rows:
        raise InputError(
            f"Unequal lengths: {name} has {length:,} rows and the original texts have {rows:,}."
        )


def check_same_order(*columns: Any) -> None:
    """Rows pair by position, which two orders of one pandas index contradict."""
    indexes = [
        column.index
        for column in columns
        if type(column).__module__.startswith("pandas") and hasattr(column, "iloc")
    ]
    for index in indexes[1:]:
        if not index.equals(indexes[0]) and index.is_unique and set(index) == set(indexes[0]):
            raise InputError(
                "Two pandas inputs have the same index in different orders. Reindex one by the "
                "other, or pass .tolist() to pair them by position."
            )


def to_column(values: Any) -> pa.Array:
    """A column that mixes types, as 1 and "1", becomes text."""
    try:
        return pa.array(values, from_pandas=True)
    except pa.ArrowException, OverflowError:
        return pa.array([None if is_missing(value) else str(value) for value in values])


def to_flat_column(values: list[Any]) -> pa.Array:
    """Plain values, or lists of them. Any other column is kept only for show.

    No role needs such a column, and Arrow would give each key of its objects a column of its own.
    """
    kinds = set(map(type, values)) - {NoneType}
    if kinds.isdisjoint([dict, list]):
        return to_column(values)
    if kinds == {list} and {dict, list}.isdisjoint(map(type, chain(*filter(None, values)))):
        with suppress(pa.ArrowException, OverflowError):
            return pa.array(values)
    shown = pa.array([repr(value)[:100] for value in values])
    return pa.StructArray.from_arrays([shown], ["value"])


def joined_tables(tables: list[pa.Table]) -> pa.Table:
    """One below the other. A column can be missing from some, or have another type there."""
    if len(tables) < 2:
        return tables[0] if tables else pa.table({})
    with suppress(pa.ArrowException):
        return pa.concat_tables(tables, promote_options="permissive")
    columns = {}
    for name in dict.fromkeys(name for table in tables for name in table.column_names):
        parts = [
            table[name].to_pylist() if name in table.column_names else [None] * len(table)
            for table in tables
        ]
        columns[name] = to_flat_column(list(chain(*parts)))
    return pa.table(columns)
