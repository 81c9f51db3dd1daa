"""bkit's BanLemma-style lemmatizer, which tags each sentence first."""

import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from normeval_hf.core.options import Options
from normeval_hf.normalizers.steps import TextStep
from normeval_hf.normalizers.tools.tool import Tool, versions

_GENSIM = ("gensim", "gensim.models", "gensim.models.word2vec", "gensim.models.doc2vec")


@contextmanager
def _without_gensim() -> Iterator[None]:
    """bnlp imports gensim for word vectors, which no lemma needs. It lacks a Python 3.15 build."""
    from unittest.mock import Mock

    stand_ins = () if find_spec("gensim") else _GENSIM
    sys.modules.update({name: Mock() for name in stand_ins})
    try:
        yield
    finally:
        for name in stand_ins:
            del sys.modules[name]


@cache
def _lemmatizer() -> Callable[[str], str]:
    import nltk

    # On import, its dependency bnlp downloads a tokenizer that it never uses, unless it finds one.
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "tokenizers", "punkt").mkdir(parents=True)
        nltk.data.path.append(folder)
        try:
            with _without_gensim():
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
    ("bkit", "bnlp", "gdown", "sklearn_crfsuite"),
    "pip install bkit gdown nltk sklearn-crfsuite ftfy emoji && pip install --no-deps bnlp-toolkit",
)
