"""Telling a function of one word from a function of texts, by what it does.

Given a text, a stemmer of one word changes at most the text's ends, and would look harmless. Such
a function changes a word that stands alone or last, and never a word in the middle of a text.
"""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

import regex

_MOST_WORDS = 300
_WORDS = regex.compile(r"[\p{L}\p{M}]+(?:['’][\p{L}\p{M}]+)*").findall
_ACCENT = regex.compile("[\u0300-\u036f]")
# A lemmatizer that reads context may rightly leave a short text as it is. It changes this one.
_SENTENCE = "Then the children were running and the dogs barked loudly at them"

Function = Callable[[list[str]], list[str]]


@dataclass(frozen=True)
class Evidence:
    reads_texts: bool = False  # it changed the middle of a text
    example: tuple[str, str] | None = None  # a word that it changes elsewhere only, and its form


def has_several_words(text: str) -> bool:
    return len(text.split(maxsplit=1)) > 1


def examine(function: Function, texts: list[str], outputs: list[str]) -> Evidence:
    """`outputs` are what the function made of the `texts`."""
    if any(map(_middle_changed, texts, outputs, strict=True)):
        return Evidence(reads_texts=True)
    words = list(dict.fromkeys(word for text in texts for word in _WORDS(text)))[:_MOST_WORDS]
    changed = _changed_alone(function, words) or _changed_last(texts, outputs)
    if not changed:
        return Evidence()
    # Each text twice puts its first and last word in the middle.
    probes = [_SENTENCE, *map(_repeated, changed), *(f"{text} {text}" for text in texts)]
    if any(map(_middle_changed, probes, function(probes), strict=True)):
        return Evidence(reads_texts=True)
    return Evidence(example=next(iter(changed.items())))


def _changed_last(texts: list[str], outputs: list[str]) -> dict[str, str]:
    """A stemmer takes a text for one long word, and can cut a short word that it leaves alone."""
    changed = {}
    for text, output in zip(texts, outputs, strict=True):
        words = _WORDS(text)
        forms = _WORDS(output)
        if len(words) == len(forms) > 0 and _plain_words(words[-1]) != _plain_words(forms[-1]):
            changed[words[-1]] = forms[-1]
    return changed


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
