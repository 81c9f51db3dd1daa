"""Matching a model's labels to the corpus's."""

import re
from collections.abc import Iterable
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
    """Case and spacing do not count. A number means a named class only if a ClassLabel says so."""

    def __init__(self, labels: Labels) -> None:
        self._names = class_names(labels)
        by_name = {_plain(name): code for code, name in enumerate(self._names)}
        by_number = {
            str(number): by_name.get(_plain(name), NO_CLASS)
            for number, name in enumerate(labels.classes)
        }
        self._codes = by_number | by_name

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
        return InputError(
            f"The labels do not match. {opening}: {_listed(model_labels)}. The corpus's are: "
            f"{_listed(self._names)}. Rename the corpus's labels."
        )


def _listed(names: list[Any]) -> str:
    shown = [repr(str(name)) for name in names[:_NAMES_SHOWN]]
    if len(names) > _NAMES_SHOWN:
        shown.append("…")
    return ", ".join(shown)


def _plain(name: str) -> str:
    return name if name.lstrip("-+").isdigit() else key(name.strip().rstrip("."))
