"""Tables of words and their forms, and lists of terms, as users keep them."""

import re
from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from normeval_hf.core.errors import InputError
from normeval_hf.core.escaping import as_typed
from normeval_hf.corpus.headings import TEXT_NAMES, key
from normeval_hf.corpus.readers.decoding import open_text, suffix_of
from normeval_hf.corpus.readers.delimited import read_rows
from normeval_hf.corpus.readers.dialect import NO_SEPARATOR, SEPARATORS, dialect_of, find_separator
from normeval_hf.corpus.readers.grid import HEAD_ROWS
from normeval_hf.corpus.readers.workbook import first_sheet

_WORD = ("word", "words", "token", "original", "inflected", "form", "শব্দ")
_FORM = ("form", "lemma", "stem", "normalized", "root", "মূল")
_ARROW = re.compile(r"\s*(?:=>|->|→)\s*")
_COMMENT = re.compile(r"#(?: |[^\t,;]*$)")  # "#tag,tag" is an entry
# A part of speech, features or a count.
_REMARK = re.compile(r"[A-Z][A-Z$:_-]*\d*|\S+=\S+|[\d.]+|_|[nvar]|noun|verb|adj\w*|adv\w*|")


def read_word_table(path: Path, order: list[str] | None) -> tuple[list[tuple[str, str]], bool]:
    """The words and forms, and whether the user or the file has said which is which."""
    if suffix_of(path) == ".xlsx":
        cells = [[*row, ""] for row in first_sheet(path)]
    else:
        with open_text(path) as file:
            lines = [line for line in file if line.strip() and not _COMMENT.match(line)]
        if sum(bool(_ARROW.search(line)) for line in lines) > len(lines) / 2:
            return [rule for line in lines for rule in _rules(line, path)], True
        is_csv = suffix_of(path) == ".csv"
        separator = find_separator(
            lines[:HEAD_ROWS], SEPARATORS if is_csv else "\t;,", {*TEXT_NAMES, *_WORD}
        )
        dialect = dialect_of(separator or (NO_SEPARATOR if is_csv else "\t"), lines)
        cells = list(read_rows(lines, dialect, path))
        if all(len(row) == 1 for row in cells):
            cells = [row[0].split() if len(row[0].split()) in (2, 3) else row for row in cells]
    rows = [[as_typed(cell).strip() for cell in row] for row in cells if "".join(row).strip()]
    # Only titles, which are one phrase each, can stand above a header.
    top = next((at for at, row in enumerate(rows) if any(row[1:]) or " " not in row[0]), 0)
    named = _named(rows[top]) if rows else None
    rows = rows[top + 1 :] if named else rows
    if not rows:
        raise InputError(f"{path} has no words.")
    if order and not _named(order):
        raise InputError(
            f"Name the columns of {path} as in word,form or form,word or word,pos,form."
        )
    word, form = _named(order or []) or named or _unnamed(rows)
    for row in rows:
        if len(row) <= max(word, form):
            raise InputError(
                f"{path} needs a word and its form on each line, with a tab, a comma or => between "
                f"them, and has {row[0][:40]!r}."
            )
    return [(row[word], row[form]) for row in rows], bool(order or named)


def _rules(line: str, path: Path) -> list[tuple[str, str]]:
    """`running, runs => run`, as search engines have them."""
    parts = _ARROW.split(re.sub(r"\s+# .*", "", line.strip()))
    if len(parts) != 2 or "," in parts[1]:
        raise InputError(f"{path}: {line.strip()[:60]!r} is not a rule such as 'a, b => c'.")
    return [(word.strip(), parts[1]) for word in parts[0].split(",") if word.strip()]


def _named(header: list[str]) -> tuple[int, int] | None:
    names = list(map(key, header))
    words, forms = (
        [names.index(name) for name in kind if name in names] for kind in (_WORD, _FORM)
    )
    return next(((word, form) for word in words for form in forms if form != word), None)


def _unnamed(rows: list[list[str]]) -> tuple[int, int]:
    """The first two columns that hold words."""
    worded = [
        at
        for at in range(min(map(len, rows)))
        if sum(bool(_REMARK.fullmatch(row[at])) for row in rows) < 0.8 * len(rows)
    ]
    return (worded[0], worded[1]) if len(worded) > 1 else (0, 1)


def read_terms(entries: Iterable[object]) -> tuple[str, ...]:
    """The entries themselves, but for a file of terms, which has one on each line."""
    terms = []
    for entry in entries:
        path = (
            Path(str(entry).removeprefix("file:")).expanduser()
            if "\0" not in str(entry)
            else Path()
        )
        listed = path.suffix.lower() in (".txt", ".csv", ".tsv") and path.is_file()
        if isinstance(entry, PathLike) or str(entry).startswith("file:") or listed:
            with open_text(path) as file:
                terms += [line.strip().strip('"') for line in file if not line.startswith("# ")]
        else:
            terms.append(str(entry))
    return tuple(" ".join(term.split()) for term in terms if term.strip())
