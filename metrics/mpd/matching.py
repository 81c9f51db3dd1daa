"""Matching a model's labels to the corpus's."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from normeval_hf.core.errors import InputError
from normeval_hf.core.messages import Remedy
from normeval_hf.corpus.headings import key
from normeval_hf.corpus.label_cells import is_whole, label_name
from normeval_hf.corpus.label_lists import as_lists
from normeval_hf.corpus.labels import Labels

from .measures import NO_CLASS

_NAMES_SHOWN = 20
APPLIES = 0.5  # the probability from which a label applies, where a row can have several


def class_names(labels: Labels) -> list[str]:
    """By code. The numbers of a ClassLabel column stand for its names."""
    if labels.task == "multi-label":
        return list(labels.classes)
    if set(labels.names) <= set(labels.classes):
        return list(labels.names)
    by_number = {str(number): name for number, name in enumerate(labels.classes)}
    return [by_number.get(name, name) for name in labels.names]


class Matcher:
    """Case and spacing do not count. A number means a named class only where something says so.

    A ClassLabel does, and so does a pretrained classifier, whose labels are `numbered_classes`.
    """

    def __init__(self, labels: Labels, numbered_classes: Sequence[str] = ()) -> None:
        self._names = class_names(labels)
        by_name = {_plain(name): code for code, name in enumerate(self._names)}
        by_number = {
            str(number): by_name.get(_plain(name), NO_CLASS)
            for number, name in enumerate(labels.classes)
        }
        self._codes = by_number | by_name
        self._numbered_classes = numbered_classes
        self.notices: list[str] = []
        if self._has_class_numbers():
            self._match_class_numbers()

    def _has_class_numbers(self) -> bool:
        """All must occur: with 0 and 1 for three classes, 1 would be taken for "neutral"."""
        numbers = {str(number) for number in range(len(self._numbered_classes))}
        matches_by_name = any(self.code(name) != NO_CLASS for name in self._numbered_classes)
        return set(self._names) == numbers and not matches_by_name

    def _match_class_numbers(self) -> None:
        meanings = []
        for number, name in enumerate(self._numbered_classes):
            self._codes[_plain(name)] = self._names.index(str(number))
            meanings.append(f"{number} is {name!r}")
        self.notices.append(
            f"The corpus's labels are read as the model's class numbers: {_cut(meanings)}. If "
            "your numbers mean something else, replace them with the model's names."
        )

    def code(self, prediction: Any) -> int:
        if isinstance(prediction, dict):  # as a transformers pipeline gives
            prediction = prediction.get("label")
        if hasattr(prediction, "item"):  # a NumPy or torch scalar
            prediction = prediction.item()
        name = label_name(prediction) or ""
        code = self._codes.get(_plain(name))
        if code is not None:
            return code
        if unnamed := re.fullmatch(r"LABEL_(\d+)", name):  # transformers' stand-in for a number
            return self._codes.get(unnamed[1], NO_CLASS)
        return NO_CLASS

    def values(self, answers: list[Any]) -> np.ndarray:
        """As the target has them."""
        return np.array(list(map(self.code, answers)))

    def strays(self, answers: list[Any]) -> int:
        return sum(self.code(answer) == NO_CLASS for answer in answers)

    def check_classes(self, classes: Iterable[Any], true: np.ndarray) -> None:
        classes = list(classes)
        if set(true.tolist()) - set(map(self.code, classes)):
            raise self._mismatch("The model's labels are", classes)

    def check_answers(self, answers: list[Any]) -> None:
        """A few stray answers are misses; many mean other names."""
        if self.strays(answers) > max(2, len(answers) / 5):
            distinct = dict.fromkeys(str(answer)[:40] for answer in answers)
            raise self._mismatch("The model answers", list(distinct))

    def _mismatch(self, opening: str, model_labels: list[Any]) -> InputError:
        remedy = "Rename the corpus's labels."
        if self._numbered_classes and all(name.isdigit() for name in self._names):
            remedy += (
                " Numbers are read as the model's class numbers only if they are exactly 0 to "
                f"{len(self._numbered_classes) - 1}."
            )
        more = []
        if not self._numbered_classes and all(map(is_whole, self._names)):
            more.append(Remedy("If the model is a regressor, give {option}.", "task", "numbers"))
        return InputError(
            f"The labels do not match. {opening}: {_listed(model_labels)}. The corpus's are: "
            f"{_listed(self._names)}. {remedy}",
            *more,
        )


class ListMatcher(Matcher):
    """An answer is a list of labels, a 0 or 1 for each label, or labels that commas join."""

    def _codes_by_row(self, answers: list[Any]) -> list[list[int]]:
        lists = as_lists(answers)
        if lists.classes and len(lists.classes) != len(self._names):
            raise InputError(
                f"The model gives {len(lists.classes)} flags for a row, and the corpus has "
                f"{len(self._names)} labels."
            )
        if lists.classes:
            notice = (
                f"The model's 0/1 flags are read in this order: {_listed(self._names)}. If its "
                "order is another, give the labels as 0/1 columns in that order."
            )
            if notice not in self.notices:
                self.notices.append(notice)
            return [list(map(int, row or ())) for row in lists]
        return [[self.code(label) for label in row or () if _applies(label)] for row in lists]

    def values(self, answers: list[Any]) -> np.ndarray:
        flags = np.zeros((len(answers), len(self._names)), bool)
        for row, codes in enumerate(self._codes_by_row(answers)):
            flags[row, [code for code in codes if code != NO_CLASS]] = True
        return flags

    def strays(self, answers: list[Any]) -> int:
        return sum(NO_CLASS in codes for codes in self._codes_by_row(answers))

    def check_classes(self, classes: Iterable[Any], true: np.ndarray) -> None:
        if self._numbered_classes:  # an estimator's classes may only number its flags
            super().check_classes(classes, np.flatnonzero(true.any(axis=0)))


def _applies(label: Any) -> bool:
    """A transformers pipeline gives every label, each with its score."""
    return not isinstance(label, dict) or label.get("score", 1) >= APPLIES


class NumberMatcher(Matcher):
    def __init__(self) -> None:
        self.notices = []

    def values(self, answers: list[Any]) -> np.ndarray:
        return np.array(list(map(_number, answers)))

    def strays(self, answers: list[Any]) -> int:
        self.values(answers)  # which refuses any
        return 0

    def check_classes(self, classes: Iterable[Any], true: np.ndarray) -> None:
        """A classifier of stars predicts numbers too."""
        self.values(list(classes))


def _number(answer: Any) -> float:
    try:
        number = float(answer)
    except TypeError, ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise InputError(f"The labels are numbers, and the model answers {answer!r:.60}.")
    return number


def matcher_for(labels: Labels, numbered_classes: Sequence[str]) -> Matcher:
    if labels.task == "numbers":
        return NumberMatcher()
    kind = ListMatcher if labels.task == "multi-label" else Matcher
    return kind(labels, numbered_classes)


def _listed(names: list[Any]) -> str:
    return _cut([repr(str(name)) for name in names])


def _cut(items: list[str]) -> str:
    shown = items[:_NAMES_SHOWN]
    if len(items) > _NAMES_SHOWN:
        shown.append("…")
    return ", ".join(shown)


def _plain(name: str) -> str:
    return name if name.lstrip("-+").isdigit() else key(name.strip().rstrip("."))
