"""The first rows of an upload, and how it was read."""

import pyarrow as pa

from normeval_hf.core.errors import counted
from normeval_hf.corpus.columns import has_text
from normeval_hf.corpus.headings import texts_of
from normeval_hf.corpus.reading import Sheet, reading_line
from normeval_hf.report.render.html import render_table
from normeval_hf.report.render.tables import Grid

from . import serving
from .pane import message

_ROWS = 4
_COLUMNS = 8
_LETTERS = 70


def preview(sheet: Sheet, name: str, roles: dict[str, str], remark: str) -> str:
    """`roles` has the role of each chosen column."""
    table = sheet.table
    roles = {column: role for column, role in roles.items() if column in table.column_names}
    sentences = [reading_line(sheet.format, {}), *map(serving.page_words, sheet.notices), remark]
    question = message("Which column is the text? Choose it in the Text column box.")
    for column, role in roles.items():
        if role != "text":
            continue
        question = ""
        if blank := int((~has_text(texts_of(table, column))).sum()):
            sentences.append(f"{counted(blank, 'row')} without text will be left out.")
    how = message(" ".join(sentences), "remark")
    return question + render_table(_head(table, name, roles)) + how


def _head(table: pa.Table, name: str, roles: dict[str, str]) -> Grid:
    others = [column for column in table.column_names if column not in roles]
    shown = {*roles, *others[: max(0, _COLUMNS - len(roles))]}
    columns = [column for column in table.column_names if column in shown]
    rows = [list(map(_short, row.values())) for row in table.select(columns)[:_ROWS].to_pylist()]
    headings = [f"{column} ({roles[column]})" if column in roles else column for column in columns]
    title = f"{name}: {counted(table.num_rows, 'row')}"
    if len(columns) < table.num_columns:
        title += f"; {len(columns)} of its {table.num_columns:,} columns are shown"
    return Grid(title, headings, rows, len(columns))


def _short(cell: object) -> str:
    text = "" if cell is None else str(cell)
    if len(text) <= _LETTERS:
        return text
    return f"{text[:_LETTERS].rpartition(' ')[0]} …"
