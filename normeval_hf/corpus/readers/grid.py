"""From the cells of a sheet or a CSV file to named columns."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import pyarrow as pa

from normeval_hf.core.errors import InputError, counted
from normeval_hf.corpus.headings import key, known_names

_HEAD = 200  # rows that decide where the header is
_MOST_TITLE_ROWS = 20
_BLOCK = 20_000
MAX_COLUMNS = 2000


@dataclass(frozen=True)
class Sheet:
    table: pa.Table
    notices: tuple[str, ...] = ()


def filled(row: Sequence[str]) -> int:
    return sum(1 for cell in row if cell.strip())


def to_sheet(cells: Iterable[Sequence[str]], source: str, wanted: Iterable[str] = ()) -> Sheet:
    """Empty rows inside the data stay, without text, so that row numbers keep their meaning."""
    rows = iter(cells)
    head = list(islice(rows, _HEAD))
    if not any(map(filled, head)):
        raise InputError(f"{source} has no rows.")
    at, named = _find_header(head, known_names(wanted))
    notices = []
    if skipped := sum(1 for row in head[:at] if filled(row)):
        notices.append(f"Skipped {counted(skipped, 'title row')} above the table in {source}.")
    if not named:
        notices.append(f"{source} has no header, so its columns are named 1, 2, …")
    width = len(head[at]) if named else max(map(len, head))
    if width > MAX_COLUMNS:
        raise InputError(f"{source} is over the limit of {MAX_COLUMNS:,} columns.")
    names = _distinct(head[at] if named else [""] * width)
    body = _fitted(chain(head[at + named :], rows), width, source, first=at + named + 1)
    blocks = []
    while block := list(islice(body, _BLOCK)):
        columns = [pa.array(column, pa.large_string()) for column in zip(*block, strict=True)]
        blocks.append(pa.table(columns, names))
    if not blocks:
        raise InputError(f"{source} has a header and no rows.")
    return Sheet(pa.concat_tables(blocks), tuple(notices))


def _find_header(head: list[Sequence[str]], known: set[str]) -> tuple[int, bool]:
    """The first row of the table, and whether that row names the columns."""
    usual = Counter(filter(None, map(filled, head))).most_common(1)[0][0]
    top = [(at, row) for at, row in enumerate(head) if filled(row)][:_MOST_TITLE_ROWS]
    wide = [(at, row) for at, row in top if filled(row) >= min(usual, 2)] or top
    at, row = next(((at, row) for at, row in wide if filled(row) >= usual - (not row[0])), wide[0])
    for candidate, cells in wide:
        # One cell that happens to read "text" does not make a header of a row inside the data.
        near = candidate <= at or sum(filled(other) >= usual for other in head[:candidate]) < 3
        if (
            near
            and known & set(map(key, cells))
            and not _is_data(cells, head[candidate + 1 :], known)
        ):
            return candidate, True
    return at, not _is_data(row, head[at + 1 :], known)


def _is_data(row: Sequence[str], below: list[Sequence[str]], known: set[str]) -> bool:
    names = [(at, cell.strip()) for at, cell in enumerate(row) if cell.strip()]
    strange = [(at, name) for at, name in names if key(name) not in known]
    recurs = any(
        name == other[at].strip() for at, name in strange for other in below if at < len(other)
    )
    if len(strange) < len(names):
        return recurs and len(names) - len(strange) < 2
    return recurs or any(len(name.split()) > 3 or name.isdigit() for _, name in strange)


def _distinct(header: Sequence[str]) -> list[str]:
    names: list[str] = []
    for number, cell in enumerate(header, 1):
        name = " ".join(cell.split()) or str(number)
        names.append(f"{name} ({number})" if name in names else name)
    return names


def _fitted(
    rows: Iterable[Sequence[str]], width: int, source: str, first: int
) -> Iterator[Sequence[str]]:
    blanks = 0
    for number, row in enumerate(rows, first):
        if not "".join(row).strip():
            blanks += 1  # held back, so that those at the end are dropped
            continue
        if len(row) != width:
            if filled(row[width:]):
                raise InputError(
                    f"{source}: row {number} has {len(row)} cells and the header has {width}. "
                    "Put quotes around a text that holds the separator."
                )
            row = [*row[:width], *[""] * (width - len(row))]
        if blanks:
            yield from [[""] * width] * blanks
            blanks = 0
        yield row
