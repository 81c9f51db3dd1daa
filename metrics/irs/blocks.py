"""Which rows are embedded, a block at a time, so that memory does not follow the corpus."""

import math
from collections.abc import Iterator

import numpy as np
import xxhash

from normeval_hf.core.progress import reach
from normeval_hf.core.significance import sampled_mean
from normeval_hf.scoring.original import Original
from normeval_hf.scoring.pair import Pair

LEAST_ROWS = 400  # with fewer, the rare badly damaged rows are too often missed
_BLOCK = 512
_CLUSTER_BLOCK = 16_384  # enough shards to keep many workers busy


def shuffled(original: Original, rows: np.ndarray) -> np.ndarray:
    """An order that comes from the texts and the seed alone."""
    parts = np.array_split(rows, len(rows) // 100_000 + 1)
    texts = (text.encode() for part in parts for text in original.texts_at(part))
    by_content = np.argsort(np.fromiter(map(xxhash.xxh3_64_intdigest, texts), np.uint64))
    return np.random.default_rng(original.options.seed).permutation(rows[by_content])


def rows_needed(cosines: np.ndarray, rows: int, error: float) -> int:
    """By the spread so far; no more than those seen, once their interval is narrow enough."""
    seen = len(cosines)
    if not error or seen in (0, rows):
        return min(rows, LEAST_ROWS) if error and not seen else rows
    low, high = sampled_mean(cosines, rows).interval()
    if high - low <= 2 * error:
        return seen
    endless = ((high - low) / 2 / error) ** 2 * seen / (1 - seen / rows)  # if rows had no end
    return min(rows, max(seen + 50, math.ceil(1.03 * endless / (1 + endless / rows))))


def embedded_blocks(pair: Pair, rows: np.ndarray, done: int) -> Iterator[tuple[np.ndarray, ...]]:
    """Places in `rows`, with their unit vectors before and after; an emptied row's are zeros."""
    places = np.argsort(rows)
    rows = rows[places]
    originals, normalized = pair.original.texts_at(rows), pair.normalized.texts_at(rows)
    before, after = (side.words_at(rows).lengths for side in (pair.original, pair.normalized))
    kept = ((after > 0) | (before == 0)) & np.array([bool(text.strip()) for text in normalized])
    # Rows of like length share a block, which fills the encoder's batches. The blocks
    # come in a shuffled order so that the first ones predict the time of the rest.
    order = np.argsort([len(text) for text in originals], kind="stable")
    size = _CLUSTER_BLOCK if pair.original.options.scheduler else _BLOCK
    blocks = np.array_split(order, max(-(-len(order) // size), min(3, len(order) // 100)))
    first = pair.original.options.irs_error and not done  # more rows will probably follow
    total = len(rows) * 2.5 if first else done + len(rows)
    for at in np.random.default_rng(0).permutation(len(blocks)):
        reach(done / total, "embedding")
        block = blocks[at]
        texts = [originals[row] for row in block] + [normalized[row] for row in block[kept[block]]]
        vectors = pair.original.embedder.embed(texts).astype(np.float64)
        changed = np.zeros_like(vectors[: len(block)])
        changed[kept[block]] = vectors[len(block) :]
        done += len(block)
        yield places[block], vectors[: len(block)], changed
