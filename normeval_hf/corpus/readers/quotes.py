"""Two stray quotes make valid CSV, in which the rows between them are one cell."""

import pyarrow as pa
import pyarrow.compute as pc

from normeval_hf.core.errors import InputError, counted


def check_quotes(table: pa.Table, separator: str, source: str, first: int = 0) -> list[str]:
    """An error if a cell's lines look like rows of the table; else a notice of such cells."""
    broken = [
        (at, row, column[row].as_py().strip().split("\n"))
        for at, column in enumerate(table.columns)
        for row in pc.indices_nonzero(pc.match_substring(column, "\n")).to_pylist()
    ]
    broken = [one for one in broken if len(one[2]) > 1]
    if not broken:
        return []
    firsts, lasts = (set(table.column(at)[:100_000].to_pylist()) - {""} for at in (0, -1))
    numbered = sum(map(str.isdigit, firsts)) > 0.9 * len(firsts)
    quoted = sum(pc.sum(pc.match_substring(one, separator)).as_py() for one in table.columns)
    never_quotes = quoted <= len(broken)  # whatever wrote the file quoted no other cell
    for at, row, lines in broken if table.num_columns > 1 else ():
        cells = [line.split(separator) for line in lines]
        if at < table.num_columns - 1:
            whole = sum(len(line) > 1 and line[-1].strip() in lasts for line in cells[:-1])
        else:
            starts = (line[0] for line in cells[1:] if len(line) > 1)
            whole = sum(start.isdigit() if numbered else start in firsts for start in starts)
        even = len(lines) > 2 and all(len(line) == table.num_columns for line in cells[1:-1])
        even &= len(cells[0]) == table.num_columns - at
        if (whole >= (len(lines) - 1) / 2 and whole + never_quotes > 1) or (even and never_quotes):
            raise InputError(
                f"{source}: a stray quote in row {first + row + 1}, at {lines[0][:40]!r}, runs on "
                f"over {len(lines)} lines that look like rows. Remove it; or put the "
                "cell in quotes, "
                "and write each quote inside it twice."
            )
    _, row, lines = max(broken, key=lambda one: len(one[2]))
    return [
        f"{source} has {counted(len(broken), 'quoted cell')} of several lines; the longest, in row "
        f"{row + 1}, has {len(lines)}. If those lines are rows, remove the quote that opens them."
    ]
