from functools import cached_property, partial
from importlib.metadata import version

import numpy as np
import pyarrow as pa

from normeval_hf.core.errors import NotApplicable
from normeval_hf.core.progress import track
from normeval_hf.core.significance import Effect, clustered_t
from normeval_hf.corpus.corpus import Judgments
from normeval_hf.scoring.metric import Column, Score, Task
from normeval_hf.scoring.pair import Pair
from normeval_hf.text.tokenized import Tokenized

from . import bm25

DEPTH = 10
_DISCOUNT = 1 / np.log2(np.arange(DEPTH) + 2)
_FEW = 20


def measures(scores: np.ndarray, judgments: Judgments) -> dict[str, float]:
    """MRR, nDCG and recall at 10 of one query. A relevant passage loses every tie."""
    relevant, size = list(judgments.grades), len(judgments.grades) + len(judgments.absent)
    best = np.sort(scores[relevant])[::-1][:DEPTH]
    others = np.delete(scores, relevant + [judgments.itself] * (judgments.itself is not None))
    ranks = np.array([np.count_nonzero(others >= own) for own in best], int) + np.arange(len(best))
    ranks = ranks[ranks < DEPTH]
    return {
        "mrr": 1 / (ranks[0] + 1) if len(ranks) else 0.0,
        "ndcg": _DISCOUNT[ranks].sum() / _DISCOUNT[:size].sum(),
        "recall": len(ranks) / size,
    }


class SearchQuality(Task):
    title, order, table = "Change in BM25 search quality", 80, "Search"
    columns, needs, precedence = (Column("retrieval", "ΔMRR@10", "+.3f"),), "queries", 2

    def set_up(self) -> None:
        self._queries, self._relevant = (
            self.original.corpus.queries,
            self.original.corpus.relevant or [],
        )
        # Queries with the same relevant passages succeed or fail together.
        seen: dict[tuple[int, ...], int] = {}
        clusters = np.array(
            [seen.setdefault(tuple(sorted(one.grades)), len(seen)) for one in self._relevant]
        )
        if len(seen) < 2:
            raise NotApplicable("Its test needs queries on at least two different passages.")
        if len(seen) < _FEW:
            self.notices.append(
                f"The queries fall on only {len(seen)} sets of passages, too few to trust the "
                "interval."
            )
        self._test = partial(clustered_t, clusters=clusters)
        self.settings = {"bm25": f"k1={bm25.K1},b={bm25.B}", "bm25s": version("bm25s")}

    def _run(self, passages: Tokenized, queries: pa.ChunkedArray) -> dict[str, list[float]]:
        found = track(bm25.search(passages, queries), "searching", len(queries))
        by_query = list(map(measures, found, self._relevant))
        return {name: [float(one[name]) for one in by_query] for name in by_query[0]}

    @cached_property
    def _before(self) -> dict[str, list[float]]:
        return self._run(self.original, self._queries)

    def score(self, pair: Pair, used: dict[str, float]) -> Score:
        after = self._run(pair.normalized, pair.normalized_queries(self._queries))
        effects = {
            name: Effect("MRR@10", np.array(before), np.array(after[name]), self._test)
            for name, before in self._before.items()
        }
        values = effects["mrr"].values("retrieval")
        for name in ("ndcg", "recall"):
            values |= effects[name].values(f"retrieval_{name}")
        sides = {"original": self._before, "normalized": after}
        return Score(values, lambda: sides, effect=effects["mrr"])


METRIC = SearchQuality
