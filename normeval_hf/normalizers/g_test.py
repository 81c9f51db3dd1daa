"""The G-test of independence, for many contingency tables at once.

    G = 2 Σ O ln(O / E)

O is a cell's count, and E is its row's total × its column's total / the table's total. So

    G = 2 (Σ cells − Σ column totals + table total − Σ row totals), each count n taken as n ln n,

to which empty cells add nothing.
"""

from typing import NamedTuple

import numpy as np


class Cells(NamedTuple):
    """Parallel arrays. No two tables share the number of a row or of a column."""

    table: np.ndarray
    row: np.ndarray
    column: np.ndarray
    counts: np.ndarray


def g_statistics(cells: Cells, tables: int) -> np.ndarray:
    """G of each table."""
    row_totals = np.bincount(cells.row, cells.counts)
    column_totals = np.bincount(cells.column, cells.counts)
    table_totals = np.bincount(cells.table, cells.counts, tables)

    by_column = np.bincount(cells.column, _n_log_n(cells.counts)) - _n_log_n(column_totals)
    column_terms = np.bincount(_table_of(cells.column, cells), by_column, tables)
    row_terms = _n_log_n(table_totals)
    np.subtract.at(row_terms, _table_of(cells.row, cells), _n_log_n(row_totals))
    return 2 * (column_terms + row_terms)


def _table_of(lines: np.ndarray, cells: Cells) -> np.ndarray:
    """The table of each row, or of each column."""
    table = np.zeros(lines.max(initial=-1) + 1, np.int64)
    table[lines] = cells.table
    return table


def _n_log_n(counts: np.ndarray) -> np.ndarray:
    return counts * np.log(np.where(counts > 0, counts, 1))  # scipy's xlogy is slow to import
