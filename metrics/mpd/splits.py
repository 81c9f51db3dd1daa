"""Which rows train and which are tested, and the test that fits that."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.sparse import coo_array, csr_matrix
from scipy.sparse.csgraph import connected_components

from normeval_hf.core.errors import InputError, NotApplicable, counted
from normeval_hf.core.options import ALPHA, Options
from normeval_hf.core.significance import Estimate, clustered_t, corrected_t, wilcoxon
from normeval_hf.corpus.labels import Labels

from . import measures
from .near_duplicates import near_duplicates

Test = Callable[[np.ndarray], Estimate]
_MOST_REPEATS, _TESTED_ROWS = 5, 15_000  # once so many rows are tested, a repeat adds little


@dataclass(frozen=True)
class Splits:
    tested_in: np.ndarray  # repeats × rows: the fold in which each row is tested, or -1
    test: Test  # of differences by repeat and fold, or by row
    settings: dict[str, object]
    notices: tuple[str, ...]

    @property
    def by_row(self) -> bool:
        return bool(self.tested_in.min() < 0)

    def train_and_test(self, order: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
        """`order` is the order in which training rows are shown, which some solvers feel."""
        return [
            (order[folds != fold], np.sort(order[folds == fold]))
            for folds in self.tested_in[:, order]
            for fold in range(folds.max() + 1)
        ]

    def scores(self, true: list[np.ndarray], predicted: list[np.ndarray]) -> dict[str, np.ndarray]:
        if self.by_row:
            return measures.by_row(true[0], predicted[0])
        folds = list(map(measures.of_fold, true, predicted))
        shape = -1, self.tested_in.max() + 1
        return {key: np.reshape([fold[key] for fold in folds], shape) for key in folds[0]}


def row_test(hashes: np.ndarray) -> Test:
    """Paired by row, with copies of a text as one draw."""
    if len(np.unique(hashes)) < 2:
        raise NotApplicable("Its test needs at least two different labelled rows to test on.")
    return partial(clustered_t, clusters=hashes, rows=len(hashes))


def held_out(labels: Labels, hashes: np.ndarray, tested: np.ndarray) -> Splits:
    trained = np.unique(labels.codes[~tested])
    if len(trained) < 2:
        raise NotApplicable("It needs two classes among the training rows.")
    unseen = [repr(labels.names[code]) for code in np.setdiff1d(labels.codes[tested], trained)]
    notice = f"No training row has these classes of the test set: {', '.join(unseen[:5])}."
    settings: dict[str, object] = {"test_set": int(tested.sum()), "test": "paired_t"}
    test = row_test(hashes[tested])
    return Splits(np.where(tested, 0, -1)[None], test, settings, (notice,) * bool(unseen))


def cross_validation(
    labels: Labels, hashes: np.ndarray, counts: csr_matrix, groups: Labels | None, options: Options
) -> Splits:
    """Stratified folds of whole groups, from content and seed alone."""
    grouping, group, notices = _groups(labels, hashes, counts, groups, options)
    notices += _check_classes(labels, group, options.folds)
    if options.test == "wilcoxon" and (least := 2 / 2**options.folds) >= ALPHA:
        notices += (
            f"With {options.folds} folds the Wilcoxon test can never reach p < {ALPHA}: its "
            f"smallest p is {least:g}. Use 6 or more folds, or the corrected_t test.",
        )
    repeats = options.repeats or min(_MOST_REPEATS, -(-_TESTED_ROWS // len(group)))
    if options.protocol == "paper" and grouping == "none":
        folds = _as_published(labels, repeats, options)
    else:
        folds = _dealt(labels, group, repeats, options)
    settings = {
        "folds": options.folds,
        "repeats": repeats,
        "groups": grouping,
        "test": options.test,
    }
    test = partial(wilcoxon if options.test == "wilcoxon" else corrected_t, rows=len(group))
    return Splits(folds, test, settings, notices)


def _dealt(labels: Labels, group: np.ndarray, repeats: int, options: Options) -> np.ndarray:
    pairs, counts = np.unique(np.column_stack([group, labels.codes]), axis=0, return_counts=True)
    by_count = pairs[np.argsort(counts, kind="stable")]
    majority = np.empty(group.max() + 1, np.int64)
    majority[by_count[:, 0]] = by_count[:, 1]
    of_row = []
    for repeat in range(repeats):
        shuffled = np.random.default_rng([options.seed, repeat]).permutation(len(majority))
        dealt = shuffled[np.argsort(majority[shuffled], kind="stable")]
        fold = np.empty(len(dealt), np.int64)
        fold[dealt] = np.arange(len(dealt)) % options.folds
        of_row.append(fold[group])
    return np.array(of_row)


def _groups(
    labels: Labels, hashes: np.ndarray, counts: csr_matrix, given: Labels | None, options: Options
) -> tuple[str, np.ndarray, tuple[str, ...]]:
    if given is None and options.groups is False:
        return "none", np.argsort(np.lexsort((labels.codes, hashes))), ()
    kind, duplicates, notices = _duplicates(hashes, counts, options.folds)
    if given is None:
        return kind, duplicates, notices
    # A row with no group of its own is tied only to its duplicates.
    own = np.where(given.codes < 0, duplicates, duplicates.max() + 1 + given.codes)
    size = int(max(own.max(), duplicates.max())) + 1
    ties = coo_array((np.ones(len(own)), (duplicates, own)), (size, size))
    joined = np.unique(connected_components(ties)[1][duplicates], return_inverse=True)[1]
    own = np.unique(own, return_inverse=True)[1]
    largest = max(len(own) / options.folds, 2 * np.bincount(own).max())
    if np.bincount(joined).max() <= largest and joined.max() + 1 >= min(
        options.folds, own.max() + 1
    ):
        return f"given+{kind}", joined, notices
    notice = (
        "Shared texts chain the given groups into too few or too large ones, so only the given "
        "groups are kept together; a text that occurs in two groups can be in two folds."
    )
    return "given", own, (notice,)


def _duplicates(
    hashes: np.ndarray, counts: csr_matrix, folds: int
) -> tuple[str, np.ndarray, tuple[str, ...]]:
    _, first, copies = np.unique(hashes, return_index=True, return_inverse=True)
    near = near_duplicates(counts[first])
    if np.bincount(near).max() <= max(len(near) / folds, 1):
        return "near-duplicates", near[copies], ()
    notice = (
        "So many rows are nearly the same that they would overfill a fold, so only rows with the "
        "same words are kept together, and the scores may be too high."
    )
    return "duplicates", copies, (notice,) * (len(near) >= 2 * folds)


def _check_classes(labels: Labels, group: np.ndarray, folds: int) -> tuple[str, ...]:
    classes, sizes = np.unique(
        np.unique(np.column_stack([labels.codes, group]), axis=0)[:, 0], return_counts=True
    )
    names = [labels.names[code] for code in classes]
    if len(names) < 2:
        raise NotApplicable(f"It needs two classes, and every row has the one class {names[0]!r}.")
    rare = [(name, size) for name, size in zip(names, sizes.tolist(), strict=True) if size < folds]
    listed = ", ".join(f"{name!r} ({size})" for name, size in rare[:5]) + ", …" * (len(rare) > 5)
    independent = int(group.max()) + 1
    if independent < folds or len(group) < 2 * folds:
        raise NotApplicable(
            f"There are too few rows: {folds} folds need {2 * folds} labelled rows in at least "
            f"{folds} groups of distinct text, and there are {len(group)} in {independent}."
            + (f" Small classes: {listed}." if rare else "")
        )
    if (sizes > 1).sum() < 2 or (sizes == 1).sum() > max(20, len(group) / 2):
        raise NotApplicable(f"Too many classes have a single distinct row or group: {listed}.")
    if not rare:
        return ()
    return (
        f"With {counted(folds, 'fold')}, these classes have too few distinct rows or groups to be "
        f"in each, which makes the scores noisier: {listed}.",
    )


def _as_published(labels: Labels, repeats: int, options: Options) -> np.ndarray:
    from sklearn.model_selection import StratifiedKFold

    sizes = np.bincount(labels.codes)
    if sizes.max() < options.folds:
        largest = labels.names[sizes.argmax()]
        raise InputError(
            f"Even the largest class, {largest!r}, has fewer rows than there are folds."
        )
    of_row = np.empty((repeats, len(labels.codes)), np.int64)
    for repeat, row in enumerate(of_row):
        splitter = StratifiedKFold(options.folds, shuffle=True, random_state=options.seed + repeat)
        for fold, (_, test) in enumerate(splitter.split(labels.codes, labels.codes)):
            row[test] = fold
    return of_row
