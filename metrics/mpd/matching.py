"""Matching a model's labels to the corpus's."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

from normeval_hf.core.errors import InputError
from normeval_hf.corpus.headings import key
from normeval_hf.corpus.labels import Labels, label_name

from .measures import NO_CLASS


def class_names(labels: Labels) -> list[str]:
    """By code. The numbers of a ClassLabel column stand for its names."""
    by_number = {str(number): name for number, name in enumerate(labels.classes)}
    numbered = not set(labels.names) <= set(labels.classes)
    return [by_number.get(name, name) if numbered else name for name in labels.names]


class Matcher:
    """Case and spacing do not count. A number means a named class only if a ClassLabel says so."""

    def __init__(self, labels: Labels) -> None:
        self._names = class_names(labels)
        named = {_plain(name): code for code, name in enumerate(self._names)}
        numbers = {
            str(n): named.get(_plain(name), NO_CLASS) for n, name in enumerate(labels.classes)
        }
        self._codes = numbers | named

    def code(self, prediction: Any) -> int:
        if isinstance(prediction, dict):  # as a transformers pipeline gives
            prediction = prediction.get("label")
        name = label_name(prediction.item() if hasattr(prediction, "item") else prediction) or ""
        unnamed = re.fullmatch(r"LABEL_(\d+)", name)  # transformers' stand-in for a number
        return self._codes.get(
            _plain(name), self._codes.get(unnamed[1], NO_CLASS) if unnamed else NO_CLASS
        )

    def check_classes(self, classes: Iterable[Any], present: Iterable[int]) -> None:
        classes = list(classes)
        if set(present) - set(map(self.code, classes)):
            raise self._mismatch("The model's labels are", classes)

    def check_answers(self, answers: list[Any]) -> None:
        """A few stray answers are misses; many mean other names."""
        if sum(self.code(answer) == NO_CLASS for answer in answers) > max(2, len(answers) / 5):
            raise self._mismatch("The model answers", Counter(str(one)[:40] for one in answers))

    def _mismatch(self, opening: str, theirs: Iterable[Any]) -> InputError:
        def listed(names: list[Any]) -> str:
            return ", ".join(repr(str(name)) for name in names[:20]) + ", …" * (len(names) > 20)

        return InputError(
            f"The labels do not match. {opening}: {listed(list(theirs))}. The corpus's are: "
            f"{listed(self._names)}. Rename the corpus's labels."
        )


def _plain(name: str) -> str:
    return name if name.lstrip("-+").isdigit() else key(name.strip().rstrip("."))
