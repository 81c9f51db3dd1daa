"""Normalizing again and again, a few texts at a time, as a service does."""

from collections.abc import Sized
from typing import Any

from normeval_hf.core.options import Options
from normeval_hf.corpus.columns import as_strings, as_texts
from normeval_hf.normalizers.nested import unnested
from normeval_hf.normalizers.pipeline import Pipeline
from normeval_hf.normalizers.runner import Runner, naming_failures
from normeval_hf.text.rewrite import Rewriter

_FEW = 100  # texts
_MOST_CHUNKS = 200_000  # that are remembered


class Server:
    def __init__(self, pipeline: Pipeline, options: Options) -> None:
        self.given = pipeline
        self._pipeline, self._options = unnested(pipeline, options)
        # A user's function may answer differently next time, so its forms are not remembered.
        self._remembers = not any(step.foreign for step in pipeline.steps)
        self._rewriter: Rewriter | None = None

    def normalize(self, texts: Any) -> list[str]:
        if isinstance(texts, Sized) and len(texts) <= _FEW and (rewriter := self._next_rewriter()):
            with naming_failures(self._pipeline):
                return rewriter.rewrite_few(as_strings(texts, "texts"))
        return list(Runner(self._options).run(self._pipeline, as_texts(texts, "texts")).to_pylist())

    def _next_rewriter(self) -> Rewriter | None:
        """A full one is replaced and not emptied, because another thread may be using it."""
        rewriter = self._rewriter
        if rewriter is None or not self._remembers or rewriter.known_chunks > _MOST_CHUNKS:
            rewriter = Runner(self._options).rewriter(self._pipeline)
            self._rewriter = rewriter
        return rewriter
