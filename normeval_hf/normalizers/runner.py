"""Running fitted pipelines.

Steps that need no context are joined into one `Rewriter`, which handles each distinct word once.
From the first step that needs whole texts on, the steps run one after the other on all texts.
The runner remembers what each step made, so a step that several pipelines share runs once.

A chunk is what stands between two spaces: "cats," is a chunk, and "cats" is its word. A stage is a
function that normalizes a list of strings, which can be words, chunks or whole texts.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import numpy as np
import pyarrow as pa

from normeval_hf.core.errors import InputError
from normeval_hf.core.names import fingerprint
from normeval_hf.core.options import Options
from normeval_hf.normalizers.cleaning import StopWords
from normeval_hf.normalizers.keeping import RestoringStep
from normeval_hf.normalizers.pipeline import Pipeline
from normeval_hf.normalizers.restoring import restore_by_alignment, restore_by_piece
from normeval_hf.normalizers.steps import (
    CleanStep,
    ReadyStep,
    Step,
    StepFailed,
    TextStep,
    WordStep,
)
from normeval_hf.text.rewrite import Rewriter, Stage, WordStage
from normeval_hf.text.words import Tokenizer

# How much is remembered from one block of a long file to the next.
_MOST_WORDS = 2_000_000
_MOST_CHUNKS = 500_000

Steps = tuple[Step, ...]


class Runner:
    def __init__(self, options: Options) -> None:
        self.tokenizer = Tokenizer(options)
        self._cache = options.cache
        self._block_rows: np.ndarray | None = None  # set only while a file is read in blocks
        self._block_rewriters: dict[Steps, Rewriter] = {}
        self._word_stages: dict[WordStep, WordStage] = {}
        self._text_outputs: dict[tuple[TextStep, str], pa.ChunkedArray] = {}

    def run(self, pipeline: Pipeline, texts: pa.ChunkedArray) -> pa.ChunkedArray:
        _check_fitted(pipeline)
        leading = _leading_without_context(pipeline.steps)
        with naming_failures(pipeline):
            normalized = self._rewrite(leading, texts) if leading else texts
            for step in pipeline.steps[len(leading) :]:
                normalized = self._run_step(step, texts, normalized)
        return normalized

    def rewriter(self, pipeline: Pipeline) -> Rewriter | None:
        """The whole pipeline as a table over the vocabulary, if it can be one."""
        _check_fitted(pipeline)
        if not pipeline.steps or any(step.needs_context for step in pipeline.steps):
            return None
        rewriter = self._new_rewriter(pipeline.steps)
        if callable(self.tokenizer.rule) and not rewriter.by_word:
            return None  # a user's tokenizer may cut the changed text in other places
        return rewriter

    def start_block(self, rows: np.ndarray) -> None:
        """Before each block of a long file: errors name its `rows`, and memory stays bounded."""
        self._block_rows = rows
        self._text_outputs.clear()
        if sum(map(len, self._word_stages.values())) > _MOST_WORDS:
            self._word_stages.clear()
            self._block_rewriters.clear()
        if sum(rewriter.known_chunks for rewriter in self._block_rewriters.values()) > _MOST_CHUNKS:
            self._block_rewriters.clear()

    def _run_step(
        self, step: Step, originals: pa.ChunkedArray, texts: pa.ChunkedArray
    ) -> pa.ChunkedArray:
        """`texts` are what the earlier steps made of the `originals`."""
        if isinstance(step, ReadyStep):
            return step.texts
        if isinstance(step, TextStep):
            key = (step, fingerprint(texts))
            if key not in self._text_outputs:
                self._text_outputs[key] = step.run(texts, self._cache, self._block_rows)
            return self._text_outputs[key]
        if isinstance(step, RestoringStep):
            restored = [
                restore_by_alignment(step, original, text, self.tokenizer)
                for original, text in zip(originals.to_pylist(), texts.to_pylist(), strict=True)
            ]
            return pa.chunked_array([restored], pa.large_string())
        return self._rewrite((step,), texts)

    def _rewrite(self, steps: Steps, texts: pa.ChunkedArray) -> pa.ChunkedArray:
        if self._block_rows is None:
            return self._new_rewriter(steps).rewrite(texts)
        if steps not in self._block_rewriters:
            self._block_rewriters[steps] = self._new_rewriter(steps)
        return self._block_rewriters[steps].rewrite(texts)

    def _new_rewriter(self, steps: Steps) -> Rewriter:
        """If it can, it gets a stage for single words, as there are fewer words than chunks."""
        stage = self._stage(steps)
        rule = self.tokenizer.rule
        has_punctuation_tokens = rule == "exact"
        of_words: Stage | None = None
        if isinstance(stage, WordStage) and not has_punctuation_tokens:
            of_words = stage.of_words  # a single tool, which is asked for the words directly
        elif not callable(rule) and all(step.by_word for step in steps):
            of_words = stage  # every step works word by word, so single words can go in
        spares_hyphenated = any(isinstance(step, StopWords) for step in steps)
        return Rewriter(stage, self.tokenizer, of_words, spares_hyphenated)

    def _stage(self, steps: Steps) -> Stage:
        """Steps that need no context, as one function of pieces of text."""
        stage = self._mapping_stage(steps[0])
        for step in steps[1:]:
            if isinstance(step, RestoringStep):
                stage = partial(restore_by_piece, step, stage, self.tokenizer)
            else:
                stage = partial(_in_turn, stage, self._mapping_stage(step))
        return stage

    def _mapping_stage(self, step: Step) -> Stage:
        if isinstance(step, CleanStep):
            return step.cleaned
        assert isinstance(step, WordStep)
        if step not in self._word_stages:
            forms_of = partial(step.forms_of, cache=self._cache)
            spares_hyphenated = isinstance(step, StopWords)
            self._word_stages[step] = WordStage(forms_of, self.tokenizer, spares_hyphenated)
        return self._word_stages[step]


@contextmanager
def naming_failures(pipeline: Pipeline) -> Iterator[None]:
    """A step does not know the name of its pipeline, so its error gets that here."""
    try:
        yield
    except StepFailed as error:
        raise InputError(f"{pipeline.name} {error}") from error.__cause__


def _in_turn(first: Stage, second: Stage, texts: list[str]) -> list[str]:
    return second(first(texts))


def _leading_without_context(steps: Steps) -> Steps:
    for index, step in enumerate(steps):
        if step.needs_context:
            return steps[:index]
    return steps


def _check_fitted(pipeline: Pipeline) -> None:
    for step in pipeline.steps:
        if not step.is_fitted:
            raise InputError(
                f"{pipeline.name} is not fitted: {step.name} learns from labelled rows. Use "
                "Normalizer(...).fit(texts, labels), or a report's normalizer."
            )
