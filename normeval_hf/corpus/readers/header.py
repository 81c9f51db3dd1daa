"""Where a table starts, and whether its first row names the columns."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from normeval_hf.corpus.headings import key

Row = Sequence[str]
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
        self.has_classes = len(self.cells) >= 4 and singles <= len(self.cells) / 20

    def has(self, cell: str) -> bool:
        return cell in self._counts

    def could_have(self, cell: str) -> bool:
        return self.has(cell) or (self.has_numbers and bool(_NUMBER(cell)))

    def could_be_named(self, cell: str) -> bool:
        """A name stands out above numbers or classes, and is short and open above sentences."""
        if self.has_numbers or self.has_classes:
            return True
        words = len(cell.split())
        if not self.cells or cell[-1] in _SENTENCE_ENDS or words > 6:
            return False
        most = 0.8 * len(self.cells)
        longer = sum(len(other.split()) > words for other in self.cells)
        closed = sum(other[-1] in _SENTENCE_ENDS for other in self.cells)
        return closed >= most or (words <= 3 and longer >= most)


def filled(row: Row) -> int:
    return sum(1 for cell in row if cell.strip())


def find_start(head: list[Row], known_names: set[str], has_header: bool | None) -> Start:
    """`head` is the file's first rows, and `has_header` what the user said."""
    top = [index for index, row in enumerate(head) if filled(row)][:_MOST_TITLE_ROWS]
    if has_header is False:
        return Start(top[0], is_header=False, is_guess=False)

    # Titles fill fewer cells than the table does, or an empty row follows them.
    usual = Counter(filter(None, map(filled, head))).most_common(1)[0][0]
    full = [index for index in top if _is_full(head[index], usual)] or top
    first, *later = full[: _MOST_FULL_TITLE_ROWS + 1]
    after_gap = [index for index in later if not filled(head[index - 1])]

    for index in top[: top.index(later[-1] if later else first) + 1]:
        names = {key(cell) for cell in head[index]} & known_names
        may_start = index == first or index in after_gap
        if len(names) > 1 or (names and may_start and not _is_data(head, index)):
            return Start(index, is_header=True, is_guess=False)
    for index in [*after_gap[:1], first]:
        if not _is_data(head, index) and _could_be_header(head, index):
            return Start(index, is_header=True, is_guess=has_header is None or index != first)
    if has_header:
        return Start(first, is_header=True, is_guess=False)
    # With no header to mark the start, a row that only has empty cells is no title.
    while first > 0 and filled(head[first - 1]) and len(head[first - 1]) == len(head[first]):
        first -= 1
    return Start(first, is_header=False, is_guess=True)


def _is_full(row: Row, usual: int) -> bool:
    """A header may leave its first cell empty, above an index."""
    return filled(row) >= usual or (filled(row) == usual - 1 and not row[0].strip())


def _cells_with_columns(head: list[Row], index: int) -> list[tuple[str, Column]]:
    row = head[index]
    below = [other for other in head[index + 1 :] if other != row]  # a header can be repeated
    return [(cell.strip(), Column(below, at)) for at, cell in enumerate(row) if cell.strip()]


def _is_data(head: list[Row], index: int) -> bool:
    return any(column.could_have(cell) for cell, column in _cells_with_columns(head, index))


def _could_be_header(head: list[Row], index: int) -> bool:
    return any(column.could_be_named(cell) for cell, column in _cells_with_columns(head, index))
