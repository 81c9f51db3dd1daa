"""`normalize`: the texts as a normalizer leaves them."""

from typing import Any

from normeval_hf.core.options import Options
from normeval_hf.corpus.columns import as_texts
from normeval_hf.normalizers.choose import choose


def normalize(texts: Any, normalizer: Any, **options: Any) -> list[str]:
    """Apply a normalizer, named as in `compare`. None leaves the texts alone."""
    chosen, column = Options.of(**options), as_texts(texts, "texts")
    if normalizer is not None:  # None is what a report recommends when nothing helps
        column = choose(normalizer, None, chosen).run(column, chosen.tokenizer)
    return list(column.to_pylist())
