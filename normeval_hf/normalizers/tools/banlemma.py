"""bkit's BanLemma-style lemmatizer, which tags each sentence first."""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import regex

from normeval_hf.core.options import Options
from normeval_hf.normalizers.steps import TextStep, each
from normeval_hf.normalizers.tools.tool import Tool, versions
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


def _build(options: Options) -> TextStep:
    import nltk

    # On import, its dependency bnlp downloads a tokenizer that it never uses, unless it finds one.
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "tokenizers", "punkt").mkdir(parents=True)
        nltk.data.path.append(folder)
        try:
            from bkit.lemmatizer import lemmatize
        finally:
            nltk.data.path.remove(folder)
    function = (
        partial(_in_place, lemmatize=lemmatize) if options.tokenizer == "words" else lemmatize
    )
    return TextStep(each(function), versions("bkit", "bnlp-toolkit"))


TOOL = Tool(
    "banlemma",
    "BanLemma through bkit, in context",
    lambda: ["bn"],
    _build,
    ("bkit", "bnlp", "gdown"),
    "pip install bkit bnlp-toolkit gdown",
)
