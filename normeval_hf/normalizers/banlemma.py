"""bkit's BanLemma-style lemmatizer, which tags each sentence first."""

import io
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from unittest.mock import patch

import regex

from normeval_hf.normalizers.base import Normalizer, Tool, each, versions
from normeval_hf.options import Options
from normeval_hf.text.words import WORD, fold, has_letter, words_in

_is_bangla = regex.compile(r"(?=\p{L})[\u0981-\u09e3]+").fullmatch


def _in_place(text: str, lemmatize: Callable[[str], str]) -> str:
    """bkit pulls URLs and punctuation apart, so it is shown only the Bangla words."""
    words = list(filter(_is_bangla, words_in(text)))
    lemmas = lemmatize(" ".join(words)).split() if words else []
    if len(lemmas) != len(words):  # it erased or split one, and which is unknown
        lemmas = [lemmatize(word) for word in words]
    remaining = iter(lemmas)

    def form(match: regex.Match[str]) -> str:
        word = fold(match[0])
        if _is_bangla(word):
            return fold(next(remaining))
        return word if has_letter(word) else match[0]

    return WORD.sub(form, text)


def _build(options: Options) -> Normalizer:
    # On import, its dependency bnlp downloads an NLTK tokenizer that the lemmatizer never uses.
    with patch("nltk.download"), redirect_stdout(io.StringIO()):
        from bkit.lemmatizer import lemmatize

    function = (
        partial(_in_place, lemmatize=lemmatize) if options.tokenizer == "words" else lemmatize
    )
    return Normalizer("banlemma", texts=each(function), version=versions("bkit", "bnlp-toolkit"))


TOOL = Tool(
    "BanLemma through bkit, in context",
    lambda: ["bn"],
    _build,
    ("bkit", "bnlp", "gdown"),
    "pip install bkit bnlp-toolkit gdown",
)
