"""CSV and TSV, with any of the usual separators."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from io import TextIOWrapper
from itertools import islice
from pathlib import Path
from typing import Any, TextIO, cast

from normeval_hf.core.errors import InputError
from normeval_hf.corpus.columns import MAX_ROW_BYTES
from normeval_hf.corpus.headings import TEXT_NAMES, key
from normeval_hf.corpus.readers.decoding import suffix_of

_SEPARATORS = "\t;,|"


def separator_of(file: TextIO, path: Path, wanted: Iterable[str]) -> str | None:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_BYTES))
    names = {*TEXT_NAMES, *map(key, wanted)}
    return _separator(list(islice(file, 200)), names, suffix_of(path) == ".csv")


def read_cells(file: TextIO, path: Path, separator: str | None) -> Iterator[list[str]]:
    return _cells(file, path, _dialect(file, path, separator), separator is None)


def copier(
    file: TextIO, path: Path, separator: str | None, output: TextIO, ending: str
) -> tuple[Iterator[list[str]], Callable[[Iterable[list[str]]], None]]:
    """The rows with every space and line break of their cells, and a writer of the same dialect."""
    dialect = _dialect(file, path, separator)
    between = dialect["delimiter"]
    dialect["skipinitialspace"] &= bool(
        re.search(f'{re.escape(between)} +"[^"]', file.read(99_999))
    )
    file.seek(0)
    cast(TextIOWrapper, file).reconfigure(newline="")

    def literally(rows: Iterable[list[str]]) -> None:
        blank = str.maketrans("\t\r\n", "   ")
        output.writelines("\t".join(cell.translate(blank) for cell in row) + ending for row in rows)

    quoted = csv.writer(output, delimiter=between, lineterminator=ending).writerows
    write = literally if dialect["quoting"] == csv.QUOTE_NONE else quoted
    return _cells(file, path, dialect, separator is None), write


def _dialect(file: TextIO, path: Path, separator: str | None) -> dict[str, Any]:
    delimiter = separator or ("," if suffix_of(path) == ".csv" else "\t")
    file.seek(0)
    literal = delimiter == "\t" and _quotes_are_text(file)
    file.seek(0)
    quoting = csv.QUOTE_NONE if literal else csv.QUOTE_MINIMAL
    return {"delimiter": delimiter, "quoting": quoting, "skipinitialspace": separator is not None}


def _cells(
    file: TextIO, path: Path, dialect: dict[str, Any], one_column: bool
) -> Iterator[list[str]]:
    reader, separator = csv.reader(file, strict=True, **dialect), dialect["delimiter"]
    line = 0
    try:
        for row in reader:
            line = reader.line_num
            yield [separator.join(row)] if one_column else row
    except csv.Error as error:
        raise InputError(
            f"{path}: the row that starts on line {line + 1} has a stray quote or is too long "
            f"({error}). Inside a quoted cell, write a quote twice."
        ) from None


def _separator(lines: list[str], text_names: set[str], commas: bool) -> str | None:
    """The one that cuts the most rows into the same number of cells; None for a single column."""
    lines = [line for line in lines if line.strip()]

    def agreement(separator: str) -> tuple[bool, float]:
        try:
            rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
        except csv.Error:
            return False, 0.0
        if separator == "\t" and len(rows) < len(lines) / 2:  # a stray quote swallowed the rest
            rows = [line.split("\t") for line in lines]
        widths = Counter(len(row) for row in rows if len(row) > 1)
        named = any(len(row) > 1 and text_names & set(map(key, row)) for row in rows[:5])
        share = max(widths.values(), default=0) / max(len(rows), 1)
        return named and (share > 0.3 or len(rows[0]) > 1), share

    scores = {
        separator: agreement(separator) for separator in _SEPARATORS if commas or separator != "|"
    }
    best = max(scores, key=scores.__getitem__)
    named, share = scores[best]
    lone_name = (
        bool(lines) and key(lines[0].strip().strip('"')) in text_names and best not in lines[0]
    )
    return best if named or (share >= 0.5 and not lone_name) else None


def _quotes_are_text(lines: Iterable[str]) -> bool:
    """Excel and pandas quote TSV cells; other tools write quotes as they come."""
    widths: Counter[int] = Counter()

    def watched() -> Iterator[str]:
        for line in lines:
            if line.strip():
                widths[line.count("\t")] += 1
            yield line

    try:
        rows = sum(
            1 for row in csv.reader(watched(), delimiter="\t", strict=True) if "".join(row).strip()
        )
    except csv.Error:
        return True
    # Two stray quotes can pair up across lines that are each a whole row.
    return rows < widths.total() and len(widths) == 1 and 0 not in widths
