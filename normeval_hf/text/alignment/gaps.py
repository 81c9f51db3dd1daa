"""The cheapest alignment of a few words with a few forms.

This is edit distance over words (Wagner-Fischer), with two more moves: a word can split into
several forms, and several words can merge into one form. Inserting a form costs 1.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from rapidfuzz.distance import LCSseq, Levenshtein

from normeval_hf.text.alignment.habits import Habits
from normeval_hf.text.lexicon import NOTHING, Lexicon
from normeval_hf.text.words import Tokenizer

Gap = tuple[tuple[int, ...], tuple[int, ...]]  # word ids, form ids
Link = tuple[int, int, int]  # the ids of a word, its span and its form, as in `WordForms`
Cell = tuple[float, int, int]  # a cost, and how many words and forms the last move took

_LONGEST_SPAN = 4
_PER_EXTRA_WORD = 0.4  # below the cost of an insertion, so that a split takes its whole span
_LONGEST_PIECE = 40  # a longer gap has no likeness to follow, and is cut in proportion
_SMALL_TABLE = 64  # cells; in a larger table, a split must start with its word's first letter


class Word(NamedTuple):
    text: str  # folded
    lemma: str | None  # if the language lists it as irregular
    usual_form: str = ""
    drop_rate: float = 0

    @classmethod
    def of(cls, word: str, tokenizer: Tokenizer) -> Word:
        text = tokenizer.fold(word)
        return cls(text, tokenizer.language.irregular_lemma(text))


class GapSolver:
    def __init__(self, lexicon: Lexicon, habits: Habits) -> None:
        @cache
        def word_of(word_id: int) -> Word:
            word = Word.of(lexicon.words[word_id], lexicon.tokenizer)
            usual_form = lexicon.tokenizer.fold(lexicon.words[habits.form[word_id]])
            return Word(word.text, word.lemma, usual_form, float(habits.drop_rate[word_id]))

        self._lexicon = lexicon
        self._word_of = word_of

    def solve(self, gap: Gap) -> Iterator[Link]:
        """A link for each word. An inserted form is linked to the word NOTHING."""
        word_ids, form_ids = gap
        words = list(map(self._word_of, word_ids))
        forms = list(map(self._word_of, form_ids))
        for sources, targets in cheapest(words, forms):
            span = self._lexicon.joined(word_ids[sources])
            form = self._lexicon.joined(form_ids[targets])
            for word in word_ids[sources] or (NOTHING,):
                yield word, span, form


def cheapest(words: Sequence[Word], forms: Sequence[Word]) -> Iterator[tuple[slice, slice]]:
    """Runs of words with the runs of forms that they became; either can be empty.

    They are not in reading order: each piece of a gap is given from its end backwards.
    """
    pieces = math.ceil(max(len(words), len(forms)) / _LONGEST_PIECE)
    for piece in range(pieces):
        word_start = piece * len(words) // pieces
        word_stop = (piece + 1) * len(words) // pieces
        form_start = piece * len(forms) // pieces
        form_stop = (piece + 1) * len(forms) // pieces
        moves = _moves(words[word_start:word_stop], forms[form_start:form_stop])
        for words_used, forms_used in moves:
            yield slice(word_stop - words_used, word_stop), slice(form_stop - forms_used, form_stop)
            word_stop -= words_used
            form_stop -= forms_used


def _moves(words: Sequence[Word], forms: Sequence[Word]) -> list[tuple[int, int]]:
    """How many words and forms each move takes, from the end backwards."""
    if len(words) == len(forms) and _initials(words).isdisjoint(_initials(forms)):
        return [(1, 1)] * len(words)  # nothing looks alike, so only position can pair them
    table = _cost_table(words, forms)
    moves = []
    i = len(words)
    j = len(forms)
    while i or j:
        _, words_used, forms_used = table[i][j]
        moves.append((words_used, forms_used))
        i -= words_used
        j -= forms_used
    return moves


def _initials(words: Sequence[Word]) -> set[str]:
    return {word.text[:1] for word in words}


def _cost_table(words: Sequence[Word], forms: Sequence[Word]) -> list[list[Cell]]:
    """Cell [i][j] is the cheapest alignment of the first i words with the first j forms."""
    word_texts = [word.text for word in words]
    form_texts = [form.text for form in forms]
    is_small = len(words) * len(forms) <= _SMALL_TABLE
    table = [[(float(j), 0, 1) for j in range(len(forms) + 1)]]  # with no words, all is inserted
    for i, word in enumerate(words, 1):
        # A word that is often dropped is cheap to drop. Among equals, the shorter one goes.
        drop_cost = 0.9 * (1 - word.drop_rate) + 0.02 * min(len(word.text), 5)
        above = table[-1]
        row = [(above[0][0] + drop_cost, 1, 0)]
        for j, form in enumerate(forms, 1):
            moves = [
                (above[j - 1][0] + _change_cost(word, form), 1, 1),
                (above[j][0] + drop_cost, 1, 0),
                (row[j - 1][0] + 1, 0, 1),  # the form is inserted
            ]
            for size in range(2, min(max(i, j), _LONGEST_SPAN) + 1):
                if size <= j and (is_small or form_texts[j - size][:1] == word.text[:1]):
                    cost = _split_cost(word.text, form_texts[j - size : j])
                    moves.append((above[j - size][0] + cost, 1, size))
                if size <= i and word_texts[i - size][:1] == form.text[:1]:
                    cost = _merge_cost(word_texts[i - size : i], form.text)
                    moves.append((table[i - size][j - 1][0] + cost, size, 1))
            row.append(min(moves))
        table.append(row)
    return table


def _change_cost(word: Word, form: Word) -> float:
    before = word.text
    after = form.text
    cost = Levenshtein.normalized_distance(before, after)
    if word.lemma and word.lemma == form.lemma:  # went: go
        cost = min(cost, 0.1)
    elif len(after) > len(before):  # perhaps an abbreviation, spelled out
        cost = min(cost, 1.3 - LCSseq.similarity(before, after) / len(before))
    elif before.startswith(after):  # an ending was cut off
        cost /= 2
    elif before[:1] != after[:1] and LCSseq.similarity(before, after) < 2:
        cost = 1  # one shared letter is chance: "go" is no more like "to" than like "went"
    return cost / 2 if word.usual_form == after else cost


def _split_cost(word: str, forms: list[str]) -> float:
    extra_forms = len(forms) - 1
    joined = "".join(forms)
    if word == joined:  # cannot: can not
        return _PER_EXTRA_WORD / 4 * extra_forms
    if extra_forms == 1 and word.startswith(f"{forms[0]}'"):  # it's: it be
        return _PER_EXTRA_WORD
    shared_letters = LCSseq.similarity(word, joined)
    if shared_letters < len(forms) or any(set(word).isdisjoint(form) for form in forms):
        return math.inf
    for form in forms:
        # If one form is the word's stem, the others must explain over a third of its ending.
        is_stem = form and word.startswith(form)
        if is_stem and shared_letters - len(form) <= (len(word) - len(form)) / 3:
            return math.inf
    return 1 - shared_letters / len(word) + _PER_EXTRA_WORD * extra_forms


def _merge_cost(words: list[str], form: str) -> float:
    extra_cost = _PER_EXTRA_WORD / 2 * (len(words) - 1)
    if "".join(word[:1] for word in words) == form:  # an acronym
        return extra_cost
    # The words together must be close to the form, and closer than any of them is alone.
    together = Levenshtein.normalized_distance("".join(words), form)
    alone = min(Levenshtein.normalized_distance(word, form) for word in words)
    return together + extra_cost if together < min(alone, 0.35) else math.inf
