"""Relevance judgments, in BEIR's or TREC's text format, or as JSON Lines or Parquet."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from normeval_hf.core.errors import InputError
from normeval_hf.corpus.headings import key, listed
from normeval_hf.corpus.labels import label_name
from normeval_hf.corpus.readers.decoding import open_text, suffix_of
from normeval_hf.corpus.readers.files import JSON_SUFFIXES, applicable, read_table
from normeval_hf.corpus.reading import Hints

QUERY_IDS = ("queryid", "qid", "topicid", "topic", "query")
PASSAGE_IDS = ("corpusid", "docid", "passageid", "documentid", "pid", "docno")
_GRADES = ("score", "relevance", "rel", "grade", "label")
_EXPECTED = "expected a query id, a passage id and a number"


class Judgment(NamedTuple):
    query: str
    passage: str
    grade: float


def read_judgments(path: Path, hints: Hints) -> Iterator[Judgment]:
    if suffix_of(path) in (*JSON_SUFFIXES, ".parquet"):
        return _from_table(path, hints)
    return _from_lines(path, hints)


def _from_table(path: Path, hints: Hints) -> Iterator[Judgment]:
    table = read_table(path, applicable(hints, path)).table
    order = _order_by_names(table.column_names)
    if order is None:
        raise InputError(
            f"{path} needs the columns query-id, corpus-id and score. It has: {listed(table)}."
        )
    columns = [table.column(index).to_pylist() for index in order]
    for number, cells in enumerate(zip(*columns, strict=True), 1):
        judgment = _judgment(*cells)
        if judgment is None:
            raise InputError(f"{path}, entry {number}: {_EXPECTED}.")
        yield judgment


def _from_lines(path: Path, hints: Hints) -> Iterator[Judgment]:
    order = [0, -2, -1]  # TREC's four fields have an unused second one
    is_first = True
    with open_text(path, hints.encoding) as file:
        for number, line in enumerate(file, 1):
            cells = _cells(line)
            if not any(cells) or line.lstrip().startswith("#"):
                continue
            has_cells = len(cells) > max(2, *order)
            judgment = _judgment(*(cells[index] for index in order)) if has_cells else None
            if judgment:
                yield judgment
            elif named := _order_by_names(cells):
                order = named
            elif not (is_first and has_cells):  # which is a header with other names
                raise InputError(f"{path}, line {number}: {_EXPECTED}.")
            is_first = False


def _cells(line: str) -> list[str]:
    separator = next((sign for sign in "\t,;" if line.count(sign) >= 2), None)
    cells = line.rstrip(f"\n{separator or ''}").split(separator)
    return [cell.strip().strip('"') for cell in cells]


def _order_by_names(header: Sequence[str]) -> list[int] | None:
    """Where the query, the passage and the grade stand."""
    keys, order = list(map(key, header)), []
    for names in (QUERY_IDS, PASSAGE_IDS, _GRADES):
        found = [keys.index(name) for name in names if name in keys]
        if not found:
            return None
        order.append(found[0])
    return order


def _judgment(query: Any, passage: Any, grade: Any) -> Judgment | None:
    query, passage = label_name(query), label_name(passage)
    try:
        grade = float(grade)
    except TypeError, ValueError:
        return None
    return Judgment(query, passage, grade) if query and passage and math.isfinite(grade) else None
