"""A longest common subsequence of each pair of rows, by RapidFuzz."""

from itertools import chain

import numpy as np
from rapidfuzz.distance import LCSseq

from normeval_hf.text.lexicon import NOTHING
from normeval_hf.text.rows import Rows, places_in_runs

_WINDOW = 4096  # ids matched at a time, so that a long row needs no quadratic table
_ALPHABET = 0xD000  # characters from here on include the surrogates, which cannot be decoded

Run = tuple[int, int, int]  # equal ids on both sides: left start, right start, length


def common_positions(left: Rows, right: Rows) -> tuple[np.ndarray, np.ndarray]:
    """The positions in `left.ids` and `right.ids` of the ids that are matched.

    Each row starts with a fence, and one more follows the last row (see `anchors`). The fences are
    matched with each other.
    """
    left_text = _as_characters(left.ids)
    right_text = _as_characters(right.ids)
    left_fences = left.offsets.tolist()
    right_fences = right.offsets.tolist()
    runs: list[Run] = []
    for row in range(len(left)):
        left_fence = left_fences[row]
        right_fence = right_fences[row]
        runs.append((left_fence, right_fence, 1))
        runs += _runs_in_row(
            left_text,
            right_text,
            left_start=left_fence + 1,
            right_start=right_fence + 1,
            left_stop=left_fences[row + 1],
            right_stop=right_fences[row + 1],
        )
    runs.append((left_fences[-1], right_fences[-1], 1))

    left_positions, right_positions = _positions_in(runs)
    # Two ids can share a character, so the matches are checked against the ids themselves.
    equal = left.ids[left_positions] == right.ids[right_positions]
    return left_positions[equal], right_positions[equal]


def _as_characters(ids: np.ndarray) -> str:
    """One character for each id, because RapidFuzz is fastest on strings."""
    codes = np.where(ids == NOTHING, 0, ids % _ALPHABET + 1)
    return codes.astype("<u2").tobytes().decode("utf-16-le")


def _runs_in_row(
    left: str, right: str, left_start: int, right_start: int, left_stop: int, right_stop: int
) -> list[Run]:
    """Exact for a row that fits the window. On a longer row the window slides along both sides."""
    runs: list[Run] = []
    while left_start < left_stop and right_start < right_stop:
        longer = max(left_stop - left_start, right_stop - right_start)
        if longer <= _WINDOW:
            edits = LCSseq.editops(left[left_start:left_stop], right[right_start:right_stop])
            for block in edits.as_matching_blocks():
                runs.append((left_start + block.a, right_start + block.b, block.size))
            break

        # Both sides put the same share of their rest in the window, so that they keep in step.
        share = _WINDOW / longer
        left_size = max(1, round((left_stop - left_start) * share))
        right_size = max(1, round((right_stop - right_start) * share))
        trusted, left_step, right_step = _match_window(
            left[left_start : left_start + left_size], right[right_start : right_start + right_size]
        )
        for left_offset, right_offset, length in trusted:
            runs.append((left_start + left_offset, right_start + right_offset, length))
        left_start += left_step
        right_start += right_step
    return runs


def _match_window(left: str, right: str) -> tuple[list[Run], int, int]:
    """The runs that start in the first half of a window, and how far each side then moves on.

    The true partners of the second half may lie beyond the window, so that half is read again.
    """
    runs = [
        (block.a, block.b, block.size)
        for block in LCSseq.editops(left, right).as_matching_blocks()
        if block.size and block.a <= len(left) // 2
    ]
    left_step = 0
    right_step = 0
    if runs:
        left_start, right_start, length = runs[-1]
        left_step = left_start + length
        right_step = right_start + length
    if not runs or left_step < len(left) // 4:  # so little matches here that it is skipped
        left_step += len(left) // 4 + 1
        right_step += len(right) // 4
    return runs, left_step, right_step


def _positions_in(runs: list[Run]) -> tuple[np.ndarray, np.ndarray]:
    table = np.fromiter(chain.from_iterable(runs), np.int64).reshape(-1, 3)
    left_starts, right_starts, lengths = table.T
    places = places_in_runs(lengths)
    return np.repeat(left_starts, lengths) + places, np.repeat(right_starts, lengths) + places
