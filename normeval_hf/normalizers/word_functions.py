"""Telling a function of one word from a function of texts, by what it does.

Given a text, a stemmer of one word changes at most the text's ends, and would look harmless. Such
a function changes a word that it is given alone, and never a word in the middle of a text.
"""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

import regex

_MOST_WORDS = 300
_WORDS = regex.compile(r"[\p{L}\p{M}]+").findall
_ACCENT = regex.compile("[\u0300-\u036f]")
# A lemmatizer that reads context may rightly leave a short text as it is. It changes this one.
_SENTENCE = "Then the children were running and the dogs barked loudly at them"

Function = Callable[[list[str]], list[str]]


@dataclass(frozen=True)
class Evidence:
    reads_texts: bool = False  # it changed the middle of a text
    missed: tuple[str, str] | None = None  # a word that it left in a text, and its form alone


def has_several_words(text: str) -> bool:
    return len(text.split(maxsplit=1)) > 1


def examine(function: Function, texts: list[str], outputs: list[str]) -> Evidence:
    """`outputs` are what the function made of the `texts`."""
    if any(map(_middle_changed, texts, outputs)):
        return Evidence(reads_texts=True)
    missed = _changed_alone(function, _left_unchanged(texts, outputs))
    if not missed:
        return Evidence()
    # Each text twice puts its first and last word in the middle.
    probes = [_SENTENCE, *map(_repeated, missed), *(f"{text} {text}" for text in texts)]
    if any(map(_middle_changed, probes, function(probes))):
        return Evidence(reads_texts=True)
    return Evidence(missed=next(iter(missed.items())))


def _left_unchanged(texts: list[str], outputs: list[str]) -> list[str]:
    words: dict[str, None] = {}
    for text, output in zip(texts, outputs, strict=True):
        in_output = set(_plain_words(output))
        for word in dict.fromkeys(_WORDS(text)):
            if in_output.issuperset(_plain_words(word)):
                words[word] = None
            if len(words) == _MOST_WORDS:
                return list(words)
    return list(words)


def _changed_alone(function: Function, words: list[str]) -> dict[str, str]:
    """The words that become another word, or that are erased as stop words, with their forms."""
    changed = {}
    for word, form in zip(words, function(words), strict=True):
        form_words = _plain_words(form)
        if form_words == _plain_words(word) or len(form_words) > 1:
            continue
        if form_words or _is_stop_word(function, word):
            changed[word] = form
    return changed


def _is_stop_word(function: Function, erased: str) -> bool:
    """A function of texts erases a word too, if it drops short texts or a text's opening."""
    controls = ["x" * len(erased), _repeated(erased)]
    return list(map(_plain_words, function(controls))) == list(map(_plain_words, controls))


def _repeated(word: str) -> str:
    return " ".join([word] * 4)


def _middle_changed(text: str, output: str) -> bool:
    middle = _plain_words(text)[1:-1]
    return bool(middle) and f" {' '.join(middle)} " not in f" {' '.join(_plain_words(output))} "


def _plain_words(text: str) -> list[str]:
    """Without case and accents, which many stemmers of one word drop from all that they get."""
    return list(_WORDS(_ACCENT.sub("", unicodedata.normalize("NFD", text.casefold()))))
