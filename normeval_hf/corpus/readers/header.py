"""Where a table starts, and whether its first row names the columns."""

import re
from collections import Counter
from collections.abc import Sequence

from normeval_hf.corpus.headings import key

Row = Sequence[str]
_MOST_TITLE_ROWS = 20
_NUMBER = re.compile(r"[-+]?[\d.,]+").fullmatch
_MOSTLY = 0.9


def filled(row: Row) -> int:
    return sum(1 for cell in row if cell.strip())


def find_header(head: list[Row], known: set[str], stated: bool | None) -> tuple[int, bool, bool]:
    """The table's first row, whether it is a header, and whether that is more than a guess."""
    usual = Counter(filter(None, map(filled, head))).most_common(1)[0][0]
    top = [(at, row) for at, row in enumerate(head) if filled(row)][:_MOST_TITLE_ROWS]
    if stated is False:
        return top[0][0], False, True
    wide = [(at, row) for at, row in top if filled(row) >= min(usual, 2)] or top
    # A header may leave its first cell empty, above an index.
    start = next((at for at, row in wide if filled(row) + (row[0] == "") >= usual), wide[0][0])
    for at, row in wide:
        # A cell that happens to read "text" makes no header of a row inside the data.
        above = head[:at] if usual > 1 else []
        near = at <= start or 0 < sum(filled(other) >= usual for other in above) < 3
        names = sum(key(cell) in known for cell in row)
        titled = usual == 1 and (stated or not filled(head[at - 1]))  # a title, then an empty line
        if (
            names
            and (near or (titled and at < 4))
            and (names > 1 or _by_values(row, head[at + 1 :], known) is not False)
        ):
            return at, True, True
    evidence = stated or _by_values(head[start], head[start + 1 :], known)
    if evidence is None:
        return start, _by_shape(head[start], head[start + 1 :]), False
    return start, evidence, True


def _columns(row: Row, below: list[Row]) -> list[tuple[str, list[str]]]:
    """Each cell of the row, with the cells under it."""
    columns = [
        (
            cell.strip(),
            [other[at].strip() for other in below if other[at : at + 1] and other[at].strip()],
        )
        for at, cell in enumerate(row)
    ]
    return [(cell, others) for cell, others in columns if cell and others]


def _by_values(row: Row, below: list[Row], known: set[str]) -> bool | None:
    """A name stands out from a column of numbers or of a few classes; a value does not."""
    verdicts = []
    for cell, others in _columns(row, below):
        once = sum(count == 1 for count in Counter(others).values())
        numbers = sum(map(bool, map(_NUMBER, others))) >= _MOSTLY * len(others)
        if key(cell) in known:
            continue
        if cell in others or (numbers and _NUMBER(cell)):
            return False
        verdicts.append(numbers or (len(others) >= 4 and once <= len(others) / 20))
    return any(verdicts) or None


def _by_shape(row: Row, below: list[Row]) -> bool:
    """A name is shorter than the texts under it, or lacks the full stop that they have."""

    def stands_out(cell: str, others: list[str]) -> bool:
        length = len(cell.split())
        longer = sum(len(other.split()) > length for other in others)
        closed = sum(other[-1] in ".?!।" for other in others)
        evidence = max(longer if length <= 3 else 0, closed if length <= 6 else 0)
        return cell[-1] not in ".?!।" and evidence >= 0.8 * len(others)

    return any(stands_out(*column) for column in _columns(row, below))
