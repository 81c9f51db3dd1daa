import os
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from normeval_hf.core.errors import InputError, NotApplicable, cause, counted
from normeval_hf.core.messages import Remedy
from normeval_hf.core.names import name_of
from normeval_hf.core.progress import track, waiting
from normeval_hf.core.records import TokenCount
from normeval_hf.models.pretrained import Checkpoint
from normeval_hf.scoring.metric import LISTED, Column, Entry, Listing, Metric, Score
from normeval_hf.scoring.pair import Pair
from normeval_hf.text.mapped import MappedTexts
from normeval_hf.text.tokenized import Tokenized

_BLOCK = 5000


def subwords(before: int, after: int) -> float:
    """subwords = tokens before ÷ tokens after, without special tokens."""
    return before / after if after else 0.0


class _Change(NamedTuple):
    word: str
    form: str
    uses: int
    tokens_before: int
    tokens_after: int

    @property
    def added_tokens(self) -> int:
        return self.uses * (self.tokens_after - self.tokens_before)


class TokenBill(Metric):
    title = "Subword token ratio"
    order = 55
    table = "A model's tokens"
    columns = (
        Column("subwords", "subwords", better=1),
        Column("subwords_original", "before", ".0f"),
        Column("subwords_normalized", "after", ".0f"),
    )
    asked_by = "subword_tokenizer"
    takes = ("subword_tokenizer",)
    cost = 3
    glossary = {
        "subwords": "A model's tokens before ÷ after. Above 1 is a smaller bill, below 1 a larger."
    }

    def set_up(self) -> None:
        given: Any = self.options.subword_tokenizer
        if given is None:
            raise NotApplicable(
                Remedy("It needs {option}, a Hub id, a folder or a tokenizer.", "subword_tokenizer")
            )
        name = getattr(given, "name_or_path", None) or name_of(given)
        if isinstance(given, str | os.PathLike):
            checkpoint = Checkpoint.find("subword_tokenizer", os.fspath(given), weights=False)
            with waiting("loading the tokenizer"):
                given = checkpoint.load_tokenizer(alone=True)
            name = f"{checkpoint.name}@{checkpoint.revision}"
        self._tokenizer = given
        self._record = TokenCount(name)

    def _tokens(self, texts: list[str]) -> list[list[int]]:
        tokenizer = self._tokenizer
        try:
            if hasattr(tokenizer, "encode_batch"):  # the tokenizers library's own
                encodings = tokenizer.encode_batch(texts, add_special_tokens=False)
                return [encoding.ids for encoding in encodings]
            return list(tokenizer(texts, add_special_tokens=False, verbose=False)["input_ids"])
        except Exception as error:
            raise InputError(f"subword_tokenizer failed: {cause(error)}.") from error

    def _count(self, side: Tokenized) -> tuple[int, int]:
        """All tokens, and the unknown ones."""
        rows = np.flatnonzero(self.original.has_text)
        unknown: Any = getattr(self._tokenizer, "unk_token_id", None)
        starts = range(0, len(rows), _BLOCK)
        tokens = unknown_tokens = 0
        for start in track(starts, "counting tokens", len(starts)):
            ids = self._tokens(side.texts_at(rows[start : start + _BLOCK]))
            tokens += sum(map(len, ids))
            unknown_tokens += sum(row.count(unknown) for row in ids)
        return tokens, unknown_tokens

    @cached_property
    def _before(self) -> int:
        tokens, unknown = self._count(self.original)
        if unknown > tokens / 10:
            raise NotApplicable(
                f"{unknown / tokens:.0%} of this text's tokens are unknown to subword_tokenizer, "
                "so their number is no bill. Choose one that reads this script."
            )
        return tokens

    def score(self, pair: Pair, used: dict[str, float]) -> Score:
        before = self._before
        after, _ = self._count(pair.normalized)
        numbers = {
            "subwords": subwords(before, after),
            "subwords_original": before,
            "subwords_normalized": after,
        }
        return Score(numbers, record=self._record, listings=partial(self._lists, pair))

    def _lists(self, pair: Pair) -> list[Listing]:
        changes = sorted(self._changes(pair))
        dearer = [change for change in changes if change.added_tokens > 0]
        cheaper = [change for change in changes if change.added_tokens < 0]
        return [
            _listing("dearer", "Words that gained most tokens", dearer),
            _listing("cheaper", "Words that saved most tokens", cheaper),
        ]

    def _changes(self, pair: Pair) -> list[_Change]:
        if isinstance(pair.normalized, MappedTexts):
            words, forms, uses = pair.normalized.as_written
        else:
            words = pair.forms.lexicon.spell(pair.forms.word)
            forms = pair.forms.lexicon.spell(pair.forms.form)
            uses = pair.forms.count
        links = zip(words, forms, uses.tolist(), strict=True)
        changed = [(word, form, times) for word, form, times in links if word != form]
        before = self._lengths([word for word, _, _ in changed])
        after = self._lengths([form for _, form, _ in changed])
        return [
            _Change(*link, old, new) for link, old, new in zip(changed, before, after, strict=True)
        ]

    def _lengths(self, words: list[str]) -> list[int]:
        """In tokens, after a space, as most words stand."""
        spaced = [f" {word}".rstrip() for word in words]
        return list(map(len, self._tokens(spaced))) if spaced else []


def _listing(key: str, title: str, changes: list[_Change]) -> Listing:
    entries = []
    for change in sorted(changes, key=lambda change: -abs(change.added_tokens))[:LISTED]:
        tokens = f"{change.tokens_before} to {counted(change.tokens_after, 'token')}"
        entries.append(
            Entry([change.word], change.form, f"{tokens}, {counted(change.uses, 'time')}")
        )
    return Listing(key, title, "By the change in tokens over all their uses.", entries)


METRIC = TokenBill
