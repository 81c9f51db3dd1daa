"""A folder of files as one table."""

import re
from collections import Counter
from pathlib import Path

import pyarrow as pa

from normeval_hf.core.errors import InputError, counted
from normeval_hf.corpus.columns import joined_tables
from normeval_hf.corpus.headings import FOLDER, SPLIT_NAMES, key, listed
from normeval_hf.corpus.readers.decoding import open_text, suffix_of
from normeval_hf.corpus.readers.files import TABLE_SUFFIXES, applicable, read_table
from normeval_hf.corpus.reading import Format, Hints, Sheet

_NOT_DATA = re.compile(
    r"(readme|licen[cs]e|copying|citation)([-_.].*)?|dataset_infos?\.json|desktop\.ini|thumbs\.db"
    r"|~\$.*",
    re.IGNORECASE,
)
_MOST_NOTICES = 8


def files_in(folder: Path) -> list[Path]:
    """At any depth, by their paths inside the folder. Hidden files are left out."""
    names = [path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file()]
    return [name for name in names if not any(part.startswith((".", "__")) for part in name.parts)]


def read_folder(folder: Path, split: str | None, hints: Hints) -> Sheet:
    """Subfolders that are not splits name the rows' classes, in the column `folder`."""
    names, skipped = [], []
    for name in files_in(folder):
        if _NOT_DATA.fullmatch(name.name):
            skipped.append(str(name))
        elif _in_split(name, split):
            names.append(name)
    if not names:
        raise InputError(f"{folder} has no files{f' of the split {split!r}' if split else ''}.")

    classes = list(map(_class_of, names))
    has_classes = len(set(classes) - {""}) > 1
    has_tables = any(suffix_of(name) in TABLE_SUFFIXES for name in names)
    # As in scikit-learn's load_files, where a class has several text files each is one document.
    if has_classes and max(Counter(classes).values()) > 1 and not has_tables:
        texts = [_document(folder / name, hints) for name in names]
        sheets = [Sheet(pa.table({"text": texts, FOLDER: classes}), Format("a row in each file"))]
        tables = [sheets[0].table]
    else:
        sheets = [_sheet(folder / name, hints) for name in names]
        tables = [sheet.table for sheet in sheets]
        if has_classes:
            tables = list(map(_with_class, tables, classes, strict=False))
        tables = _with_the_same_columns(tables, names, folder)

    notices = [f"Read {counted(len(names), 'file')} in {folder.resolve().name}."]
    if skipped:
        notices.append(f"Left out as not data: {', '.join(skipped[:5])}.")
    notices += [notice for sheet in sheets for notice in sheet.notices]
    if len(notices) > _MOST_NOTICES:
        notices[_MOST_NOTICES:] = ["…"]
    return Sheet(joined_tables(tables), sheets[0].format, tuple(notices))


def _in_split(name: Path, split: str | None) -> bool:
    """test/a.txt, test.csv, test-00001.parquet and en_ewt-ud-test.conllu, not blood_test.txt."""
    return not split or split in (*name.parts[:-1], *re.split("[-.]", name.name))


def _class_of(name: Path) -> str:
    return next((part for part in name.parts[:-1] if key(part) not in SPLIT_NAMES), "")


def _document(path: Path, hints: Hints) -> str:
    with open_text(path, hints.encoding) as file:
        return file.read().strip()


def _sheet(path: Path, hints: Hints) -> Sheet:
    if suffix_of(path) not in TABLE_SUFFIXES and not path.stat().st_size:
        return Sheet(pa.table({"text": pa.array([""], pa.large_string())}))
    return read_table(path, applicable(hints, path))


def _with_class(table: pa.Table, name: str) -> pa.Table:
    if FOLDER in table.column_names:
        return table
    return table.append_column(FOLDER, pa.repeat(name, len(table)))


def _with_the_same_columns(
    tables: list[pa.Table], names: list[Path], folder: Path
) -> list[pa.Table]:
    """Each column is spelled as in the first file."""
    spellings = {key(column): column for column in tables[0].column_names}
    renamed = []
    for table, name in zip(tables, names, strict=True):
        if set(map(key, table.column_names)) != spellings.keys():
            raise InputError(
                f"In {folder}, {names[0]} has the columns {listed(tables[0])} and {name} has "
                f"{listed(table)}. Give one file, or move away those that are not the corpus."
            )
        if table.column_names != tables[0].column_names:
            table = table.rename_columns([spellings[key(old)] for old in table.column_names])
        renamed.append(table)
    return renamed
