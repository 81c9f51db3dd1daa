"""What the package knows of each language: a file for each."""

from collections.abc import Container

from normeval_hf.languages.bangla import Bangla
from normeval_hf.languages.english import English
from normeval_hf.languages.language import Language
from normeval_hf.languages.turkish import Turkish


class _BothNegations(Language):
    """Bangla and English are often mixed in one sentence, so the negators of both count."""

    negating_endings = Bangla.negating_endings
    homonyms = Bangla.homonyms
    split_negators = English.split_negators

    def negates(self, word: str) -> bool:
        return _by_script(word).negates(word)


class _MainlyBangla(_BothNegations, Bangla):
    pass


class _MainlyEnglish(_BothNegations, English):
    pass


class _Unstated(_BothNegations, Bangla, English):
    """With no language given, the lists of these two apply, each to the words of its script."""

    def irregular_lemma(self, word: str) -> str | None:
        return _by_script(word).irregular_lemma(word)

    def bases(self, word: str) -> set[str]:
        return _by_script(word).bases(word)

    def stands_alone(self, word: str, vocabulary: Container[str]) -> bool:
        return _by_script(word).stands_alone(word, vocabulary)


_BANGLA = Bangla()
_ENGLISH = English()
_KNOWN = {
    "bn": _MainlyBangla(),
    "en": _MainlyEnglish(),
    "tr": Turkish(),
    "az": Turkish(),
    None: _Unstated(),
}


def _by_script(word: str) -> Language:
    return _ENGLISH if word.isascii() else _BANGLA


def language_of(code: str | None, script: str | None = None) -> Language:
    if code == "bn" and script == "Latn":  # the Bangla lists are of no use in Latin letters
        return Language()
    return _KNOWN.get(code, Language())
