from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np
import pyarrow as pa

from normeval_hf.core import progress
from normeval_hf.core.effects import Effect, Side
from normeval_hf.core.errors import NotApplicable
from normeval_hf.core.records import Search
from normeval_hf.core.significance import clustered_t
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
    top = ranks <= DEPTH
    size = len(grades) + len(absent)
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
    title = "Change in search quality"
    order = 80
    table = "Search"
    needs = "queries"
    precedence = 2
    compared = ("retrieval",)
    cost = 5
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
        cluster_of: dict[frozenset[int], int] = {}
        passage_sets = (frozenset(judgments.grades) for judgments in self._relevant)
        clusters = [cluster_of.setdefault(passages, len(cluster_of)) for passages in passage_sets]
        self._clusters = len(cluster_of)
        if self._clusters < 2:
            raise NotApplicable("Its test needs queries on at least two different passages.")
        self._test = partial(clustered_t, clusters=np.array(clusters), rows=len(clusters))
        self._by_words = isinstance(options.retriever, str) and options.retriever.lower() == "bm25"
        self._retriever = Bm25() if self._by_words else Dense(options)
        self._found: dict[str, dict[str, Side]] = {}
        self.columns = (Column("retrieval", f"Δ{TITLES[options.measure]}", "+.3f", 1),)
        if not self._by_words:
            self.cost = 200

    def options_used(self) -> set[str]:
        return {"retriever", "measure", "margin"} if self._by_words else set(self.takes)

    def _search(self, passages: Tokenized, queries: pa.ChunkedArray) -> dict[str, Side]:
        """Each query's score, by measure."""
        saw = self._retriever.sees(passages, queries)
        if saw not in self._found:
            ranks = self._retriever.ranks(passages, queries, self._relevant)
            by_query = list(map(_measures, ranks, self._relevant))
            self._found[saw] = {
                name: Side(np.array([scores[name] for scores in by_query]), saw) for name in TITLES
            }
        return self._found[saw]

    @cached_property
    def _before(self) -> dict[str, Side]:
        with progress.part(0.5):
            return self._search(self.original, self._queries)

    def _measure(self, scores: np.ndarray, query: int) -> float:
        judgments = self._relevant[query]
        return _measures(ranks_by(scores, judgments), judgments)[self.options.measure]

    def score(self, pair: Pair, used: dict[str, float]) -> Score:
        with progress.part(0):
            normalized_queries = pair.normalized_queries(self._queries)
        before = self._before
        after = self._search(pair.normalized, normalized_queries)
        chosen = self.options.measure
        effects = {"retrieval": Effect(TITLES[chosen], before[chosen], after[chosen], self._test)}
        for name, title in TITLES.items():
            effects[f"retrieval_{name}"] = Effect(title, before[name], after[name], self._test)

        notices = []
        if self._clusters < _FEW:
            notices.append(
                f"The queries fall on only {self._clusters} sets of passages, too few to trust the "
                "interval."
            )
        queries = list(zip(self._queries.to_pylist(), normalized_queries.to_pylist(), strict=True))
        scores = [before[chosen].scores, after[chosen].scores]
        measure = self._measure if self._by_words else None
        return Score(
            effects=effects,
            record=Search(self._retriever.record(), chosen, len(queries)),
            notices=notices,
            details=lambda: {"original": _as_lists(before), "normalized": _as_lists(after)},
            listings=partial(listings, pair, queries, scores, measure),
        )


def _as_lists(by_measure: dict[str, Side]) -> dict[str, list[float]]:
    return {name: side.scores.tolist() for name, side in by_measure.items()}


METRIC = SearchQuality
