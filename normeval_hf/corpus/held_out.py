"""A corpus with its test set after it, as one corpus."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import chain
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from normeval_hf.core.errors import InputError, counted
from normeval_hf.core.messages import Remedy
from normeval_hf.core.options import Options, TaskName
from normeval_hf.corpus import headings
from normeval_hf.corpus.corpus import Corpus
from normeval_hf.corpus.label_cells import ClassValues
from normeval_hf.corpus.labels import Labels, as_labels
from normeval_hf.corpus.opening import open_corpus
from normeval_hf.corpus.readers.files import applicable
from normeval_hf.corpus.reading import Hints, Reading
from normeval_hf.corpus.table import Outputs


def _is_split(source: Any, test_set: Any) -> bool:
    in_splits = isinstance(source, Mapping) or (
        isinstance(source, str | Path) and not Path(source).is_file()
    )
    plain = isinstance(test_set, str) and test_set.replace("-", "_").isidentifier()
    return in_splits and plain and not Path(test_set).is_file()


def training_part(source: Any, reading: Reading, test_set: Any) -> Reading:
    """A corpus that is tested on one of its splits is trained on `train`."""
    if not _is_split(source, test_set):
        return reading
    if (reading.split or "train") == test_set:
        raise InputError(f"The split {test_set!r} cannot be both the training and the test set.")
    return replace(reading, split=reading.split or "train")


def with_test_set(
    train: Corpus, source: Any, options: Options, reading: Reading, language: Any, outputs: Outputs
) -> Corpus:
    test_set = options.test_set
    if test_set is None:
        return train
    if train.labels is None:
        raise InputError(Remedy("{option} needs labels, and the corpus has none.", "test_set"))
    try:
        if _is_split(source, test_set):
            test = open_corpus(source, replace(reading, split=test_set), language, outputs)
        elif isinstance(test_set, tuple) and len(test_set) == 2:
            test = open_corpus(test_set[0], Reading(), None).with_inputs(labels=test_set[1])
        else:
            test = open_corpus(test_set, _reading_of(test_set, reading), language, outputs)
        test = test.for_task(options.task)
        if test.labels is None:
            raise InputError("It has no labels. Give a table with them, or (texts, labels).")
    except InputError as error:
        raise InputError(Remedy("{option}:", "test_set"), error.message) from error
    blank = pa.repeat(pa.scalar("", pa.large_string()), len(test.texts))
    return replace(
        train,
        texts=_joined(train.texts, test.texts),
        labels=_labels(train.labels, test.labels, options.task),
        groups=None,  # the user's split stands, whatever the groups are
        columns={role: name for role, name in train.columns.items() if role != "group"},
        lemmas=train.lemmas and _joined(train.lemmas, test.lemmas or pa.chunked_array([blank])),
        tags=train.tags and _joined(train.tags, test.tags or pa.chunked_array([blank])),
        test_rows=len(test.texts),
        table=_output_columns(train, test, outputs),
        notices=tuple(dict.fromkeys([*train.notices, *test.notices, *_shared_groups(train, test)])),
    )


def _shared_groups(train: Corpus, test: Corpus) -> list[str]:
    """A notice, if the user's split cuts through groups."""
    name = train.columns.get("group")
    if name is None or train.table is None or test.table is None:
        return []
    if not headings.has(test.table, name):
        return [f"The test set has no column {name!r}, so its groups may also be in training."]
    trained = set(_texts(train.table, name).to_pylist()) - {""}
    shared = sum(group in trained for group in _texts(test.table, name).to_pylist())
    if not shared:
        return []
    return [
        f"The group of {counted(shared, 'test row')} also has training rows, so scores and gains "
        "may be too high. Put each group on one side."
    ]


def _reading_of(test_set: Any, reading: Reading) -> Reading:
    """A test set is laid out as its corpus is."""
    hints = Hints()
    if isinstance(test_set, str | Path) and Path(test_set).expanduser().is_file():
        hints = applicable(reading.hints(), Path(test_set))
    label = reading.label_column or None  # False only says that labels came beside
    return Reading(reading.text_column, label, header=hints.header, encoding=hints.encoding)


def _joined(first: pa.ChunkedArray, second: pa.ChunkedArray) -> pa.ChunkedArray:
    return pa.chunked_array([*first.chunks, *second.chunks], pa.large_string())


def _labels(train: Labels, test: Labels, task: TaskName | None) -> Labels:
    """By name, wherever either side can name its numbers."""
    classes = getattr(train.given, "classes", ()) or getattr(test.given, "classes", ())

    def named(side: Labels) -> list[Any]:
        name_of_number: dict[Any, str] = dict(
            enumerate(getattr(side.given, "classes", ()) or classes)
        )
        return [
            name_of_number.get(value, value) if isinstance(value, Real) else value
            for value in side.given
        ]

    both = as_labels(ClassValues(named(train) + named(test), classes), task)
    trained, tested = np.split(both.codes, [len(train.codes)])
    is_disjoint = both.used_by(trained).isdisjoint(both.used_by(tested))
    if is_disjoint and not both.unfit and both.task != "numbers":
        raise InputError(
            Remedy("{option} has none of the corpus's labels:", "test_set"),
            f"{', '.join(test.names[:10])} against {', '.join(train.names[:10])}.",
        )
    return both


def _output_columns(train: Corpus, test: Corpus, outputs: Outputs) -> pa.Table | None:
    """The columns of ready-made output that both sides have."""
    if train.table is None or test.table is None:
        return None
    columns = {}
    for name in chain(*outputs):
        if headings.has(train.table, name) and headings.has(test.table, name):
            columns[name] = _joined(_texts(train.table, name), _texts(test.table, name))
    return pa.table(columns) if columns else None


def _texts(table: pa.Table, name: str) -> pa.ChunkedArray:
    return headings.texts_of(table, headings.find_column(table, name))
