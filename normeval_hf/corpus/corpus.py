"""A checked corpus: its texts and whatever else it offers the metrics."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Integral, Real
from typing import Any

import numpy as np
import pyarrow as pa

from normeval_hf.core.errors import InputError, row_at
from normeval_hf.core.names import fingerprint
from normeval_hf.core.options import TaskName
from normeval_hf.corpus.columns import as_list, as_tags, as_texts, has_text, same_length
from normeval_hf.corpus.labels import Labels, as_groups, as_labels
from normeval_hf.corpus.reading import Format, Hints

_SHOWN_CHARACTERS = 60


@dataclass(frozen=True)
class Judgments:
    """One query's."""

    grades: dict[int, float]  # of the relevant rows
    absent: tuple[float, ...] = ()  # the grades of relevant passages that the corpus lacks
    itself: int | None = None  # the row that is this query, and no answer to it


@dataclass(frozen=True, eq=False)
class Corpus:
    texts: pa.ChunkedArray
    labels: Labels | None = None
    groups: Labels | None = None
    lemmas: pa.ChunkedArray | None = None
    tags: pa.ChunkedArray | None = None  # a part of speech for each token, with spaces between
    queries: pa.ChunkedArray | None = None
    relevant: list[Judgments] | None = None
    test_rows: int = 0  # so many of the last rows are a test set, from which nothing may learn
    name: str = "texts"
    language: str | None = None
    table: pa.Table | None = None  # where `column:NAME` looks
    columns: dict[str, str] = field(default_factory=dict)  # role to the column that was used
    hints: Hints = Hints()  # which also hold for the files that go with it
    format: Format | None = None  # if it came from files
    notices: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        rows = len(self.texts)
        if not rows:
            raise InputError("There are no rows to score.")
        for name, column in (("labels", self.labels), ("groups", self.groups)):
            if column is not None:
                same_length(name, len(column.codes), rows)
        for name, gold in (("lemmas", self.lemmas), ("tags", self.tags)):
            if gold is not None:
                same_length(name, len(gold), rows)
        if (self.queries is None) != (self.relevant is None):
            raise InputError("queries and relevant go together; one of them is missing.")
        if self.queries is not None and self.relevant is not None:
            _check_relevant(self.relevant, len(self.queries), rows)

    @cached_property
    def fingerprint(self) -> str:
        codes: list[Any] = [column and column.codes for column in (self.labels, self.groups)]
        if self.labels and self.labels.values:
            codes.append(self.labels.values)
        return fingerprint(self.texts, *codes, self.lemmas, self.queries, self.relevant)

    @cached_property
    def trainable(self) -> np.ndarray:
        """Whether each row has a label that may be learned from."""
        rows = len(self.texts)
        labelled = self.labels.codes >= 0 if self.labels else np.zeros(rows, bool)
        return labelled & (np.arange(rows) < rows - self.test_rows)

    def first_row(self) -> dict[str, str]:
        """The start of its first text, with that row's label and lemmas."""
        row = int(has_text(self.texts[:1000]).argmax())
        cells = {"text": self.texts[row].as_py()}
        if self.labels is not None:
            code = self.labels.codes[row]
            cells["label"] = self.labels.names[code] if code >= 0 else ""
        if self.lemmas is not None:
            cells["lemmas"] = self.lemmas[row].as_py()
        return {role: _shortened(cell) for role, cell in cells.items()}

    def with_inputs(self, labels: Any, **others: Any) -> Corpus:
        """Columns given beside the corpus replace its own."""
        if labels is None:
            return replace(self, **extras(others))
        used = {role: column for role, column in self.columns.items() if role != "label"}
        return replace(self, columns=used, **extras({"labels": labels, **others}))

    def for_task(self, task: TaskName | None) -> Corpus:
        """With its labels read as the user says."""
        if task is None or self.labels is None:
            return self
        return replace(self, labels=as_labels(self.labels.given, task))


def _shortened(text: str) -> str:
    """Both ends stay, as a label that was read as text stands at one of them."""
    if len(text) <= _SHOWN_CHARACTERS:
        return text
    start, end = text[: _SHOWN_CHARACTERS * 2 // 3], text[-_SHOWN_CHARACTERS // 3 :]
    return f"{start.rpartition(' ')[0] or start} … {end.partition(' ')[2] or end}"


def extras(
    given: dict[str, Any], all_labelled: bool = False, task: TaskName | None = None
) -> dict[str, Any]:
    """The fields of a `Corpus` beside its texts, from columns as users give them."""
    fields: dict[str, Any] = {}
    for name, values in given.items():
        if values is None or (name == "groups" and isinstance(values, bool)):
            continue
        if name == "labels":
            fields[name] = as_labels(values, task, complete=all_labelled)
        elif name == "groups":
            fields[name] = as_groups(values)
        elif name == "tags":
            fields[name] = as_tags(values)
        elif name == "relevant":
            fields[name] = [
                _passages(row, index) for index, row in enumerate(as_list(values, name))
            ]
        else:
            fields[name] = as_texts(values, name)
    return fields


def _passages(row: Any, index: int) -> Judgments:
    """One row number, several, or a dict from row numbers to grades."""
    place = f"relevant: {row_at(index)}"
    if not isinstance(row, Mapping):
        row = [row] if isinstance(row, Integral) else as_list(row, place)
        row = {passage if isinstance(passage, Integral) else None: 1 for passage in row}
    has_numbers = all(isinstance(passage, Integral) for passage in row)
    if not has_numbers or not all(isinstance(grade, Real) for grade in row.values()):
        raise InputError(f"{place} must hold passage indices, or map them to grades.")
    grades = {int(passage): float(grade) for passage, grade in sorted(row.items()) if grade > 0}
    if not grades:
        raise InputError(f"{place} must hold one or more passage indices.")
    return Judgments(grades)


def _check_relevant(relevant: list[Judgments], queries: int, rows: int) -> None:
    if not queries or len(relevant) != queries:
        raise InputError(f"There are {queries:,} queries and {len(relevant):,} rows of relevant.")
    for index, judgments in enumerate(relevant):
        if not all(0 <= passage < rows for passage in judgments.grades):
            raise InputError(f"relevant: {row_at(index)} names a passage outside 0 to {rows - 1}.")
