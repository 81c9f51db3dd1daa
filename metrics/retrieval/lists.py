"""The queries that gained and lost most, and the words behind it."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np

from normeval_hf.scoring.metric import LISTED, Entry, Listing
from normeval_hf.scoring.pair import Pair
from normeval_hf.text.forms import WordForms

from .bm25 import Index

Measure = Callable[[np.ndarray, int], float]  # of a query's scores for all passages, and its number
Cause = tuple[str, str]  # a word of the query, and what happened to it
_CAUSES = 3  # named for a query
_OTHER_WORDS = 3  # named for a cause


def listings(
    pair: Pair, queries: list[tuple[str, str]], sides: list[np.ndarray], measure: Measure | None
) -> list[Listing]:
    """`sides` has each query's result before and after.

    `measure` is given for BM25, whose score is a sum over the query's words.
    """
    before, after = sides
    change = after - before
    ablation = _WordAblation(pair, measure) if measure and change.any() else None

    def entry(number: int) -> Entry:
        query = queries[number]
        if ablation:
            causes = ablation.causes(query, number, np.sign(change[number]))
        else:
            causes = _changed_words(pair, query)
        words = [word for word, _ in causes]
        notes = [f"{before[number]:.2f} to {after[number]:.2f}", *(note for _, note in causes)]
        return Entry(words, None, "; ".join(notes), number, query)

    def listing(key: str, amount: np.ndarray) -> Listing:
        largest = np.argsort(-amount, kind="stable")[:LISTED].tolist()
        entries = [entry(number) for number in largest if amount[number] > 0]
        method = f"{(amount > 0).sum():,} of {len(amount):,} queries {key}."
        if measure:
            method += " Named are the words whose change moved it most."
        return Listing(key, f"Queries that {key} most", method, entries)

    return [listing("gained", change), listing("lost", -change)]


def _changed_words(pair: Pair, query: tuple[str, str]) -> list[Cause]:
    """Where the blame cannot be shared out, the query's first changes are shown."""
    changes = pair.changes(*query)[: 2 * _CAUSES]
    return [(word, f"{word} → {form or '(erased)'}") for word, form in changes]


class _WordAblation:
    """Takes each word of a query back to how it scored before, to see how much that undoes."""

    def __init__(self, pair: Pair, measure: Measure) -> None:
        self._measure = measure
        self._tokenizer = pair.original.lexicon.tokenizer
        self._links = pair.links
        self._before = Index(pair.original)
        self._after = Index(pair.normalized)
        self._words_by_form = _words_by_form(pair.forms.usual)

    def causes(self, query: tuple[str, str], number: int, sign: float) -> list[Cause]:
        """`sign` is 1 if the query gained and -1 if it lost."""
        original, normalized = query
        scores = self._after.scores(normalized)
        result = self._measure(scores, number)
        undone = {}
        for word, form in self._links(original, normalized):
            restored = scores - self._after.scores(form) + self._before.scores(word)
            # Rounding brings back the ties that floating-point error has broken.
            undone[word, form] = sign * (result - self._measure(restored.round(9), number))
        largest = sorted(undone, key=lambda link: -undone[link])[:_CAUSES]
        worth_naming = max(1e-9, max(undone.values(), default=0) / 4)
        return [
            (word, self._explain(word, form))
            for word, form in largest
            if undone[word, form] >= worth_naming
        ]

    def _explain(self, word: str, form: str) -> str:
        if not form:
            return f"{word} is erased"
        folded_word = " ".join(self._tokenizer.words(word))
        folded_form = " ".join(self._tokenizer.words(form))
        others = [other for other in self._words_by_form[folded_form] if other != folded_word]
        if others:
            return f"{word} now also finds {', '.join(others[:_OTHER_WORDS])}"
        return f"{word} → {form}"


def _words_by_form(links: WordForms) -> dict[str, list[str]]:
    """The most frequent words first."""
    links = links.where(np.argsort(-links.count, kind="stable"))
    spell = links.lexicon.spell
    words_by_form = defaultdict(list)
    for word, form in zip(spell(links.word), spell(links.form), strict=True):
        words_by_form[form].append(word)
    return words_by_form
