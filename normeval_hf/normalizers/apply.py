"""`normalize`: the texts as a normalizer leaves them."""

import warnings
from typing import Any

from normeval_hf.core.options import Options
from normeval_hf.corpus.columns import as_texts
from normeval_hf.normalizers.choose import choose
from normeval_hf.text.words import Tokenizer


def normalize(texts: Any, normalizer: Any, **options: Any) -> list[str]:
    """Apply a normalizer, named as in `compare`. None leaves the texts alone."""
    chosen, column = Options.of(**options), as_texts(texts, "texts")
    if normalizer is None:  # what a report recommends when nothing helps
        return list(column.to_pylist())
    pipeline = choose(normalizer, None, chosen)
    for notice in pipeline.notices:
        warnings.warn(notice, stacklevel=2)
    return list(pipeline.run(column, Tokenizer(chosen)).to_pylist())
