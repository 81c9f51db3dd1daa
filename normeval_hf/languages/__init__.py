"""What the package knows of each language: a file for each."""

from collections.abc import Container

from normeval_hf.languages.bangla import Bangla
from normeval_hf.languages.english import English
from normeval_hf.languages.language import Language
from normeval_hf.languages.turkish import Turkish


class _Unstated(Bangla, English):
    """With no language given, the lists of these two apply, each to the words of its script."""

    def negates(self, word: str) -> bool:
        return (English if word.isascii() else Bangla).negates(self, word)

    def irregular_lemma(self, word: str) -> str | None:
        return (English if word.isascii() else Bangla).irregular_lemma(self, word)

    def bases(self, word: str) -> set[str]:
        return (English if word.isascii() else Bangla).bases(self, word)

    def stands_alone(self, word: str, vocabulary: Container[str]) -> bool:
        return (English if word.isascii() else Bangla).stands_alone(self, word, vocabulary)


_KNOWN = {"bn": Bangla(), "en": English(), "tr": Turkish(), "az": Turkish(), None: _Unstated()}


def language_of(code: str | None, script: str | None = None) -> Language:
    """The Bangla lists are of no use for Bangla in Latin letters."""
    return Language() if (code, script) == ("bn", "Latn") else _KNOWN.get(code, Language())
