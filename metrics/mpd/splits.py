"""Which rows train and which are tested, and the test that fits that."""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from normeval_hf.core.errors import InputError, NotApplicable
from normeval_hf.core.options import ALPHA, Options
from normeval_hf.core.records import Folds
from normeval_hf.core.significance import Test, clustered_t, corrected_t, wilcoxon
from normeval_hf.corpus.labels import Labels
from normeval_hf.scoring.original import Original

from .grouping import groups_of
from .targets import Target

Split = tuple[np.ndarray, np.ndarray]  # the training rows and the test rows
_MOST_REPEATS = 5
_ENOUGH_PREDICTIONS = 15_000  # once so many are tested, a repeat adds little
_FEW_TESTED_ROWS = 4000
_FEWEST_FOLDS = 3


@dataclass(frozen=True)
class Splits:
    tested_in: np.ndarray  # repeats × rows: the fold in which each row is tested, or -1
    test: Test  # of differences by repeat and fold, or by row
    folds: Folds | None  # None with a test set
    notices: list[str]
    repeats_narrow: bool = True

    @property
    def per_repeat(self) -> int:
        return int(self.tested_in.max()) + 1

    @property
    def training_rows(self) -> int:
        """Of the first split."""
        return int((self.tested_in[0] != 0).sum())

    def first_few(self) -> Splits:
        """For costly features: the first repeats, or of a large corpus only the first folds."""
        if self.folds is None:
            return self
        rows = self.tested_in.shape[1]
        repeats = self.tested_in[: math.ceil(_FEW_TESTED_ROWS / rows)]
        folds = max(_FEWEST_FOLDS, math.ceil(_FEW_TESTED_ROWS / rows * self.per_repeat))
        test = partial(
            corrected_t, rows=rows, folds=self.per_repeat, repeats_narrow=self.repeats_narrow
        )
        return replace(self, tested_in=np.where(repeats < folds, repeats, -1), test=test)

    def train_and_test(self, order: np.ndarray) -> list[Split]:
        """`order` is the order in which training rows are shown, which some solvers feel."""
        return [
            (order[fold_of_row != fold], np.sort(order[fold_of_row == fold]))
            for fold_of_row in self.tested_in[:, order]
            for fold in range(fold_of_row.max() + 1)
        ]

    def scores(
        self, target: Target, true: list[np.ndarray], predicted: list[np.ndarray]
    ) -> dict[str, np.ndarray]:
        """By measure: repeats × folds, or for a test set row by row."""
        if self.folds is None:
            return dict(target.measures.by_row(true[0], predicted[0]))
        by_fold = list(map(target.measures.of_fold, true, predicted, strict=True))
        return {
            measure: np.reshape([scores[measure] for scores in by_fold], (-1, self.per_repeat))
            for measure in by_fold[0]
        }


def row_test(hashes: np.ndarray) -> Test:
    """Paired by row, with copies of a text as one draw."""
    if len(np.unique(hashes)) < 2:
        raise NotApplicable("Its test needs at least two different labelled rows to test on.")
    return partial(clustered_t, clusters=hashes, rows=len(hashes))


def held_out(
    target: Target, codes: np.ndarray, hashes: np.ndarray, is_tested: np.ndarray
) -> Splits:
    notices = target.check_test_set(codes[~is_tested], codes[is_tested])
    tested_in = np.where(is_tested, 0, -1)[np.newaxis]
    return Splits(tested_in, row_test(hashes[is_tested]), None, notices)


def cross_validation(original: Original, rows: np.ndarray, target: Target) -> Splits:
    """Stratified folds of whole groups, from content and seed alone."""
    options = original.options
    codes = target.labels.codes[rows]
    groups = groups_of(original, rows, options.folds)
    notices = [*groups.notices, *target.check_folds(codes, groups.of_row, options.folds)]
    predictions = len(rows) * target.models_in_fit
    repeats = options.repeats or min(_MOST_REPEATS, math.ceil(_ENOUGH_PREDICTIONS / predictions))
    test_name: Any = options.test
    folds = Folds(options.folds, repeats, groups.kinds, test_name)
    if folds.lowest_p >= ALPHA:
        notices.append(
            f"With {options.folds} folds the Wilcoxon test can never reach p < {ALPHA}: its "
            f"smallest p is {folds.lowest_p:g}. Use 6 or more folds, or the corrected_t test."
        )
    if options.protocol == "paper" and not groups.kinds:
        tested_in = _as_published(Labels(codes, target.labels.names), repeats, options)
    else:
        seeds = ([options.seed, repeat] for repeat in range(repeats))
        tested_in = np.array(
            [dealt(target.strata[codes], groups.of_row, options.folds, seed) for seed in seeds]
        )
    function = wilcoxon if test_name == "wilcoxon" else corrected_t
    test = partial(function, rows=len(rows), repeats_narrow=target.repeats_narrow)
    return Splits(tested_in, test, folds, notices, target.repeats_narrow)


def dealt(labels: np.ndarray, group_of_row: np.ndarray, folds: int, seed: list[int]) -> np.ndarray:
    """Each row's fold. The groups are shuffled, sorted by their commonest label, and dealt out."""
    classes = int(labels.max()) + 1
    cells, counts = np.unique(group_of_row.astype(np.int64) * classes + labels, return_counts=True)
    groups, their_labels = np.divmod(cells[np.argsort(counts, kind="stable")], classes)
    commonest_label = np.empty(group_of_row.max() + 1, np.int64)
    commonest_label[groups] = their_labels  # the largest count is written last
    shuffled = np.random.default_rng(seed).permutation(len(commonest_label))
    by_label = shuffled[np.argsort(commonest_label[shuffled], kind="stable")]
    fold_of_group = np.empty(len(by_label), np.int64)
    fold_of_group[by_label] = np.arange(len(by_label)) % folds
    return fold_of_group[group_of_row]


def _as_published(labels: Labels, repeats: int, options: Options) -> np.ndarray:
    from sklearn.model_selection import StratifiedKFold

    sizes = np.bincount(labels.codes)
    if sizes.max() < options.folds:
        largest = labels.names[sizes.argmax()]
        raise InputError(
            f"Even the largest class, {largest!r}, has fewer rows than there are folds."
        )
    tested_in = np.empty((repeats, len(labels.codes)), np.int64)
    for repeat, fold_of_row in enumerate(tested_in):
        splitter = StratifiedKFold(options.folds, shuffle=True, random_state=options.seed + repeat)
        for fold, (_, test) in enumerate(splitter.split(labels.codes, labels.codes)):
            fold_of_row[test] = fold
    return tested_in
