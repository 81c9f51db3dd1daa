"""The base class of the evaluate modules."""

import inspect
import json
import sys
import threading
import warnings
from typing import Any, ClassVar

import datasets
import evaluate
import pyarrow as pa

from normeval_hf.core import catalog
from normeval_hf.core.errors import InputError, filling_cache
from normeval_hf.core.options import ONLY_IN_COMPARE, Options
from normeval_hf.corpus.columns import as_list, as_tags, as_texts, same_length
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
_OPTIONAL = ("sources", "tags")  # columns that are not among the declared features
_SINGULARS = {"source": "sources", "label": "labels", "lemma": "lemmas"}
_UNCHANGED = (
    "The predictions equal the references, so no text was changed. If the references are gold "
    "forms, give the original texts as sources."
)


def load(name: str, **options: Any) -> Module:
    """The evaluate module `name`, from this package and with no network."""
    members = vars(catalog.metric_file(name, name)).values()
    classes = (member for member in members if isinstance(member, type))
    module_class = next(candidate for candidate in classes if issubclass(candidate, Module))
    return module_class(**options)


class Module(evaluate.Metric):
    """In one process rows stay in memory, without evaluate's casts, files and locks."""

    usage: ClassVar[str]  # its arguments, its outputs and an example
    row_inputs: ClassVar[tuple[str, ...]] = ()  # beside the texts; they can come in batches
    corpus_inputs: ClassVar[tuple[str, ...]] = ()  # these are given to `compute`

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
        required = (name for name in self.row_inputs if name not in _OPTIONAL)
        columns = ("predictions", "references", *required)
        return evaluate.MetricInfo(
            description=inspect.cleandoc(type(self).__doc__ or ""),
            citation=CITATION,
            inputs_description=self.usage,
            features=datasets.Features({name: datasets.Value("string") for name in columns}),
            license="MIT",
            reference_urls=["https://arxiv.org/abs/2511.20409"],
        )

    def _feature_names(self) -> list[str]:
        """`combine` hands a module only these columns, and fails if its batch lacks one.

        So `sources` can be optional only if we look at that batch. Dropped unseen, it would have
        the gold forms scored as the original texts.
        """
        declared = list(super()._feature_names())
        caller = sys._getframe(1).f_locals
        if not isinstance(caller.get("self"), evaluate.CombinedEvaluations):
            return declared
        batch = caller["batch"]
        if batch.get("sources") is not None:  # then the references are the lemmas
            declared = [name for name in declared if name in batch]
        return declared + [name for name in _OPTIONAL if name in batch]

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
        for single, plural in _SINGULARS.items():
            if single in row:
                row[plural] = row.pop(single)
        self.add_batch(
            **{
                name: [value]
                for name, value in row.items()
                if value is not None or name == "labels"
            }
        )

    def add_batch(
        self,
        *,
        predictions: Any = None,
        references: Any = None,
        sources: Any = None,
        **columns: Any,
    ) -> None:
        """Add rows. A bad batch is refused whole."""
        if unexpected := columns.keys() - {"labels", "lemmas", "tags"}:
            raise InputError(
                f"add and add_batch take only rows; give {min(unexpected)} to compute."
            )
        original = "references" if sources is None else "sources"
        batch = {
            original: as_texts(references if sources is None else sources, original),
            "predictions": as_texts(predictions, "predictions"),
        }
        if sources is not None and columns.get("lemmas") is None:
            columns["lemmas"] = self._gold_forms(references)
        for name in self.row_inputs:
            if columns.get(name) is not None:
                batch[name] = _checked_column(columns[name], name, self._defaults.get("task"))
        for name, values in batch.items():
            same_length(name, len(values), len(batch[original]))
        if self.num_process > 1:
            self._add_to_files(batch)
        else:
            self._add_to_memory(batch)

    def _gold_forms(self, references: Any) -> Any:
        """As for BLEU, a row's reference can stand in a list of its own."""
        if references is None or "lemmas" not in self.row_inputs:
            return None
        rows = as_list(references, "references")
        rows = [row[0] if isinstance(row, list) and len(row) == 1 else row for row in rows]
        return as_texts(rows, "references")

    def _add_to_files(self, batch: dict[str, Any]) -> None:
        if "tags" in batch:
            raise InputError("With several processes, accuracy by part of speech is not computed.")
        if "sources" in batch:
            batch["references"] = batch.pop("sources")
        if missing := self.features.keys() - batch.keys():
            raise InputError(f"With several processes, each batch needs its {min(missing)}.")
        if "labels" in batch:
            batch["labels"] = list(map(json.dumps, batch["labels"]))  # evaluate would cast them
        super().add_batch(**{name: as_list(values, name) for name, values in batch.items()})

    def _add_to_memory(self, batch: dict[str, Any]) -> None:
        with self._adding:
            if self._added and self._added.keys() != batch.keys():
                odd = max(self._added.keys() ^ batch.keys())
                raise InputError(f"Give {odd} with every batch, or once to compute.")
            for name, values in batch.items():
                parts = values if name == "labels" else values.chunks
                self._added.setdefault(name, []).extend(parts)
            self._rows_added += len(batch["predictions"])

    def compute(
        self, *, predictions: Any = None, references: Any = None, sources: Any = None, **given: Any
    ) -> Any:
        """Score these rows and any that were added. After an error, `compute()` retries."""
        options = {name: value for name, value in given.items() if name not in INPUTS}
        _checked_options(self._defaults | options)
        # `combine` gives every module all the inputs, and each takes only those that it reads.
        inputs = {name: given.get(name) for name in (*self.row_inputs, *self.corpus_inputs)}
        inputs["sources"] = sources
        if predictions is not None or references is not None:
            if len(self) == 0 and self.num_process == 1:
                self._failed = {}
                return self._compute(
                    predictions=predictions, references=references, **inputs, **options
                )
            columns = {name: inputs.pop(name) for name in ("sources", *self.row_inputs)}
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
        sources = given.pop("sources", None)
        if sources is not None:
            if inputs["lemmas"] is None:
                inputs["lemmas"] = self._gold_forms(inputs["references"])
            inputs["references"] = as_texts(sources, "sources")
        if self.num_process > 1 and inputs["labels"] is not None:
            inputs["labels"] = list(map(json.loads, inputs["labels"]))
        options = _checked_options(self._defaults | given)
        try:
            if "lemmas" in self.row_inputs and inputs["lemmas"] is None:
                raise InputError(
                    f"{self.name} needs lemmas. Give the original texts as sources, and the gold "
                    "forms as references."
                )
            for name in ("references", "predictions"):
                inputs[name] = as_texts(inputs[name], name)
            result, notices = score_texts([self.name], options, **inputs)
        except InputError as error:
            if self.num_process > 1:
                return error  # raised by `compute`, once evaluate has freed its files
            raise
        if sources is None and inputs["predictions"].equals(inputs["references"]):
            notices.append(_UNCHANGED)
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
    if name == "tags":
        return as_tags(values)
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
