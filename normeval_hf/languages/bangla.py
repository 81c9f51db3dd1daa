"""Bangla: its negators, and what its endings say about a word."""

import unicodedata
from collections.abc import Container

from normeval_hf.languages.bangla_derivation import is_made_from, share_root
from normeval_hf.languages.bangla_stems import known_stem, possible_bases
from normeval_hf.languages.bangla_verbs import NEGATING_ENDINGS, negated_verb
from normeval_hf.languages.bangla_words import NEGATORS, WITH_NEGATOR
from normeval_hf.languages.language import Language


def _words(text: str) -> frozenset[str]:
    return frozenset(unicodedata.normalize("NFC", text).split())


_UNITS = _words("""
টি টা টায় টার জন জনের জনকে বছর বছরের বছরে মাস মাসের মাসে দিন দিনের দিনে সপ্তাহ ঘণ্টা ঘন্টা মিনিট সেকেন্ড
বার টাকা শ শত শো হাজার লাখ লক্ষ কোটি মিলিয়ন কেজি মাইল মিটার কিলোমিটার শতাংশ নম্বর তলা
""")
_CASE_LETTERS = tuple(_words("র য় ে"))


class Bangla(Language):
    has_negators = True
    knows_endings = True
    negating_endings = NEGATING_ENDINGS
    homonyms = dict.fromkeys(_words("নয়"), _UNITS)  # nine

    def negates(self, word: str) -> bool:
        return word in NEGATORS or word in WITH_NEGATOR or negated_verb(word) is not None

    def irregular_lemma(self, word: str) -> str | None:
        return known_stem(word)

    def bases(self, word: str) -> set[str]:
        if word in NEGATORS:  # dictionaries file নহে and নেই under না
            return {word, "না"}
        # এইটা has another stem than এই, and yet it is that word with a classifier.
        return possible_bases(word) | {word.removesuffix("টা"), word.removesuffix("টি")}

    def is_made_from(self, word: str, base: str) -> bool:
        return is_made_from(word, base)

    def share_root(self, first: str, second: str) -> bool:
        return share_root(first, second)

    def stands_alone(self, word: str, vocabulary: Container[str]) -> bool:
        """A real genitive or locative takes no second case."""
        if known_stem(word) or not word.endswith(_CASE_LETTERS):
            return False
        if word.endswith("ে"):
            further = ["কে", "টি", "টা", "দের"]
        else:
            further = ["ের", "কে", "ে", "টি", "টা", "গুলো"]
        return sum(word + ending in vocabulary for ending in further) > 1
