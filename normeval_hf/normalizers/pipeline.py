"""A normalizer is a named pipeline of steps."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import pyarrow as pa

from normeval_hf.core.errors import InputError
from normeval_hf.normalizers.steps import ReadyStep, Step, StepFailed, WordStep
from normeval_hf.text.rewrite import Rewriter
from normeval_hf.text.words import Tokenizer


@dataclass(frozen=True)
class Pipeline:
    name: str
    steps: tuple[Step, ...]
    control: bool = False  # a yardstick, which is never recommended

    @property
    def notices(self) -> list[str]:
        return [one for step in self.steps if isinstance(step, WordStep) for one in step.notices]

    def rewriter(self, tokenizer: Tokenizer) -> Rewriter | None:
        """If every step maps words, the whole pipeline is one table of words and forms."""
        if not all(isinstance(step, WordStep) for step in self.steps):
            return None

        def forms_of(words: list[str]) -> list[str]:
            first, *others = self.steps
            assert isinstance(first, WordStep)
            with self._named():
                forms = pa.chunked_array([first.forms_of(words)], pa.large_string())
            return list(Pipeline(self.name, tuple(others)).run(forms, tokenizer).to_pylist())

        return Rewriter(forms_of, tokenizer)

    def run(self, texts: pa.ChunkedArray, tokenizer: Tokenizer) -> pa.ChunkedArray:
        with self._named():
            for step in self.steps:
                if isinstance(step, WordStep):
                    done = Rewriter(step.forms_of, tokenizer).rewrite(texts.to_pylist())
                    texts = pa.chunked_array([done], pa.large_string())
                else:
                    texts = step.texts if isinstance(step, ReadyStep) else step.run(texts)
        return texts

    @contextmanager
    def _named(self) -> Iterator[None]:
        try:
            yield
        except StepFailed as error:
            raise InputError(f"{self.name} {error}") from error.__cause__
