"""An original corpus and its normalized form. Each costly thing is computed once, on demand."""

from functools import cached_property
from typing import Any

import pyarrow as pa

from normeval_hf import metric
from normeval_hf.baseline import Baseline
from normeval_hf.errors import NotApplicable
from normeval_hf.inputs import same_length
from normeval_hf.normalizers.base import Normalizer
from normeval_hf.text.align import align
from normeval_hf.text.links import Links, exact_links
from normeval_hf.text.rewrite import Rewriter
from normeval_hf.text.side import MappedSide, Side, TextSide


class Pair:
    def __init__(self, baseline: Baseline, normalizer: Normalizer) -> None:
        self.baseline, self.normalizer = baseline, normalizer
        self.corpus, self.options = baseline.corpus, baseline.options
        self.original = baseline.side
        self.scores: dict[str, metric.Score] = {}
        self.normalized: Side
        if normalizer.words:
            self._rewriter = Rewriter(normalizer.forms_of, self.options.tokenizer)
            self.normalized = MappedSide(self.original, self._rewriter)
        else:
            texts = normalizer.ready
            if texts is None:
                texts = normalizer.run(self.corpus.texts)
            same_length(normalizer.name, len(texts), len(self.corpus.texts))
            self.normalized = TextSide(texts, baseline.lexicon, like=self.original)

    @cached_property
    def links(self) -> Links:
        if isinstance(self.normalized, MappedSide):
            return exact_links(self.original, self.normalized)
        return align(self.original, self.normalized)

    def normalized_queries(self) -> pa.ChunkedArray:
        queries, normalizer = self.corpus.queries, self.normalizer
        assert queries is not None
        if normalizer.words:
            return pa.chunked_array([self._rewriter.rewrite(queries.to_pylist())])
        if normalizer.ready is None:
            return normalizer.run(queries)
        if normalizer.ready_queries is None:
            raise NotApplicable("It needs normalized_queries, which ready-made texts do not give.")
        same_length("normalized_queries", len(normalizer.ready_queries), len(queries))
        return normalizer.ready_queries

    def score(self, name: str) -> metric.Score:
        if name not in self.scores:
            self.baseline.prepare(name)
            self.scores[name] = metric.find(name).score(self)
        return self.scores[name]

    def result(self, name: str) -> dict[str, Any]:
        """A metric's keys as users get them."""
        score = self.score(name)
        result: dict[str, Any] = dict(score.values)
        if self.options.details:
            result[f"{name}_details"] = {
                "signature": self.baseline.signature(),
                "notices": list(self.baseline.setups[name].notices),
                **score.details(),
            }
        return result
