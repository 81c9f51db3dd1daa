"""The original side of a comparison. Its work is done once for all normalizers."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from normeval_hf import __version__, metric
from normeval_hf.corpus import Corpus
from normeval_hf.errors import NotApplicable
from normeval_hf.inputs import has_text
from normeval_hf.options import Options
from normeval_hf.text.boundaries import check_words
from normeval_hf.text.lexicon import Lexicon
from normeval_hf.text.side import TextSide

if TYPE_CHECKING:
    from normeval_hf.models.embedder import Embedder, Vectors

T = TypeVar("T")


class Baseline:
    def __init__(self, corpus: Corpus, options: Options, vectors: "Vectors | None" = None) -> None:
        self.corpus, self.options = corpus, options
        self.lexicon = Lexicon(options.tokenizer)
        self.side = TextSide(corpus.texts, self.lexicon)
        check_words(self.side)
        self.vectors: Vectors = {} if vectors is None else vectors
        self.setups: dict[str, metric.Setup] = {}
        self._memo: dict[Callable[..., Any], Any] = {}

    def once(self, work: Callable[["Baseline"], T]) -> T:
        if work not in self._memo:
            self._memo[work] = work(self)
        return self._memo[work]

    def prepare(self, name: str) -> None:
        """Check that a metric can run here, and note its settings."""
        if name in self.setups:
            return
        wanted = metric.find(name)
        if wanted.needs and getattr(self.corpus, wanted.needs) is None:
            raise NotApplicable(f"It needs {wanted.needs}, and none were given.")
        for other in wanted.uses:
            self.prepare(other)
        self.setups[name] = wanted.prepare(self)

    def settings(self) -> dict[str, object]:
        tokenizer = self.options.tokenizer
        settings: dict[str, object] = {
            "normeval-hf": __version__,
            "tokenizer": tokenizer if isinstance(tokenizer, str) else name_of(tokenizer),
            "language": self.options.language or "none",
        }
        for setup in self.setups.values():
            settings.update(setup.settings)
        return {key: value for key, value in settings.items() if value is not None}

    def signature(self, **more: object) -> str:
        pairs = (f"{key}:{value}" for key, value in (self.settings() | more).items() if value != "")
        return " ".join("|".join(pairs).split())

    @cached_property
    def has_text(self) -> np.ndarray:
        return has_text(self.corpus.texts)

    def sample(self, eligible: np.ndarray, most: int | None) -> np.ndarray:
        """Up to `most` of the eligible rows, drawn by content and seed, never by position."""
        rows = np.flatnonzero(eligible)
        if most is None or len(rows) <= most:
            return rows
        rows = rows[np.argsort(self.side.fingerprints[rows], kind="stable")]
        return np.sort(np.random.default_rng(self.options.seed).choice(rows, most, replace=False))

    @cached_property
    def embedder(self) -> "Embedder":
        from normeval_hf.models.embedder import Embedder

        embedder = Embedder(self.options, self.vectors)
        rows = self.sample(self.has_text, 200)
        embedder.check_reads(self.side.texts_at(rows), rows)
        return embedder


def name_of(thing: object) -> str:
    return str(getattr(thing, "__name__", type(thing).__name__))
