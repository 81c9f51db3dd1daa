"""Snowball and Porter, through PyStemmer."""

import unicodedata
from functools import partial

import Stemmer

from normeval_hf.core.errors import unknown
from normeval_hf.core.language_tags import NAMES
from normeval_hf.core.options import Options
from normeval_hf.languages import language_of
from normeval_hf.normalizers.steps import WordStep
from normeval_hf.normalizers.tools.tool import Tool, versions

_ALGORITHMS = {NAMES[name]: name for name in Stemmer.algorithms() if name in NAMES}


def _stems(name: str, words: list[str]) -> list[str]:
    """Snowball asks its callers for lower case, composed letters and the plain apostrophe."""
    lower = language_of(NAMES.get(name)).lower
    prepared = [unicodedata.normalize("NFC", lower(word)).replace("’", "'") for word in words]
    # A stemmer can be neither pickled nor shared by threads, and costs nothing to make.
    return list(Stemmer.Stemmer(name, 0).stemWords(prepared))


def algorithm(name: str) -> WordStep:
    if name not in Stemmer.algorithms():
        raise unknown("Snowball algorithm", name, Stemmer.algorithms())
    return WordStep(partial(_stems, name), f"{versions('PyStemmer')}-{name}")


def _build(options: Options) -> WordStep:
    return algorithm(_ALGORITHMS[str(options.language)])


TOOLS = (
    Tool("snowball", "Snowball stemmer", lambda: sorted(_ALGORITHMS), _build),
    Tool("porter", "Porter's original stemmer", lambda: ["en"], lambda _: algorithm("porter")),
)
