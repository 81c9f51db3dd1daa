"""How sure the scores against gold lemmas are, by the jackknife."""

from collections.abc import Hashable, Sequence

import numpy as np

from normeval_hf.core.significance import pseudo_values
from normeval_hf.text.lexicon import stable_hash
from normeval_hf.text.rows import Rows

BLOCKS = 40


def pair_scores(desired: float, merged: float, right: float) -> dict[str, float]:
    return {
        "precision": right / merged if merged else 1.0,
        "recall": right / desired if desired else 1.0,
        "f1": 2 * right / (merged + desired) if merged + desired else 1.0,
    }


def by_lemmas(lemmas: Sequence[str], forms: Sequence[Hashable]) -> dict[str, np.ndarray]:
    """The pairwise scores, with each block of lemmas and their words left out in turn."""
    keys = [_numbered(side) for side in (lemmas, forms, list(zip(lemmas, forms, strict=True)))]
    block = np.array([stable_hash(lemma) % BLOCKS for lemma in lemmas])

    def scores(kept: np.ndarray) -> dict[str, float]:
        sizes = (np.bincount(key[kept]) for key in keys)
        return pair_scores(*(float(size @ (size - 1)) / 2 for size in sizes))

    whole, without = scores(block >= 0), [scores(block != one) for one in range(BLOCKS)]
    return {
        key: pseudo_values(whole[key], np.array([one[key] for one in without])) for key in whole
    }


def by_rows(accuracy: float, gold: Rows, output: Rows, hashes: np.ndarray) -> np.ndarray:
    """The accuracy, with each block of rows left out; a row's hits are the lemmas that it has."""
    wanted, made = (
        np.unique(
            np.repeat(np.arange(len(side)), side.lengths) << 32 | side.ids, return_counts=True
        )
        for side in (gold, output)
    )
    cells, in_gold, in_output = np.intersect1d(wanted[0], made[0], True, return_indices=True)
    found = np.minimum(wanted[1][in_gold], made[1][in_output])
    block = hashes % BLOCKS
    hits, words = (
        np.bincount(block[cells >> 32], found, BLOCKS),
        np.bincount(block, gold.lengths, BLOCKS),
    )
    return pseudo_values(accuracy, (hits.sum() - hits) / np.maximum(words.sum() - words, 1))


def _numbered(keys: Sequence[Hashable]) -> np.ndarray:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])
