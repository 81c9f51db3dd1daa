"""Tables of words and their forms, and lists of terms, as users keep them."""

import re
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from normeval_hf.core.errors import InputError
from normeval_hf.core.escaping import as_typed
from normeval_hf.corpus.headings import TEXT_NAMES, key
from normeval_hf.corpus.readers.decoding import open_text, suffix_of
from normeval_hf.corpus.readers.delimited import read_rows
from normeval_hf.corpus.readers.dialect import NO_SEPARATOR, SEPARATORS, dialect_of, find_separator
from normeval_hf.corpus.readers.grid import HEAD_ROWS
from normeval_hf.corpus.readers.word_list import SUFFIXES, read_word_list
from normeval_hf.corpus.readers.workbook import first_sheet

_WORD_HEADINGS = ("word", "words", "token", "original", "inflected", "form", "শব্দ")
_FORM_HEADINGS = ("form", "lemma", "stem", "normalized", "root", "মূল")
_ARROW = re.compile(r"\s*(?:=>|->|→)\s*")
_COMMENT = re.compile(r"#(?: |[^\t,;]*$)")  # "#tag,tag" is an entry
# A part of speech, features or a count.
_REMARK = re.compile(r"[A-Z][A-Z$:_-]*\d*|\S+=\S+|[\d.]+|_|[nvar]|noun|verb|adj\w*|adv\w*|")


class _Columns(NamedTuple):
    word: int
    form: int


def read_word_table(path: Path, order: list[str] | None) -> tuple[list[tuple[str, str]], bool]:
    """The words and forms, and whether the user or the file has said which is which."""
    if suffix_of(path) == ".xlsx":
        # A sheet leaves out the empty cell of a word that is erased.
        return _pairs([[*row, ""] for row in first_sheet(path)], order, path)
    with open_text(path) as file:
        lines = [line for line in file if line.strip() and not _COMMENT.match(line)]
    with_arrows = [line for line in lines if _ARROW.search(line)]
    if len(with_arrows) > len(lines) / 2:
        return [rule for line in lines for rule in _rules(line, path)], True
    return _pairs(_cells(lines, path), order, path)


def _cells(lines: list[str], path: Path) -> list[list[str]]:
    head = lines[:HEAD_ROWS]
    headings = {*TEXT_NAMES, *_WORD_HEADINGS}
    if suffix_of(path) == ".csv":
        separator = find_separator(head, SEPARATORS, headings) or NO_SEPARATOR
    else:
        separator = find_separator(head, "\t;,", headings) or "\t"
    rows = list(read_rows(lines, dialect_of(separator, lines), path))
    if all(len(row) == 1 for row in rows):
        return [_split_at_spaces(row[0]) for row in rows]
    return rows


def _split_at_spaces(line: str) -> list[str]:
    """A word, its form and perhaps a remark. Any other line stays whole."""
    cells = line.split()
    return cells if len(cells) in (2, 3) else [line]


def _pairs(
    cells: list[list[str]], order: list[str] | None, path: Path
) -> tuple[list[tuple[str, str]], bool]:
    rows = [[as_typed(cell).strip() for cell in row] for row in cells if "".join(row).strip()]
    # Only titles can stand above a header.
    top = next((index for index, row in enumerate(rows) if not _is_title(row)), 0)
    stated = _named_columns(rows[top]) if rows else None
    if stated:
        rows = rows[top + 1 :]
    if not rows:
        raise InputError(f"{path} has no words.")
    if order:
        stated = _named_columns(order)
        if not stated:
            raise InputError(
                f"Name the columns of {path} as in word,form or form,word or word,pos,form."
            )
    columns = stated or _guessed_columns(rows)
    for row in rows:
        if len(row) <= max(columns):
            raise InputError(
                f"{path} needs a word and its form on each line, with a tab, a comma or => between "
                f"them, and has {row[0][:40]!r}."
            )
    return [(row[columns.word], row[columns.form]) for row in rows], stated is not None


def _is_title(row: list[str]) -> bool:
    return " " in row[0] and not any(row[1:])


def _rules(line: str, path: Path) -> list[tuple[str, str]]:
    """`running, runs => run`, as search engines have them."""
    parts = _ARROW.split(re.sub(r"\s+# .*", "", line.strip()))
    if len(parts) != 2 or "," in parts[1]:
        raise InputError(f"{path}: {line.strip()[:60]!r} is not a rule such as 'a, b => c'.")
    return [(word.strip(), parts[1]) for word in parts[0].split(",") if word.strip()]


def _named_columns(header: list[str]) -> _Columns | None:
    names = list(map(key, header))
    words = [names.index(name) for name in _WORD_HEADINGS if name in names]
    forms = [names.index(name) for name in _FORM_HEADINGS if name in names]
    # "form" heads the words beside "lemma", and the forms beside "word".
    return next((_Columns(word, form) for word in words for form in forms if form != word), None)


def _guessed_columns(rows: list[list[str]]) -> _Columns:
    """The first two columns that hold words."""
    width = min(map(len, rows))
    with_words = [column for column in range(width) if not _holds_remarks(rows, column)]
    if len(with_words) < 2:
        return _Columns(word=0, form=1)
    return _Columns(word=with_words[0], form=with_words[1])


def _holds_remarks(rows: list[list[str]], column: int) -> bool:
    remarks = [row for row in rows if _REMARK.fullmatch(row[column])]
    return len(remarks) >= 0.8 * len(rows)


def read_terms(entries: Iterable[object]) -> tuple[str, ...]:
    """The entries themselves, but for one that names a file, which stands for its terms."""
    terms = []
    for entry in entries:
        path = _file_of_terms(entry)
        if path is None:
            terms.append(str(entry))
        else:
            terms += read_word_list(path, phrases=True).entries
    return tuple(" ".join(term.split()) for term in terms if term.strip())


def _file_of_terms(entry: object) -> Path | None:
    """The file that an entry names, or None if the entry is itself a term."""
    text = str(entry)
    if "\0" in text:  # which no path may hold
        path = Path()
    else:
        path = Path(text.removeprefix("file:")).expanduser()
    if isinstance(entry, PathLike) or text.startswith("file:"):
        return path
    if suffix_of(path) in SUFFIXES and path.is_file():
        return path
    return None
