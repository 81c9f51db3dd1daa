"""BNLTK's rule-based Bangla stemmer."""

from functools import partial
from typing import Any

from normeval_hf.core.options import Options
from normeval_hf.normalizers.steps import WordStep, each
from normeval_hf.normalizers.tools.tool import Tool, versions
from normeval_hf.text.words import fold

# NFC writes these three letters with a nukta; the tool's rules use the single code points.
_SINGLE = {"\u09af\u09bc": "\u09df", "\u09a1\u09bc": "\u09dc", "\u09a2\u09bc": "\u09dd"}


def _stem_folded(stem: Any, word: str) -> str:
    for pair, single in _SINGLE.items():
        word = word.replace(pair, single)
    return fold(stem(word))


def _build(options: Options) -> WordStep:
    from bnltk.stemmer import BanglaStemmer

    stem = BanglaStemmer().stem
    function = partial(_stem_folded, stem) if options.tokenizer == "words" else stem
    return WordStep(each(function), versions("bnltk"))


# Its pinned TensorFlow and numpy would break this environment, and the stemmer needs neither.
TOOL = Tool(
    "bnltk", "BNLTK stemmer", lambda: ["bn"], _build, ("bnltk",), "pip install --no-deps bnltk"
)
