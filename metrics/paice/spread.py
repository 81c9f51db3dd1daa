"""How sure the scores against gold lemmas are, by the delete-a-group jackknife."""

from collections.abc import Hashable, Sequence

import numpy as np

from normeval_hf.core.significance import pseudo_values
from normeval_hf.text.lexicon import stable_hash
from normeval_hf.text.packing import first_of
from normeval_hf.text.rows import Rows

BLOCKS = 40


def pair_scores(desired: float, merged: float, right: float) -> dict[str, float]:
    """From the numbers of word pairs that share a lemma, a form, and both."""
    return {
        "precision": right / merged if merged else 1.0,
        "recall": right / desired if desired else 1.0,
        "f1": 2 * right / (merged + desired) if merged + desired else 1.0,
    }


def by_lemmas(lemmas: Sequence[str], forms: Sequence[Hashable]) -> dict[str, np.ndarray]:
    """The pairwise scores, with each block of lemmas and their words left out in turn."""
    lemma_ids = _numbered(lemmas)
    form_ids = _numbered(forms)
    lemma_and_form_ids = _numbered(list(zip(lemmas, forms, strict=True)))
    block_of_word = np.array([stable_hash(lemma) % BLOCKS for lemma in lemmas])

    def scores(kept: np.ndarray) -> dict[str, float]:
        return pair_scores(
            desired=_equal_pairs(lemma_ids[kept]),
            merged=_equal_pairs(form_ids[kept]),
            right=_equal_pairs(lemma_and_form_ids[kept]),
        )

    whole = scores(np.ones(len(lemmas), bool))
    without_each = [scores(block_of_word != block) for block in range(BLOCKS)]
    return {
        name: pseudo_values(whole[name], np.array([rest[name] for rest in without_each]))
        for name in whole
    }


def by_rows(accuracy: float, gold: Rows, output: Rows, hashes: np.ndarray) -> np.ndarray:
    """The accuracy, with each block of rows left out in turn.

    A row's hits are the gold lemmas that its output has, in whatever order.
    """
    gold_cells, gold_counts = gold.counts_by_row()
    output_cells, output_counts = output.counts_by_row()
    shared_cells, in_gold, in_output = np.intersect1d(
        gold_cells, output_cells, assume_unique=True, return_indices=True
    )
    hits_in_cell = np.minimum(gold_counts[in_gold], output_counts[in_output])
    block_of_row = hashes % BLOCKS
    hits = np.bincount(block_of_row[first_of(shared_cells)], hits_in_cell, BLOCKS)
    words = np.bincount(block_of_row, gold.lengths, BLOCKS)
    without_each = (hits.sum() - hits) / np.maximum(words.sum() - words, 1)
    return pseudo_values(accuracy, without_each)


def _equal_pairs(ids: np.ndarray) -> float:
    sizes = np.bincount(ids)
    return float(sizes @ (sizes - 1)) / 2


def _numbered(keys: Sequence[Hashable]) -> np.ndarray:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])
