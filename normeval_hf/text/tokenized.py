"""Texts as rows of word ids, read in batches whose counts merge.

A chunk is a stretch of text between spaces. Arrow cuts a batch into chunks and numbers the distinct
ones, so Python tokenizes each distinct chunk only once.
"""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from normeval_hf.core.names import fingerprint
from normeval_hf.core.progress import track
from normeval_hf.text.lexicon import Lexicon, stable_hash
from normeval_hf.text.rows import Rows

BATCH_BYTES = 6_000_000
_KEPT_WORDS = 12_000_000  # later batches are read again when needed, which bounds memory
_READ_AHEAD = 3

Bounds = list[tuple[int, int]]


class _ChunkedBatch(NamedTuple):
    chunk_numbers: np.ndarray  # the lexicon's number for each distinct chunk of the batch
    rows: Rows  # of indices into `chunk_numbers`


class Tokenized(ABC):
    lexicon: Lexicon  # not shared, and it does not grow once the texts are read
    counts: np.ndarray  # how often each word of the lexicon occurs
    bounds: Bounds  # the rows of each batch

    @abstractmethod
    def batches(self) -> Iterator[Rows]: ...

    @abstractmethod
    def texts_at(self, rows: np.ndarray) -> list[str]:
        """`rows` ascend, here and in `words_at`."""

    @property
    def row_count(self) -> int:
        _, stop = self.bounds[-1]
        return stop

    @property
    def vocabulary(self) -> int:
        return int(np.count_nonzero(self.counts))

    def same_text(self, other: Tokenized) -> bool:
        # The first row is compared alone, because it usually settles the matter.
        parts = (np.arange(start, stop) for start, stop in [(0, 1), *self.bounds])
        return all(self.texts_at(rows) == other.texts_at(rows) for rows in parts)

    def text_fingerprint(self) -> str:
        batches = (self.texts_at(np.arange(*bound)) for bound in self.bounds)
        return fingerprint(*map(fingerprint, batches))

    def words_at(self, rows: np.ndarray) -> Rows:
        wanted = np.zeros(self.row_count, bool)
        wanted[rows] = True
        parts = []
        for (start, stop), batch in zip(self.bounds, self.batches(), strict=True):
            parts.append(batch.where(wanted[start:stop]))
            if stop > rows[-1]:
                break
        return Rows.join(parts)

    @cached_property
    def row_hashes(self) -> np.ndarray:
        """A number per row, equal for rows with the same words, whatever the row order."""
        parts = []
        for batch in self.batches():
            # The sum of each row's word hashes, from a running sum.
            sums = np.concatenate([[0], self.lexicon.each(stable_hash)[batch.ids].cumsum()])
            parts.append(np.diff(sums[batch.offsets]))
        return np.concatenate(parts)


class TokenizedTexts(Tokenized):
    def __init__(self, texts: pa.ChunkedArray, known: Lexicon, bounds: Bounds | None = None):
        """The words of `known` keep their ids. Parallel texts share their `bounds`."""
        self.texts = texts
        self.lexicon = known.extension()
        self.bounds = bounds or batch_bounds(texts)
        # The first batches stay in memory: as chunks, and as words once those are asked for.
        self._kept_chunks: list[_ChunkedBatch] = []
        self._kept_words: list[Rows] = []
        self.chunk_counts = np.zeros(0, np.int64)
        for batch in track(self._read(0), "counting words", len(self.bounds)):
            counts = np.bincount(batch.rows.ids, minlength=len(batch.chunk_numbers))
            self.chunk_counts = padded(self.chunk_counts, len(self.lexicon.chunks))
            self.chunk_counts[batch.chunk_numbers] += counts
            if self.chunk_counts.sum() <= _KEPT_WORDS:
                self._kept_chunks.append(batch)
        self._chunk_words = self.lexicon.chunk_words()
        self.counts = self._chunk_words.counts(self.chunk_counts, len(self.lexicon))

    def batches(self) -> Iterator[Rows]:
        kept = list(self._kept_words)  # a copy, as another reader may add to it meanwhile
        yield from kept
        for number, batch in enumerate(self.expanded(self._chunk_words, len(kept)), len(kept)):
            if number == len(self._kept_words) and number < len(self._kept_chunks):
                self._kept_words.append(batch)
            yield batch

    def expanded(self, table: Rows, first: int = 0) -> Iterator[Rows]:
        """The batches from `first` on, with each chunk replaced by its row of the table."""
        read_again = self._read(max(first, len(self._kept_chunks)))
        for batch in chain(self._kept_chunks[first:], read_again):
            yield batch.rows.expand(table.take(batch.chunk_numbers))

    @cached_property
    def spellings(self) -> tuple[list[str], np.ndarray, Rows]:
        """The distinct words as written, the id of each, and which of them each chunk has."""
        tokenizer = self.lexicon.tokenizer
        written: Iterator[str]
        if callable(tokenizer.rule):  # a function's tokens are the chunks
            written = iter(self.lexicon.chunks)
        else:
            written = chain.from_iterable(map(tokenizer.spellings, self.lexicon.chunks))
        coded = pc.dictionary_encode(pa.array(written, pa.large_string()))
        in_chunks = Rows(coded.indices.to_numpy(), self._chunk_words.offsets)
        word_ids = np.zeros(len(coded.dictionary), np.int64)
        word_ids[in_chunks.ids] = self._chunk_words.ids
        return coded.dictionary.to_pylist(), word_ids, in_chunks

    def _read(self, first: int) -> Iterator[_ChunkedBatch]:
        for chunks, rows in self._cut_ahead(self.bounds[first:]):
            yield _ChunkedBatch(self.lexicon.read_chunks(chunks), rows)

    def _cut_ahead(self, bounds: Bounds) -> Iterator[tuple[list[str], Rows]]:
        if len(bounds) < 2 or callable(self.lexicon.tokenizer.rule):
            yield from map(self._cut, bounds)
            return
        # Arrow frees the GIL, so the next batches are cut while this one is looked up.
        with ThreadPoolExecutor(min(_READ_AHEAD, pa.cpu_count())) as pool:
            pending: deque[Future[tuple[list[str], Rows]]] = deque()
            for bound in bounds:
                pending.append(pool.submit(self._cut, bound))
                if len(pending) > _READ_AHEAD:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()

    def _cut(self, bound: tuple[int, int]) -> tuple[list[str], Rows]:
        """A batch's distinct chunks, and its rows as indices into them."""
        start, stop = bound
        texts = self.texts[start:stop]
        texts = texts.chunk(0) if texts.num_chunks == 1 else texts.combine_chunks()
        if callable(self.lexicon.tokenizer.rule):
            tokens = list(map(self.lexicon.tokenizer.spellings, texts.to_pylist()))
            lists = pa.array(tokens, pa.list_(pa.large_string()))
        else:
            lists = pc.split_pattern(texts, " ")
        coded = pc.dictionary_encode(lists.values)
        rows = Rows(coded.indices.to_numpy(), lists.offsets.to_numpy().astype(np.int64))
        return coded.dictionary.to_pylist(), rows

    def texts_at(self, rows: np.ndarray) -> list[str]:
        texts: list[str] = []
        for start, stop in self.bounds:  # a take on the whole column would copy it first
            wanted = rows[np.searchsorted(rows, start) : np.searchsorted(rows, stop)]
            if len(wanted):
                texts += self.texts[start:stop].take(wanted - start).to_pylist()
        return texts


def padded(values: np.ndarray, size: int) -> np.ndarray:
    return np.pad(values, (0, size - len(values)))


def batch_bounds(texts: pa.ChunkedArray) -> Bounds:
    """The first row of each batch of about BATCH_BYTES, and the row after its last."""
    if not len(texts):
        return []
    ends = (pc.binary_length(texts).to_numpy() + 1).cumsum()
    cuts = np.searchsorted(ends, np.arange(BATCH_BYTES, ends[-1], BATCH_BYTES))
    return list(pairwise(sorted({0, *cuts.tolist(), len(texts)})))
