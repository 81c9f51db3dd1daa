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
        "what counts as a word: words, exact or whitespace",
        _one_of("words", "exact", "whitespace", or_function=True),
    )
    language: str | None = _option(
        None, "the language of the texts, such as bn or en; it is never guessed", _language
    )
    metrics: tuple[str, ...] | None = _option(
        None, "the metrics to compute (default: all that the corpus allows)", _several, list
    )
    baseline: str | None = _option(None, "the normalizer that the others are tested against")
    ablate: bool = _option(False, "show what each step of a pipeline adds", _flag, bool)
    curve: bool = _option(False, "also compute MPD with fewer training rows", _flag, bool)
    test_set: Any = _option(None, "train once, and test on this file or split")
    model: Any = _option(
        None, "a model to test without retraining: a Hub id, zero-shot:MODEL or python:FUNCTION"
    )
    retriever: Any = _option(
        "bm25", "the search engine: bm25, a dense model's Hub id or folder, or python:FUNCTION"
    )
    measure: str = _option(
        "ndcg",
        "the score of search: ndcg, mrr, recall or map",
        _one_of("ndcg", "mrr", "recall", "map"),
    )
    subword_tokenizer: Any = _option(
        None, "count the tokens of this model, given as a Hub id or a folder"
    )
    encoder: Any = _option(None, "the model of IRS, given as a Hub id or a folder")
    irs_error: float = _option(
        0.0,
        "IRS samples rows until it is this precise; 0 uses every row (default: 0.005)",
        _number(or_zero=True),
        float,
    )
    device: str | None = _option(
        None, "where models run, such as cpu or cuda (default: a GPU if there is one)"
    )
    precision: str = _option(
        "fp32", "the models' number type: fp32, bf16 or fp16", _one_of("fp32", "bf16", "fp16")
    )
    batch_size: int | None = _option(None, "how many texts a model gets at once", _whole(1), int)
    task: TaskName | None = _option(
        None,
        "what the labels are: classes, multi-label or numbers (default: by their type)",
        _one_of(*get_args(TaskName)),
    )
    classifiers: Any = _option(
        (),
        "the models to train: linear_svm, balanced_svm, complement_nb, lr, nb, svm, rf, ridge or "
        "hf:MODEL (default: by the task)",
        _several,
        list,
    )
    representation: str = _option(
        "tfidf",
        "the features of those models: tfidf, tfidf+char, char or embeddings",
        _one_of("tfidf", "tfidf+char", "char", "embeddings"),
    )
    scoring: Any = _option(
        None,
        "their score: f1_macro, f1_weighted, f1_micro, accuracy or r2; with --model, also "
        "python:FUNCTION (default: f1_macro; r2 for numbers)",
        _scoring,
    )
    folds: int = _option(10, "the number of cross-validation folds", _whole(2, 1000), int)
    repeats: int | None = _option(
        None,
        "how often the folds are drawn (default: 5, or fewer on a large corpus)",
        _whole(1, 1000),
        int,
    )
    seed: int = _option(42, "the seed of folds, models and samples", _whole(0, 2**32 - 1), int)
    groups: Any = _option(None, "a group per row, or False to split duplicates", parse=None)
    test: str = _option(
        "corrected_t",
        "the significance test: corrected_t or wilcoxon",
        _one_of("corrected_t", "wilcoxon"),
    )
    margin: float = _option(
        0.01, "a change below this is treated as too small to matter", _number(or_zero=True), float
    )
    max_anld: float = _option(
        0.20, "the highest ANLD that passes the safety gate", _number(or_zero=True), float
    )
    beta: float = _option(1.0, "the weight of compression in AES", _number(), float)
    epochs: float = _option(3.0, "the epochs of an hf: classifier", _number(), float)
    learning_rate: float = _option(5e-5, "the learning rate of an hf: classifier", _number(), float)
    protected: tuple[str, ...] = _option(
        (), "report any loss of these terms, or of the terms in this file", _several, list
    )
    max_rows: int | None = _option(
        None, "use a sample of this size for IRS, MPD and generated queries", _whole(1), int
    )
    workers: int | None = _option(
        None, "how many folds run at once (default: all cores)", _whole(1), int
    )
    scheduler: str | None = _option(
        None, "send folds and IRS to the Dask scheduler at this address"
    )
    protocol: str | None = _option(
        None, "give `paper` to use the set-up of the paper's authors", _one_of("paper")
    )
    details: bool = _option(False, "add the values for each word, row and fold", _flag, bool)
    cache: Any = _option(False, "the folder in which slow results are kept", _folder_or_flag)
    # Not options of their own:
    script: str | None = None  # which the language's tag states
    named: frozenset[str] = frozenset()  # the options that the user gave

    @classmethod
    def of(cls, **given: Any) -> Options:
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
    def of_report(cls, **given: Any) -> Options:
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

    def or_language(self, tag: str | None) -> Options:
        """With a corpus's own language, unless the user gave one."""
        if self.language or not tag:
            return self
        return replace(self, language=language_code(tag), script=script_code(tag))
