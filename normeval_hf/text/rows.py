"""Rows of ids of any length, stored as one flat array and the offset of each row."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
import pyarrow as pa

from normeval_hf.text.packing import pack


@dataclass(frozen=True)
class Rows:
    ids: np.ndarray
    offsets: np.ndarray  # row i is ids[offsets[i] : offsets[i + 1]]

    @classmethod
    def of_lengths(cls, ids: np.ndarray, lengths: np.ndarray) -> Rows:
        return cls(ids, np.concatenate([[0], lengths.cumsum()]))

    @classmethod
    def of_lists(cls, lists: Sequence[Sequence[int]]) -> Rows:
        ids = np.fromiter(chain.from_iterable(lists), np.int32)
        return cls.of_lengths(ids, np.fromiter(map(len, lists), np.int64))

    @classmethod
    def join(cls, parts: Sequence[Rows]) -> Rows:
        ids = np.concatenate([part.ids for part in parts])
        return cls.of_lengths(ids, np.concatenate([part.lengths for part in parts]))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    def row_of(self, positions: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.offsets, positions, side="right") - 1

    def where(self, keep: np.ndarray) -> Rows:
        if keep.all():
            return self
        return Rows.of_lengths(self.ids[np.repeat(keep, self.lengths)], self.lengths[keep])

    def counts(self, weights: np.ndarray, size: int) -> np.ndarray:
        """How often each id occurs, if each row occurs as often as its weight says."""
        return np.bincount(self.ids, weights.repeat(self.lengths), size).astype(np.int64)

    def counts_by_row(self) -> tuple[np.ndarray, np.ndarray]:
        """The distinct pairs of row number and id, packed, and how often each occurs."""
        row_numbers = np.repeat(np.arange(len(self)), self.lengths)
        return np.unique(pack(row_numbers, self.ids), return_counts=True)

    def take(self, rows: np.ndarray) -> Rows:
        taken = pa.LargeListArray.from_arrays(self.offsets, self.ids).take(rows)
        return Rows(taken.values.to_numpy(), taken.offsets.to_numpy())

    def expand(self, table: Rows) -> Rows:
        """Each id replaced by the ids, none or several, in that row of the table."""
        # Nearly every chunk is one word. So each id is first replaced by the first id of its row
        # in the table, and then only the exceptions are spliced in.
        first_ids = np.append(table.ids, np.int32(0))[table.offsets[:-1]]  # the last may be empty
        ids = first_ids.take(self.ids)
        exceptions = np.flatnonzero((table.lengths != 1).take(self.ids))
        if not len(exceptions):
            return Rows(ids, self.offsets)

        # Make room for each exception's ids. That shifts all that comes after it.
        table_rows = self.ids[exceptions]
        sizes = table.lengths[table_rows]
        repeats = np.ones(len(ids), np.int32)
        repeats[exceptions] = sizes
        ids = np.repeat(ids, repeats)
        shifts = np.concatenate([[0], (sizes - 1).cumsum()])

        places = places_in_runs(sizes)
        sources = np.repeat(table.offsets[table_rows], sizes) + places
        targets = np.repeat(exceptions + shifts[:-1], sizes) + places
        ids[targets] = table.ids[sources]
        return Rows(ids, self.offsets + shifts[np.searchsorted(exceptions, self.offsets)])


def places_in_runs(lengths: np.ndarray) -> np.ndarray:
    """Counts from 0 within each run: the lengths 2 and 3 give 0, 1, 0, 1, 2."""
    starts = lengths.cumsum() - lengths
    return np.arange(lengths.sum()) - np.repeat(starts, lengths)
