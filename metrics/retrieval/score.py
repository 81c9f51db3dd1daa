from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np
import pyarrow as pa

from normeval_hf.core import progress
from normeval_hf.core.errors import NotApplicable
from normeval_hf.core.significance import Effect, clustered_t
from normeval_hf.corpus.corpus import Judgments
from normeval_hf.scoring.metric import Column, Score, Task
from normeval_hf.scoring.pair import Pair
from normeval_hf.text.tokenized import Tokenized

from .bm25 import Bm25
from .dense import Dense
from .lists import listings
from .ranks import ranks_by

DEPTH = 10
TITLES = {"ndcg": "nDCG@10", "mrr": "MRR@10", "recall": "recall@10", "map": "MAP"}
_FEW = 20


def measures(
    ranks: np.ndarray, grades: Sequence[float], absent: Sequence[float] = ()
) -> dict[str, float]:
    """Of one query, as trec_eval has them, from its relevant passages' ranks and grades."""
    top, size = ranks <= DEPTH, len(grades) + len(absent)
    ideal = np.sort([*grades, *absent])[::-1][:DEPTH]
    gain = (np.array(grades)[top] / np.log2(ranks[top] + 1)).sum()
    return {
        "ndcg": gain / (ideal / np.log2(np.arange(len(ideal)) + 2)).sum(),
        "mrr": 1 / ranks.min() if top.any() else 0.0,
        "recall": top.sum() / size,
        "map": ((np.arange(len(ranks)) + 1) / np.sort(ranks)).sum() / size,
    }


def _measures(ranks: np.ndarray, judgments: Judgments) -> dict[str, float]:
    return measures(ranks, list(judgments.grades.values()), judgments.absent)


class SearchQuality(Task):
    title, order, table = "Change in search quality", 80, "Search"
    needs, precedence, compared, cost = "queries", 2, ("retrieval",), 5
    takes = ("retriever", "measure", "margin", "device", "precision", "batch_size")
    glossary = {
        "ΔnDCG@10": "The change in how high the best passages rank. Above 0 is better.",
        "ΔMRR@10": "The change in 1 ÷ the rank of the first relevant passage. Above 0 is better.",
        "Δrecall@10": "The change in the share of relevant passages found. Above 0 is better.",
        "ΔMAP": "The change in mean average precision. Above 0 is better.",
    }

    def set_up(self) -> None:
        options, corpus = self.options, self.original.corpus
        self._queries: pa.ChunkedArray = corpus.queries
        self._relevant = corpus.relevant or []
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
        self._test = partial(clustered_t, clusters=clusters, rows=len(clusters))
        self._by_words = isinstance(options.retriever, str) and options.retriever.lower() == "bm25"
        self._retriever = Bm25() if self._by_words else Dense(options)
        self._found: dict[str, dict[str, np.ndarray]] = {}
        self.columns = (Column("retrieval", f"Δ{TITLES[options.measure]}", "+.3f", 1),)
        self.settings = self._retriever.settings() | {"measure": options.measure}
        self.subject, self.size = f"search with {self._retriever.name}", (len(clusters), "query")
        if self._by_words:
            unused = ("representation", "encoder", "device", "precision", "batch_size")
            self.idle = dict.fromkeys(unused, "For dense search, name a model as retriever.")
        else:
            self.cost = 200

    def _run(self, passages: Tokenized, queries: pa.ChunkedArray) -> dict[str, np.ndarray]:
        key = self._retriever.sees(passages, queries)
        if key not in self._found:
            ranks = self._retriever.ranks(passages, queries, self._relevant)
            by_query = list(map(_measures, ranks, self._relevant))
            self._found[key] = {name: np.array([one[name] for one in by_query]) for name in TITLES}
        return self._found[key]

    @cached_property
    def _before(self) -> dict[str, np.ndarray]:
        with progress.part(0.5):
            return self._run(self.original, self._queries)

    def _measure(self, scores: np.ndarray, query: int) -> float:
        judgments = self._relevant[query]
        return _measures(ranks_by(scores, judgments), judgments)[self.options.measure]

    def score(self, pair: Pair, used: dict[str, float]) -> Score:
        with progress.part(0):
            asked, chosen = pair.normalized_queries(self._queries), self.options.measure
        sides = {"original": self._before, "normalized": self._run(pair.normalized, asked)}
        before, after = sides.values()
        by_name = {n: Effect(title, before[n], after[n], self._test) for n, title in TITLES.items()}
        effects = {"retrieval": by_name[chosen]} | {f"retrieval_{n}": e for n, e in by_name.items()}
        queries = list(zip(self._queries.to_pylist(), asked.to_pylist(), strict=True))
        measure = self._measure if self._by_words else None
        return Score(
            {
                key: value
                for name, one in effects.items()
                for key, value in one.values(name).items()
            },
            lambda: {side: {n: own[n].tolist() for n in TITLES} for side, own in sides.items()},
            partial(listings, pair, queries, [before[chosen], after[chosen]], measure),
            effects,
        )


METRIC = SearchQuality
