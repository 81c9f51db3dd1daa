import os
from functools import cached_property, partial
from typing import Any

import numpy as np

from normeval_hf.core.errors import InputError, NotApplicable, cause, counted
from normeval_hf.core.names import name_of
from normeval_hf.core.progress import track, waiting
from normeval_hf.models.pretrained import Checkpoint
from normeval_hf.scoring.metric import LISTED, Column, Entry, Listing, Metric, Score
from normeval_hf.scoring.pair import Pair
from normeval_hf.text.mapped import MappedTexts
from normeval_hf.text.tokenized import Tokenized

_BLOCK = 5000


def subwords(before: int, after: int) -> float:
    """subwords = tokens before ÷ tokens after, without special tokens."""
    return before / after if after else 0.0


class TokenBill(Metric):
    title, order, table = "Subword token ratio", 55, "A model's tokens"
    columns = (
        Column("subwords", "subwords", better=1),
        Column("subwords_original", "before", ".0f"),
        Column("subwords_normalized", "after", ".0f"),
    )
    asked_by = "subword_tokenizer"
    takes, cost = ("subword_tokenizer",), 3
    glossary = {
        "subwords": "A model's tokens before ÷ after. Above 1 is a smaller bill, below 1 a larger."
    }

    def set_up(self) -> None:
        given: Any = self.options.subword_tokenizer
        if given is None:
            raise NotApplicable("It needs subword_tokenizer, a Hub id, a folder or a tokenizer.")
        name = getattr(given, "name_or_path", None) or name_of(given)
        if isinstance(given, str | os.PathLike):
            checkpoint = Checkpoint.find("subword_tokenizer", os.fspath(given), weights=False)
            with waiting("loading the tokenizer"):
                given = checkpoint.load_tokenizer(alone=True)
            name = f"{checkpoint.name}@{checkpoint.revision}"
        self._tokenizer, self.settings = given, {"subword_tokenizer": name}

    def _tokens(self, texts: list[str]) -> list[list[int]]:
        tokenizer = self._tokenizer
        try:
            if hasattr(tokenizer, "encode_batch"):  # the tokenizers library's own
                return [one.ids for one in tokenizer.encode_batch(texts, add_special_tokens=False)]
            return list(tokenizer(texts, add_special_tokens=False, verbose=False)["input_ids"])
        except Exception as error:
            raise InputError(f"subword_tokenizer failed: {cause(error)}.") from error

    def _count(self, side: Tokenized) -> tuple[int, int]:
        """All tokens, and the unknown ones."""
        rows = np.flatnonzero(self.original.has_text)
        unknown: Any = getattr(self._tokenizer, "unk_token_id", None)
        starts, totals = range(0, len(rows), _BLOCK), np.zeros(2, int)
        for start in track(starts, "counting tokens", len(starts)):
            ids = self._tokens(side.texts_at(rows[start : start + _BLOCK]))
            totals += sum(map(len, ids)), sum(row.count(unknown) for row in ids)
        return int(totals[0]), int(totals[1])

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
        before, after = self._before, self._count(pair.normalized)[0]
        counts = {"subwords_original": before, "subwords_normalized": after}
        return Score(
            {"subwords": subwords(before, after), **counts}, listings=partial(self._lists, pair)
        )

    def _lists(self, pair: Pair) -> list[Listing]:
        if isinstance(pair.normalized, MappedTexts):
            words, forms, uses = pair.normalized.as_written
        else:
            words, forms = map(pair.forms.lexicon.spell, (pair.forms.word, pair.forms.form))
            uses = pair.forms.count
        changed = [
            link for link in zip(words, forms, uses.tolist(), strict=True) if link[0] != link[1]
        ]
        # After a space, as most words stand.
        before, after = (
            [
                len(ids)
                for ids in self._tokens([f" {link[side]}".rstrip() for link in changed] or [""])
            ]
            for side in (0, 1)
        )
        gain = [
            times * (new - old)
            for (*_, times), old, new in zip(changed, before, after, strict=False)
        ]

        def listing(key: str, title: str, sign: int) -> Listing:
            order = sorted(range(len(gain)), key=lambda at: (-sign * gain[at], changed[at]))
            entries = [
                Entry(
                    [word],
                    form,
                    f"{before[at]} to {counted(after[at], 'token')}, {counted(times, 'time')}",
                )
                for at in order[:LISTED]
                for word, form, times in [changed[at]]
                if sign * gain[at] > 0
            ]
            return Listing(key, title, "By the change in tokens over all their uses.", entries)

        return [
            listing("dearer", "Words that gained most tokens", 1),
            listing("cheaper", "Words that saved most tokens", -1),
        ]


METRIC = TokenBill
