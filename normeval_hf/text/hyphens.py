"""The parts of hyphenated words, such as "of" in "state-of-the-art". Each counts as a word."""

import re
from collections.abc import Iterator

import regex

from normeval_hf.text.words import WORD, Tokenizer

_HYPHEN = "[-\u2010\u2011]"
_SINGLE_HYPHEN = re.compile(f"(?<!{_HYPHEN}){_HYPHEN}(?!{_HYPHEN})")  # two are typed for a dash
has_hyphen = re.compile(_HYPHEN).search


def is_hyphenated(word: regex.Match[str]) -> bool:
    """What follows the hyphen does not matter, so "in-" of "in- and outside" is a part too."""
    text = word.string
    start, stop = word.span()
    if start > 0 and _SINGLE_HYPHEN.match(text, start - 1):
        return True
    return _SINGLE_HYPHEN.match(text, stop) is not None


def hyphenated_places(text: str, tokenizer: Tokenizer) -> Iterator[int]:
    """Which of the text's spellings, counted from 0, are parts of hyphenated words."""
    spellings = tokenizer.spellings(text)  # which can have punctuation between the words
    place = -1
    for word in WORD.finditer(text):
        place = spellings.index(word[0], place + 1)
        if is_hyphenated(word):
            yield place
