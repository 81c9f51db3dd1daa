"""`normalize`: the texts as a normalizer leaves them."""

from typing import Any

from normeval_hf.inputs import as_texts
from normeval_hf.normalizers.base import Normalizer
from normeval_hf.normalizers.choose import TOOLS, choose
from normeval_hf.options import Options
from normeval_hf.text.rewrite import Rewriter

# `Dataset.map` calls once for each batch, and a tool or model can take seconds to load.
_loaded: dict[tuple[Any, ...], Normalizer] = {}


def normalize(texts: Any, normalizer: Any, **options: Any) -> list[str]:
    """Apply a normalizer, named as in `compare`. None leaves the texts alone."""
    chosen, column = Options.of(**options), as_texts(texts, "texts")
    if normalizer is None:  # what a report recommends when nothing helps
        return list(column.to_pylist())
    tool = _load(normalizer, chosen)
    if tool.words:
        return Rewriter(tool.forms_of, chosen.tokenizer).rewrite(column.to_pylist())
    return list(tool.run(column).to_pylist())


def _load(spec: Any, options: Options) -> Normalizer:
    if not isinstance(spec, str) or not (spec in TOOLS or spec.startswith("hf:")):
        return choose(spec, None, options)
    key = (spec, options.language, options.tokenizer == "words", options.device, options.batch_size)
    if key not in _loaded:
        _loaded[key] = choose(spec, None, options)
    return _loaded[key]
