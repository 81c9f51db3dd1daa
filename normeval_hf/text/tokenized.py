"""Texts as rows of word ids, read in batches whose counts merge."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property
from itertools import chain, compress, pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from normeval_hf.core.progress import track
from normeval_hf.text.lexicon import Lexicon, stable_hash
from normeval_hf.text.rows import Rows

BATCH_BYTES = 6_000_000
_KEPT_WORDS = 12_000_000  # later batches are read again when needed, which bounds memory
_READ_AHEAD = 3

Bounds = list[tuple[int, int]]


class Tokenized(ABC):
    lexicon: Lexicon  # its own, which does not grow once the texts are read
    counts: np.ndarray  # how often each word of the lexicon occurs
    bounds: Bounds  # the rows of each batch

    @abstractmethod
    def batches(self) -> Iterator[Rows]: ...

    @abstractmethod
    def texts_at(self, rows: np.ndarray) -> list[str]:
        """`rows` ascend, here and in `words_at`."""

    @abstractmethod
    def chunks(self) -> list[str]:
        """The stretches of text between spaces, each at least once."""

    @property
    def vocabulary(self) -> int:
        return int(np.count_nonzero(self.counts))

    def same_text(self, other: "Tokenized") -> bool:
        parts = (np.arange(start, stop) for start, stop in [(0, 1), *self.bounds])
        return all(self.texts_at(rows) == other.texts_at(rows) for rows in parts)

    def words_at(self, rows: np.ndarray) -> Rows:
        wanted = np.zeros(self.bounds[-1][1], bool)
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
            sums = np.concatenate([[0], self.lexicon.each(stable_hash)[batch.ids].cumsum()])
            parts.append(np.diff(sums[batch.offsets]))
        return np.concatenate(parts)


class TokenizedTexts(Tokenized):
    def __init__(self, texts: pa.ChunkedArray, known: Lexicon, bounds: Bounds | None = None):
        """The words of `known` keep their ids. Parallel texts share their `bounds`."""
        self.texts, self.lexicon = texts, known.extension()
        self.bounds = bounds or batch_bounds(texts)
        self._kept: list[tuple[np.ndarray, Rows]] = []
        self._kept_words: list[Rows] = []
        self.chunk_counts = np.zeros(0, np.int64)
        for numbers, batch in track(self._read(0), "counting words", len(self.bounds)):
            self.chunk_counts = padded(self.chunk_counts, len(self.lexicon.chunks))
            self.chunk_counts[numbers] += np.bincount(batch.ids, minlength=len(numbers))
            if self.chunk_counts.sum() <= _KEPT_WORDS:
                self._kept.append((numbers, batch))
        self._chunk_words = self.lexicon.chunk_words()
        self.counts = self._chunk_words.counts(self.chunk_counts, len(self.lexicon))

    def batches(self) -> Iterator[Rows]:
        done = list(self._kept_words)
        yield from done
        for at, batch in enumerate(self.expanded(self._chunk_words, len(done)), len(done)):
            if at == len(self._kept_words) < len(self._kept):
                self._kept_words.append(batch)
            yield batch

    def expanded(self, table: Rows, first: int = 0) -> Iterator[Rows]:
        """The batches, with each chunk replaced by its row of the table."""
        for numbers, batch in chain(self._kept[first:], self._read(max(first, len(self._kept)))):
            yield batch.expand(table.take(numbers))

    @cached_property
    def spellings(self) -> tuple[list[str], np.ndarray, Rows]:
        """The distinct words as written, the id of each, and which of them each chunk has."""
        tokenizer, chunks = self.lexicon.tokenizer, self.lexicon.chunks
        cut = (
            ([chunk] for chunk in chunks)
            if callable(tokenizer.rule)
            else map(tokenizer.spellings, chunks)
        )
        coded = pc.dictionary_encode(pa.array(chain.from_iterable(cut), pa.large_string()))
        in_chunks = Rows(coded.indices.to_numpy(), self._chunk_words.offsets)
        word_ids = np.zeros(len(coded.dictionary), np.int64)
        word_ids[in_chunks.ids] = self._chunk_words.ids
        return coded.dictionary.to_pylist(), word_ids, in_chunks

    def _read(self, first: int) -> Iterator[tuple[np.ndarray, Rows]]:
        for chunks, rows in self._cut_ahead(self.bounds[first:]):
            yield self.lexicon.read_chunks(chunks), rows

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
        texts = self.texts[bound[0] : bound[1]]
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

    def chunks(self) -> list[str]:
        return list(compress(self.lexicon.chunks, self.chunk_counts.tolist()))


def padded(values: np.ndarray, size: int) -> np.ndarray:
    return np.pad(values, (0, size - len(values)))


def batch_bounds(texts: pa.ChunkedArray) -> Bounds:
    if not len(texts):
        return []
    ends = (pc.binary_length(texts).to_numpy() + 1).cumsum()
    cuts = np.searchsorted(ends, np.arange(BATCH_BYTES, ends[-1], BATCH_BYTES))
    return list(pairwise(sorted({0, *cuts.tolist(), len(texts)})))
