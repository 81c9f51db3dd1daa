"""Cutting rows at the words that took their expected form, which leaves short gaps."""

from itertools import chain

import numpy as np
from rapidfuzz.distance import LCSseq

from normeval_hf.text.alignment.gaps import Gap
from normeval_hf.text.lexicon import NOTHING
from normeval_hf.text.rows import Rows

_WINDOW = 4096  # words matched at a time, so that a long row needs no quadratic table
_ALPHABET = 0xD000  # ids become characters below the surrogates; clashes are weeded out after


def cut(words: Rows, forms: Rows, expected: np.ndarray) -> tuple[np.ndarray, np.ndarray, list[Gap]]:
    """The word and form of each position that needs no search, and the gaps that do."""
    words, forms = _fenced(words), _fenced(forms)
    word_at, form_at = _anchors(words, forms, expected)
    word_ids, form_ids = words.ids, forms.ids

    # An anchor beside a spare form may be one part of a split word (don't: do not).
    spare_words, spare_forms = np.diff(word_at) - 1, np.diff(form_at) - 1
    changed = word_ids[word_at] != form_ids[form_at]
    loose = np.zeros(len(word_at), bool)
    loose[1:] = spare_forms > spare_words
    loose[:-1] |= (spare_forms > spare_words) | (changed[:-1] & (spare_forms > 0))
    loose &= word_ids[word_at] != NOTHING
    word_at, form_at = word_at[~loose], form_at[~loose]

    spare_words, spare_forms = np.diff(word_at) - 1, np.diff(form_at) - 1
    single = (spare_words == 1) & (spare_forms == 1)
    hard = (spare_forms > 0) & ~single
    partners = np.full(len(word_ids), NOTHING, np.int32)
    partners[word_at] = form_ids[form_at]
    partners[word_at[:-1][single] + 1] = form_ids[form_at[:-1][single] + 1]
    plain = (word_ids != NOTHING) & ~np.append(np.repeat(hard, spare_words + 1), False)
    plain[word_at] = word_ids[word_at] != NOTHING
    edges = np.column_stack([word_at[:-1] + 1, word_at[1:], form_at[:-1] + 1, form_at[1:]])
    word_list, form_list = word_ids.tolist(), form_ids.tolist()
    gaps = [(tuple(word_list[a:b]), tuple(form_list[c:d])) for a, b, c, d in edges[hard].tolist()]
    return word_ids[plain], partners[plain], gaps


def _fenced(rows: Rows) -> Rows:
    """With NOTHING before each row and after the last, so that no gap crosses rows."""
    return Rows(np.insert(rows.ids, rows.offsets, NOTHING), rows.offsets + np.arange(len(rows) + 1))


def _anchors(words: Rows, forms: Rows, expected: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Positions in a longest common subsequence of expected and actual forms, fences included."""
    hoped = expected[words.ids]
    left, right = _characters(hoped), _characters(forms.ids)
    word_starts, form_starts = words.offsets.tolist(), forms.offsets.tolist()
    blocks: list[tuple[int, int, int]] = []
    for row in range(len(words)):
        a, b = word_starts[row] + 1, form_starts[row] + 1
        a_end, b_end = word_starts[row + 1], form_starts[row + 1]
        blocks.append((a - 1, b - 1, 1))
        while a < a_end and b < b_end:
            share = _WINDOW / max(a_end - a, b_end - b, _WINDOW)
            a_size, b_size = round((a_end - a) * share) or 1, round((b_end - b) * share) or 1
            found = LCSseq.editops(left[a : a + a_size], right[b : b + b_size]).as_matching_blocks()
            if share == 1:
                blocks += [(a + block.a, b + block.b, block.size) for block in found]
                break
            # The far half of a window may match words that lie beyond it, so it is read again.
            near = [block for block in found if block.size and block.a <= a_size // 2]
            blocks += [(a + block.a, b + block.b, block.size) for block in near]
            if near:
                a, b = a + near[-1].a + near[-1].size, b + near[-1].b + near[-1].size
            if not near or near[-1].a + near[-1].size < a_size // 4:
                a, b = a + a_size // 4 + 1, b + b_size // 4
    blocks.append((word_starts[-1], form_starts[-1], 1))
    word_start, form_start, size = (
        np.fromiter(chain.from_iterable(blocks), np.int64).reshape(-1, 3).T
    )
    within = np.arange(size.sum()) - np.repeat(size.cumsum() - size, size)
    word_at, form_at = np.repeat(word_start, size) + within, np.repeat(form_start, size) + within
    true = hoped[word_at] == forms.ids[form_at]
    return word_at[true], form_at[true]


def _characters(ids: np.ndarray) -> str:
    codes = np.where(ids == NOTHING, 0, ids % _ALPHABET + 1)
    return codes.astype("<u2").tobytes().decode("utf-16-le")
