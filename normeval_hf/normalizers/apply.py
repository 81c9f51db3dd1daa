"""`normalize`: the texts as a normalizer leaves them."""

import warnings
from typing import Any

from normeval_hf.core.options import Options
from normeval_hf.corpus.columns import as_texts
from normeval_hf.normalizers.choose import Chooser
from normeval_hf.normalizers.runner import Runner

_USED = {"language", "tokenizer", "protocol", "device", "batch_size", "cache"}


def normalize(texts: Any, normalizer: Any, **options: Any) -> list[str]:
    """Apply a normalizer, named as in `compare`. None leaves the texts alone."""
    settings = Options.of(**options)
    column = as_texts(texts, "texts")
    for name in sorted(settings.named - _USED):
        warning = f"{name} has no effect on normalize, only on scores."
        if name == "protected":
            warning += " To keep words as they are, add the step keep:PATH."
        warnings.warn(warning, stacklevel=2)
    if normalizer is None:  # what a report recommends when nothing helps
        return list(column.to_pylist())
    pipeline = Chooser(None, settings).pipeline(normalizer)
    for notice in pipeline.notices:
        warnings.warn(notice, stacklevel=2)
    return list(Runner(settings).run(pipeline, column).to_pylist())
