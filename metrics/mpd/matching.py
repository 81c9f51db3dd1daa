"""Matching a model's labels to the corpus's."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from normeval_hf.core.errors import InputError
from normeval_hf.corpus.headings import key
from normeval_hf.corpus.labels import Labels, label_name

from .measures import NO_CLASS

_NAMES_SHOWN = 20


def class_names(labels: Labels) -> list[str]:
    """By code. The numbers of a ClassLabel column stand for its names."""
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

    def check_classes(self, classes: Iterable[Any], present: Iterable[int]) -> None:
        classes = list(classes)
        if set(present) - set(map(self.code, classes)):
            raise self._mismatch("The model's labels are", classes)

    def check_answers(self, answers: list[Any]) -> None:
        """A few stray answers are misses; many mean other names."""
        strays = sum(self.code(answer) == NO_CLASS for answer in answers)
        if strays > max(2, len(answers) / 5):
            distinct = dict.fromkeys(str(answer)[:40] for answer in answers)
            raise self._mismatch("The model answers", list(distinct))

    def _mismatch(self, opening: str, model_labels: list[Any]) -> InputError:
        remedy = "Rename the corpus's labels."
        if self._numbered_classes and all(name.isdigit() for name in self._names):
            remedy += (
                " Numbers are read as the model's class numbers only if they are exactly 0 to "
                f"{len(self._numbered_classes) - 1}."
            )
        return InputError(
            f"The labels do not match. {opening}: {_listed(model_labels)}. The corpus's are: "
            f"{_listed(self._names)}. {remedy}"
        )


def _listed(names: list[Any]) -> str:
    return _cut([repr(str(name)) for name in names])


def _cut(items: list[str]) -> str:
    shown = items[:_NAMES_SHOWN]
    if len(items) > _NAMES_SHOWN:
        shown.append("…")
    return ", ".join(shown)


def _plain(name: str) -> str:
    return name if name.lstrip("-+").isdigit() else key(name.strip().rstrip("."))
