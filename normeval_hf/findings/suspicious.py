"""Merged words that look unrelated."""

from collections.abc import Callable
from functools import cache, cached_property
from itertools import islice
from math import log1p, sqrt
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein, Prefix

from normeval_hf.findings.groups import Groups
from normeval_hf.scoring.metric import LISTED, Entry, Listing
from normeval_hf.scoring.original import Original
from normeval_hf.scoring.pair import Pair
from normeval_hf.text.alignment.align import align
from normeval_hf.text.lexicon import NOTHING
from normeval_hf.text.words import bare, has_letter, words_of

_MOST_MERGES = 3000  # that are looked at, the most frequent ones
_MOST_UNEXPLAINED = 400  # of those, that are ranked


class _Merge(NamedTuple):
    head: str  # the most frequent word of the group
    word: str
    form: str
    head_uses: int
    uses: int

    @property
    def is_rewritten(self) -> bool:
        """And not only cut short."""
        return not (self.head.startswith(self.form) and self.word.startswith(self.form))

    @property
    def suspicion(self) -> float:
        # The shortest words are pronouns and the like, whose lemmas are a matter of taste.
        length = min(len(self.head), len(self.word), 4)
        unlikeness = Levenshtein.normalized_distance(self.head, self.word)
        return log1p(self.uses) * length * sqrt(unlikeness)


def suspicious(pair: Pair, groups: Groups, unrelated: Callable[[str, str], bool]) -> Listing:
    """Each word is set against the most frequent one of its group; a group is listed once."""
    language = pair.forms.lexicon.tokenizer.language

    def is_unexplained(merge: _Merge) -> bool:
        # A tool that rewrites one word as the other has looked it up, so less evidence will do.
        words = merge.head, merge.word
        is_looked_up = merge.is_rewritten and all(
            language.share_root(merge.form, word) for word in words
        )
        return not is_looked_up and unrelated(merge.head, merge.word)

    unexplained = (merge for merge in _merges(pair, groups) if is_unexplained(merge))
    ranked = sorted(islice(unexplained, _MOST_UNEXPLAINED), key=lambda merge: -merge.suspicion)
    entries: dict[str, Entry] = {}
    for merge in ranked:
        note = f"{merge.head_uses:,} and {merge.uses:,} times"
        entries.setdefault(merge.form, Entry([merge.head, merge.word], merge.form, note))
    if language.knows_endings:
        method = "Merged words that no regular inflection explains"
    else:
        method = "Merged words that both go on well past a shared beginning"
    if pair.original.corpus.lemmas is not None:
        method += " and that share no gold form"
    method += ", long, unlike and frequent ones first."
    return Listing("suspicious", "Suspicious merges", method, list(entries.values())[:LISTED])


def _merges(pair: Pair, groups: Groups) -> list[_Merge]:
    members = np.setdiff1d(np.arange(len(groups.word)), groups.start)
    members = members[np.argsort(-groups.count[members], kind="stable")][:_MOST_MERGES]
    heads = groups.start[groups.group[members]]
    spell = pair.forms.lexicon.spell
    columns = (
        spell(groups.word[heads]),
        spell(groups.word[members]),
        spell(groups.form[groups.group[members]]),
        groups.count[heads].tolist(),
        groups.count[members].tolist(),
    )
    return list(map(_Merge, *columns, strict=True))


class Unrelated:
    """Whether neither the spelling of two words nor the corpus's gold forms connect them."""

    def __init__(self, original: Original) -> None:
        self._original = original
        self._tokenizer = original.lexicon.tokenizer
        self._vocabulary = original.lexicon.ids
        self._bases = cache(self._possible_bases)

    def __call__(self, first: str, second: str) -> bool:
        return self._look_unrelated(first, second) and not self._share_gold_form(first, second)

    def _share_gold_form(self, first: str, second: str) -> bool:
        gold = self._gold_forms
        return first in gold and second in gold and not gold[first].isdisjoint(gold[second])

    @cached_property
    def _gold_forms(self) -> dict[str, set[int]]:
        """Every gold form of each word, since "saw" can have two."""
        original = self._original
        if original.corpus.lemmas is None:
            return {}
        links = align(original, original.parallel(original.corpus.lemmas))
        links = links.where(links.form != NOTHING)
        forms: dict[str, set[int]] = {}
        for word, form in zip(links.lexicon.spell(links.word), links.form.tolist(), strict=True):
            forms.setdefault(word, set()).add(form)
        return forms

    def _look_unrelated(self, first: str, second: str) -> bool:
        first, second = self._folded(first), self._folded(second)
        if not (has_letter(first) and has_letter(second)) or bare(first) == bare(second):
            return False
        if not self._tokenizer.language.knows_endings:
            shared = Prefix.similarity(first, second)
            return shared > 1 and min(len(first), len(second)) - shared > 2
        if not self._bases(first).isdisjoint(self._bases(second)):
            return False
        return not (self._is_made_from(first, second) or self._is_made_from(second, first))

    def _is_made_from(self, word: str, other: str) -> bool:
        language = self._tokenizer.language
        return any(language.is_made_from(word, base) for base in self._bases(other))

    def _folded(self, token: str) -> str:
        return " ".join(map(self._tokenizer.fold, words_of(token)))

    def _possible_bases(self, word: str) -> set[str]:
        language = self._tokenizer.language
        return {word} if language.stands_alone(word, self._vocabulary) else language.bases(word)
