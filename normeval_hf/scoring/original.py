"""The original texts, read once for all normalizers."""

from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from normeval_hf.core.options import Options
from normeval_hf.corpus.columns import has_text
from normeval_hf.corpus.corpus import Corpus
from normeval_hf.models.embedder import Embedder
from normeval_hf.normalizers.pipeline import Pipeline
from normeval_hf.normalizers.runner import Runner, naming_failures
from normeval_hf.normalizers.training import LabelledWords
from normeval_hf.text.alignment.align import align
from normeval_hf.text.boundaries import check_words
from normeval_hf.text.forms import WordForms
from normeval_hf.text.lexicon import Lexicon
from normeval_hf.text.mapped import MappedTexts
from normeval_hf.text.packing import first_of, second_of
from normeval_hf.text.scripts import check_script
from normeval_hf.text.tokenized import TokenizedTexts
from normeval_hf.text.words import Tokenizer

Normalized = MappedTexts | TokenizedTexts
_PROBED_ROWS = 200  # that show whether the encoder can read the corpus


class Original(TokenizedTexts):
    def __init__(self, corpus: Corpus, options: Options) -> None:
        super().__init__(corpus.texts, Lexicon(Tokenizer(options)))
        self.corpus = corpus
        self.options = options
        self.runner = Runner(options)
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

    def normalized_by(self, pipeline: Pipeline) -> Normalized:
        """A table on word ids where that can be done, and else the texts written out."""
        rewriter = self.runner.rewriter(pipeline)
        if rewriter is None:
            return self.parallel(self.runner.run(pipeline, self.texts))
        with naming_failures(pipeline):
            return MappedTexts(self, rewriter)

    def forms_in(self, normalized: Normalized) -> WordForms:
        """What became of each word. A table says so, and texts must be aligned."""
        if isinstance(normalized, MappedTexts):
            return normalized.forms
        return align(self, normalized)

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
        _, distinct = np.unique(keys, axis=0, return_index=True)
        pairs, _ = self.words_at(rows).take(distinct).counts_by_row()
        return LabelledWords(labels[distinct], row=first_of(pairs), word=second_of(pairs))

    @cached_property
    def repeated_test_rows(self) -> int:
        """Those whose words are also a training row's."""
        start = len(self.texts) - self.corpus.test_rows
        test_hashes = self.row_hashes[start:][self.has_text[start:]]
        return int(np.isin(test_hashes, self.row_hashes[:start]).sum())

    @cached_property
    def embedder(self) -> Embedder:
        embedder = Embedder(self.options, self.texts)
        rows = self.sample(self.has_text, _PROBED_ROWS)
        embedder.check_reads(self.texts_at(rows), rows)
        return embedder
