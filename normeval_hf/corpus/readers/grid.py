"""From the cells of a sheet or a CSV file to named columns."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import pyarrow as pa

from normeval_hf.core.errors import InputError, counted
from normeval_hf.corpus.headings import known_names
from normeval_hf.corpus.readers.header import filled, find_header

_HEAD = 200  # rows that decide where the header is
_BLOCK = 20_000
MAX_COLUMNS = 2000


@dataclass(frozen=True)
class Hints:
    """What the user said about a file."""

    columns: tuple[str, ...] = ()  # whose names help to find the header
    header: bool | None = None
    sheet: str | None = None
    most_rows: int | None = None  # reading may stop once the table is known to be longer

    @property
    def enough_lines(self) -> int | None:
        return self.most_rows and self.most_rows + 100  # with room for title rows


@dataclass(frozen=True)
class Sheet:
    table: pa.Table
    notices: tuple[str, ...] = ()
    first_row: int = 0  # the rows above the data: titles and the header
    title: str = ""  # in its workbook


def to_sheet(cells: Iterable[Sequence[str]], source: str, hints: Hints) -> Sheet:
    """Empty rows inside the data stay, without text, so that row numbers keep their meaning."""
    rows = islice(cells, hints.enough_lines)
    head = list(islice(rows, _HEAD))
    if not any(map(filled, head)):
        raise InputError(f"{source} has no rows.")
    at, named, sure = find_header(head, known_names(hints.columns), hints.header)
    notices = []
    if skipped := sum(1 for row in head[:at] if filled(row)):
        notices.append(f"Skipped {counted(skipped, 'title row')} above the table in {source}.")
    first = ", ".join(head[at]).strip(", ")[:40]
    if named and not sure:
        notices.append(f"Guessed that {first!r} is the header of {source}. If not: --no-header.")
    elif not named and hints.header is None:
        notices.append(
            f"{source} seems to have no header, so its columns are named 1, 2, … If {first!r} is "
            "one: --header."
        )
    width = len(head[at]) if named else max(map(len, head))
    if width > MAX_COLUMNS:
        raise InputError(f"{source} is over the limit of {MAX_COLUMNS:,} columns.")
    names = _distinct(head[at] if named else [""] * width)
    body = fitted(chain(head[at + named :], rows), width, source, first=at + named + 1)
    blocks = []
    while block := list(islice(body, _BLOCK)):
        columns = [pa.array(column, pa.large_string()) for column in zip(*block, strict=True)]
        blocks.append(pa.table(columns, names))
    if not blocks:
        raise InputError(f"{source} has a header and no rows.")
    return Sheet(pa.concat_tables(blocks), tuple(notices), at + named)


def _distinct(header: Sequence[str]) -> list[str]:
    names: list[str] = []
    for number, cell in enumerate(header, 1):
        name = " ".join(cell.split()) or str(number)
        names.append(f"{name} ({number})" if name in names else name)
    return names


def fitted(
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
