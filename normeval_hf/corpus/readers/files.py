"""The reader for a file: by its suffix, or for other text by its first lines."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from itertools import islice
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryDirectory

from normeval_hf.core.errors import InputError, bad_option
from normeval_hf.corpus.headings import known_names
from normeval_hf.corpus.readers import dialect
from normeval_hf.corpus.readers.conllu import Treebank
from normeval_hf.corpus.readers.decoding import is_packed, open_text, suffix_of
from normeval_hf.corpus.readers.delimited import Delimited
from normeval_hf.corpus.readers.grid import HEAD_ROWS
from normeval_hf.corpus.readers.header import MOST_NAME_WORDS
from normeval_hf.corpus.readers.json_rows import JsonRows
from normeval_hf.corpus.readers.lines import FastText, Lines, is_fasttext
from normeval_hf.corpus.readers.table_file import TableFile
from normeval_hf.corpus.readers.workbook import Workbook
from normeval_hf.corpus.reading import Hints, Sheet

SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl", ".json", ".parquet", ".conllu", ".txt")
TABLE_SUFFIXES = (*SUFFIXES[:-1], ".tab", ".xlsm", ".ndjson")
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_UNREAD_SUFFIXES = (
    ".xls", ".ods", ".numbers", ".doc", ".docx", ".pdf", ".arff", ".xml", ".arrow",
    ".png", ".jpg", ".zip", ".bz2", ".xz", ".zst", ".tar", ".tgz",
)  # fmt: skip
DOCUMENT_MARK = "-DOCSTART-"  # of CoNLL-2003
_JSON_OBJECT = re.compile(r'\s*\{\s*"[^"]*"\s*:.*\}\s*').fullmatch
_JSON_LIST = re.compile(r'\s*\[\s*\{\s*"[^"]*"\s*:').match
_LEAST_WORD_LINES = 20
_SUFFIX_BY_START = {
    rb'\s*(\{\s*"|\[\s*[{"])': ".json",
    rb"# (newdoc|sent_id|text =|global)": ".conllu",
    rb"\x1f\x8b": ".gz",
    rb"PAR1\x15": ".parquet",
    rb"PK\x03\x04": ".xlsx",
}


def open_table(path: Path, hints: Hints) -> TableFile:
    _check(path, hints)
    suffix = suffix_of(path)
    if suffix in WORKBOOK_SUFFIXES:
        return Workbook(path, hints)
    if suffix == ".parquet":
        from normeval_hf.corpus.readers.parquet import Parquet  # slow to import

        return Parquet(path)
    if suffix in JSON_SUFFIXES:
        return JsonRows(path, hints)
    if suffix == ".conllu":
        return Treebank(path, hints)
    with open_text(path, hints.encoding) as file:
        lines = list(islice(file, HEAD_ROWS))
    if lines and (_JSON_OBJECT(lines[0]) or _JSON_LIST("".join(lines[:3]))):
        return JsonRows(path, hints)
    if is_fasttext(lines):
        return FastText(path, hints)
    if separator := _separator(lines, suffix, hints):
        return Delimited(path, hints, separator)
    return Lines(path, hints)


def read_table(path: Path, hints: Hints) -> Sheet:
    with as_file(path) as file:
        return open_table(file, hints).read()


def applicable(hints: Hints, path: Path) -> Hints:
    """Without what the format of this file has no use for."""
    suffix = suffix_of(path)
    if suffix not in WORKBOOK_SUFFIXES:
        hints = replace(hints, sheet=None)
    if suffix in (*JSON_SUFFIXES, ".parquet", ".conllu"):
        hints = replace(hints, header=None)
    if suffix in (*WORKBOOK_SUFFIXES, ".parquet"):
        hints = replace(hints, encoding=None)
    return hints


def _check(path: Path, hints: Hints) -> None:
    if str(path) == "-":
        raise InputError("Standard input cannot be used here. Save it as a file.")
    if not path.is_file():
        raise InputError(f"{path} is not a file." if path.exists() else f"There is no file {path}.")
    suffix = suffix_of(path)
    if suffix in _UNREAD_SUFFIXES:
        raise InputError(
            f"{suffix} files are not read. Save {path.name} as: {', '.join(SUFFIXES)}."
        )
    if is_packed(path) and suffix in (*WORKBOOK_SUFFIXES, ".parquet"):
        raise InputError(f"{path} is a packed {suffix} file. Unpack it first.")
    useful = applicable(hints, path)
    for option in ("sheet", "header", "encoding"):
        if getattr(useful, option) is not getattr(hints, option):
            raise bad_option(option, f"does not apply to {path}, a {suffix or 'text'} file.")


def _separator(lines: list[str], suffix: str, hints: Hints) -> str | None:
    """None if the file is not a table."""
    known = known_names(hints.names)
    if suffix == ".csv":
        return dialect.find_separator(lines, dialect.SEPARATORS, known) or dialect.NO_SEPARATOR
    rows = [line for line in lines if line.strip()]
    # A tab that only indents or ends a line separates nothing.
    if sum("\t" in row.strip() for row in rows) > len(rows) / 2:
        return "\t"
    separator = dialect.find_separator(rows, "\t;,", known)
    if suffix in (".tsv", ".tab") or hints.header:
        return separator or "\t"
    if separator and (hints.is_table or _shows_columns(rows, separator, known)):
        return separator
    if _shows_columns(rows, "|", known):  # only then, as Bangla is often typed with | for ।
        return "|"
    # As CoNLL has it: a word and its tags on each line, and an empty line after each sentence.
    has_sentences = _LEAST_WORD_LINES <= len(rows) < len(lines)
    if rows and rows[0].startswith(DOCUMENT_MARK):
        has_sentences = True
    if (hints.is_table or has_sentences) and dialect.share_cut_alike(rows, " ") == 1:
        return " "
    return None


def _shows_columns(rows: list[str], separator: str, known_names: set[str]) -> bool:
    """By a header, or by a label at one end of each row. In prose, a space follows a comma."""
    if len(rows) < 2:
        return False
    share = dialect.share_cut_alike(rows, separator)
    # A document can have "text" between two commas, but its other parts are sentences.
    is_short = all(len(cell.split()) <= MOST_NAME_WORDS for cell in rows[0].split(separator))
    if is_short and dialect.names_columns(rows[0], separator, known_names):
        return share > 0.5
    mark = re.escape(separator)
    has_label = re.compile(rf"^[^\s{mark}]+{mark}\S|\S{mark}[^\s{mark}]+$").search
    return min(share, sum(map(bool, map(has_label, rows))) / len(rows)) >= 0.9


@contextmanager
def as_file(path: Path) -> Iterator[Path]:
    """A stream is kept in a file, as the readers look ahead. Its first bytes stand for a suffix."""
    if str(path) != "-" and not path.is_fifo():
        yield path
        return
    with (
        TemporaryDirectory() as folder,
        nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb") as stream,
    ):
        start = stream.read(100)
        text = start.removeprefix(b"\xef\xbb\xbf")
        suffixes = (suffix for first, suffix in _SUFFIX_BY_START.items() if re.match(first, text))
        copy = Path(folder, f"input{next(suffixes, '')}")
        with copy.open("wb") as file:
            file.write(start)
            copyfileobj(stream, file)
        try:
            yield copy
        except InputError as error:
            raise InputError(error.message.with_renamed(str(copy), "The input")) from None
