"""IRS = mean over rows of cosine(embedding of the original, embedding of the normalized text)."""

from functools import partial
from math import fsum

import numpy as np

from normeval_hf.baseline import Baseline
from normeval_hf.metric import LISTED, Column, Entry, Listing, Metric, Score, Setup
from normeval_hf.pair import Pair
from normeval_hf.progress import track

_BLOCK = 512  # rows embedded at a time; only their cosines and two running sums are kept
_CLUSTER_BLOCK = 16_384  # enough shards to keep many workers busy


def score(pair: Pair) -> Score:
    from normeval_hf.models.significance import clustered_t

    rows = pair.baseline.sample(pair.baseline.has_text, pair.options.max_rows)
    originals, normalized = pair.original.texts_at(rows), pair.normalized.texts_at(rows)
    before, after = (side.words_at(rows).lengths for side in (pair.original, pair.normalized))
    kept = ((after > 0) | (before == 0)) & np.array([bool(text.strip()) for text in normalized])
    cosines, all_pairs = _cosines(pair.baseline, originals, normalized, kept)

    irs = fsum(cosines) / len(rows)
    values = {"irs": irs}
    _, text_of, copies = np.unique(np.array(originals, object), False, True, True)
    if len(copies) > 1:
        values["irs_low"], values["irs_high"] = clustered_t(cosines, text_of).interval()
        # Take the pairs that share their original out of the sum over all pairs of rows.
        mismatched = len(rows) ** 2 - int(copies @ copies)
        floor = (all_pairs - fsum(copies[text_of] * cosines)) / mismatched
        values["irs_floor"] = floor
        if floor < 1 - 1e-6:
            values["irs_rescaled"] = (irs - floor) / (1 - floor)
    return Score(
        values,
        lambda: {"rows": rows.tolist(), "cosines": cosines.tolist()},
        partial(_listings, rows, cosines, text_of),
    )


def _cosines(
    baseline: Baseline, originals: list[str], normalized: list[str], kept: np.ndarray
) -> tuple[np.ndarray, float]:
    """Each row's cosine, and the sum of the cosines of every original with every normalized row."""
    cosines = np.zeros(len(originals))
    original_sum = normalized_sum = np.zeros(1)
    # Rows of like length share a block, which fills the encoder's unpadded batches. The blocks
    # come in a shuffled order so that the first ones predict the time of the rest.
    order = np.argsort([len(text) for text in originals], kind="stable")
    size = _CLUSTER_BLOCK if baseline.options.scheduler else _BLOCK
    blocks = np.array_split(order, max(-(-len(order) // size), min(3, len(order) // 100)))
    for at in track(np.random.default_rng(0).permutation(len(blocks)), "embedding", len(blocks)):
        block = blocks[at]
        whole = block[kept[block]]
        texts = [originals[row] for row in block] + [normalized[row] for row in whole]
        u, v = np.split(baseline.embedder.embed(texts).astype(np.float64), [len(block)])
        cosines[whole] = np.clip((u[kept[block]] * v).sum(axis=1), -1, 1)
        original_sum, normalized_sum = original_sum + u.sum(axis=0), normalized_sum + v.sum(axis=0)
    cosines[[a == b for a, b in zip(originals, normalized, strict=True)]] = 1
    return cosines, float(original_sum @ normalized_sum)


def _listings(rows: np.ndarray, cosines: np.ndarray, text_of: np.ndarray) -> list[Listing]:
    order = np.lexsort((text_of, cosines.round(5)))
    distinct = order[np.sort(np.unique(text_of[order], return_index=True)[1])]
    entries = [
        Entry([], None, f"cosine {cosines[at]:.2f}", int(rows[at]))
        for at in distinct[:LISTED]
        if cosines[at] < 0.995
    ]
    return [Listing("rows", "Rows that lost most meaning", "Lowest IRS first.", entries)]


def prepare(baseline: Baseline) -> Setup:
    most = baseline.options.max_rows
    sample = {"max_rows": most, "seed": baseline.options.seed} if most else {}
    return Setup(baseline.embedder.settings() | sample)


METRIC = Metric(
    "Information Retention Score",
    20,
    "Text",
    (Column("irs", "IRS"), Column("irs_rescaled", "rescaled")),
    score,
    prepare=prepare,
)
