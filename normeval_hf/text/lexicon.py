"""One number for each distinct word."""

import hashlib
from array import array
from collections.abc import Callable, Iterator, Sequence
from itertools import compress, count, filterfalse, repeat

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from normeval_hf.core.errors import InputError
from normeval_hf.text.rows import Rows
from normeval_hf.text.words import Tokenizer

NOTHING = 0  # the id of "", the form of a deleted word
MAX_WORD_LENGTH = 100_000


class Lexicon:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer
        self.words: list[str] = [""]
        self.ids: dict[str, int] = {"": NOTHING}
        # A chunk is a stretch of text between spaces. Each distinct one is tokenized once.
        self.chunks: dict[str, int] = {}
        self._chunk_words = array("i")  # the word ids of all chunks, end to end
        self._chunk_starts = array("q", [0])
        self._properties: dict[Callable[[str], int], np.ndarray] = {}
        self._ranks = np.zeros(0, np.int64)
        self._base: Lexicon | None = None

    def extension(self) -> Lexicon:
        """A lexicon with the same ids, which can grow while this one stays as it is."""
        twin = Lexicon(self.tokenizer)
        twin.words = self.words.copy()
        twin.ids = self.ids.copy()
        twin.chunks = self.chunks.copy()
        twin._chunk_words = self._chunk_words[:]
        twin._chunk_starts = self._chunk_starts[:]
        twin._base = self
        return twin

    def __len__(self) -> int:
        return len(self.words)

    def id(self, word: str) -> int:
        known = self.ids.get(word)
        if known is None:
            _check_length(word)
            known = len(self.words)
            self.ids[word] = known
            self.words.append(word)
        return known

    def joined(self, ids: Sequence[int]) -> int:
        """One id for a run of words, spelled with spaces."""
        return ids[0] if len(ids) == 1 else self.id(" ".join(self.words[part] for part in ids))

    def ids_in(self, text: str) -> list[int]:
        return list(map(self.id, self.tokenizer.words(text)))

    def read_chunks(self, chunks: list[str]) -> np.ndarray:
        """The number of each of these chunks. New ones are tokenized and added."""
        # Here and in `_all_ids`, map and its kin keep the loops out of Python.
        numbers = np.fromiter(map(self.chunks.get, chunks, repeat(-1)), np.int64, len(chunks))
        is_unknown = numbers < 0
        unknown = list(compress(chunks, is_unknown.tolist()))
        if new := list(dict.fromkeys(unknown)):
            words, sizes = self.tokenizer.words_in_chunks(new)
            self._chunk_starts.extend((len(self._chunk_words) + np.cumsum(sizes)).tolist())
            self._chunk_words.extend(self._all_ids(words))
            self.chunks.update(zip(new, count(len(self.chunks))))
            numbers[is_unknown] = list(map(self.chunks.__getitem__, unknown))
        return numbers

    def _all_ids(self, words: list[str]) -> Iterator[int]:
        """As `id` of each word, but in bulk."""
        if new := list(filterfalse(self.ids.__contains__, dict.fromkeys(words))):
            _check_length(max(new, key=len))
            self.ids.update(zip(new, count(len(self.words))))
            self.words += new
        return map(self.ids.__getitem__, words)

    def chunk_words(self) -> Rows:
        """A row of word ids for each chunk."""
        return Rows(np.array(self._chunk_words), np.array(self._chunk_starts))

    def spell(self, ids: np.ndarray) -> list[str]:
        return list(map(self.words.__getitem__, ids.tolist()))

    def each(self, measure: Callable[[str], int]) -> np.ndarray:
        """`measure` of every word, by id. Each word is measured once."""
        known = self._properties.get(measure)
        if known is None:
            known = self._base.each(measure) if self._base else np.zeros(0, np.int64)
        if len(known) < len(self):
            new = np.fromiter(map(measure, self.words[len(known) :]), np.int64)
            known = np.concatenate([known, new])
            self._properties[measure] = known
        return known

    def ranks(self) -> np.ndarray:
        """Each word's place in code-point order. Ids follow row order, so ties break on this."""
        if len(self._ranks) < len(self):
            self._ranks = pc.rank(pa.array(self.words)).to_numpy().astype(np.int64)
        return self._ranks


def _check_length(word: str) -> None:
    if len(word) > MAX_WORD_LENGTH:
        raise InputError(
            f"The word that starts {word[:20]!r} is over the limit of "
            f"{MAX_WORD_LENGTH:,} characters."
        )


def stable_hash(word: str) -> int:
    return int.from_bytes(hashlib.blake2b(word.encode(), digest_size=8).digest(), signed=True)
