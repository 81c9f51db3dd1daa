"""BNLTK's rule-based Bangla stemmer."""

from normeval_hf.normalizers.base import Normalizer, Tool, each, versions
from normeval_hf.options import Options
from normeval_hf.text.words import fold

# NFC writes these three letters with a nukta; the tool's rules use the single code points.
_SINGLE = {"\u09af\u09bc": "\u09df", "\u09a1\u09bc": "\u09dc", "\u09a2\u09bc": "\u09dd"}


def _build(options: Options) -> Normalizer:
    from bnltk.stemmer import BanglaStemmer

    stem = BanglaStemmer().stem

    def stem_folded(word: str) -> str:
        for pair, single in _SINGLE.items():
            word = word.replace(pair, single)
        return fold(stem(word))

    function = stem_folded if options.tokenizer == "words" else stem
    return Normalizer("bnltk", words=each(function), version=versions("bnltk"))


# Its pinned TensorFlow and numpy would break this environment, and the stemmer needs neither.
TOOL = Tool("BNLTK stemmer", lambda: ["bn"], _build, ("bnltk",), "pip install --no-deps bnltk")
