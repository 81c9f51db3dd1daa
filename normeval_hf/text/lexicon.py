"""One number for each distinct word, shared by all sides of a comparison."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from normeval_hf.errors import InputError
from normeval_hf.text.words import Tokenizer, tokenize

NOTHING = 0  # the id of "", the form of a deleted word
MAX_WORD_LENGTH = 100_000


class Lexicon:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer
        self.words: list[str] = [""]
        self.ids: dict[str, int] = {"": NOTHING}
        self._chunks: dict[str, list[int]] = {}
        self._properties: dict[Callable[[str], int], np.ndarray] = {}
        self._ranks = np.zeros(0, np.int64)

    def __len__(self) -> int:
        return len(self.words)

    def id(self, word: str) -> int:
        known = self.ids.get(word)
        if known is None:
            if len(word) > MAX_WORD_LENGTH:
                raise InputError(
                    f"The word that starts {word[:20]!r} is over the limit of "
                    f"{MAX_WORD_LENGTH:,} characters."
                )
            known = self.ids[word] = len(self.words)
            self.words.append(word)
        return known

    def ids_in(self, chunk: str) -> list[int]:
        ids = self._chunks.get(chunk)
        if ids is None:
            ids = self._chunks[chunk] = [self.id(word) for word in tokenize(chunk, self.tokenizer)]
        return ids

    def spell(self, ids: np.ndarray) -> list[str]:
        return list(map(self.words.__getitem__, ids.tolist()))

    def each(self, measure: Callable[[str], int]) -> np.ndarray:
        """`measure` of every word, by id. Each word is measured once."""
        known = self._properties.get(measure, np.zeros(0, np.int64))
        if len(known) < len(self):
            new = np.fromiter(map(measure, self.words[len(known) :]), np.int64)
            known = self._properties[measure] = np.concatenate([known, new])
        return known

    def ranks(self) -> np.ndarray:
        """Each word's place in code-point order. Ids follow row order, so ties break on this."""
        if len(self._ranks) < len(self):
            self._ranks = pc.rank(pa.array(self.words)).to_numpy().astype(np.int64)
        return self._ranks


def stable_hash(word: str) -> int:
    return int.from_bytes(hashlib.blake2b(word.encode(), digest_size=8).digest(), signed=True)


def id_lists(lists: Sequence[Iterable[int]]) -> pa.LargeListArray:
    sizes = np.fromiter(map(len, lists), np.int64, len(lists))  # type: ignore[arg-type]
    ids = np.fromiter(chain.from_iterable(lists), np.int32)
    return pa.LargeListArray.from_arrays(np.concatenate([[0], sizes.cumsum()]), ids)
