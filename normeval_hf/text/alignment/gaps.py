"""The cheapest alignment of a few words with a few forms, allowing splits and merges."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
from rapidfuzz.distance import LCSseq, Levenshtein

from normeval_hf.text.lexicon import NOTHING, Lexicon
from normeval_hf.text.words import fold

Gap = tuple[tuple[int, ...], tuple[int, ...]]  # word ids, form ids
Link = tuple[int, int, int]  # word, span, form

_LONGEST_SPAN = 4
_PER_EXTRA_WORD = 0.4  # below the cost of an insertion, so that a split takes its whole span
_PIECE = 40  # a longer gap has no likeness to follow, and is cut in proportion
_SMALL = 64  # in a larger table, a span must start with its partner's first letter


@dataclass(frozen=True)
class Habits:
    """What the rest of the corpus says about each word, by id."""

    form: np.ndarray
    drop_rate: np.ndarray


class GapSolver:
    def __init__(self, lexicon: Lexicon, habits: Habits) -> None:
        self._lexicon = lexicon
        self._expected: list[int] = habits.form.tolist()
        self._drop_cost: list[float] = (1 - 0.9 * habits.drop_rate).tolist()
        self._folded = cache(lambda word: fold(lexicon.words[word]))

    def solve(self, gap: Gap) -> Iterator[Link]:
        word_ids, form_ids = gap
        pieces = math.ceil(max(len(word_ids), len(form_ids)) / _PIECE)
        for piece in range(pieces):
            words, forms = (
                ids[piece * len(ids) // pieces : (piece + 1) * len(ids) // pieces] for ids in gap
            )
            for sources, targets in self._path(words, forms):
                span, form = self._lexicon.joined(sources), self._lexicon.joined(targets)
                yield from ((word, span, form) for word in sources or (NOTHING,))

    def _path(self, word_ids: tuple[int, ...], form_ids: tuple[int, ...]) -> Iterator[Gap]:
        words, forms = ([self._folded(part) for part in ids] for ids in (word_ids, form_ids))
        m, n = len(words), len(forms)
        if m == n and not {word[:1] for word in words} & {form[:1] for form in forms}:
            yield from (((word,), (form,)) for word, form in zip(word_ids, form_ids, strict=True))
            return
        small = m * n <= _SMALL
        # best[i][j]: the cost of the first i words and j forms, and how many of each came last.
        best = [[(float(j), 0, 1) for j in range(n + 1)]]
        for i, word in enumerate(words, 1):
            above, drop = best[-1], self._drop_cost[word_ids[i - 1]]
            expected = self._expected[word_ids[i - 1]]
            row = [(above[0][0] + drop, 1, 0)]
            for j, form in enumerate(forms, 1):
                change = _change(word, form) / (2 if expected == form_ids[j - 1] else 1)
                moves = [
                    (above[j - 1][0] + change, 1, 1),
                    (above[j][0] + drop, 1, 0),
                    (row[j - 1][0] + 1, 0, 1),
                ]
                for size in range(2, min(max(i, j), _LONGEST_SPAN) + 1):
                    if size <= j and (small or forms[j - size][:1] == word[:1]):
                        cost = _split(word, forms[j - size : j])
                        moves.append((above[j - size][0] + cost, 1, size))
                    if size <= i and words[i - size][:1] == form[:1]:
                        cost = _merge(words[i - size : i], form)
                        moves.append((best[i - size][j - 1][0] + cost, size, 1))
                row.append(min(moves))
            best.append(row)
        while m or n:
            _, words_used, forms_used = best[m][n]
            yield word_ids[m - words_used : m], form_ids[n - forms_used : n]
            m, n = m - words_used, n - forms_used


def _change(word: str, form: str) -> float:
    distance = Levenshtein.normalized_distance(word, form)
    if len(form) > len(word):  # perhaps an abbreviation, spelled out
        return min(distance, 1.3 - LCSseq.similarity(word, form) / len(word))
    return distance / 2 if word.startswith(form) else distance


def _split(word: str, forms: list[str]) -> float:
    explained = LCSseq.similarity(word, "".join(forms))
    for form in forms:  # a stem with strangers beside it is no split
        stem = form if word.startswith(form) else ""
        if stem and explained - len(stem) <= (len(word) - len(stem)) / 3:
            return math.inf
    if not explained:
        return math.inf
    return 1 - explained / len(word) + _PER_EXTRA_WORD * (len(forms) - 1)


def _merge(words: list[str], form: str) -> float:
    extra = _PER_EXTRA_WORD / 2 * (len(words) - 1)
    if "".join(word[:1] for word in words) == form:
        return extra
    distance = Levenshtein.normalized_distance("".join(words), form)
    alone = min(Levenshtein.normalized_distance(word, form) for word in words)
    return distance + extra if distance < min(alone, 0.35) else math.inf
