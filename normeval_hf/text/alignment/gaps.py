"""The cheapest alignment of a few words with a few forms, allowing splits and merges."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import LCSseq, Levenshtein

from normeval_hf.text.lexicon import NOTHING, Lexicon
from normeval_hf.text.words import Tokenizer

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


class Word(NamedTuple):
    text: str  # folded
    lemma: str | None  # if the language lists it as irregular
    usual_form: str = ""
    drop_rate: float = 0

    @classmethod
    def of(cls, word: str, tokenizer: Tokenizer) -> "Word":
        text = tokenizer.fold(word)
        return cls(text, tokenizer.language.irregular_lemma(text))


class GapSolver:
    def __init__(self, lexicon: Lexicon, habits: Habits) -> None:
        @cache
        def word(at: int) -> Word:
            usual = lexicon.tokenizer.fold(lexicon.words[habits.form[at]])
            text, lemma, *_ = Word.of(lexicon.words[at], lexicon.tokenizer)
            return Word(text, lemma, usual, float(habits.drop_rate[at]))

        self._lexicon, self._word = lexicon, word

    def solve(self, gap: Gap) -> Iterator[Link]:
        words, forms = ([self._word(at) for at in ids] for ids in gap)
        for sources, targets in cheapest(words, forms):
            span, form = (
                self._lexicon.joined(gap[0][sources]),
                self._lexicon.joined(gap[1][targets]),
            )
            yield from ((word, span, form) for word in gap[0][sources] or (NOTHING,))


def cheapest(words: Sequence[Word], forms: Sequence[Word]) -> Iterator[tuple[slice, slice]]:
    """Runs of words with the runs of forms that they became; either can be empty."""
    pieces = math.ceil(max(len(words), len(forms)) / _PIECE)
    for piece in range(pieces):
        i, i_end, j, j_end = (
            (piece + end) * len(side) // pieces for side in (words, forms) for end in (0, 1)
        )
        for words_used, forms_used in _moves(words[i:i_end], forms[j:j_end]):
            yield slice(i_end - words_used, i_end), slice(j_end - forms_used, j_end)
            i_end, j_end = i_end - words_used, j_end - forms_used


def _moves(words: Sequence[Word], forms: Sequence[Word]) -> Iterator[tuple[int, int]]:
    """How many words and forms each step takes, from the end backwards."""
    m, n = len(words), len(forms)
    before, after = [word.text for word in words], [form.text for form in forms]
    if m == n and not {word[:1] for word in before} & {form[:1] for form in after}:
        yield from [(1, 1)] * m
        return
    small = m * n <= _SMALL
    # best[i][j]: the cost of the first i words and j forms, and how many of each came last.
    best = [[(float(j), 0, 1) for j in range(n + 1)]]
    for i, word in enumerate(words, 1):
        # Other things being equal, it is the shorter word that was dropped.
        above, drop = best[-1], 0.9 * (1 - word.drop_rate) + 0.02 * min(len(word.text), 5)
        row = [(above[0][0] + drop, 1, 0)]
        for j, form in enumerate(forms, 1):
            moves = [
                (above[j - 1][0] + _change(word, form), 1, 1),
                (above[j][0] + drop, 1, 0),
                (row[j - 1][0] + 1, 0, 1),
            ]
            for size in range(2, min(max(i, j), _LONGEST_SPAN) + 1):
                if size <= j and (small or after[j - size][:1] == word.text[:1]):
                    cost = _split(word.text, after[j - size : j])
                    moves.append((above[j - size][0] + cost, 1, size))
                if size <= i and before[i - size][:1] == form.text[:1]:
                    cost = _merge(before[i - size : i], form.text)
                    moves.append((best[i - size][j - 1][0] + cost, size, 1))
            row.append(min(moves))
        best.append(row)
    while m or n:
        _, words_used, forms_used = best[m][n]
        yield words_used, forms_used
        m, n = m - words_used, n - forms_used


def _change(word: Word, form: Word) -> float:
    before, after = word.text, form.text
    cost = Levenshtein.normalized_distance(before, after)
    if word.lemma and word.lemma == form.lemma:
        cost = min(cost, 0.1)
    elif len(after) > len(before):  # perhaps an abbreviation, spelled out
        cost = min(cost, 1.3 - LCSseq.similarity(before, after) / len(before))
    elif before.startswith(after):
        cost /= 2
    elif before[:1] != after[:1] and LCSseq.similarity(before, after) < 2:
        cost = 1  # one shared letter is chance: "go" is no more like "to" than like "went"
    return cost / 2 if word.usual_form == after else cost


def _split(word: str, forms: list[str]) -> float:
    extra = len(forms) - 1
    if word == "".join(forms):
        return _PER_EXTRA_WORD / 4 * extra
    if extra == 1 and word.startswith(f"{forms[0]}'"):  # it's: it be
        return _PER_EXTRA_WORD
    explained = LCSseq.similarity(word, "".join(forms))
    if explained < len(forms) or any(set(word).isdisjoint(form) for form in forms):
        return math.inf
    for form in forms:  # a stem with strangers beside it is no split
        stem = form if word.startswith(form) else ""
        if stem and explained - len(stem) <= (len(word) - len(stem)) / 3:
            return math.inf
    return 1 - explained / len(word) + _PER_EXTRA_WORD * extra


def _merge(words: list[str], form: str) -> float:
    extra = _PER_EXTRA_WORD / 2 * (len(words) - 1)
    if "".join(word[:1] for word in words) == form:
        return extra
    distance = Levenshtein.normalized_distance("".join(words), form)
    alone = min(Levenshtein.normalized_distance(word, form) for word in words)
    return distance + extra if distance < min(alone, 0.35) else math.inf
