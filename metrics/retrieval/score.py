"""The change in BM25's MRR@10 when passages and queries are normalized."""

from functools import partial
from importlib.metadata import version

import numpy as np
import pyarrow as pa

from normeval_hf.baseline import Baseline
from normeval_hf.errors import NotApplicable
from normeval_hf.metric import Column, Metric, Score, Setup
from normeval_hf.pair import Pair
from normeval_hf.progress import track
from normeval_hf.text.side import Side, TextSide

K1, B, DEPTH = 0.9, 0.4, 10
_FEW = 20
_DISCOUNT = 1 / np.log2(np.arange(DEPTH) + 2)


def score(pair: Pair) -> Score:
    from normeval_hf.models.significance import Effect, clustered_t

    after = _search(pair.baseline, pair.normalized, pair.normalized_queries())
    before = pair.baseline.once(_original)
    test = partial(clustered_t, clusters=pair.baseline.once(_clusters))
    effect = Effect("MRR@10", before["mrr"], after["mrr"], test)
    values = effect.values("retrieval")
    for measure in ("ndcg", "recall"):
        values |= Effect(measure, before[measure], after[measure], test).values(
            f"retrieval_{measure}"
        )
    sides = {"original": before, "normalized": after}
    return Score(
        values,
        lambda: {side: {m: v.tolist() for m, v in found.items()} for side, found in sides.items()},
        effect=effect,
    )


def _measures(scores: np.ndarray, relevant: tuple[int, ...]) -> tuple[float, float, float]:
    """A relevant passage ranks below every other passage that ties with it."""
    best = np.sort(scores[list(relevant)])[::-1][:DEPTH]
    others = np.delete(scores, relevant)
    ranks = np.array([np.count_nonzero(others >= own) for own in best]) + np.arange(len(best))
    ranks = ranks[ranks < DEPTH]
    mrr = 1 / (ranks[0] + 1) if len(ranks) else 0.0
    return (
        mrr,
        _DISCOUNT[ranks].sum() / _DISCOUNT[: len(relevant)].sum(),
        len(ranks) / len(relevant),
    )


def _search(baseline: Baseline, passages: Side, queries: pa.ChunkedArray) -> dict[str, np.ndarray]:
    import bm25s

    relevant, rows = baseline.corpus.relevant, np.arange(len(baseline.corpus.texts))
    assert relevant is not None
    asked = TextSide(queries, baseline.lexicon).words_at(np.arange(len(queries)))
    words = passages.words_at(rows)
    terms, ids = np.unique(words.ids, return_inverse=True)
    term_of = np.full(len(baseline.lexicon), -1)
    term_of[terms] = np.arange(len(terms))
    index = bm25s.BM25(k1=K1, b=B, method="lucene", dtype="float64")
    if len(terms):
        documents = [part.tolist() for part in np.split(ids, words.offsets[1:-1])]
        vocabulary = dict(zip(baseline.lexicon.spell(terms), range(len(terms)), strict=True))
        index.index((documents, vocabulary), show_progress=False)
    results = []
    by_query = zip(np.split(term_of[asked.ids], asked.offsets[1:-1]), relevant, strict=True)
    for query, answers in track(by_query, "searching", len(relevant)):
        known = query[query >= 0].tolist()
        results.append(
            _measures(index.get_scores(known) if known else np.zeros(len(rows)), answers)
        )
    return dict(zip(("mrr", "ndcg", "recall"), np.array(results).T, strict=True))


def _original(baseline: Baseline) -> dict[str, np.ndarray]:
    return _search(baseline, baseline.side, baseline.corpus.queries)


def _clusters(baseline: Baseline) -> np.ndarray:
    """Queries with the same relevant passages succeed or fail together."""
    seen: dict[tuple[int, ...], int] = {}
    return np.array([seen.setdefault(key, len(seen)) for key in baseline.corpus.relevant or ()])


def prepare(baseline: Baseline) -> Setup:
    clusters = int(baseline.once(_clusters).max()) + 1
    if clusters < 2:
        raise NotApplicable("Its test needs queries on at least two different passages.")
    few = f"The queries fall on only {clusters} sets of passages, too few to trust the interval."
    settings = {"bm25": f"k1={K1},b={B}", "bm25s": version("bm25s")}
    return Setup(settings, (few,) if clusters < _FEW else ())


METRIC = Metric(
    "Change in BM25 search quality",
    80,
    "Search",
    (Column("retrieval", "ΔMRR@10", "+.3f"),),
    score,
    needs="queries",
    prepare=prepare,
)
