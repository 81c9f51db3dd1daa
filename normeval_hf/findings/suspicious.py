"""Merged words that look unrelated."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np
from rapidfuzz.distance import Levenshtein, Prefix

from normeval_hf.core.errors import InputError
from normeval_hf.findings.groups import Groups
from normeval_hf.models.embedder import MULTILINGUAL, Embedder
from normeval_hf.scoring.metric import LISTED, Entry, Listing
from normeval_hf.scoring.original import Original
from normeval_hf.scoring.pair import Pair
from normeval_hf.text.words import bare, has_letter, words_of

_CANDIDATES = 3000  # pairs of words that are judged, the most frequent ones
_JUDGED = 400  # of those that no inflection explains, by the encoder
_ALIKE = 0.8  # a cosine from which two words mean much the same


def suspicious(
    pair: Pair, groups: Groups, unrelated: Callable[[str, str], bool], by_meaning: bool
) -> Listing:
    """Each word is set against the most frequent one of its group; a group is listed once."""
    lexicon, language = pair.forms.lexicon, pair.forms.lexicon.tokenizer.language
    others = np.setdiff1d(np.arange(len(groups.word)), groups.start)
    others = others[np.argsort(-groups.count[others], kind="stable")][:_CANDIDATES]
    spelled = (
        lexicon.spell(groups.word[at]) for at in (groups.start[groups.group[others]], others)
    )
    found = [(at, two) for at, *two in zip(others, *spelled, strict=True) if unrelated(*two)][
        :_JUDGED
    ]
    pairs, weight = [two for _, two in found], np.log1p([groups.count[at] for at, _ in found])
    cosines = _word_cosines(pair.original, pairs) if pairs and by_meaning else None
    method = "Merged words that no regular inflection explains"
    if not language.knows_endings:
        method = "Merged words that both go on well past a shared beginning"
    if cosines is None:
        method += ", long, unlike and frequent ones first."
        # The shortest words are pronouns and the like, whose lemmas are a matter of taste.
        lengths = np.minimum([min(map(len, two)) for two in pairs], 4)
        suspicion = (
            weight * lengths * np.sqrt([Levenshtein.normalized_distance(*two) for two in pairs])
        )
    else:
        method += ", the least alike in meaning first, by the encoder."
        suspicion = weight * (_ALIKE - cosines)
    entries: dict[str, Entry] = {}
    for place in np.argsort(-suspicion, kind="stable")[: np.count_nonzero(suspicion > 0)]:
        at, group = found[place][0], groups.group[found[place][0]]
        note = f"{groups.count[groups.start[group]]:,} and {groups.count[at]:,} times"
        note += "" if cosines is None else f", cosine {cosines[place]:.2f}"
        form = lexicon.words[groups.form[group]]
        entries.setdefault(form, Entry(pairs[place], form, note))
    return Listing("suspicious", "Suspicious merges", method, list(entries.values())[:LISTED])


class Unrelated:
    def __init__(self, original: Original) -> None:
        self._tokenizer, self._words = original.lexicon.tokenizer, original.lexicon.ids
        self._bases = cache(self._possible_bases)

    def __call__(self, one: str, other: str) -> bool:
        one, other = (" ".join(map(self._tokenizer.fold, words_of(w))) for w in (one, other))
        if not (has_letter(one) and has_letter(other)) or bare(one) == bare(other):
            return False
        if not self._tokenizer.language.knows_endings:
            shared = Prefix.similarity(one, other)
            return shared > 1 and min(len(one), len(other)) - shared > 2
        return self._bases(one).isdisjoint(self._bases(other))

    def _possible_bases(self, word: str) -> set[str]:
        language = self._tokenizer.language
        return {word} if language.stands_alone(word, self._words) else language.bases(word)


def _word_cosines(original: Original, pairs: list[list[str]]) -> np.ndarray | None:
    """Not for Bangla, where spelling finds wrong merges twice as well."""
    if sum(word.isascii() for word, _ in pairs) <= len(pairs) / 2:
        return None
    embedder = original.embedder
    if original.options.encoder is None:  # DistilBERT finds half as many among single words
        try:
            embedder = Embedder(replace(original.options, encoder=MULTILINGUAL), original.texts)
        except InputError:
            return None
    heads, words = (embedder.embed(list(side)) for side in zip(*pairs, strict=True))
    return (heads * words).sum(axis=1).round(4)
