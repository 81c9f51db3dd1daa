"""The original texts and what one normalizer made of them."""

from functools import cached_property

import pyarrow as pa

from normeval_hf.core.errors import NotApplicable
from normeval_hf.core.names import fingerprint
from normeval_hf.corpus.columns import same_length
from normeval_hf.normalizers.pipeline import Pipeline
from normeval_hf.normalizers.steps import ReadyStep
from normeval_hf.scoring.original import Original
from normeval_hf.text.alignment.align import align
from normeval_hf.text.forms import WordForms
from normeval_hf.text.mapped import MappedTexts
from normeval_hf.text.tokenized import TokenizedTexts


class Pair:
    def __init__(self, original: Original, normalizer: Pipeline) -> None:
        self.original, self.normalizer = original, normalizer
        self.normalized: MappedTexts | TokenizedTexts
        if rewriter := normalizer.rewriter(original.lexicon.tokenizer):
            self.normalized = MappedTexts(original, rewriter)
        else:
            texts = normalizer.run(original.texts, original.lexicon.tokenizer)
            self.normalized = original.parallel(texts)

    @cached_property
    def forms(self) -> WordForms:
        if isinstance(self.normalized, MappedTexts):
            return self.normalized.forms
        return align(self.original, self.normalized)

    def normalized_queries(self, queries: pa.ChunkedArray) -> pa.ChunkedArray:
        if isinstance(self.normalized, MappedTexts):  # which knows most of their words already
            return pa.chunked_array([self.normalized.rewriter.rewrite(queries.to_pylist())])
        first = self.normalizer.steps[0]
        if not isinstance(first, ReadyStep):
            return self.normalizer.run(queries, self.original.lexicon.tokenizer)
        if first.queries is None:
            raise NotApplicable("It needs normalized_queries, which ready-made texts do not give.")
        same_length("normalized_queries", len(first.queries), len(queries))
        return first.queries

    def signature(self) -> str:
        """A built-in step is known by its version, and any other by its code and its output."""
        side = self.normalized
        output = side.rewriter.forms if isinstance(side, MappedTexts) else side.texts
        return "+".join(
            f"{step.reads}@{fingerprint(step.fingerprint, output)[:8]}"
            if step.foreign
            else step.fingerprint
            for step in self.normalizer.steps
        )
