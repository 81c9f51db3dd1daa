"""What a model must predict for each row: a class, several labels, or a number."""

import json
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa

from normeval_hf.core.errors import InputError, counted, row_at
from normeval_hf.core.messages import Message, Remedy
from normeval_hf.core.options import TaskName
from normeval_hf.corpus import label_lists
from normeval_hf.corpus.label_cells import (
    ClassValues,
    in_order,
    is_whole,
    label_name,
    plain_cells,
    unified,
)

MAX_LABELS = 1000  # in a multi-label task, where each gets a model of its own
_FEWEST_FRACTIONS_BESIDE_TEXT = 3
_DECIMAL = re.compile(r"[-+]?\d*[.,]?\d+(e[-+]?\d+)?", re.IGNORECASE).fullmatch
_ONLY_IN_A_NUMBER = re.compile(r"[-+.]|,0\d").search
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}").fullmatch


@dataclass(frozen=True)
class Labels:
    codes: np.ndarray  # an index into `names` for each row, or -1 where there is no label
    names: tuple[str, ...]  # of the distinct classes, combinations of labels, or numbers
    task: TaskName = "classes"
    values: Sequence[Any] = ()  # by code: a number, or a combination as indices into `classes`
    classes: tuple[str, ...] = ()  # a ClassLabel's names by number, or a multi-label task's labels
    unfit: str | None = None  # why no model can be trained on them
    notices: tuple[str, ...] = ()
    given: Sequence[Any] = ()  # each row's value as it came

    @property
    def are_classes(self) -> bool:
        return self.task == "classes" and not self.unfit

    def used_by(self, codes: np.ndarray) -> set[str]:
        """The classes, or the single labels, of rows with these codes."""
        distinct = np.unique(codes[codes >= 0]).tolist()
        if self.task == "multi-label":
            return {self.classes[label] for code in distinct for label in self.values[code]}
        return {self.names[code] for code in distinct}


def label_values(values: Any, name: str) -> list[Any]:
    """Plain values, with None for the −1 that a ClassLabel column has for no label."""
    if isinstance(values, ClassValues):
        return values
    if name == "labels" and getattr(values, "ndim", 1) == 2:
        return _rows_of_table(values)
    rows = plain_cells(values, name)
    features = getattr(values, "features", None)
    if type(features).__name__ == "ClassLabel":
        return ClassValues((None if row == -1 else row for row in rows), values.features.names)
    if classes := getattr(getattr(features, "feature", None), "names", None):
        return _named_lists(rows, classes)
    return rows


def _rows_of_table(table: Any) -> list[Any]:
    if hasattr(table, "columns") and table.shape[1] > 1:
        columns = {str(name): plain_cells(table[name], "labels") for name in table.columns}
        return label_lists.from_columns(columns)
    rows = np.asarray(table.toarray() if hasattr(table, "toarray") else table)
    return list((rows[:, 0] if rows.shape[1] == 1 else rows).tolist())


def _named_lists(rows: list[Any], classes: Sequence[str]) -> ClassValues:
    lists = (row and [classes[number] for number in row if number >= 0] for row in rows)
    return ClassValues(lists, classes)


def labels_of(table: pa.Table, *names: str) -> list[Any]:
    """Several columns each say whether one label applies."""
    if len(names) > 1:
        return label_lists.from_columns({name: table[name].to_pylist() for name in names})
    (name,) = names
    cells = table[name].to_pylist()
    metadata = json.loads((table.schema.metadata or {}).get(b"huggingface", "{}"))
    feature = metadata.get("info", {}).get("features", {}).get(name)
    if not isinstance(feature, dict):
        return list(cells)
    if classes := feature.get("names"):  # a ClassLabel
        named = (None if number is None or number < 0 else classes[number] for number in cells)
        return ClassValues(named, classes)
    item = feature.get("feature")
    if isinstance(item, dict) and item.get("_type") == "ClassLabel":
        return _named_lists(cells, item["names"])
    return list(cells)


def as_groups(values: Any) -> Labels:
    given = label_values(values, "groups")
    _refuse(given, label_lists.LIST | dict, "groups", "Give one per row.")
    return _classes(given)


def as_labels(values: Any, task: TaskName | None = None, complete: bool = False) -> Labels:
    """Without a `task`, their type decides, and what cannot be trained on is only `unfit`."""
    given = label_values(values, "labels")
    _refuse(given, dict, "labels", "Give a class, a list of labels or a number.")
    is_of_lists = label_lists.has_lists(given) or label_lists.are_printed_lists(given)
    if task == "multi-label" or is_of_lists:
        labels = _of_lists(given, task)
    else:
        labels = _classes(given)
    if task == "numbers":
        labels = _numbers(labels)
    elif task is None and labels.task == "classes":
        labels = _by_type(labels)
    if task and labels.unfit:
        raise InputError(labels.unfit)
    if complete and (labels.codes < 0).any():
        row = row_at(int(labels.codes.argmin()))
        raise InputError(f"labels: {row} is missing (None, NaN or blank).")
    return replace(labels, given=given)


def _refuse(cells: list[Any], kind: Any, name: str, remedy: str) -> None:
    if any(issubclass(found, kind) for found in set(map(type, cells))):
        row = next(row for row, cell in enumerate(cells) if isinstance(cell, kind))
        raise InputError(f"{name}: {row_at(row)} holds several values. {remedy}")


def _classes(cells: list[Any]) -> Labels:
    rows, notices = unified(cells)
    name_of = {value: label_name(value) for value in set(rows)}
    names = in_order({name for name in name_of.values() if name is not None})
    code_of = {name: code for code, name in enumerate(names)} | {None: -1}
    codes = np.array([code_of[name_of[row]] for row in rows], dtype=np.int64)
    classes = getattr(cells, "classes", ())
    return Labels(codes, tuple(names), classes=classes, notices=tuple(notices))


def _by_type(labels: Labels) -> Labels:
    """Numbers if they have fractions. Cells that seem to join labels are a question."""
    names = labels.names
    fractions = [name for name in names if _DECIMAL(name) and not is_whole(name)]
    are_all_numbers = all(map(_DECIMAL, names))
    # A stray cell must not turn every rating into a class of its own.
    have_fractions = len(fractions) >= (1 if are_all_numbers else _FEWEST_FRACTIONS_BESIDE_TEXT)
    # "4,27" can be a number with a decimal comma, or two labels.
    are_surely_numbers = have_fractions and any(map(_ONLY_IN_A_NUMBER, fractions))
    if not are_surely_numbers and (example := label_lists.joined_example(names)):
        question: list[str | Remedy] = [
            f"Some rows seem to have several labels, such as {example[:60]!r}.",
            Remedy("If so, give {option}.", "task", "multi-label"),
            Remedy("If each cell is one class, give {option}.", "task", "classes"),
        ]
        if have_fractions:
            question.append(Remedy("If it is a number, give {option}.", "task", "numbers"))
        return replace(labels, unfit=Message(*question))
    if not have_fractions or labels.classes:
        return labels
    if_classes = Remedy("If the labels are classes, give {option}.", "task", "classes")
    numbers = _numbers(labels)
    if numbers.unfit:
        return replace(numbers, unfit=Message(numbers.unfit, if_classes))
    notice = Message("The labels have fractions, so they are read as numbers.", if_classes)
    return replace(numbers, notices=(*numbers.notices, notice))


def _numbers(labels: Labels) -> Labels:
    names = labels.names
    if set(names) <= set(labels.classes) and not all(map(_DECIMAL, names)):  # such as "4 stars"
        names = tuple(str(labels.classes.index(name)) for name in names)
    numbers = [float(name.replace(",", ".")) if _DECIMAL(name) else math.nan for name in names]
    with_commas = [name for name in names if "," in name]
    unfit = None
    if not all(map(math.isfinite, numbers)):
        row = int(np.isin(labels.codes, np.flatnonzero(~np.isfinite(numbers))).argmax())
        unfit = f"The label of {row_at(row)} is {names[labels.codes[row]][:40]!r}, not a number."
    elif with_commas and all(map(_THOUSANDS, with_commas)):
        unfit = (
            f"The comma in the label {with_commas[0]!r} could mark thousands or decimals. "
            "Remove it, or use a decimal point."
        )
    if unfit:
        return replace(labels, unfit=unfit)
    distinct, new_code = np.unique(numbers, return_inverse=True)
    return Labels(
        np.append(new_code, -1)[labels.codes],
        names=tuple(f"{number:g}" for number in distinct),
        task="numbers",
        values=distinct.tolist(),
        notices=labels.notices,
    )


def _of_lists(given: list[Any], task: TaskName | None) -> Labels:
    lists = label_lists.as_lists(given)
    items = _classes(list(chain.from_iterable(filter(None, lists))))
    classes = lists.classes if set(items.names) <= set(lists.classes) else items.names
    number_of = {name: number for number, name in enumerate(classes)}
    numbers = iter(np.array([*map(number_of.get, items.names), -1])[items.codes].tolist())
    combinations = [
        None if row is None else tuple(sorted({next(numbers) for _ in row} - {-1})) for row in lists
    ]
    distinct = sorted(combination for combination in set(combinations) if combination is not None)
    code_of = {combination: code for code, combination in enumerate(distinct)}
    labels = Labels(
        np.array([-1 if row is None else code_of[row] for row in combinations], np.int64),
        names=tuple(", ".join(classes[number] for number in row) for row in distinct),
        task="multi-label",
        values=distinct,
        classes=classes,
        notices=items.notices,
    )

    sizes = set(map(len, distinct))
    # Where the labels are declared, a row with none of them is an answer, and not a gap.
    has_one_each = sizes <= ({1} if lists.classes else {0, 1})
    if task in ("classes", "numbers") or (task is None and has_one_each):
        cells = (labels.names[code] if code >= 0 else None for code in labels.codes)
        return replace(_classes(ClassValues(cells, lists.classes)), notices=items.notices)
    if len(classes) > MAX_LABELS:
        unfit = f"There are {len(classes):,} different labels, over the limit of {MAX_LABELS:,}."
        return replace(labels, unfit=unfit)
    if 0 in sizes and not lists.classes:
        empty = counted(combinations.count(()), "row")
        notice = f"No label applies to {empty}. If they are only not labelled yet, remove them."
        return replace(labels, notices=(*labels.notices, notice))
    return labels
