"""The original texts and what one normalizer made of them."""

from functools import cached_property

import numpy as np
import pyarrow as pa

from normeval_hf.core import progress
from normeval_hf.core.errors import InputError, NotApplicable
from normeval_hf.core.names import fingerprint
from normeval_hf.corpus.columns import same_length
from normeval_hf.normalizers.pipeline import Pipeline
from normeval_hf.normalizers.repair import Kept, words_to_keep
from normeval_hf.normalizers.runner import named
from normeval_hf.normalizers.steps import ReadyStep
from normeval_hf.scoring.original import Original
from normeval_hf.text.alignment.align import align
from normeval_hf.text.alignment.marks import word_links
from normeval_hf.text.forms import WordForms
from normeval_hf.text.mapped import MappedTexts
from normeval_hf.text.tokenized import TokenizedTexts

Normalized = MappedTexts | TokenizedTexts


class Pair:
    """A normalizer that learns is fitted on all training rows; a task refits it for each fold."""

    def __init__(self, original: Original, normalizer: Pipeline) -> None:
        self.original, self.normalizer = original, normalizer
        self.unrepaired: Pair | None = None
        self.kept: list[Kept] = []
        repair, labels = normalizer.repair, original.corpus.labels
        if repair and (original.corpus.trainable.any() or repair.words is None):
            rows = np.flatnonzero(original.corpus.trainable & original.has_text)
            if labels is None or not len(rows) or labels.unfit:
                why = (labels and labels.unfit) or "This corpus has none."
                raise InputError(f"{normalizer.name} learns from a class for each row. {why}")
            self.unrepaired = Pair(original, normalizer.before(repair))
            self.kept, self.normalizer = self._fitted(rows)
        self.normalized = self._output(self.normalizer)

    @property
    def was_fitted_here(self) -> bool:
        """Then a task must fit it again on each training part, with `trained_on`."""
        return self.unrepaired is not None

    def _fitted(self, rows: np.ndarray) -> tuple[list[Kept], Pipeline]:
        assert self.unrepaired is not None
        forms = self.unrepaired.forms
        kept = words_to_keep(self.original.labelled_words(rows), forms)
        words = {forms.lexicon.tokenizer.fold(forms.lexicon.words[one.word]) for one in kept}
        return kept, self.normalizer.with_repair(tuple(sorted(words)))

    def _output(self, normalizer: Pipeline) -> Normalized:
        original = self.original
        if rewriter := original.runner.rewriter(normalizer):
            with named(normalizer):
                return MappedTexts(original, rewriter)
        return original.parallel(original.runner.run(normalizer, original.texts))

    def trained_on(self, rows: np.ndarray) -> Normalized:
        """Every row's output, from a normalizer that has seen the labels of these rows alone."""
        with progress.watched(lambda _: None):
            return self._output(self._fitted(np.sort(rows))[1])

    @cached_property
    def forms(self) -> WordForms:
        if isinstance(self.normalized, MappedTexts):
            return self.normalized.forms
        return align(self.original, self.normalized)

    def normalized_queries(self, queries: pa.ChunkedArray) -> pa.ChunkedArray:
        first, *others = self.normalizer.steps or [None]
        if not isinstance(first, ReadyStep):
            return self.original.runner.run(self.normalizer, queries)
        if first.queries is None or others:
            raise NotApplicable("It needs normalized_queries, which ready-made texts do not give.")
        same_length("normalized_queries", len(first.queries), len(queries))
        return first.queries

    def links(self, original: str, normalized: str) -> list[tuple[str, str]]:
        """Each word of one text with what it became, as both are written."""
        tokenizer = self.original.lexicon.tokenizer
        if not isinstance(self.normalized, MappedTexts):
            return word_links(original, normalized, tokenizer)
        words = tokenizer.spellings(original)
        return list(zip(words, self.normalized.rewriter.of_words(words), strict=True))

    def changes(self, original: str, normalized: str) -> list[tuple[str, str]]:
        """Words that became other words come before those that only changed case."""
        fold = self.original.lexicon.tokenizer.fold
        changed = dict.fromkeys(one for one in self.links(original, normalized) if one[0] != one[1])
        return sorted(changed, key=lambda link: fold(link[0]) == fold(link[1]))

    def signature(self) -> str:
        """A built-in step is known by its version, and any other by its code and its output."""
        side = self.normalized
        output = side.as_written[1] if isinstance(side, MappedTexts) else side.texts
        versions = (
            f"{step.reads}@{fingerprint(step.version, output)[:8]}"
            if step.foreign
            else step.version
            for step in self.normalizer.steps
        )
        return "+".join(versions) or "none"
