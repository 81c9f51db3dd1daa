"""From a name, a path, a table or texts to a `Corpus`."""

import os
import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

import pyarrow as pa

from normeval_hf.core import catalog
from normeval_hf.core.errors import InputError, unknown
from normeval_hf.corpus.columns import as_texts, to_column
from normeval_hf.corpus.corpus import Corpus
from normeval_hf.corpus.readers import search, stored
from normeval_hf.corpus.readers.decoding import suffix_of
from normeval_hf.corpus.readers.files import SUFFIXES, as_file, open_table
from normeval_hf.corpus.readers.folder import read_folder
from normeval_hf.corpus.readers.table_file import TableFile
from normeval_hf.corpus.reading import Reading, Sheet
from normeval_hf.corpus.table import Outputs, from_sheet


def open_corpus(
    source: Any, reading: Reading, language: str | None, outputs: Outputs = ()
) -> Corpus:
    """`language` only picks a named corpus's part; `outputs` cannot be the text."""
    if isinstance(source, str) and source in catalog.corpus_names() and not Path(source).is_file():
        from normeval_hf.corpus.named.loading import load_with_notes

        reading.only("a named corpus", "_column", "split", "data_dir")
        dataset, notes = load_with_notes(source, language, reading.data_dir, reading.split)
        corpus = _from_dataset(dataset, reading, outputs)
        return replace(corpus, notices=(*notes, *corpus.notices))
    if isinstance(source, str | os.PathLike):
        return _from_path(os.fspath(source), reading, outputs)
    if type(source).__module__.startswith("datasets.") and hasattr(source, "column_names"):
        reading.only("a Dataset", "_column", "split")
        return _from_dataset(source, reading, outputs)
    if isinstance(source, Mapping | pa.Table) or hasattr(source, "columns"):
        reading.only("a table", "_column")
        return from_sheet(Sheet(_as_table(source)), "table", reading, outputs)
    reading.only("a list of texts")
    return Corpus(as_texts(source, "corpus"))


def open_file(path: Path, reading: Reading, outputs: Outputs = ()) -> TableFile:
    """The one way in which `compare`, `apply` and the Space open a corpus's file."""
    hints = reading.hints(chain(*outputs))
    if search.is_passages_or_queries(path):
        return search.open_texts(path, hints)
    return open_table(path, hints)


def _as_table(frame: Any) -> pa.Table:
    if isinstance(frame, pa.Table):
        return frame
    names = list(frame.keys() if isinstance(frame, Mapping) else frame.columns)
    if len(set(map(str, names))) < len(names):
        raise InputError("corpus has two columns of one name. Rename one.")
    if single := [name for name in names if isinstance(frame[name], str)]:
        raise InputError(f"corpus[{single[0]!r}] is a single string. Give a list of texts.")
    try:
        return pa.table({str(name): to_column(frame[name]) for name in names})
    except (pa.ArrowException, TypeError, UnicodeError) as error:
        raise InputError(f"corpus is not a table of equal columns: {error}.") from error


def _from_path(name: str, reading: Reading, outputs: Outputs) -> Corpus:
    if (
        len(name) > 4000
        or "\0" in name
        or "\n" in name
        or max(map(len, name.encode().split(b"/"))) > 255
    ):
        raise InputError("corpus is a single string. Give a list of texts, a name or a path.")
    path = Path(name).expanduser()
    folder = bool(name) and path.is_dir()
    if folder and (search_folder := search.SearchFolder.find(path)):
        reading.only("a search folder", "split", "encoding")
        return search_folder.read(reading.split, reading.hints())
    hub_id = re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name) and not path.parent.is_dir()
    if stored.is_dataset(path) if folder else hub_id and suffix_of(path) not in SUFFIXES:
        reading.only("a dataset", "_column", "split", "config")
        dataset = stored.load_stored(str(path) if folder else name, reading.config, reading.split)
        return replace(_from_dataset(dataset, reading, outputs), name=name)
    if not name or not (path.exists() or path.suffix or "/" in name or name == "-"):
        raise unknown("corpus or file", name[:80], catalog.corpus_names())
    if folder:
        reading.only("a folder", "_column", "sheet", "header", "encoding", "split")
        sheet = read_folder(path, reading.split, reading.hints(chain(*outputs)))
    else:
        reading.only("a file", "_column", "sheet", "header", "encoding")
        with as_file(path) as file:
            sheet = open_file(file, reading, outputs).read()
    title = "standard input" if name == "-" else path.name or path.resolve().name
    return from_sheet(sheet, title, reading, outputs)


def _from_dataset(dataset: Any, reading: Reading, outputs: Outputs) -> Corpus:
    dataset, notices = stored.one_split(dataset, reading.split)
    info = dataset.info
    sheet = Sheet(stored.table_of(dataset), notices=tuple(notices))
    corpus = from_sheet(sheet, info.dataset_name or "dataset", reading, outputs)
    # Only our own corpora have a configuration that is surely their language.
    return replace(
        corpus, language=info.config_name if info.builder_name == "normeval_hf" else None
    )
