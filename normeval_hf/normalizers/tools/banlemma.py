"""bkit's BanLemma-style lemmatizer, which tags each sentence first."""

import tempfile
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from normeval_hf.core.options import Options
from normeval_hf.normalizers.steps import TextStep
from normeval_hf.normalizers.tools.tool import Tool, versions


@cache
def _lemmatizer() -> Callable[[str], str]:
    import nltk

    # On import, its dependency bnlp downloads a tokenizer that it never uses, unless it finds one.
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "tokenizers", "punkt").mkdir(parents=True)
        nltk.data.path.append(folder)
        try:
            from bkit.lemmatizer import lemmatize
        finally:
            nltk.data.path.remove(folder)
    return lemmatize


def _lemmatize(texts: list[str]) -> Iterator[str]:
    return map(_lemmatizer(), texts)


def _build(options: Options) -> TextStep:
    return TextStep(_lemmatize, versions("bkit", "bnlp-toolkit"), slow=True)


TOOL = Tool(
    "banlemma",
    "BanLemma through bkit, in context",
    lambda: ["bn"],
    _build,
    ("bkit", "bnlp", "gdown"),
    "pip install bkit bnlp-toolkit gdown",
)
