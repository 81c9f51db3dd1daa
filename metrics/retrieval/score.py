from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np
import pyarrow as pa

from normeval_hf.core import progress
from normeval_hf.core.effects import Blind, Effect, Side
from normeval_hf.core.errors import NotApplicable
from normeval_hf.core.options import Options
from normeval_hf.core.records import Search
from normeval_hf.core.significance import clustered_t
from normeval_hf.corpus.corpus import Judgments
from normeval_hf.normalizers.script import users_code
from normeval_hf.scoring.metric import Column, Score, Task
from normeval_hf.scoring.original import Original
from normeval_hf.scoring.pair import Pair
from normeval_hf.text.tokenized import Tokenized

from .bm25 import Bm25
from .dense import Dense
from .engine import Engine
from .generated import GeneratedQueries
from .lists import listings
from .ranks import ranks_by

DEPTH = 10
TITLES = {"ndcg": "nDCG@10", "mrr": "MRR@10", "recall": "recall@10", "map": "MAP"}
_FEW = 20
_ENOUGH_PASSAGES = 100  # among fewer, even a good search is near to chance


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
    takes = (
        *("retriever", "measure", "margin", "seed", "max_rows"),
        *("device", "precision", "batch_size"),
    )
    glossary = {
        "ΔnDCG@10": "The change in how high the best passages rank. Above 0 is better.",
        "ΔMRR@10": "The change in 1 ÷ the rank of the first relevant passage. Above 0 is better.",
        "Δrecall@10": "The change in the share of relevant passages found. Above 0 is better.",
        "ΔMAP": "The change in mean average precision. Above 0 is better.",
    }

    @classmethod
    def has_input(cls, original: Original) -> bool:
        """Queries are generated if nothing else can decide, or if the user asks for search."""
        is_asked = not original.options.named.isdisjoint(["metrics", "retriever"])
        return original.corpus.labels is None or is_asked or super().has_input(original)

    def set_up(self) -> None:
        options = self.options
        self._generated = None
        self._passages = self.original
        if self.original.corpus.queries is None:
            self._generated = GeneratedQueries(self.original)
            self._passages = self._generated.original
            if "retriever" not in options.named:
                self.precedence = 0  # real labels say more
        corpus = self._passages.corpus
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
        self._retriever = _retriever(options)
        self._found: dict[str, dict[str, Side]] = {}
        self.columns = (Column("retrieval", f"Δ{TITLES[options.measure]}", "+.3f", 1),)
        if isinstance(self._retriever, Dense):
            self.cost = 200

    def options_used(self) -> set[str]:
        used = {"retriever", "measure", "margin"}
        if isinstance(self._retriever, Dense):
            used |= {"device", "precision", "batch_size"}
        if self._generated:
            used |= {"seed", "max_rows"}
        return used

    def _search(self, passages: Tokenized, queries: pa.ChunkedArray) -> dict[str, Side]:
        """Each query's score, by measure."""
        saw = self._retriever.sees(passages, queries)
        if saw not in self._found:
            ranks = self._retriever.ranks(passages, queries, self._relevant)
            by_query = list(map(_measures, ranks, self._relevant, strict=True))
            self._found[saw] = {
                name: Side(np.array([scores[name] for scores in by_query]), saw) for name in TITLES
            }
        return self._found[saw]

    @cached_property
    def _before(self) -> dict[str, Side]:
        with progress.part(0.5):
            return self._search(self._passages, self._queries)

    def _finds(self, found: dict[str, Side]) -> bool:
        """Whether the search is clearly better than a random ranking."""
        passages = self._passages.row_count
        by_chance = DEPTH / passages if passages >= _ENOUGH_PASSAGES else 0
        return bool(found["recall"].scores.mean() > 2 * by_chance)

    def _measure(self, scores: np.ndarray, query: int) -> float:
        judgments = self._relevant[query]
        return _measures(ranks_by(scores, judgments), judgments)[self.options.measure]

    def score(self, pair: Pair, used: dict[str, float]) -> Score:
        with progress.part(0):
            if self._generated:
                pair = self._generated.pair(pair)
            normalized_queries = pair.normalized_queries(self._queries)
        before = self._before
        after = self._search(pair.normalized, normalized_queries)
        chosen = self.options.measure
        blind = None if self._finds(before) or self._finds(after) else Blind.FINDS_NOTHING
        effect = Effect(TITLES[chosen], before[chosen], after[chosen], self._test, blind=blind)
        effects = {"retrieval": effect}
        for name, title in TITLES.items():
            effects[f"retrieval_{name}"] = Effect(title, before[name], after[name], self._test)

        notices = []
        generated = self._generated.record if self._generated else None
        if generated:
            notices.append(
                f"There are no queries, so {len(self._queries):,} were generated: each is a "
                f"sentence that looks for the rest of its row among {generated.passages:,} rows."
            )
        if self._clusters < _FEW:
            notices.append(
                f"The queries fall on only {self._clusters} sets of passages, too few to trust the "
                "interval."
            )
        queries = list(zip(self._queries.to_pylist(), normalized_queries.to_pylist(), strict=True))
        scores = [before[chosen].scores, after[chosen].scores]
        measure = self._measure if isinstance(self._retriever, Bm25) else None
        return Score(
            effects=effects,
            record=Search(self._retriever.record(), chosen, len(queries), generated),
            notices=notices,
            details=lambda: {"original": _as_lists(before), "normalized": _as_lists(after)},
            listings=partial(listings, pair, queries, scores, measure),
        )


def _retriever(options: Options) -> Bm25 | Dense | Engine:
    given = users_code(options.retriever)
    if isinstance(given, str) and given.lower() == "bm25":
        return Bm25()
    if callable(given) and not hasattr(given, "encode"):
        return Engine(given)
    return Dense(given, options)


def _as_lists(by_measure: dict[str, Side]) -> dict[str, list[float]]:
    return {name: side.scores.tolist() for name, side in by_measure.items()}


METRIC = SearchQuality
