"""The original texts, read once for all normalizers."""

from functools import cached_property

import numpy as np

from normeval_hf.core.options import Options
from normeval_hf.corpus.columns import has_text
from normeval_hf.corpus.corpus import Corpus
from normeval_hf.models.embedder import Embedder
from normeval_hf.text.boundaries import check_words
from normeval_hf.text.lexicon import Lexicon
from normeval_hf.text.tokenized import TokenizedTexts


class Original(TokenizedTexts):
    def __init__(self, corpus: Corpus, options: Options) -> None:
        super().__init__(corpus.texts, Lexicon(options.tokenizer))
        self.corpus, self.options = corpus, options
        check_words(self)

    @cached_property
    def has_text(self) -> np.ndarray:
        return has_text(self.texts)

    def sample(self, eligible: np.ndarray, most: int | None) -> np.ndarray:
        """Up to `most` of the eligible rows, drawn by content and seed, never by position."""
        rows = np.flatnonzero(eligible)
        if most is None or len(rows) <= most:
            return rows
        rows = rows[np.argsort(self.row_hashes[rows], kind="stable")]
        return np.sort(np.random.default_rng(self.options.seed).choice(rows, most, replace=False))

    @cached_property
    def embedder(self) -> Embedder:
        embedder = Embedder(self.options, self.texts)
        rows = self.sample(self.has_text, 200)
        embedder.check_reads(self.texts_at(rows), rows)
        return embedder
