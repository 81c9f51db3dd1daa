"""The usual clean-up, and stop words."""

import unicodedata
from collections.abc import Callable, Iterable
from functools import partial

import regex

from normeval_hf.core.errors import counted
from normeval_hf.core.names import fingerprint
from normeval_hf.languages.bangla_typing import repaired
from normeval_hf.normalizers.steps import CleanStep, WordStep, each
from normeval_hf.text.words import NOT_A_WORD, WORD, Tokenizer, has_letter

# A number's sign or leading point, as in -5, (+$5) and .5. The hyphen of 5-10 or B-52 is none.
_NUMBER_START = r"""(?<![^\s\p{Ps}\p{Pi}"'=:,;/<>~])(?:[-+–−]\p{Sc}?\.?|\.)\d"""
# ৷ looks like the danda, and is often typed for it. After a digit it is an old sign for a fraction.
_MARK = r"[\p{P}$+<=>^`|~]|(?<![\d৴-৶৸৹])৷"
# Marks inside a word, an emoji or an address are no punctuation.
_PUNCTUATION = regex.compile(
    rf"(?:{NOT_A_WORD}|{WORD.pattern}|(?={_NUMBER_START})\D+)(*SKIP)(*FAIL)"
    rf"|(?:(?!{_NUMBER_START})(?:{_MARK}))+"
)
_NAMED_ENTRIES = 10
ABOUT = {
    "lower": "lower case, by the language's rule",
    "nfc": "Unicode's composed form",
    "nfkc": "the same, with compatibility characters replaced",
    "punctuation": "a space for each mark that is not part of a word or a number",
    "bangla-unicode": "one spelling for Bangla's typing variants",
}


class _Punctuation(CleanStep):
    @property
    def version(self) -> str:
        return "punctuation-2"  # raise it when the output changes, so that a saved file says so


class StopWords(WordStep):
    """Drops the words of a list, but no part of a hyphenated word."""


def cleaner(name: str, tokenizer: Tokenizer) -> CleanStep:
    if name == "punctuation":
        return _Punctuation(_without_punctuation)
    cleaners: dict[str, Callable[[str], str]] = {
        "lower": tokenizer.language.lower,
        "nfc": partial(unicodedata.normalize, "NFC"),
        "nfkc": partial(unicodedata.normalize, "NFKC"),
        "bangla-unicode": repaired,
    }
    return CleanStep(cleaners[name])


def _without_punctuation(text: str) -> str:
    return text if text.isalpha() else _PUNCTUATION.sub(" ", text)


def dropping(words: Iterable[str], tokenizer: Tokenizer) -> StopWords:
    listed = tuple(sorted(set(map(tokenizer.fold, words))))
    drop = partial(_unless_listed, frozenset(listed), tokenizer)
    return StopWords(each(drop), f"stopwords-2-{fingerprint(listed)[:8]}", words=listed)


def never_dropped(entries: Iterable[str], tokenizer: Tokenizer) -> str | None:
    """A sentence that names the entries which no word can match, if there are any."""
    if callable(tokenizer.rule):  # whose tokens can be anything
        return None
    if tokenizer.in_place:
        reason = "Only single words with a letter are dropped, and hyphenated words stay whole."
        idle = [
            entry
            for entry in entries
            if not (has_letter(entry) and WORD.fullmatch(tokenizer.fold(entry)))
        ]
    else:
        reason = "Only single words are dropped."
        idle = [entry for entry in entries if " " in entry]
    if not idle:
        return None
    idle = list(dict.fromkeys(idle))
    named = ", ".join(repr(entry[:40]) for entry in idle[:_NAMED_ENTRIES])
    if len(idle) > _NAMED_ENTRIES:
        named += f" and {len(idle) - _NAMED_ENTRIES:,} more"
    return f"{counted(len(idle), 'entry')} can never match: {named}. {reason}"


def _unless_listed(listed: frozenset[str], tokenizer: Tokenizer, word: str) -> str:
    return "" if tokenizer.fold(word) in listed else word
