"""Every option, with its one name, default and check. The command's flags are made from these."""

import math
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from numbers import Integral, Real
from typing import Any, Literal, get_args

from normeval_hf.core.errors import bad_option, unknown
from normeval_hf.core.language_tags import language_code, script_code

Check = Callable[[str, Any], Any]
TaskName = Literal["classes", "multi-label", "numbers"]

ALPHA = 0.05  # the significance level of every test
# Defaults under protocol="paper", and with a classifier that is fine-tuned.
PAPER = {
    "tokenizer": "whitespace",
    "classifiers": ("lr", "nb", "svm", "rf"),
    "repeats": 1,
    "groups": False,
    "test": "wilcoxon",
}
FINE_TUNING = {"folds": 5, "repeats": 1}
ONLY_IN_COMPARE = ("metrics", "baseline", "ablate", "test_set")


def _one_of(*choices: str, or_function: bool = False) -> Check:
    def check(name: str, value: Any) -> Any:
        if (isinstance(value, str) and value in choices) or (or_function and callable(value)):
            return value
        raise unknown(name, value, choices)

    return check


def _whole(low: int, high: float = math.inf) -> Check:
    def check(name: str, value: Any) -> int:
        is_whole = isinstance(value, Integral) and not isinstance(value, bool)
        if is_whole and low <= int(value) <= high:
            return int(value)
        span = f"of {low} or more" if high == math.inf else f"from {low} to {high:,}"
        raise bad_option(name, f"must be a whole number {span}, not {value!r}.")

    return check


def _number(or_zero: bool = False) -> Check:
    def check(name: str, value: Any) -> float:
        number = float(value) if isinstance(value, Real) else math.nan
        if 0 < number < math.inf or (or_zero and number == 0):
            return number
        span = "of 0 or more" if or_zero else "above 0"
        raise bad_option(name, f"must be a number {span}, not {value!r}.")

    return check


def comma_separated(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()]


def _several(name: str, value: Any) -> Any:
    if isinstance(value, str):
        value = comma_separated(value)
    elif hasattr(value, "fit") or not isinstance(value, Iterable):
        value = [value]
    value = dict(value) if isinstance(value, Mapping) else tuple(value)
    if not value and name != "protected":
        raise bad_option(name, "is empty. Name at least one, or leave the option out.")
    return value


def _flag(name: str, value: Any) -> bool:
    if not isinstance(value, bool):
        raise bad_option(name, f"must be True or False, not {value!r}.")
    return value


def _scoring(name: str, value: Any) -> Any:
    if isinstance(value, str) and value.startswith("python:"):
        return value
    measures = "f1_macro", "f1_weighted", "f1_micro", "accuracy", "r2"
    return _one_of(*measures, or_function=True)(name, value)


def _folder_or_flag(name: str, value: Any) -> Any:
    if not isinstance(value, bool | str | os.PathLike) or value == "":
        raise bad_option(name, f"must be True, False or a folder, not {value!r}.")
    return value


def _language(name: str, value: Any) -> str:
    return language_code(value)


def _fine_tunes(classifiers: Any) -> bool:
    if isinstance(classifiers, dict):
        classifiers = classifiers.values()
    return any(isinstance(spec, str) and spec.startswith("hf:") for spec in classifiers)


def _option(default: Any, help: str, check: Check | None = None, parse: type | None = str) -> Any:
    """`parse` reads the option from the command line; None keeps it off the command line."""
    return field(default=default, metadata={"help": help, "check": check, "parse": parse})


@dataclass(frozen=True, eq=False)
class Options:
    """Build one with `Options.of`, which checks the values."""

    tokenizer: str | Callable[[str], Iterable[str]] = _option(
        "words",
        "words, exact or whitespace",
        _one_of("words", "exact", "whitespace", or_function=True),
    )
    language: str | None = _option(None, "bn, en, ben_Beng, ...; never guessed", _language)
    metrics: tuple[str, ...] | None = _option(
        None, "comma-separated (default: all that the corpus allows)", _several, list
    )
    baseline: str | None = _option(None, "the normalizer that the others are tested against")
    ablate: bool = _option(False, "test each pipeline without each of its steps", _flag, bool)
    curve: bool = _option(False, "MPD at growing training sizes", _flag, bool)
    test_set: Any = _option(None, "a file or a split's name: train once, and test there")
    model: Any = _option(None, "a Hub classifier, zero-shot:MODEL or python:FUNCTION, as it is")
    retriever: Any = _option("bm25", "bm25, a dense model's Hub id or folder, or python:FUNCTION")
    measure: str = _option(
        "ndcg", "of search: ndcg, mrr, recall or map", _one_of("ndcg", "mrr", "recall", "map")
    )
    subword_tokenizer: Any = _option(None, "Hub id or folder whose tokens `subwords` counts")
    encoder: Any = _option(None, "Hub id or folder of the model behind IRS")
    irs_error: float = _option(
        0.0,
        "IRS stops at this 95%% half-width; 0 is every row (default: 0.005)",
        _number(or_zero=True),
        float,
    )
    device: str | None = _option(None, "cpu, cuda, mps, ... (default: the best available)")
    precision: str = _option("fp32", "fp32, bf16 or fp16", _one_of("fp32", "bf16", "fp16"))
    batch_size: int | None = _option(None, "texts per model batch", _whole(1), int)
    task: TaskName | None = _option(
        None,
        "what the labels are: classes, multi-label or numbers (default: by their type)",
        _one_of(*get_args(TaskName)),
    )
    classifiers: Any = _option(
        (),
        "comma-separated: linear_svm, balanced_svm, complement_nb, lr, nb, svm, rf, ridge, "
        "hf:MODEL (default: by the task)",
        _several,
        list,
    )
    representation: str = _option(
        "tfidf",
        "tfidf, tfidf+char, char or embeddings",
        _one_of("tfidf", "tfidf+char", "char", "embeddings"),
    )
    scoring: Any = _option(
        None,
        "f1_macro, f1_weighted, f1_micro, accuracy, r2, or for a model python:FUNCTION "
        "(default: f1_macro; r2 for numbers)",
        _scoring,
    )
    folds: int = _option(10, "cross-validation folds", _whole(2, 1000), int)
    repeats: int | None = _option(
        None, "draws of the folds (default: 5, fewer on large corpora)", _whole(1, 1000), int
    )
    seed: int = _option(42, "seed of folds, models and samples", _whole(0, 2**32 - 1), int)
    groups: Any = _option(None, "a group per row, or False to split duplicates", parse=None)
    test: str = _option(
        "corrected_t", "corrected_t or wilcoxon", _one_of("corrected_t", "wilcoxon")
    )
    margin: float = _option(0.01, "smallest change that matters", _number(or_zero=True), float)
    max_anld: float = _option(0.20, "ANLD of the safety gate", _number(or_zero=True), float)
    beta: float = _option(1.0, "weight of compression in AES", _number(), float)
    epochs: float = _option(3.0, "epochs of an hf: classifier", _number(), float)
    learning_rate: float = _option(5e-5, "learning rate of an hf: classifier", _number(), float)
    protected: tuple[str, ...] = _option(
        (), "comma-separated terms that must survive, or a file of them", _several, list
    )
    max_rows: int | None = _option(
        None, "rows sampled for IRS, MPD and generated queries", _whole(1), int
    )
    workers: int | None = _option(None, "folds run at once (default: all cores)", _whole(1), int)
    scheduler: str | None = _option(None, "address of a Dask scheduler for folds and IRS")
    protocol: str | None = _option(None, "paper: the authors' set-up", _one_of("paper"))
    details: bool = _option(False, "add per-word, per-row and per-fold values", _flag, bool)
    cache: Any = _option(False, "folder for costly results", _folder_or_flag)
    # Not options of their own:
    script: str | None = None  # which the language's tag states
    named: frozenset[str] = frozenset()  # the options that the user gave

    @classmethod
    def of(cls, **given: Any) -> "Options":
        """Checked options. None means the default, and an explicit option beats the protocol."""
        checks = {
            option.name: option.metadata["check"] for option in fields(cls) if option.metadata
        }
        chosen = {}
        for name, value in given.items():
            if name not in checks:
                raise unknown("option", name, checks)
            if value is not None:
                check = checks[name]
                chosen[name] = check(name, value) if check else value
        named = frozenset(name for name, value in chosen.items() if value is not False)
        if chosen.get("protocol") == "paper":
            chosen = PAPER | chosen
        elif _fine_tunes(chosen.get("classifiers", ())):
            chosen = FINE_TUNING | chosen
        return cls(**chosen, script=script_code(given.get("language")), named=named)

    @classmethod
    def of_report(cls, **given: Any) -> "Options":
        """A report, unlike a module, samples IRS and keeps a cache."""
        options = cls.of(**given)
        if given.get("cache") is None:
            options = replace(options, cache=True)
        if given.get("irs_error") is None:
            options = replace(options, irs_error=0 if options.protocol else 0.005)
        return options

    @property
    def language_tag(self) -> str | None:
        return "-".join(filter(None, [self.language, self.script])) or None

    def or_language(self, tag: str | None) -> "Options":
        """With a corpus's own language, unless the user gave one."""
        if self.language or not tag:
            return self
        return replace(self, language=language_code(tag), script=script_code(tag))
