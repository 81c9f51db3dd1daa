"""Running pipelines. A step that several of them share does its work once."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

import numpy as np
import pyarrow as pa

from normeval_hf.core.errors import InputError
from normeval_hf.core.names import fingerprint
from normeval_hf.core.options import Options
from normeval_hf.normalizers.keeping import Keep, Restoring, around, restored
from normeval_hf.normalizers.pipeline import Pipeline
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

_MOST_WORDS, _MOST_CHUNKS = 2_000_000, 500_000


class Runner:
    def __init__(self, options: Options) -> None:
        self.tokenizer, self._cache = Tokenizer(options), options.cache
        self._rows: np.ndarray | None = None
        self._stages: dict[Step, WordStage] = {}
        self._for_next_block: dict[tuple[Step, ...], Rewriter] = {}
        self._outputs: dict[tuple[Step, str], pa.ChunkedArray] = {}

    def go_to(self, rows: np.ndarray) -> None:
        """For the next block of a long file: errors name its `rows`, and memory stays bounded."""
        self._rows, self._outputs = rows, {}
        if sum(map(len, self._stages.values())) > _MOST_WORDS:
            self._stages, self._for_next_block = {}, {}
        if sum(rewriter.known_chunks for rewriter in self._for_next_block.values()) > _MOST_CHUNKS:
            self._for_next_block = {}

    def rewriter(self, pipeline: Pipeline) -> Rewriter | None:
        """If no step needs context, the whole pipeline is a table over the vocabulary."""
        steps = _fitted(pipeline)
        if not steps or not all(map(_needs_no_context, steps)):
            return None
        rewriter = self._rewriter(steps)
        return None if callable(self.tokenizer.rule) and not rewriter.by_word else rewriter

    def run(self, pipeline: Pipeline, texts: pa.ChunkedArray) -> pa.ChunkedArray:
        with named(pipeline):
            return self._run(_fitted(pipeline), texts)

    def _run(self, steps: Sequence[Step], texts: pa.ChunkedArray) -> pa.ChunkedArray:
        if all(map(_needs_no_context, steps)):
            return self._rewritten(steps, texts) if steps else texts
        *earlier, last = steps
        if isinstance(last, ReadyStep):
            return last.texts
        done = self._run(earlier, texts)
        if isinstance(last, TextStep):
            key = last, fingerprint(done)
            if key not in self._outputs:
                self._outputs[key] = last.run(done, self._cache, self._rows)
            return self._outputs[key]
        if isinstance(last, Restoring):
            rows = zip(texts.to_pylist(), done.to_pylist(), strict=True)
            mended = [restored(last, *row, self.tokenizer) for row in rows]
            return pa.chunked_array([mended], pa.large_string())
        return self._rewritten([last], done)

    def _rewritten(self, steps: Sequence[Step], texts: pa.ChunkedArray) -> pa.ChunkedArray:
        if self._rows is None:
            return self._rewriter(steps).rewrite(texts)
        if tuple(steps) not in self._for_next_block:
            self._for_next_block[tuple(steps)] = self._rewriter(steps)
        return self._for_next_block[tuple(steps)].rewrite(texts)

    def _rewriter(self, steps: Sequence[Step]) -> Rewriter:
        stage, tokenizer = self._stage(steps), self.tokenizer
        if isinstance(stage, WordStage) and tokenizer.rule != "exact":  # whose tokens are not words
            return Rewriter(stage, tokenizer, stage.of_words)
        by_word = not callable(tokenizer.rule) and all(
            isinstance(step, WordStep) or (isinstance(step, Restoring) and step.by_word)
            for step in steps
        )
        return Rewriter(stage, tokenizer, stage if by_word else None)

    def _stage(self, steps: Sequence[Step]) -> Stage:
        if not steps:
            return list
        *earlier, last = steps
        if isinstance(last, Restoring):
            return around(last, self._stage(earlier), self.tokenizer)
        own: Stage
        if isinstance(last, CleanStep):
            own = partial(_cleaned, last)
        else:
            assert isinstance(last, WordStep)
            forms_of = partial(last.forms_of, cache=self._cache)
            own = self._stages.setdefault(last, WordStage(forms_of, self.tokenizer))
        before = self._stage(earlier)
        return (lambda texts: own(before(texts))) if earlier else own


@contextmanager
def named(pipeline: Pipeline) -> Iterator[None]:
    try:
        yield
    except StepFailed as error:
        raise InputError(f"{pipeline.name} {error}") from error.__cause__


def _cleaned(step: CleanStep, texts: list[str]) -> list[str]:
    return list(map(step.clean, texts))


def _needs_no_context(step: Step) -> bool:
    return not isinstance(step, TextStep | ReadyStep)


def _fitted(pipeline: Pipeline) -> tuple[Step, ...]:
    if any(isinstance(step, Keep) and step.words is None for step in pipeline.steps):
        raise InputError(
            f"{pipeline.name} is not fitted: repair learns from labelled rows. Use "
            "Normalizer(...).fit(texts, labels), or a report's normalizer."
        )
    return pipeline.steps
