"""Embedding both sides a block of rows at a time, so that memory does not follow the corpus."""

from collections.abc import Iterator

import numpy as np

from normeval_hf.core.progress import track
from normeval_hf.scoring.pair import Pair

_BLOCK = 512
_CLUSTER_BLOCK = 16_384  # enough shards to keep many workers busy


def embedded_blocks(pair: Pair, rows: np.ndarray) -> Iterator[tuple[np.ndarray, ...]]:
    """Places in `rows`, with their unit vectors before and after; an emptied row's are zeros."""
    originals, normalized = pair.original.texts_at(rows), pair.normalized.texts_at(rows)
    before, after = (side.words_at(rows).lengths for side in (pair.original, pair.normalized))
    kept = ((after > 0) | (before == 0)) & np.array([bool(text.strip()) for text in normalized])
    # Rows of like length share a block, which fills the encoder's unpadded batches. The blocks
    # come in a shuffled order so that the first ones predict the time of the rest.
    order = np.argsort([len(text) for text in originals], kind="stable")
    size = _CLUSTER_BLOCK if pair.original.options.scheduler else _BLOCK
    blocks = np.array_split(order, max(-(-len(order) // size), min(3, len(order) // 100)))
    for at in track(np.random.default_rng(0).permutation(len(blocks)), "embedding", len(blocks)):
        block = blocks[at]
        texts = [originals[row] for row in block] + [normalized[row] for row in block[kept[block]]]
        vectors = pair.original.embedder.embed(texts).astype(np.float64)
        changed = np.zeros_like(vectors[: len(block)])
        changed[kept[block]] = vectors[len(block) :]
        yield block, vectors[: len(block)], changed
