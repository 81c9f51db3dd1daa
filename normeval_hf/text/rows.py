"""Rows of word ids, flat."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
import pyarrow as pa


@dataclass(frozen=True)
class Rows:
    ids: np.ndarray
    offsets: np.ndarray  # row i is ids[offsets[i] : offsets[i + 1]]

    @classmethod
    def of_lengths(cls, ids: np.ndarray, lengths: np.ndarray) -> "Rows":
        return cls(ids, np.concatenate([[0], lengths.cumsum()]))

    @classmethod
    def of_lists(cls, lists: Sequence[Sequence[int]]) -> "Rows":
        ids = np.fromiter(chain.from_iterable(lists), np.int32)
        return cls.of_lengths(ids, np.fromiter(map(len, lists), np.int64))

    @classmethod
    def join(cls, parts: Sequence["Rows"]) -> "Rows":
        ids = np.concatenate([part.ids for part in parts])
        return cls.of_lengths(ids, np.concatenate([part.lengths for part in parts]))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    def row_of(self, positions: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.offsets, positions, side="right") - 1

    def where(self, keep: np.ndarray) -> "Rows":
        if keep.all():
            return self
        return Rows.of_lengths(self.ids[np.repeat(keep, self.lengths)], self.lengths[keep])

    def counts(self, weights: np.ndarray, size: int) -> np.ndarray:
        """How often each id occurs, if each row occurs as often as its weight says."""
        return np.bincount(self.ids, weights.repeat(self.lengths), size).astype(np.int64)

    def take(self, rows: np.ndarray) -> "Rows":
        taken = pa.LargeListArray.from_arrays(self.offsets, self.ids).take(rows)
        return Rows(taken.values.to_numpy(), taken.offsets.to_numpy())

    def expand(self, table: "Rows") -> "Rows":
        """Each id replaced by the ids, none or several, in that row of the table."""
        starts, values, sizes = table.offsets, table.ids, table.lengths
        first = np.append(values, np.int32(0))[starts[:-1]]
        ids = first.take(self.ids)
        # Nearly every chunk is one word, so only the exceptions are spliced.
        odd = np.flatnonzero((sizes != 1).take(self.ids))
        if not len(odd):
            return Rows(ids, self.offsets)
        odd_sizes = sizes[self.ids[odd]]
        repeats = np.ones(len(ids), np.int32)
        repeats[odd] = odd_sizes
        ids = np.repeat(ids, repeats)
        shifts = np.concatenate([[0], (odd_sizes - 1).cumsum()])
        within = np.arange(odd_sizes.sum()) - np.repeat(odd_sizes.cumsum() - odd_sizes, odd_sizes)
        ids[np.repeat(odd + shifts[:-1], odd_sizes) + within] = values[
            np.repeat(starts[self.ids[odd]], odd_sizes) + within
        ]
        return Rows(ids, self.offsets + shifts[np.searchsorted(odd, self.offsets)])
