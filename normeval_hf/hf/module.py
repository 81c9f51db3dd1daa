"""The base class of the evaluate modules."""

import inspect
import json
import threading
import warnings
from typing import Any, ClassVar

import datasets
import evaluate
import pyarrow as pa

from normeval_hf.core import catalog
from normeval_hf.core.errors import InputError, filling_cache
from normeval_hf.core.options import ONLY_IN_COMPARE, Options
from normeval_hf.corpus.columns import as_list, as_texts, same_length
from normeval_hf.corpus.label_lists import has_lists
from normeval_hf.corpus.labels import as_labels, label_values
from normeval_hf.scoring.given_texts import INPUTS, score_texts

CITATION = """\
@misc{kafi2025taskoriented,
  title = {A Task-Oriented Evaluation Framework for Text Normalization in Modern NLP Pipelines},
  author = {Kafi, Md Abdullah Al and Moni, Raka and Banshal, Sumit Kumar},
  year = {2025},
  eprint = {2511.20409},
  archivePrefix = {arXiv}
}
"""
_EVALUATE_PARAMETERS = inspect.signature(evaluate.EvaluationModule.__init__).parameters
_EVALUATE_SETTINGS = set(_EVALUATE_PARAMETERS) - {"seed"}  # which is one of our options
_TEXT_INPUTS = (("predictions", "the normalized texts"), ("references", "the original texts"))


def load(name: str, **options: Any) -> "Module":
    """The evaluate module `name`, from this package and with no network."""
    members = vars(catalog.metric_file(name, name)).values()
    classes = (member for member in members if isinstance(member, type))
    module_class = next(candidate for candidate in classes if issubclass(candidate, Module))
    return module_class(**options)


class Module(evaluate.Metric):
    """In one process rows stay in memory, without evaluate's casts, files and locks."""

    row_inputs: ClassVar[tuple[tuple[str, str], ...]] = ()  # name and description
    corpus_inputs: ClassVar[tuple[tuple[str, str], ...]] = ()
    main_options = ""
    outputs = ""

    def __init__(self, **given: Any) -> None:
        settings = {key: given.pop(key) for key in _EVALUATE_SETTINGS & given.keys()}
        _checked_options(given)
        with filling_cache():
            super().__init__(**settings)
        self._defaults = given
        self._added: dict[str, list[Any]] = {}  # labels, or Arrow chunks of text
        self._failed: dict[str, list[Any]] = {}  # those of a `compute` that raised, for a retry
        self._rows_added = 0
        self._adding = threading.Lock()

    def _info(self) -> evaluate.MetricInfo:
        columns = (*_TEXT_INPUTS, *self.row_inputs)
        options = ", ".join(filter(None, ["tokenizer, language, details", self.main_options]))
        lines = [f"    {name}: {text}." for name, text in (*columns, *self.corpus_inputs)]
        lines.append(f"    Options: {options}.")
        return evaluate.MetricInfo(
            description=" ".join((type(self).__doc__ or "").split()),
            citation=CITATION,
            inputs_description="\n".join(["", "Args:", *lines, "Returns:", f"    {self.outputs}."]),
            features=datasets.Features({name: datasets.Value("string") for name, _ in columns}),
            license="MIT",
            reference_urls=["https://arxiv.org/abs/2511.20409"],
        )

    def __len__(self) -> int:
        return super().__len__() + self._rows_added

    def __getstate__(self) -> dict[str, Any]:
        # evaluate binds copies of these three to each instance; neither they nor a lock pickle.
        unbound = ("_adding", "compute", "add", "add_batch")
        return {key: value for key, value in vars(self).items() if key not in unbound}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state, _adding=threading.Lock())

    def add(self, *, prediction: Any = None, reference: Any = None, **row: Any) -> None:
        """Add one row."""
        row = {"predictions": prediction, "references": reference, **row}
        for single, plural in (("label", "labels"), ("lemma", "lemmas")):
            if single in row:
                row[plural] = row.pop(single)
        self.add_batch(**{name: [value] for name, value in row.items()})

    def add_batch(self, *, predictions: Any = None, references: Any = None, **columns: Any) -> None:
        """Add rows. A bad batch is refused whole."""
        if unexpected := columns.keys() - {"labels", "lemmas"}:
            raise InputError(
                f"add and add_batch take only rows; give {min(unexpected)} to compute."
            )
        batch = {
            "references": as_texts(references, "references"),
            "predictions": as_texts(predictions, "predictions"),
        }
        for name, _ in self.row_inputs:
            if columns.get(name) is not None:
                batch[name] = _checked_column(columns[name], name, self._defaults.get("task"))
        for name, values in batch.items():
            same_length(name, len(values), len(batch["references"]))
        if self.num_process > 1:
            self._add_to_files(batch)
        else:
            self._add_to_memory(batch)

    def _add_to_files(self, batch: dict[str, Any]) -> None:
        if missing := self.features.keys() - batch.keys():
            raise InputError(f"With several processes, each batch needs its {min(missing)}.")
        if "labels" in batch:
            batch["labels"] = list(map(json.dumps, batch["labels"]))  # evaluate would cast them
        super().add_batch(**{name: as_list(values, name) for name, values in batch.items()})

    def _add_to_memory(self, batch: dict[str, Any]) -> None:
        with self._adding:
            if self._added and self._added.keys() != batch.keys():
                odd = min(self._added.keys() ^ batch.keys())
                raise InputError(f"Give {odd} with every batch, or once to compute.")
            for name, values in batch.items():
                parts = values if name == "labels" else values.chunks
                self._added.setdefault(name, []).extend(parts)
            self._rows_added += len(batch["references"])

    def compute(self, *, predictions: Any = None, references: Any = None, **given: Any) -> Any:
        """Score these rows and any that were added. After an error, `compute()` retries."""
        options = {name: value for name, value in given.items() if name not in INPUTS}
        _checked_options(self._defaults | options)
        # `combine` gives every module all the inputs, and each takes only those that it reads.
        inputs = {name: given.get(name) for name, _ in (*self.row_inputs, *self.corpus_inputs)}
        if predictions is not None or references is not None:
            if len(self) == 0 and self.num_process == 1:
                self._failed = {}
                return self._compute(
                    predictions=predictions, references=references, **inputs, **options
                )
            columns = {name: inputs.pop(name) for name, _ in self.row_inputs}
            self.add_batch(predictions=predictions, references=references, **columns)
        inputs = {name: values for name, values in inputs.items() if values is not None}
        if self.num_process > 1:
            result = super().compute(**inputs, **options)
            if isinstance(result, Exception):
                raise result
            return result or {}  # `combine` cannot take None from the other processes
        rows = self._take_rows()
        try:
            return self._compute(**(_joined(rows) | inputs), **options)
        except BaseException:
            self._failed = rows
            raise

    def _take_rows(self) -> dict[str, list[Any]]:
        """The added rows, or else those to retry. The module is empty afterwards."""
        with self._adding:
            rows = self._added or self._failed
            self._added = {}
            self._failed = {}
            self._rows_added = 0
        if not rows:
            raise InputError("There are no rows to score. Give predictions and references.")
        return rows

    def _compute(self, **given: Any) -> Any:
        inputs = {name: given.pop(name, None) for name in ("predictions", "references", *INPUTS)}
        if self.num_process > 1 and inputs["labels"] is not None:
            inputs["labels"] = list(map(json.loads, inputs["labels"]))
        options = _checked_options(self._defaults | given)
        try:
            result, notices = score_texts([self.name], options, **inputs)
        except InputError as error:
            if self.num_process > 1:
                return error  # raised by `compute`, once evaluate has freed its files
            raise
        for notice in notices:
            warnings.warn(notice, stacklevel=3)
        return result


def _checked_options(given: dict[str, Any]) -> Options:
    options = Options.of(**given)
    if refused := options.named & set(ONLY_IN_COMPARE):
        raise InputError(
            f"{min(refused)} is an option of compare; a module scores one pair of columns."
        )
    return options


def _checked_column(values: Any, name: str, task: Any) -> Any:
    if name != "labels":
        return as_texts(values, name)
    labels = label_values(values, name)
    # Only for its errors. One batch of lists may happen to have no row with several labels.
    as_labels(labels, "multi-label" if has_lists(labels) else task, complete=True)
    return labels


def _joined(rows: dict[str, list[Any]]) -> dict[str, Any]:
    """The batches that were added, as whole columns."""
    return {
        name: parts if name == "labels" else pa.chunked_array(parts, pa.large_string())
        for name, parts in rows.items()
    }
