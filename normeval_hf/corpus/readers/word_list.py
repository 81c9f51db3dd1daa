"""Lists of words as they are published: lines with comments, JSON, or a spreadsheet."""

from pathlib import Path
from typing import Any, NamedTuple

import regex

from normeval_hf.core.errors import InputError, counted
from normeval_hf.core.escaping import as_typed
from normeval_hf.corpus.headings import key
from normeval_hf.corpus.readers.decoding import open_text, suffix_of
from normeval_hf.corpus.readers.json_rows import parse_json
from normeval_hf.corpus.readers.workbook import first_sheet

_TABLES = (".csv", ".tsv", ".xlsx")
_TITLE_ROWS = 10
SUFFIXES = (".txt", ".json", *_TABLES)
_HEADINGS = (
    "word",
    "words",
    "stopword",
    "stopwords",
    "term",
    "terms",
    "keyword",
    "keywords",
    "শব্দ",
)

_STARTS_AS_JSON = regex.compile(r"""\s*[\[{]\s*["']\w""").match
_QUOTED = r'(?<![^\s,;])"(?:[^"]|"")*"'
_OUTSIDE_QUOTES = rf"{_QUOTED}(*SKIP)(*FAIL)"
_COMMENT = regex.compile(
    rf"{_OUTSIDE_QUOTES}"
    r"|(?<!\S)\||\|(?!\S)"  # Snowball's bar
    r"|(?<!\S)#(?!\w)"  # but C# and #MeToo are terms
    r"|^\s*#\S*[^\s,;] +\w"  # a sentence, as in "#Standard stop words"
)
_SEPARATOR = regex.compile(rf"{_OUTSIDE_QUOTES}|[;\t]|(?<!\d),|,(?!\d)")  # 1,000 is one word
_ENTRY = regex.compile(rf"{_QUOTED}(?!\S)|\S+")
_IS_QUOTED = regex.compile(_QUOTED).fullmatch


class WordList(NamedTuple):
    entries: list[str]
    notices: tuple[str, ...]


class _Row(NamedTuple):
    number: int  # from 1
    cells: list[str]


def read_word_list(path: Path, language: str | None = None, phrases: bool = False) -> WordList:
    """Spaces separate entries, unless `phrases` is set. A string in quotes is always one entry."""
    is_table = suffix_of(path) in _TABLES
    if suffix_of(path) == ".xlsx":
        rows = [_Row(number, cells) for number, cells in enumerate(first_sheet(path), 1)]
    else:
        with open_text(path) as file:
            text = file.read()
        if suffix_of(path) == ".json" or _STARTS_AS_JSON(text):
            return _tidied(_from_json(parse_json(text, str(path)), language, path), [], path)
        rows = _rows(text, is_table)
    notices = []
    if is_table and (header := _header(rows)):
        row, column = header
        notices.append(f"{path.name}: the list is the column under {row.cells[column]!r}.")
        below = rows[rows.index(row) + 1 :]
        rows = [_Row(number, cells[column : column + 1]) for number, cells in below]
    elif is_table and any(map(_has_several_cells, rows)):
        notices.append(f"{path.name} has no column headed 'word', so every cell is an entry.")

    entries = []
    with_spaces = {}  # by line
    for number, cells in rows:
        for cell in cells:
            parts = _entries_in(cell, phrases)
            entries += parts
            if len(parts) > 1:
                with_spaces[number] = cell
    if with_spaces:
        number, cell = next(iter(with_spaces.items()))
        notices.append(
            f"{path.name} has words with spaces between them on {counted(len(with_spaces), 'line')}"
            f", such as {cell[:60]!r} on line {number}. Each word is an entry of its own."
        )
    return _tidied(entries, notices, path)


def _rows(text: str, is_table: bool) -> list[_Row]:
    rows = []
    for number, line in enumerate(text.splitlines(), 1):
        if comment := _COMMENT.search(line):
            line = line[: comment.start()]
        cells = [cell.strip() for cell in _SEPARATOR.split(line)]
        if line.strip() in (",", ";") and not is_table:  # in a list of punctuation
            cells = [line.strip()]
        if any(cells):
            rows.append(_Row(number, cells))
    return rows


def _header(rows: list[_Row]) -> tuple[_Row, int] | None:
    """The row that heads a table, and the column that has the words."""
    for row in rows[:-1][:_TITLE_ROWS]:  # a header has rows below it
        # Further down in a single column, "word" is a word of the list.
        if row is rows[0] or _has_several_cells(row):
            for column, cell in enumerate(row.cells):
                if key(_unquoted(cell)) in _HEADINGS:
                    return row, column
    return None


def _has_several_cells(row: _Row) -> bool:
    return sum(map(bool, row.cells)) > 1


def _entries_in(cell: str, phrases: bool) -> list[str]:
    parts = _ENTRY.findall(cell)
    if phrases and not all(map(_IS_QUOTED, parts)):
        parts = [cell]
    return [as_typed(_unquoted(part)) for part in parts]


def _unquoted(text: str) -> str:
    return text[1:-1].replace('""', '"') if _IS_QUOTED(text) else text


def _from_json(data: Any, language: str | None, path: Path) -> list[str]:
    """A list of strings, alone or in an object. Of several lists, the language chooses one."""
    if isinstance(data, dict):
        lists = {name: value for name, value in data.items() if isinstance(value, list)}
        if len(lists) == 1:
            (data,) = lists.values()
        elif language in lists:
            data = lists[language]
        elif lists:
            raise InputError(
                f"{path} has {len(lists)} lists, such as {next(iter(lists))!r}. "
                "Save the one that you want in a file of its own."
            )
    if not isinstance(data, list):
        raise InputError(f'{path} must hold a list of words, as in ["the", "and"].')
    for number, item in enumerate(data, 1):
        if not isinstance(item, str):
            raise InputError(f"{path}: item {number} is {str(item)[:40]}, not a word in quotes.")
    return data


def _tidied(entries: list[str], notices: list[str], path: Path) -> WordList:
    entries = [" ".join(entry.split()) for entry in entries if entry.strip()]
    if not entries:
        notices = [*notices, f"{path.name} has no words."]
    return WordList(entries, tuple(notices))
