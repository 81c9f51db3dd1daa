"""From a table and the roles of its columns to a `Corpus`."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from normeval_hf.core.errors import InputError
from normeval_hf.corpus import headings
from normeval_hf.corpus.columns import has_text, same_length
from normeval_hf.corpus.corpus import Corpus, extras
from normeval_hf.corpus.labels import labels_of
from normeval_hf.corpus.reading import Reading, Sheet
from normeval_hf.corpus.roles import find_roles

# The columns that hold a normalizer's output, and so are not the text; each by its possible names.
Outputs = Sequence[Sequence[str]]


def from_sheet(sheet: Sheet, name: str, reading: Reading, outputs: Outputs = ()) -> Corpus:
    table = sheet.table
    if not table.num_rows:
        raise InputError("There are no rows to score.")
    output_columns = [_output_column(table, names) for names in outputs]
    roles = find_roles(table, reading, sheet.names_by_role, output_columns)
    text, columns = roles.require_text(table), roles.columns
    notices = [*sheet.notices, *roles.notices]
    if "lemma" in columns and has_a_word_on_each_line(table, text):
        table = _as_sentences(table, text, columns["lemma"])
        notices.append(f"Read a word on each line, in {len(table):,} sentences.")
        tags = columns.get("tags") or columns.get("label")  # a class of each word
        columns = {"text": text, "lemma": columns["lemma"]}
        if tags in table.column_names:
            columns["tags"] = str(tags)

    given: dict[str, Any] = {}
    if "label" in columns:
        given["labels"] = labels_of(table, *roles.label_columns)
    if "group" in columns:
        given["groups"] = labels_of(table, columns["group"])
    if "lemma" in columns:
        given["lemmas"] = headings.texts_of(table, columns["lemma"])
    if "tags" in columns:
        given["tags"] = headings.texts_of(table, columns["tags"])
    if "queries" in columns:
        given["queries"], given["relevant"] = _queries(table)
    return Corpus(
        headings.titled_texts(table, columns),
        name=name,
        table=table,
        columns={role: column for role, column in columns.items() if role != "queries"},
        hints=reading.hints(),
        format=sheet.format,
        notices=tuple(notices),
        **extras(given),
    )


def _output_column(table: pa.Table, names: Sequence[str]) -> str:
    present = (name for name in names if headings.has(table, name))
    return headings.find_column(table, next(present, names[-1]))


def _queries(table: pa.Table) -> tuple[list[str], list[Any]]:
    """Each query, and the row that answers it or the grades of several."""
    asked = []
    for row, cell in enumerate(table["queries"].to_pylist()):
        asked += [(query, row) for query in (cell if isinstance(cell, list) else [cell]) if query]
    if "grades" not in table.column_names or not headings.is_list(table["grades"].type):
        return [query for query, _ in asked], [row for _, row in asked]
    grades = pc.list_flatten(table["grades"]).to_pylist()
    same_length("grades", len(grades), len(asked))
    judged: dict[str, dict[int, float]] = defaultdict(dict)
    for (query, row), grade in zip(asked, grades, strict=True):
        judged[query][row] = grade
    return list(judged), list(judged.values())


def has_a_word_on_each_line(table: pa.Table, text: str) -> bool:
    """With an empty line after each sentence."""
    words = headings.texts_of(table, text)
    if has_text(words).all():
        return False
    has_space = pc.match_substring(pc.utf8_trim_whitespace(words), " ")
    return bool(pc.sum(has_space).as_py() <= len(words) / 100)


def _as_sentences(table: pa.Table, text: str, lemma: str) -> pa.Table:
    is_word = has_text(headings.texts_of(table, text))
    runs = groupby(range(len(is_word)), is_word.__getitem__)
    sentences = [list(rows) for has_words, rows in runs if has_words]
    flat = [field.name for field in table.schema if not pa.types.is_nested(field.type)]
    names = dict.fromkeys([*flat, text, lemma])
    columns = {name: headings.texts_of(table, name).to_pylist() for name in names}
    columns[lemma] = [
        word if gold.strip() in ("", "_") else gold
        for word, gold in zip(columns[text], columns[lemma], strict=True)
    ]
    return pa.table(
        {
            name: [" ".join(cells[row] for row in rows) for rows in sentences]
            for name, cells in columns.items()
        }
    )
