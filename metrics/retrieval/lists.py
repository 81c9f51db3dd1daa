"""The queries that gained and lost most, and the words behind it."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np

from normeval_hf.scoring.metric import LISTED, Entry, Listing
from normeval_hf.scoring.pair import Pair

from .bm25 import Index

Measure = Callable[[np.ndarray, int], float]  # of a query's scores for all passages
_CAUSES = 3


def listings(
    pair: Pair, queries: list[tuple[str, str]], sides: list[np.ndarray], measure: Measure | None
) -> list[Listing]:
    """`measure` is given for BM25, whose score is a sum over the query's words."""
    change = sides[1] - sides[0]
    causes = _Causes(pair, measure) if measure and change.any() else None

    def entry(at: int) -> Entry:
        if causes:
            found = causes.of(queries[at], at, np.sign(change[at]))
        else:
            links = pair.changes(*queries[at])[: 2 * _CAUSES]
            found = [(word, f"{word} → {form or '(erased)'}") for word, form in links]
        note = "; ".join([f"{sides[0][at]:.2f} to {sides[1][at]:.2f}", *(why for _, why in found)])
        return Entry([word for word, _ in found], None, note, at, queries[at])

    def listing(key: str, gain: np.ndarray) -> Listing:
        most = [at for at in np.argsort(-gain, kind="stable")[:LISTED].tolist() if gain[at] > 0]
        method = f"{(gain > 0).sum():,} of {len(gain):,} queries {key}. "
        method += "Named are the words whose change moved it most." if measure else ""
        return Listing(key, f"Queries that {key} most", method.strip(), list(map(entry, most)))

    return [listing("gained", change), listing("lost", -change)]


class _Causes:
    def __init__(self, pair: Pair, measure: Measure) -> None:
        self._measure, self._tokenizer = measure, pair.original.lexicon.tokenizer
        self._links = pair.links
        self._before, self._after = Index(pair.original), Index(pair.normalized)
        usual, self._group = pair.forms.usual, defaultdict(list)
        usual = usual.where(np.argsort(-usual.count, kind="stable"))
        for word, form in zip(*map(usual.lexicon.spell, (usual.word, usual.form)), strict=True):
            self._group[form].append(word)

    def of(self, query: tuple[str, str], at: int, sign: float) -> list[tuple[str, str]]:
        """Each word is taken back to how it scored before, to see how much that undoes."""
        scores, undone = self._after.scores(query[1]), {}
        for word, form in self._links(*query):
            back = scores - self._after.scores(form) + self._before.scores(word)
            undone[word, form] = sign * (
                self._measure(scores, at) - self._measure(back.round(9), at)
            )
        most = sorted(undone, key=lambda link: -undone[link])[:_CAUSES]
        least = max(1e-9, max(undone.values(), default=0) / 4)
        return [(link[0], self._why(*link)) for link in most if undone[link] >= least]

    def _why(self, word: str, form: str) -> str:
        if not form:
            return f"{word} is erased"
        own, made = (" ".join(self._tokenizer.words(text)) for text in (word, form))
        others = [other for other in self._group[made] if other != own][:3]
        return f"{word} now also finds {', '.join(others)}" if others else f"{word} → {form}"
