"""All that differs between classes, several labels and numbers: folds, models and scores."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from types import ModuleType

import numpy as np

from normeval_hf.core.errors import InputError, NotApplicable, counted
from normeval_hf.core.messages import Remedy
from normeval_hf.corpus.label_cells import in_order, is_whole
from normeval_hf.corpus.labels import Labels

from . import measures, measures_of_flags, measures_of_numbers

TITLES = {
    "f1_macro": "macro-F1",
    "f1_weighted": "weighted F1",
    "f1_micro": "micro-F1",
    "accuracy": "accuracy",
    "r2": "R²",
}
_QUANTILES = 10


class Target(ABC):
    table = "Classification"
    default_models: tuple[str, ...]
    scorings: tuple[str, ...]  # the default first
    row_scoring = "accuracy"  # which says whether a single row's prediction got better
    # Its `of_fold` and `by_row` give the scorings, and a "skill" that is 0 by chance.
    measures: ModuleType
    models_in_fit = 1
    repeats_narrow = True  # the interval
    # By the code of a row's label:
    values: np.ndarray  # what a model must predict
    strata: np.ndarray  # what each fold must have its share of

    def __init__(self, labels: Labels) -> None:
        self.labels = labels

    def scoring(self, given: str | None) -> str:
        if given is not None and given not in self.scorings:
            raise InputError(
                Remedy(f"{{option}} does not fit the task {self.labels.task}.", "scoring", given),
                f"Choose from: {', '.join(self.scorings)}.",
                Remedy("If the task is another, give {option}.", "task"),
            )
        return given or self.scorings[0]

    @abstractmethod
    def check_folds(self, codes: np.ndarray, group_of_row: np.ndarray, folds: int) -> list[str]:
        """Refuses labels that cannot be cross-validated, and gives a notice of rare ones."""

    def check_test_set(self, trained: np.ndarray, tested: np.ndarray) -> list[str]:
        """From the codes of the training rows, and of the test rows."""
        if len(np.unique(trained)) < 2:
            raise NotApplicable("It needs two different labels among the training rows.")
        unseen = sorted(self.labels.used_by(tested) - self.labels.used_by(trained))
        if not unseen:
            return []
        names = _listed(list(map(repr, unseen)))
        return [f"No training row has these classes of the test set: {names}."]

    def _check_size(self, group_of_row: np.ndarray, folds: int, more: str = "") -> None:
        rows = len(group_of_row)
        groups = int(group_of_row.max()) + 1
        if groups < folds or rows < 2 * folds:
            raise NotApplicable(
                f"There are too few rows: {folds} folds need {2 * folds} labelled rows in at least "
                f"{folds} groups of distinct text, and there are {rows} in {groups}.{more}"
            )


class Classes(Target):
    default_models = ("linear_svm", "complement_nb")
    scorings = ("f1_macro", "f1_weighted", "accuracy")
    measures = measures

    def __init__(self, labels: Labels) -> None:
        super().__init__(labels)
        self.values = self.strata = np.arange(len(labels.names))

    def check_folds(self, codes: np.ndarray, group_of_row: np.ndarray, folds: int) -> list[str]:
        class_and_group = np.unique(np.column_stack([codes, group_of_row]), axis=0)
        classes, sizes = np.unique(class_and_group[:, 0], return_counts=True)  # in groups
        names = [self.labels.names[code] for code in classes]
        if len(names) < 2:
            raise NotApplicable(
                f"It needs two classes, and every row has the one class {names[0]!r}."
            )
        small = _rare(names, sizes, folds)
        self._check_size(group_of_row, folds, f" Small classes: {small}." if small else "")
        if (sizes > 1).sum() < 2 or (sizes == 1).sum() > max(20, len(codes) / 2):
            sentences: list[str | Remedy] = [
                f"Too many classes have a single distinct row or group: {small}."
            ]
            if all(map(is_whole, names)):
                sentences.append(Remedy("If they are numbers, give {option}.", "task", "numbers"))
            raise NotApplicable(*sentences)
        if not small:
            return []
        return [
            f"With {counted(folds, 'fold')}, these classes have too few distinct rows or groups to "
            f"be in each, which makes the scores noisier: {small}."
        ]


class SeveralLabels(Target):
    """Each label is a yes or no of its own. Most are rare, so the default weighs both alike."""

    default_models = ("balanced_svm",)
    scorings = ("f1_macro", "f1_weighted", "f1_micro", "accuracy")
    measures = measures_of_flags

    def __init__(self, labels: Labels) -> None:
        super().__init__(labels)
        if len(labels.classes) < 2:
            raise NotApplicable("A multi-label task needs at least two different labels.")
        self.models_in_fit = len(labels.classes)
        self.values = np.zeros((len(labels.values), len(labels.classes)), bool)
        for code, members in enumerate(labels.values):
            self.values[code, list(members)] = True
        # A row goes by its rarest label, which spreads the rare labels over the folds.
        uses = self._uses(labels.codes[labels.codes >= 0]).tolist()
        # Labels are ranked by name, so that the order of their columns moves no fold.
        rank_of = {name: rank for rank, name in enumerate(in_order(labels.classes))}
        rarities = [(uses[label], rank_of[name]) for label, name in enumerate(labels.classes)]
        no_label = (0, len(labels.classes))
        rarest = (min(map(rarities.__getitem__, row), default=no_label) for row in labels.values)
        self.strata = np.array([rank for _, rank in rarest])

    def _uses(self, codes: np.ndarray) -> np.ndarray:
        return np.bincount(codes, minlength=len(self.values)) @ self.values

    def check_folds(self, codes: np.ndarray, group_of_row: np.ndarray, folds: int) -> list[str]:
        if len(np.unique(codes)) < 2:
            raise NotApplicable("Every row has the same labels, so there is nothing to learn.")
        self._check_size(group_of_row, folds)
        if rare := _rare(self.labels.classes, self._uses(codes), folds):
            return [
                f"These labels have too few rows to be in each of {counted(folds, 'fold')}, and "
                f"score 0 where they are absent: {rare}."
            ]
        return []


class Numbers(Target):
    table = "Regression"
    default_models = ("ridge",)
    scorings = ("r2",)
    row_scoring = "r2"
    measures = measures_of_numbers
    # A regressor's errors hardly depend on the folds, so a repeat brings no new evidence.
    repeats_narrow = False

    def __init__(self, labels: Labels) -> None:
        super().__init__(labels)
        self.values = np.array(labels.values, float)
        rows = np.bincount(labels.codes[labels.codes >= 0], minlength=len(self.values))
        rows_below = rows.cumsum() - rows
        self.strata = _QUANTILES * rows_below // rows.sum()

    def check_folds(self, codes: np.ndarray, group_of_row: np.ndarray, folds: int) -> list[str]:
        if len(np.unique(codes)) < 2:
            raise NotApplicable("Every row has the same number, so there is nothing to learn.")
        self._check_size(group_of_row, folds)
        return []

    def check_test_set(self, trained: np.ndarray, tested: np.ndarray) -> list[str]:
        if min(len(np.unique(trained)), len(np.unique(tested))) < 2:
            raise NotApplicable("It needs two different numbers in training and in the test set.")
        return []


def target_of(labels: Labels) -> Target:
    if labels.task == "multi-label":
        return SeveralLabels(labels)
    return Numbers(labels) if labels.task == "numbers" else Classes(labels)


def _rare(names: Sequence[str], sizes: np.ndarray, folds: int) -> str:
    return _listed(
        [f"{name!r} ({size})" for name, size in zip(names, sizes, strict=True) if size < folds]
    )


def _listed(items: list[str]) -> str:
    return ", ".join([*items[:5], "…"] if len(items) > 5 else items)
