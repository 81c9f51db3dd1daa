"""A checked corpus: its texts and whatever else it offers the metrics."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Integral
from typing import Any

import pyarrow as pa

from normeval_hf.core.errors import InputError, row_at
from normeval_hf.core.names import fingerprint
from normeval_hf.corpus.columns import as_list, as_texts, same_length
from normeval_hf.corpus.labels import Labels, as_labels, unified


@dataclass(frozen=True, eq=False)
class Corpus:
    texts: pa.ChunkedArray
    labels: Labels | None = None
    groups: Labels | None = None
    lemmas: pa.ChunkedArray | None = None
    queries: pa.ChunkedArray | None = None
    relevant: list[tuple[int, ...]] | None = None  # for each query, rows of `texts`
    name: str = "texts"
    language: str | None = None
    table: pa.Table | None = None  # where `column:NAME` looks
    columns: dict[str, str] = field(default_factory=dict)  # role to the column that was used
    notices: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        rows = len(self.texts)
        if not rows:
            raise InputError("There are no rows to score.")
        for name, column in (("labels", self.labels), ("groups", self.groups)):
            if column is not None:
                same_length(name, len(column.codes), rows)
        if self.lemmas is not None:
            same_length("lemmas", len(self.lemmas), rows)
        if (self.queries is None) != (self.relevant is None):
            raise InputError("queries and relevant go together; one of them is missing.")
        if self.queries is not None and self.relevant is not None:
            _check_relevant(self.relevant, len(self.queries), rows)

    @cached_property
    def fingerprint(self) -> str:
        codes = [column.codes if column else None for column in (self.labels, self.groups)]
        return fingerprint(self.texts, *codes, self.lemmas, self.queries, self.relevant)

    def with_inputs(self, labels: Any, **others: Any) -> "Corpus":
        """Columns given beside the corpus replace its own."""
        if labels is None:
            return replace(self, **extras(others))
        labels, notices = unified(as_list(labels, "labels"))
        used = {role: column for role, column in self.columns.items() if role != "label"}
        given = extras({"labels": labels, **others})
        return replace(self, columns=used, notices=(*self.notices, *notices), **given)


def extras(given: dict[str, Any], all_labelled: bool = False) -> dict[str, Any]:
    """The fields of a `Corpus` beside its texts, from columns as users give them."""
    fields: dict[str, Any] = {}
    for name, values in given.items():
        if values is None or (name == "groups" and isinstance(values, bool)):
            continue
        if name in ("labels", "groups"):
            fields[name] = as_labels(values, name, complete=all_labelled and name == "labels")
        elif name == "relevant":
            fields[name] = [_passages(row, at) for at, row in enumerate(as_list(values, name))]
        else:
            fields[name] = as_texts(values, name)
    return fields


def _passages(row: Any, index: int) -> tuple[int, ...]:
    passages = [row] if isinstance(row, Integral) else as_list(row, f"relevant: {row_at(index)}")
    if not passages or not all(isinstance(passage, Integral) for passage in passages):
        raise InputError(f"relevant: {row_at(index)} must hold one or more passage indices.")
    return tuple(sorted({int(passage) for passage in passages}))


def _check_relevant(relevant: list[tuple[int, ...]], queries: int, rows: int) -> None:
    if not queries or len(relevant) != queries:
        raise InputError(f"There are {queries:,} queries and {len(relevant):,} rows of relevant.")
    for index, passages in enumerate(relevant):
        if passages[0] < 0 or passages[-1] >= rows:
            raise InputError(f"relevant: {row_at(index)} names a passage outside 0 to {rows - 1}.")
