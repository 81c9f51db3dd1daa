"""Scores of running words, as in spelling normalization. An array has a string for each word."""

import math
from typing import NamedTuple

import numpy as np

from normeval_hf.text.alignment.marks import row_links
from normeval_hf.text.forms import WordForms
from normeval_hf.text.mapped import MappedTexts
from normeval_hf.text.rows import Rows
from normeval_hf.text.tokenized import Tokenized
from normeval_hf.text.words import Tokenizer

_NO_TAGS = ("", "_")
MOST_TAGS = 100  # more are not parts of speech


def word_scores(words: np.ndarray, gold: np.ndarray, forms: np.ndarray) -> dict[str, float]:
    is_changed = forms != words
    is_right = forms == gold
    made = int(is_changed.sum())
    needed = int((gold != words).sum())
    right = int((is_changed & is_right).sum())
    errors_left = int((~is_right).sum())
    return {
        "word_precision": right / made if made else 1.0,
        "word_recall": right / needed if needed else 1.0,
        "word_f1": 2 * right / (made + needed) if made + needed else 1.0,
        # The unchanged text has an error wherever a change is needed.
        "error_reduction": 1 - errors_left / needed if needed else math.nan,
    }


class RunningWords(NamedTuple):
    """The original's words in some rows, in reading order."""

    rows: np.ndarray
    ids: Rows
    spelled: np.ndarray

    @classmethod
    def of(cls, original: Tokenized, rows: np.ndarray) -> RunningWords:
        ids = original.words_at(rows)
        return cls(rows, ids, np.array(original.lexicon.words, object)[ids.ids])

    def forms_in(
        self, other: Tokenized, links: WordForms, gold: np.ndarray | None = None
    ) -> np.ndarray:
        """What each became. A row is aligned only if the words' usual forms cannot explain it."""
        spellings = np.array(links.lexicon.words, object)
        usual = np.zeros(len(spellings), np.int64)
        usual[links.usual.word] = links.usual.form
        forms = spellings[usual[self.ids.ids]]

        has_several_forms = np.bincount(links.word, minlength=len(spellings)) > 1
        outputs = other.words_at(self.rows)
        sizes = np.array([len(spelling.split()) for spelling in spellings])
        words_so_far = np.append(0, sizes[usual[self.ids.ids]].cumsum())
        open_rows = np.union1d(
            self.ids.row_of(np.flatnonzero(has_several_forms[self.ids.ids])),
            np.flatnonzero(np.diff(words_so_far[self.ids.offsets]) != outputs.lengths),
        )
        spelled = np.array(other.lexicon.words, object)[outputs.ids]
        if gold is not None and not isinstance(other, MappedTexts):  # whose links are certain
            open_rows = np.union1d(open_rows, self._with_stray_gold(forms, gold, outputs, spelled))
        for row in open_rows.tolist():
            before = slice(*self.ids.offsets[row : row + 2])
            after = slice(*outputs.offsets[row : row + 2])
            words, output = self.spelled[before].tolist(), spelled[after].tolist()
            if gold is not None:
                words = _as_expected(words, gold[before].tolist(), output)
            forms[before] = _forms_in_row(words, output, other.lexicon.tokenizer)
        return forms

    def _with_stray_gold(
        self, forms: np.ndarray, gold: np.ndarray, outputs: Rows, spelled: np.ndarray
    ) -> np.ndarray:
        """Rows whose output has a word's gold form, although that word seems to be dropped."""
        dropped = np.flatnonzero((forms == "") & (gold != ""))
        rows = self.ids.row_of(dropped)
        is_stray = [
            form in spelled[slice(*outputs.offsets[row : row + 2])]
            for form, row in zip(gold[dropped], rows, strict=True)
        ]
        return rows[np.array(is_stray, bool)]

    def tags(
        self, texts: list[str], tags: list[str], tokenizer: Tokenizer
    ) -> tuple[np.ndarray, int]:
        """Each word's tag, and the number of rows that lack a tag for each of their tokens."""
        unfit = 0
        found = np.full(len(self.spelled), "", object)
        for row, (text, row_tags) in enumerate(zip(texts, tags, strict=True)):
            sizes = [len(tokenizer.spellings(token)) for token in text.split()]
            if len(sizes) == len(row_tags.split()) and sum(sizes) == self.ids.lengths[row]:
                found[slice(*self.ids.offsets[row : row + 2])] = np.repeat(row_tags.split(), sizes)
            else:
                unfit += 1
        return found, unfit


def _as_expected(words: list[str], gold: list[str], output: list[str]) -> list[str]:
    """Spelling alone cannot tell that "great" came from "gr8", but the gold form can."""
    written = set(output)
    return [
        form if form in written and word not in written else word
        for word, form in zip(words, gold, strict=True)
    ]


def _forms_in_row(words: list[str], output: list[str], tokenizer: Tokenizer) -> list[str]:
    """An inserted word is part of the form of its neighbour."""
    if len(words) == len(output) or not words:
        return output[: len(words)]
    forms: list[list[str]] = [[] for _ in words]
    for sources, targets in row_links(words, output, tokenizer):
        for form in forms[sources] or [forms[max(sources.start - 1, 0)]]:
            form += output[targets]
    return list(map(" ".join, forms))


def places_by_tag(tags: np.ndarray) -> dict[str, np.ndarray]:
    """The commonest tag first."""
    names, counts = np.unique(tags.astype(str), return_counts=True)
    commonest = names[np.argsort(-counts, kind="stable")][:MOST_TAGS].tolist()
    return {name: np.flatnonzero(tags == name) for name in commonest if name not in _NO_TAGS}
