"""Which rows train and which are tested, and the test that fits that."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.model_selection import StratifiedKFold

from normeval_hf.core.errors import InputError, NotApplicable, counted
from normeval_hf.core.options import ALPHA, Options
from normeval_hf.core.significance import Estimate, corrected_t, wilcoxon
from normeval_hf.corpus.labels import Labels


@dataclass(frozen=True)
class Splits:
    tested_in: np.ndarray  # repeats × rows: the fold in which each row is tested
    test: Callable[[np.ndarray], Estimate]  # of repeats × folds differences
    settings: dict[str, object]
    notices: tuple[str, ...]

    def train_and_test(self, order: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
        """`order` is the order in which training rows are shown, which some solvers feel."""
        return [
            (order[folds != fold], order[folds == fold])
            for folds in self.tested_in[:, order]
            for fold in range(folds.max() + 1)
        ]


def cross_validation(
    labels: Labels, hashes: np.ndarray, groups: Labels | None, options: Options
) -> Splits:
    """Stratified folds of whole groups, from content and seed alone."""
    grouping, group, notices = _groups(labels, hashes, groups, options)
    notices += _check_classes(labels, group, options.folds)
    if options.test == "wilcoxon" and (least := 2 / 2**options.folds) >= ALPHA:
        notices += (
            f"With {options.folds} folds the Wilcoxon test can never reach p < {ALPHA}: its "
            f"smallest p is {least:g}. Use 6 or more folds, or the corrected_t test.",
        )
    published = options.protocol == "paper" and grouping == "none"
    folds = _as_published(labels, options) if published else _dealt(labels, group, options)
    settings = {
        "folds": options.folds,
        "repeats": options.repeats,
        "groups": grouping,
        "test": options.test,
    }
    return Splits(folds, wilcoxon if options.test == "wilcoxon" else corrected_t, settings, notices)


def _dealt(labels: Labels, group: np.ndarray, options: Options) -> np.ndarray:
    pairs, counts = np.unique(np.column_stack([group, labels.codes]), axis=0, return_counts=True)
    by_count = pairs[np.argsort(counts, kind="stable")]
    majority = np.empty(group.max() + 1, np.int64)
    majority[by_count[:, 0]] = by_count[:, 1]
    of_row = []
    for repeat in range(options.repeats):
        shuffled = np.random.default_rng([options.seed, repeat]).permutation(len(majority))
        dealt = shuffled[np.argsort(majority[shuffled], kind="stable")]
        fold = np.empty(len(dealt), np.int64)
        fold[dealt] = np.arange(len(dealt)) % options.folds
        of_row.append(fold[group])
    return np.array(of_row)


def _groups(
    labels: Labels, hashes: np.ndarray, given: Labels | None, options: Options
) -> tuple[str, np.ndarray, tuple[str, ...]]:
    if given is None and options.groups is False:
        return "none", np.argsort(np.lexsort((labels.codes, hashes))), ()
    duplicates = np.unique(hashes, return_inverse=True)[1]
    if given is None:
        return "duplicates", duplicates, ()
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
        return "given+duplicates", joined, ()
    notice = (
        "Shared texts chain the given groups into too few or too large ones, so only the given "
        "groups are kept together; a text that occurs in two groups can be in two folds."
    )
    return "given", own, (notice,)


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


def _as_published(labels: Labels, options: Options) -> np.ndarray:
    sizes = np.bincount(labels.codes)
    if sizes.max() < options.folds:
        largest = labels.names[sizes.argmax()]
        raise InputError(
            f"Even the largest class, {largest!r}, has fewer rows than there are folds."
        )
    of_row = np.empty((options.repeats, len(labels.codes)), np.int64)
    for repeat, row in enumerate(of_row):
        splitter = StratifiedKFold(options.folds, shuffle=True, random_state=options.seed + repeat)
        for fold, (_, test) in enumerate(splitter.split(labels.codes, labels.codes)):
            row[test] = fold
    return of_row
