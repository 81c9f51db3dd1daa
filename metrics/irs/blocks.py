"""Which rows are embedded, a block at a time, so that memory does not grow with the corpus."""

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
    """The sample size at which the mean's interval reaches no further than `error` either way.

    It is estimated from the cosines so far. An `error` of 0 asks for all rows.
    """
    seen = len(cosines)
    if not error or seen == rows:
        return rows
    if not seen:
        return min(rows, LEAST_ROWS)
    low, high = sampled_mean(cosines, rows).interval()
    margin = (high - low) / 2
    if margin <= error:
        return seen
    # The size for an infinite population, and then the finite population correction.
    if_infinite = (margin / error) ** 2 * seen / (1 - seen / rows)
    # A little more is taken than the estimate, which saves many small rounds.
    needed = math.ceil(1.03 * if_infinite / (1 + if_infinite / rows))
    return min(rows, max(seen + 50, needed))


def embedded_blocks(pair: Pair, rows: np.ndarray, done: int) -> Iterator[tuple[np.ndarray, ...]]:
    """Places in `rows`, with their unit vectors before and after; an emptied row's are zeros.

    `done` is the number of rows that earlier rounds embedded, for the progress bar.
    """
    options = pair.original.options
    places = np.argsort(rows)
    rows = rows[places]
    originals = pair.original.texts_at(rows)
    normalized = pair.normalized.texts_at(rows)
    emptied = _emptied(pair, rows, normalized)

    expected_total: float = done + len(rows)
    if options.irs_error and not done:  # more rounds will probably follow the first
        expected_total *= 2.5
    for block in _blocks(originals, _CLUSTER_BLOCK if options.scheduler else _BLOCK):
        reach(done / expected_total, "embedding")
        has_output = ~emptied[block]
        texts = [originals[row] for row in block] + [normalized[row] for row in block[has_output]]
        vectors = pair.original.embedder.embed(texts).astype(np.float64)
        before = vectors[: len(block)]
        after = np.zeros_like(before)
        after[has_output] = vectors[len(block) :]
        done += len(block)
        yield places[block], before, after


def _emptied(pair: Pair, rows: np.ndarray, normalized: list[str]) -> np.ndarray:
    """Which rows lost all their words, or are blank now."""
    had_words = pair.original.words_at(rows).lengths > 0
    has_words = pair.normalized.words_at(rows).lengths > 0
    is_blank = np.array([not text.strip() for text in normalized])
    return (had_words & ~has_words) | is_blank


def _blocks(texts: list[str], size: int) -> list[np.ndarray]:
    """Indices into the texts. Texts of like length share a block, to fill the encoder's batches."""
    by_length = np.argsort([len(text) for text in texts], kind="stable")
    for_progress = min(3, len(texts) // 100)  # so that the bar moves in a short job too
    blocks = np.array_split(by_length, max(math.ceil(len(texts) / size), for_progress))
    # Shuffled, so that the first blocks predict the time of the rest.
    return [blocks[number] for number in np.random.default_rng(0).permutation(len(blocks))]
