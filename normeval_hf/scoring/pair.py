"""The original texts and what one normalizer made of them."""

from functools import cached_property

import numpy as np
import pyarrow as pa

from normeval_hf.core import progress
from normeval_hf.core.errors import NotApplicable
from normeval_hf.core.names import fingerprint
from normeval_hf.corpus.columns import same_length
from normeval_hf.normalizers.pipeline import Pipeline
from normeval_hf.normalizers.steps import ReadyStep, Step
from normeval_hf.scoring.fitting import Fitter, needs_fitting
from normeval_hf.scoring.original import Normalized, Original
from normeval_hf.text.alignment.marks import word_links
from normeval_hf.text.forms import WordForms
from normeval_hf.text.mapped import MappedTexts


class Pair:
    """A normalizer that learns is fitted on all training rows; a task refits it for each fold."""

    def __init__(self, original: Original, normalizer: Pipeline) -> None:
        self.original = original
        self.normalizer = normalizer
        self._fitter: Fitter | None = None
        if needs_fitting(normalizer, original):
            self._fitter = Fitter(normalizer, original)
            self.normalizer = self._fitter.fit_on_all()
        self.normalized = original.normalized_by(self.normalizer)

    @property
    def was_fitted_here(self) -> bool:
        """Then a task must fit it again on each training part, with `trained_on`."""
        return self._fitter is not None

    def trained_on(self, rows: np.ndarray) -> Normalized:
        """Every row's output, from a normalizer that has seen the labels of these rows alone."""
        assert self._fitter is not None
        with progress.watched(lambda _: None):  # the task reports the progress of its folds
            return self.original.normalized_by(self._fitter.fit_on(rows))

    @cached_property
    def forms(self) -> WordForms:
        return self.original.forms_in(self.normalized)

    def normalized_queries(self, queries: pa.ChunkedArray) -> pa.ChunkedArray:
        if not self.normalizer.is_ready_made:
            return self.original.runner.run(self.normalizer, queries)
        first, *later_steps = self.normalizer.steps
        assert isinstance(first, ReadyStep)
        if first.queries is None or later_steps:
            raise NotApplicable("It needs normalized_queries, which ready-made texts do not give.")
        same_length("normalized_queries", len(first.queries), len(queries))
        return first.queries

    def links(self, original: str, normalized: str) -> list[tuple[str, str]]:
        """Each word of one text with what it became, as both are written."""
        tokenizer = self.original.lexicon.tokenizer
        if not isinstance(self.normalized, MappedTexts):
            return word_links(original, normalized, tokenizer)
        return self.normalized.rewriter.links(original)

    def changes(self, original: str, normalized: str) -> list[tuple[str, str]]:
        """Words that became other words come before those that only changed case."""
        fold = self.original.lexicon.tokenizer.fold
        links = dict.fromkeys(self.links(original, normalized))
        changed = [(word, form) for word, form in links if word != form]
        return sorted(changed, key=lambda link: fold(link[0]) == fold(link[1]))

    def signature(self) -> str:
        return "+".join(map(self._step_signature, self.normalizer.steps)) or "none"

    def _step_signature(self, step: Step) -> str:
        """A built-in step is known by its version, and any other by its code and its output."""
        if not step.foreign:
            return f"{step.version}({step.device})" if step.device else step.version
        if isinstance(self.normalized, MappedTexts):
            _, output, _ = self.normalized.as_written
        else:
            output = self.normalized.texts
        return f"{step.reads}@{fingerprint(step.version, output)[:8]}"
