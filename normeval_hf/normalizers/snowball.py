"""Snowball and Porter, through PyStemmer."""

import Stemmer

from normeval_hf.errors import unknown
from normeval_hf.languages import NAMES
from normeval_hf.normalizers.base import Normalizer, Tool, versions

_ALGORITHMS = {NAMES[name]: name for name in Stemmer.algorithms() if name in NAMES}


def algorithm(name: str) -> Normalizer:
    if name not in Stemmer.algorithms():
        raise unknown("Snowball algorithm", name, Stemmer.algorithms())
    # A stemmer can be neither pickled nor shared by threads, and costs nothing to make.
    return Normalizer(
        name,
        words=lambda words: Stemmer.Stemmer(name, 0).stemWords(words),
        version=versions("PyStemmer"),
    )


SNOWBALL = Tool(
    "Snowball stemmer",
    lambda: sorted(_ALGORITHMS),
    lambda options: algorithm(_ALGORITHMS[str(options.language)]),
)
PORTER = Tool("Porter's original stemmer", lambda: ["en"], lambda _: algorithm("porter"))
