"""The usual clean-up, and stop words."""

import unicodedata
from collections.abc import Callable, Iterable
from functools import partial

import regex

from normeval_hf.core.names import fingerprint
from normeval_hf.languages.bangla_typing import repaired
from normeval_hf.normalizers.steps import WordStep, each
from normeval_hf.text.words import NOT_A_WORD, WORD, Tokenizer

# Marks inside a word, an emoji or an address are no punctuation.
_PUNCTUATION = regex.compile(rf"(?:{NOT_A_WORD}|{WORD.pattern})(*SKIP)(*FAIL)|[\p{{P}}$+<=>^`|~]+")
ABOUT = {
    "lower": "lower case, by the language's rule",
    "nfc": "Unicode's composed form",
    "nfkc": "the same, with compatibility characters replaced",
    "punctuation": "a space for each mark that is not inside a word",
    "bangla-unicode": "one spelling for Bangla's typing variants",
}


def cleaner(name: str, tokenizer: Tokenizer) -> Callable[[str], str]:
    cleaners: dict[str, Callable[[str], str]] = {
        "lower": tokenizer.language.lower,
        "nfc": partial(unicodedata.normalize, "NFC"),
        "nfkc": partial(unicodedata.normalize, "NFKC"),
        "punctuation": _without_punctuation,
        "bangla-unicode": repaired,
    }
    return cleaners[name]


def _without_punctuation(text: str) -> str:
    return text if text.isalpha() else _PUNCTUATION.sub(" ", text)


def dropping(words: Iterable[str], tokenizer: Tokenizer) -> WordStep:
    listed = tuple(sorted(set(map(tokenizer.fold, words))))
    drop = partial(_unless_listed, frozenset(listed), tokenizer)
    return WordStep(each(drop), f"stopwords-{fingerprint(listed)[:8]}", words=listed)


def _unless_listed(listed: frozenset[str], tokenizer: Tokenizer, word: str) -> str:
    return "" if tokenizer.fold(word) in listed else word
