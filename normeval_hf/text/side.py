"""One side of a comparison, original or normalized, read in batches whose counts merge."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property
from itertools import chain, compress, pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from normeval_hf.progress import track
from normeval_hf.text.lexicon import Lexicon, stable_hash
from normeval_hf.text.rewrite import Rewriter
from normeval_hf.text.rows import Rows
from normeval_hf.text.words import tokenize

BATCH_BYTES = 6_000_000
_KEPT_WORDS = 12_000_000  # later batches are read again when needed, which bounds memory
_READ_AHEAD = 3


class Side(ABC):
    lexicon: Lexicon
    bounds: list[tuple[int, int]]  # the rows of each batch, the same on every side

    @abstractmethod
    def batches(self) -> Iterator[Rows]: ...

    @abstractmethod
    def texts_at(self, rows: np.ndarray) -> list[str]:
        """`rows` ascend, here and in `words_at`."""

    @abstractmethod
    def chunks(self) -> list[str]:
        """The stretches of text between spaces, each at least once."""

    @abstractmethod
    def _count(self) -> np.ndarray: ...

    @cached_property
    def _counts(self) -> np.ndarray:
        return self._count()

    def counts(self) -> np.ndarray:
        """How often each word of the lexicon occurs on this side."""
        counts = self._counts
        return np.pad(counts, (0, len(self.lexicon) - len(counts)))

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
    def fingerprints(self) -> np.ndarray:
        """A number per row, equal for rows with the same words, whatever the row order."""
        parts = []
        for batch in self.batches():
            sums = np.concatenate([[0], self.lexicon.each(stable_hash)[batch.ids].cumsum()])
            parts.append(np.diff(sums[batch.offsets]))
        return np.concatenate(parts)


class TextSide(Side):
    """A side whose texts are given."""

    def __init__(self, texts: pa.ChunkedArray, lexicon: Lexicon, like: Side | None = None) -> None:
        self.texts, self.lexicon = texts, lexicon
        self.bounds = like.bounds if like else _batch_bounds(texts)
        self._kept: list[Rows] = []
        self._has_chunk = np.zeros(0, bool)

    def batches(self) -> Iterator[Rows]:
        kept = list(self._kept)
        yield from kept
        room = _KEPT_WORDS - sum(len(batch.ids) for batch in kept)
        for index, (chunks, rows) in enumerate(self._cut_ahead(len(kept)), len(kept)):
            numbers, words = self.lexicon.read_chunks(chunks)
            self._has_chunk = np.pad(
                self._has_chunk, (0, len(self.lexicon.chunks) - len(self._has_chunk))
            )
            self._has_chunk[numbers] = True
            batch = rows.expand(words)
            room -= len(batch.ids)
            if room >= 0 and index == len(self._kept):
                self._kept.append(batch)
            yield batch

    def _cut_ahead(self, first: int) -> Iterator[tuple[list[str], Rows]]:
        bounds = self.bounds[first:]
        if len(bounds) < 2 or callable(self.lexicon.tokenizer):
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
        if callable(self.lexicon.tokenizer):
            tokens = [tokenize(text, self.lexicon.tokenizer) for text in texts.to_pylist()]
            lists = pa.array(tokens, pa.list_(pa.large_string()))
        else:
            lists = pc.split_pattern(texts, " ")
        coded = pc.dictionary_encode(lists.values)
        rows = Rows(coded.indices.to_numpy(), lists.offsets.to_numpy().astype(np.int64))
        return coded.dictionary.to_pylist(), rows

    def _count(self) -> np.ndarray:
        total = np.zeros(0, np.int64)
        for batch in track(self.batches(), "counting words", len(self.bounds)):
            counts = np.bincount(batch.ids, minlength=len(total))
            counts[: len(total)] += total
            total = counts
        return total

    def texts_at(self, rows: np.ndarray) -> list[str]:
        texts: list[str] = []
        for start, stop in self.bounds:  # a take on the whole column would copy it first
            wanted = rows[np.searchsorted(rows, start) : np.searchsorted(rows, stop)]
            if len(wanted):
                texts += self.texts[start:stop].take(wanted - start).to_pylist()
        return texts

    def chunks(self) -> list[str]:
        self.counts()
        return list(compress(self.lexicon.chunks, self._has_chunk.tolist()))


class MappedSide(Side):
    """The output of a word-by-word normalizer, which is never written out whole."""

    def __init__(self, original: Side, rewriter: Rewriter) -> None:
        self.lexicon, self.bounds = original.lexicon, original.bounds
        self._original, self._rewriter = original, rewriter
        self.word_ids = np.flatnonzero(original.counts())
        words = self.lexicon.spell(self.word_ids)
        rewriter.learn(words)
        self.form_ids = [
            [word_id] if rewriter.forms[word] == word else self.lexicon.ids_in(rewriter.forms[word])
            for word_id, word in zip(self.word_ids.tolist(), words, strict=True)
        ]
        sizes = np.zeros(len(self.lexicon) + 1, np.int64)
        sizes[self.word_ids + 1] = list(map(len, self.form_ids))
        ids = np.fromiter(chain.from_iterable(self.form_ids), np.int32)
        self._lists = pa.LargeListArray.from_arrays(sizes.cumsum(), ids)

    def batches(self) -> Iterator[Rows]:
        return (batch.expand(self._lists) for batch in self._original.batches())

    def _count(self) -> np.ndarray:
        sizes = np.diff(self._lists.offsets.to_numpy())
        weights = np.repeat(self._original.counts()[: len(sizes)], sizes)
        return np.bincount(self._lists.values.to_numpy(), weights).astype(np.int64)

    def texts_at(self, rows: np.ndarray) -> list[str]:
        return self._rewriter.rewrite(self._original.texts_at(rows))

    def chunks(self) -> list[str]:
        return self._rewriter.rewrite(self._original.chunks())


def _batch_bounds(texts: pa.ChunkedArray) -> list[tuple[int, int]]:
    ends = (pc.binary_length(texts).to_numpy() + 1).cumsum()
    cuts = np.searchsorted(ends, np.arange(BATCH_BYTES, ends[-1], BATCH_BYTES))
    return list(pairwise(sorted({0, *cuts.tolist(), len(texts)})))
