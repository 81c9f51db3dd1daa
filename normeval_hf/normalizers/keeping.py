"""Steps that bring back words which earlier steps changed: `keep` and `keep-original`.

A step says which words concern it, and what to write for such a word. `restoring.py` finds what
the earlier steps made of each word, and puts the text together.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import regex

from normeval_hf.core.errors import counted
from normeval_hf.core.names import fingerprint
from normeval_hf.normalizers.steps import Step
from normeval_hf.text.words import EDGE, WORD, Tokenizer, words_of

Span = tuple[int, int]  # of characters
_SIGNED_DIGIT = regex.compile(r"(?<=(?<!\w)[-+–−.]\p{Sc}?\.?)\d").match


class RestoringStep(Step):
    def concerns(self, word: str, tokenizer: Tokenizer) -> bool:
        raise NotImplementedError

    def output(self, word: str, form: str, tokenizer: Tokenizer) -> str:
        """What to write for a word that concerns this step, given the earlier steps' form."""
        raise NotImplementedError

    def spans(self, text: str, tokenizer: Tokenizer) -> list[Span]:
        """Where the words that concern this step stand, from left to right."""
        return [word.span() for word in WORD.finditer(text) if self.concerns(word[0], tokenizer)]

    @property
    def by_word(self) -> bool:
        return True


class KeepOriginal(RestoringStep):
    """Each word and, where that is another word, its form too."""

    @property
    def version(self) -> str:
        return "keep-original-2"

    def concerns(self, word: str, tokenizer: Tokenizer) -> bool:
        return True

    def spans(self, text: str, tokenizer: Tokenizer) -> list[Span]:
        """A number stays in one piece with its sign, or `punctuation` would drop that sign."""
        every = super().spans(text, tokenizer)
        return [(start, stop) for start, stop in every if not _SIGNED_DIGIT(text, start)]

    def output(self, word: str, form: str, tokenizer: Tokenizer) -> str:
        form_words = tokenizer.words(form)
        if not form_words or form_words == tokenizer.words(word):
            return word
        return f"{word} {form}"


@dataclass(frozen=True, eq=False, repr=False)
class Keep(RestoringStep):
    """The terms in `Step.words` come out as they went in, whatever their case."""

    @classmethod
    def from_terms(cls, terms: Iterable[str], tokenizer: Tokenizer) -> Keep:
        words = tuple(sorted(set(map(tokenizer.fold, terms))))
        phrases = [word for word in words if " " in word]
        if not phrases:
            return cls(words=words)
        notice = (
            f"keep has {counted(len(phrases), 'phrase')}, such as {phrases[0]!r}; "
            "list each of their words."
        )
        return cls(words=words, notices=(notice,))

    @property
    def version(self) -> str:
        return f"keep-2-{fingerprint(self.words)[:8]}"

    def concerns(self, word: str, tokenizer: Tokenizer) -> bool:
        return tokenizer.fold(word) in self._listed

    def output(self, word: str, form: str, tokenizer: Tokenizer) -> str:
        return word

    def spans(self, text: str, tokenizer: Tokenizer) -> list[Span]:
        terms = []
        if self._terms_with_symbols:
            terms = [term.span() for term in self._terms_with_symbols.finditer(text)]
        if self._listed.isdisjoint(map(tokenizer.fold, words_of(text))):
            return terms  # the usual case, and quicker than finding where each word stands
        words = super().spans(text, tokenizer)
        outside_terms = [word for word in words if not any(_overlap(word, term) for term in terms)]
        return sorted(terms + outside_terms)

    @property
    def by_word(self) -> bool:
        return self._terms_with_symbols is None

    @cached_property
    def _listed(self) -> frozenset[str]:
        return frozenset(self.words or ())

    @cached_property
    def _terms_with_symbols(self) -> regex.Pattern[str] | None:
        """Finds the terms, such as C++, that are more than a word."""
        terms = [term for term in self._listed if words_of(term) != [term]]
        if not terms:
            return None
        return regex.compile(rf"(?i){EDGE}\L<terms>{EDGE}", terms=terms)


def _overlap(first: Span, second: Span) -> bool:
    return first[0] < second[1] and second[0] < first[1]
