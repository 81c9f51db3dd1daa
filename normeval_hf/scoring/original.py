"""The original texts, read once for all normalizers."""

from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from normeval_hf.core.options import Options
from normeval_hf.corpus.columns import has_text
from normeval_hf.corpus.corpus import Corpus
from normeval_hf.models.embedder import Embedder
from normeval_hf.normalizers.repair import LabelledWords
from normeval_hf.normalizers.runner import Runner
from normeval_hf.text.boundaries import check_words
from normeval_hf.text.lexicon import Lexicon
from normeval_hf.text.scripts import check_script
from normeval_hf.text.tokenized import TokenizedTexts
from normeval_hf.text.words import Tokenizer


class Original(TokenizedTexts):
    def __init__(self, corpus: Corpus, options: Options) -> None:
        super().__init__(corpus.texts, Lexicon(Tokenizer(options)))
        self.corpus, self.options, self.runner = corpus, options, Runner(options)
        check_words(self)
        self.script_notice = check_script(self, options.language, options.script)

    @cached_property
    def has_text(self) -> np.ndarray:
        return has_text(self.texts)

    def parallel(self, texts: pa.ChunkedArray, known: Lexicon | None = None) -> TokenizedTexts:
        """Other texts for the same rows. What stands beside a row without text is left out too."""
        blank = ~self.has_text
        if blank.any() and has_text(texts.filter(blank)).any():
            texts = pc.if_else(blank, pa.scalar("", texts.type), texts)
        return TokenizedTexts(texts, known or self.lexicon, self.bounds)

    def sample(self, eligible: np.ndarray, most: int | None) -> np.ndarray:
        """Up to `most` of the eligible rows, drawn by content and seed, never by position."""
        rows = np.flatnonzero(eligible)
        if most is None or len(rows) <= most:
            return rows
        rows = rows[np.argsort(self.row_hashes[rows], kind="stable")]
        return np.sort(np.random.default_rng(self.options.seed).choice(rows, most, replace=False))

    def labelled_words(self, rows: np.ndarray) -> LabelledWords:
        """Copies of a row count once, and their order comes from content alone."""
        assert self.corpus.labels is not None
        labels = self.corpus.labels.codes[rows]
        keys = np.column_stack([self.row_hashes[rows], labels])
        distinct = np.unique(keys, axis=0, return_index=True)[1]
        words = self.words_at(rows).take(distinct)
        cells = np.unique(np.repeat(np.arange(len(distinct)), words.lengths) << 32 | words.ids)
        return LabelledWords(labels[distinct], cells >> 32, cells & 0xFFFFFFFF)

    @cached_property
    def repeated_test_rows(self) -> int:
        """Those whose words are also a training row's."""
        first = len(self.texts) - self.corpus.test_rows
        tested = self.row_hashes[first:][self.has_text[first:]]
        return int(np.isin(tested, self.row_hashes[:first]).sum())

    @cached_property
    def embedder(self) -> Embedder:
        embedder = Embedder(self.options, self.texts)
        rows = self.sample(self.has_text, 200)
        embedder.check_reads(self.texts_at(rows), rows)
        return embedder
