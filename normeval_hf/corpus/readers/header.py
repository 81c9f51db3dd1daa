"""Where a table starts, and whether its first row names the columns.

`find_start` looks no further than the first few rows that are as full as the table's usual row.
Unless the user says that there is no header, the first of these rules that fits decides:

1. A row with a known name, such as "text" or "label", is the header.
2. A full row after an empty one is guessed to be the header, if it is unlike the cells under it.
3. The first full row is the header, if the user says that there is one.
4. The first full row is guessed to be the header, if it is unlike the cells under it.
5. The table has no header.

Whatever stands above the table's first row is a title.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from normeval_hf.corpus.headings import key

Row = Sequence[str]
MOST_NAME_WORDS = 6  # in the name of a column
_MOST_TITLE_ROWS = 20
_MOST_FULL_TITLE_ROWS = 3  # such as "Exported,March" above a table of two columns
_NUMBER = re.compile(r"[-+]?[\d.,]+").fullmatch
_SENTENCE_ENDS = ".?!।"


@dataclass(frozen=True)
class Start:
    row: int  # the index of the table's first row; the rows above it are titles
    is_header: bool
    is_guess: bool


class Column:
    """The cells under a row, which show whether that row's own cell is a value or a name."""

    def __init__(self, rows: Iterable[Row], index: int) -> None:
        cells = (row[index].strip() for row in rows if len(row) > index)
        self.cells = [cell for cell in cells if cell]
        self._counts = Counter(self.cells)
        numbers = sum(1 for cell in self.cells if _NUMBER(cell))
        singles = sum(1 for count in self._counts.values() if count == 1)
        self.has_numbers = bool(self.cells) and numbers >= 0.9 * len(self.cells)
        # Classes repeat, so that hardly any value occurs only once.
        self.has_classes = len(self.cells) >= 4 and singles <= len(self.cells) / 20

    def has(self, cell: str) -> bool:
        return cell in self._counts

    def could_have(self, cell: str) -> bool:
        return self.has(cell) or (self.has_numbers and bool(_NUMBER(cell)))

    def could_be_named(self, cell: str) -> bool:
        """Any word can name numbers or classes.

        Texts are named by a cell that lacks the full stop which they have, or is much shorter.
        """
        if self.has_numbers or self.has_classes:
            return True
        words = len(cell.split())
        if not self.cells or cell[-1] in _SENTENCE_ENDS or words > MOST_NAME_WORDS:
            return False
        most = 0.8 * len(self.cells)
        longer = sum(len(other.split()) > words for other in self.cells)
        sentences = sum(other[-1] in _SENTENCE_ENDS for other in self.cells)
        return sentences >= most or (words <= 3 and longer >= most)


def filled(row: Row) -> int:
    return sum(1 for cell in row if cell.strip())


def find_start(head: list[Row], known_names: set[str], has_header: bool | None) -> Start:
    """`head` is the file's first rows, and `has_header` what the user said."""
    top = [index for index, row in enumerate(head) if filled(row)][:_MOST_TITLE_ROWS]
    # A CoNLL file has no header, and can start with a comment such as "# sent_id = 1".
    is_conll = head[top[0]][0] == "#" and "=" in head[top[0]]
    if has_header is False or (has_header is None and is_conll):
        return Start(top[0], is_header=False, is_guess=False)

    full = _full_rows(head, top)
    first = full[0]
    # A title that is as wide as the table has an empty row after it.
    after_gap = [index for index in full[1:] if not filled(head[index - 1])]

    # A header can leave columns unnamed, so rows that are not full count here too.
    early_rows = [index for index in top if index <= full[-1]]
    for index in early_rows:
        names = known_names.intersection(map(key, head[index]))
        # A single known name could also be a word of the data.
        could_start = index == first or index in after_gap
        if len(names) > 1 or (names and could_start and not _is_data(head, index)):
            return Start(index, is_header=True, is_guess=False)

    if after_gap and _looks_like_header(head, after_gap[0]):
        return Start(after_gap[0], is_header=True, is_guess=True)
    if has_header:
        return Start(first, is_header=True, is_guess=False)
    if _looks_like_header(head, first):
        return Start(first, is_header=True, is_guess=True)
    return Start(_first_row_of_data(head, first), is_header=False, is_guess=True)


def _full_rows(head: list[Row], top: list[int]) -> list[int]:
    """The first few of `top` that fill as many cells as most rows do."""
    usual, _ = Counter(filter(None, map(filled, head))).most_common(1)[0]

    def is_full(row: Row) -> bool:
        lacks_only_the_index_name = filled(row) == usual - 1 and not row[0].strip()
        return filled(row) >= usual or lacks_only_the_index_name

    full = [index for index in top if is_full(head[index])] or top
    return full[: _MOST_FULL_TITLE_ROWS + 1]


def _first_row_of_data(head: list[Row], first_full: int) -> int:
    """Rows just above it with the same number of cells are data in which a value is missing."""
    first = first_full
    while first > 0 and filled(head[first - 1]) and len(head[first - 1]) == len(head[first_full]):
        first -= 1
    return first


def _looks_like_header(head: list[Row], index: int) -> bool:
    cells = _cells_with_columns(head, index)
    return not _is_data(head, index) and any(column.could_be_named(cell) for cell, column in cells)


def _is_data(head: list[Row], index: int) -> bool:
    return any(column.could_have(cell) for cell, column in _cells_with_columns(head, index))


def _cells_with_columns(head: list[Row], index: int) -> list[tuple[str, Column]]:
    row = head[index]
    below = [other for other in head[index + 1 :] if other != row]  # a header can be repeated
    return [(cell.strip(), Column(below, place)) for place, cell in enumerate(row) if cell.strip()]
