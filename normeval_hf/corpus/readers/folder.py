"""A folder of files as one table."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pyarrow as pa

from normeval_hf.core.errors import InputError, counted
from normeval_hf.corpus.headings import FOLDER, SPLIT_NAMES, key, listed
from normeval_hf.corpus.readers.decoding import open_text, suffix_of
from normeval_hf.corpus.readers.files import TABLE_SUFFIXES, read_table
from normeval_hf.corpus.readers.grid import Hints, Sheet

_NOT_DATA = re.compile(
    r"(readme|licen[cs]e|copying|citation)([-_.].*)?|dataset_infos?\.json|desktop\.ini|thumbs\.db"
    r"|~\$.*",
    re.IGNORECASE,
)


def read_folder(folder: Path, split: str | None, hints: Hints) -> Sheet:
    """Subfolders that are not splits name the rows' classes, in the column `folder`."""
    names = [path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file()]
    names = [name for name in names if not any(part.startswith((".", "__")) for part in name.parts)]
    skipped = [name for name in names if _NOT_DATA.fullmatch(name.name)]
    names = [name for name in names if name not in skipped and _in_split(name, split)]
    if not names:
        raise InputError(f"{folder} has no files{f' of the split {split!r}' if split else ''}.")
    classes = [
        next((part for part in name.parts[:-1] if key(part) not in SPLIT_NAMES), "")
        for name in names
    ]
    classed = len(set(classes) - {""}) > 1
    notices = [f"Read {counted(len(names), 'file')} in {folder.resolve().name}."]
    # As in scikit-learn's load_files, where a class has several text files each is one document.
    whole = classed and max(Counter(classes).values()) > 1
    if whole and not any(suffix_of(name) in TABLE_SUFFIXES for name in names):
        tables = [pa.table({"text": [_document(folder / name) for name in names], FOLDER: classes})]
        notices.append("Each file is one row.")
    else:
        tables = []
        for name, label in zip(names, classes, strict=True):
            sheet = _sheet(folder / name, hints)
            table, notices = sheet.table, [*notices, *sheet.notices]
            if classed and FOLDER not in table.column_names:
                table = table.append_column(FOLDER, pa.repeat(label, len(table)))
            if tables and set(map(key, table.column_names)) != set(
                map(key, tables[0].column_names)
            ):
                raise InputError(
                    f"In {folder}, {names[0]} has the columns {listed(tables[0])} and {name} has "
                    f"{listed(table)}. Give one file, or move away those that are not the corpus."
                )
            first = {key(column): column for column in (tables or [table])[0].column_names}
            tables.append(table.rename_columns([first[key(c)] for c in table.column_names]))
    if skipped:
        notices.append(f"Left out as not data: {', '.join(map(str, skipped[:5]))}.")
    try:
        joined = pa.concat_tables(tables, promote_options="permissive")
    except pa.ArrowException as error:
        raise InputError(f"The files of {folder} do not make one table: {error}.") from error
    return Sheet(joined, (*notices[:8], *["…"] * (len(notices) > 8)))


def _in_split(name: Path, split: str | None) -> bool:
    """test/a.txt, test.csv, test-00001.parquet and en_ewt-ud-test.conllu, not blood_test.txt."""
    return not split or split in (*name.parts[:-1], *re.split("[-.]", name.name))


def _document(path: Path) -> str:
    with open_text(path) as file:
        return file.read().strip()


def _sheet(path: Path, hints: Hints) -> Sheet:
    if suffix_of(path) not in TABLE_SUFFIXES and not path.stat().st_size:
        return Sheet(pa.table({"text": pa.array([""], pa.large_string())}))
    return read_table(path, hints if suffix_of(path) == ".xlsx" else replace(hints, sheet=None))
