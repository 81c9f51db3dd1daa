"""The checks that `compare` makes of a corpus's text, for a file that passes by in blocks."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from normeval_hf.core.options import Options
from normeval_hf.corpus.columns import has_text
from normeval_hf.text.boundaries import check_words
from normeval_hf.text.lexicon import MAX_WORD_LENGTH, Lexicon
from normeval_hf.text.scripts import check_script
from normeval_hf.text.tokenized import TokenizedTexts
from normeval_hf.text.words import Tokenizer

_SAMPLE_BYTES = 1_000_000
_LEAST_ROWS = 200


class TextCheck:
    """The script is judged on a random sample of the rows; a small file is all in it."""

    def __init__(self, options: Options) -> None:
        self._options, self._random = options, np.random.default_rng(options.seed)
        self._sample: pa.Table | None = None
        self._share = 1.0  # a row is in the sample if its lot is below this

    def add(self, texts: pa.ChunkedArray, first_row: int) -> None:
        self._check_word_lengths(texts)
        lots = self._random.random(len(texts))
        rows = pa.table({"text": texts, "row": np.arange(len(texts)) + first_row, "lot": lots})
        drawn = rows.filter(has_text(texts) & (lots < self._share))
        sample = drawn if self._sample is None else pa.concat_tables([self._sample, drawn])
        while sample["text"].nbytes > _SAMPLE_BYTES and len(sample) > _LEAST_ROWS:
            self._share /= 2
            sample = sample.filter(pc.less(sample["lot"], self._share))
        self._sample = sample

    def _check_word_lengths(self, texts: pa.ChunkedArray) -> None:
        chunks = pc.list_flatten(pc.split_pattern(_over_long(texts), " "))
        if len(suspects := _over_long(chunks)):
            self._tokenized(suspects)  # whose lexicon has the limit

    def finish(self) -> list[str]:
        """An error or the notices that `compare` would give."""
        assert self._sample is not None
        words = self._tokenized(self._sample["text"])
        check_words(words, self._sample["row"].to_numpy())
        notice = check_script(words, self._options.language, self._options.script)
        return [notice] if notice else []

    def _tokenized(self, texts: pa.ChunkedArray) -> TokenizedTexts:
        return TokenizedTexts(texts, Lexicon(Tokenizer(self._options)))


def _over_long(texts: pa.ChunkedArray) -> pa.ChunkedArray:
    return texts.filter(pc.greater(pc.binary_length(texts), MAX_WORD_LENGTH))
