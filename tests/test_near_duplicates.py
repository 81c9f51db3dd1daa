"""The hashed search for near-duplicates, against the cosines of all pairs."""

import numpy as np
import pytest
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import connected_components
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics.pairwise import cosine_similarity

from normeval_hf.metrics.mpd import near_duplicates as search
from normeval_hf.metrics.mpd.near_duplicates import near_duplicates

TERMS = 2000


def edited_copies(seed):
    """Term counts of 300 Zipfian rows, each with two copies in which a few words are replaced."""
    random = np.random.default_rng(seed)
    zipf = 1 / np.arange(1, TERMS + 1)
    zipf /= zipf.sum()
    rows = []
    for _ in range(300):
        words = random.choice(TERMS, random.integers(8, 40), p=zipf)
        rows.append(words)
        for _ in range(2):
            copy = words.copy()
            edits = random.integers(1, 5)
            copy[random.choice(len(copy), edits)] = random.choice(TERMS, edits, p=zipf)
            rows.append(copy)
    counts = np.array([np.bincount(words, minlength=TERMS) for words in rows], float)
    counts[random.choice(len(counts), 10)] = 0  # rows with no words
    return csr_matrix(random.permutation(counts))


def all_cosines(counts):
    return cosine_similarity(TfidfTransformer().fit_transform(counts))


def together(groups):
    return groups[:, None] == groups[None, :]


@pytest.mark.parametrize("seed", range(3))
def test_the_groups_are_those_of_comparing_all_pairs(seed, monkeypatch):
    monkeypatch.setattr(search, "_PAIRS_AT_ONCE", 100)
    counts = edited_copies(seed)
    cosines = all_cosines(counts)
    # The data is hard: many pairs lie just above the threshold, and many just below.
    pairs = cosines[np.triu_indices_from(cosines, 1)]
    assert np.count_nonzero((pairs >= 0.9) & (pairs < 0.92)) > 30
    assert np.count_nonzero((pairs >= 0.88) & (pairs < 0.9)) > 30

    _, expected = connected_components(cosines >= 0.9, directed=False)
    np.testing.assert_array_equal(together(near_duplicates(counts)), together(expected))


def test_a_chain_is_one_group_although_its_ends_differ():
    counts = np.zeros((60, 100))
    for row in range(60):
        counts[row, row : row + 40] = 1
    counts = csr_matrix(counts)
    assert all_cosines(counts)[0, -1] == 0
    assert len(set(near_duplicates(counts))) == 1


def test_a_large_bucket_is_one_group():
    counts = csr_matrix(np.array([[1.0, 1, 0], [0, 0, 1]] * 500))
    assert near_duplicates(counts).tolist() == [0, 1] * 500


@pytest.mark.parametrize(
    "rows", [[[0, 0], [0, 0]], [[0, 0], [1, 2], [0, 0]], [[1, 0], [0, 0], [0, 0], [0, 1]]]
)
def test_empty_and_unrelated_rows_stay_alone(rows):
    groups = near_duplicates(csr_matrix(np.array(rows, float)))
    assert len(set(groups)) == len(rows)


def test_the_counts_are_left_as_they_were():
    counts = edited_copies(0)
    before = counts.toarray()
    near_duplicates(counts)
    np.testing.assert_array_equal(counts.toarray(), before)
