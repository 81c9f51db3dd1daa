"""How many of a corpus's letters a model's tokenizer loses, as unknown tokens or stripped signs."""

import heapq
import unicodedata
from dataclasses import dataclass
from typing import Any

import numpy as np
import regex
import xxhash

_MOST_LOST = 0.1
_PROBED_TEXTS = 1000
_PROBED_CHARACTERS = 2000  # of each text
_LETTERS = regex.compile(r"[\p{L}\p{M}]").findall


@dataclass(frozen=True)
class LetterLoss:
    share: float
    worst: int  # the index of the text that loses most


def letter_loss(tokenizer: Any, texts: list[str]) -> LetterLoss | None:
    """None if the tokenizer gives back at least nine tenths of the letters."""
    if not texts:
        return None
    texts = [text[:_PROBED_CHARACTERS] for text in texts]
    ids = tokenizer(texts, add_special_tokens=False, verbose=False)["input_ids"]
    before = _letter_counts(texts)
    after = _letter_counts(tokenizer.batch_decode(ids, skip_special_tokens=True))
    lost = np.maximum(before - after, 0)
    if lost.sum() <= _MOST_LOST * before.sum():
        return None
    return LetterLoss(float(lost.sum() / before.sum()), int(lost.argmax()))


def letter_notices(model: str, tokenizer: Any, texts: list[str]) -> list[str]:
    """For a classifier. The texts are sampled by content, so that their order does not count."""
    sample = heapq.nsmallest(_PROBED_TEXTS, texts, key=_hash)
    loss = letter_loss(tokenizer, sample)
    if loss is None:
        return []
    return [
        f"The tokenizer of {model} loses {loss.share:.0%} of this corpus's letters. The model "
        "cannot see a change to those letters, so MPD may miss a normalizer's effect. Choose a "
        "model that reads this script."
    ]


def _hash(text: str) -> int:
    return xxhash.xxh3_64_intdigest(text.encode())


def _letter_counts(texts: list[str]) -> np.ndarray:
    return np.array([len(_LETTERS(unicodedata.normalize("NFC", text))) for text in texts])
