"""simplemma's dictionary lemmatizer."""

from functools import partial

from normeval_hf.normalizers.base import Normalizer, Tool, each, versions
from normeval_hf.options import Options

_THEIR_CODES = {"sr": "hbs", "hr": "hbs", "bs": "hbs", "fil": "tl"}


def _languages() -> list[str]:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return sorted({*SUPPORTED_LANGUAGES, *_THEIR_CODES} - set(_THEIR_CODES.values()))


def _build(options: Options) -> Normalizer:
    import simplemma

    language = _THEIR_CODES.get(str(options.language), str(options.language))
    lemma = partial(simplemma.lemmatize, lang=language)
    return Normalizer("simplemma", words=each(lemma), version=versions("simplemma"))


TOOL = Tool("dictionary lemmatizer", _languages, _build)
