"""Which rows MPD tests together."""

import random

import numpy as np
import pytest
from conftest import words_in
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import cosine_similarity

from normeval_hf import compare


def folds_of(texts, labels, **options):
    """Each row's fold, repeat by repeat, and the record of how the folds were drawn."""
    how = {"metrics": "mpd", "classifiers": "nb", "details": True} | options
    report = compare(texts, "none", labels=labels, **how)
    (record,) = report.summary.methods.records
    return np.array(report.results["none"]["mpd_details"]["folds"]), record.folds


def unrelated_rows(count):
    return [f"first{row} second{row}" for row in range(count)]


def test_every_fold_has_the_corpus_share_of_each_class():
    labels = np.repeat([0, 1, 2], [100, 40, 10])
    folds, record = folds_of(unrelated_rows(150), labels)
    assert (record.repeats, record.folds) == (5, 10)
    for fold_of_row in folds:
        for fold in range(10):
            assert np.bincount(labels[fold_of_row == fold]).tolist() == [10, 4, 1]


def test_each_repeat_and_each_seed_has_folds_of_its_own():
    def partitions(seed):
        folds, _ = folds_of(unrelated_rows(40), [0, 1] * 20, folds=2, repeats=3, seed=seed)
        return {tuple(fold_of_row == fold_of_row[0]) for fold_of_row in folds}

    assert partitions(1) == partitions(1)
    assert len(partitions(1) | partitions(2)) == 6


@pytest.mark.parametrize(("rows", "repeats"), [(4999, 4), (5000, 3)])
def test_repeats_stop_once_15000_rows_are_tested(rows, repeats):
    folds, record = folds_of(unrelated_rows(rows), np.arange(rows) % 2, folds=2)
    assert len(folds) == record.repeats == repeats


@pytest.mark.parametrize("has_groups", [False, True])
def test_near_duplicates_share_a_fold(has_groups):
    draw = random.Random(0)
    vocabulary = [f"w{number}" for number in range(500)]
    texts = [" ".join(draw.sample(vocabulary, 20)) for _ in range(60)]
    texts += [f"RT {text}" for text in texts]
    cosines = cosine_similarity(TfidfVectorizer(analyzer=words_in).fit_transform(texts))
    assert 0.9 < cosines.diagonal(60).min() <= cosines.diagonal(60).max() < 0.999

    groups = list(range(120)) if has_groups else None
    folds, record = folds_of(texts, [0, 1] * 60, groups=groups, repeats=2)
    assert (folds[:, :60] == folds[:, 60:]).all()
    assert record.kept_together == (
        ("given", "near-duplicates") if has_groups else ("near-duplicates",)
    )


def test_a_chain_of_near_duplicates_that_would_overfill_a_fold_is_split():
    words = [f"w{number}" for number in range(100)]
    chain = [" ".join(words[start : start + 40]) for start in range(60)]
    (fold_of_row,), record = folds_of(chain * 2, [0, 1] * 60, folds=3, repeats=1)
    assert record.kept_together == ("duplicates",)
    assert (fold_of_row[:60] == fold_of_row[60:]).all()
    assert np.bincount(fold_of_row).tolist() == [40, 40, 40]


def test_a_text_that_all_groups_share_does_not_join_them():
    texts = unrelated_rows(60)
    texts[::5] = ["thank you"] * 12
    groups = np.arange(60) // 5
    (fold_of_row,), record = folds_of(texts, [0, 1] * 30, groups=groups, folds=3, repeats=1)
    assert record.kept_together == ("given",)
    assert len(set(zip(groups, fold_of_row, strict=True))) == 12
    assert np.bincount(fold_of_row).tolist() == [20, 20, 20]


def test_rows_without_a_group_are_not_one_group():
    groups = [row // 5 for row in range(30)] + [None] * 30
    (fold_of_row,), _ = folds_of(unrelated_rows(60), [0, 1] * 30, groups=groups, folds=3, repeats=1)
    assert set(fold_of_row[30:]) == {0, 1, 2}
    assert len(set(zip(groups[:30], fold_of_row[:30], strict=True))) == 6
