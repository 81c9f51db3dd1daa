"""simplemma's dictionary lemmatizer."""

from functools import partial

from normeval_hf.core.options import Options
from normeval_hf.normalizers.steps import WordStep, each
from normeval_hf.normalizers.tools.tool import Tool, versions

_THEIR_CODES = {"sr": "hbs", "hr": "hbs", "bs": "hbs", "fil": "tl"}


def _languages() -> list[str]:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return sorted({*SUPPORTED_LANGUAGES, *_THEIR_CODES} - set(_THEIR_CODES.values()))


def _build(options: Options) -> WordStep:
    import simplemma

    language = _THEIR_CODES.get(str(options.language), str(options.language))
    lemma = partial(simplemma.lemmatize, lang=language)
    return WordStep(each(lemma), f"{versions('simplemma')}-{language}")


TOOL = Tool("simplemma", "dictionary lemmatizer", _languages, _build)
