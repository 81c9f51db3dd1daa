"""From a name, a path, a table or texts to a `Corpus`."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

import pyarrow as pa

from normeval_hf.core import catalog
from normeval_hf.core.errors import InputError, unknown
from normeval_hf.corpus import headings
from normeval_hf.corpus.columns import as_texts
from normeval_hf.corpus.corpus import Corpus, extras
from normeval_hf.corpus.labels import labels_of
from normeval_hf.corpus.readers import stored
from normeval_hf.corpus.readers.beir import read_beir
from normeval_hf.corpus.readers.files import SUFFIXES, read_table
from normeval_hf.corpus.readers.json_lines import to_column


@dataclass(frozen=True)
class Reading:
    """Which part of a source to read."""

    text_column: str | None = None
    label_column: str | None = None
    group_column: str | None = None
    lemma_column: str | None = None
    sheet: str | None = None
    split: str | None = None
    config: str | None = None
    data_dir: Any = None

    @classmethod
    def taken_from(cls, given: dict[str, Any]) -> "Reading":
        return cls(**{part.name: given.pop(part.name, None) for part in fields(cls)})

    def only(self, kind: str, *allowed: str) -> None:
        for option in fields(self):
            if getattr(self, option.name) is not None and not option.name.endswith(allowed):
                raise InputError(f"{option.name} does not apply to {kind}.")


def open_corpus(
    source: Any, reading: Reading, language: str | None, normalized_columns: Sequence[str] = ()
) -> Corpus:
    """`language` only picks a named corpus's part; `normalized_columns` cannot be the text."""
    if isinstance(source, str) and source in catalog.corpus_names() and not Path(source).is_file():
        from normeval_hf.corpus.named.loading import load_with_notes

        reading.only("a named corpus", "_column", "split", "data_dir")
        dataset, notes = load_with_notes(source, language, reading.data_dir, reading.split)
        corpus = _from_dataset(dataset, reading, normalized_columns)
        return replace(corpus, notices=(*notes, *corpus.notices))
    if isinstance(source, str | os.PathLike):
        return _from_path(os.fspath(source), reading, normalized_columns)
    if type(source).__module__.startswith("datasets.") and hasattr(source, "column_names"):
        reading.only("a Dataset", "_column", "split")
        return _from_dataset(source, reading, normalized_columns)
    if isinstance(source, Mapping | pa.Table) or hasattr(source, "columns"):
        reading.only("a table", "_column")
        return _from_table(_as_table(source), "table", reading, normalized_columns)
    reading.only("a list of texts")
    return Corpus(as_texts(source, "corpus"))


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


def _from_path(name: str, reading: Reading, normalized_columns: Sequence[str]) -> Corpus:
    if (
        len(name) > 4000
        or "\0" in name
        or "\n" in name
        or max(map(len, name.encode().split(b"/"))) > 255
    ):
        raise InputError("corpus is a single string. Give a list of texts, a name or a path.")
    path = Path(name).expanduser()
    if (path / "corpus.jsonl").is_file():
        reading.only("a BEIR folder", "split")
        passages, queries, relevant = read_beir(path, reading.split)
        given = extras({"queries": queries, "relevant": relevant})
        return Corpus(as_texts(passages, "corpus.jsonl"), name=path.resolve().name, **given)
    hub_id = re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name) and not path.parent.is_dir()
    if (name and path.is_dir()) or (hub_id and path.suffix.lower() not in SUFFIXES):
        reading.only("a dataset", "_column", "split", "config")
        dataset = stored.load_stored(
            str(path) if path.is_dir() else name, reading.config, reading.split
        )
        return replace(_from_dataset(dataset, reading, normalized_columns), name=name)
    if not name or not (path.exists() or path.suffix or "/" in name):
        raise unknown("corpus or file", name[:80], catalog.corpus_names())
    reading.only("a file", "_column", "sheet")
    named = [reading.text_column, reading.label_column, reading.group_column, reading.lemma_column]
    sheet = read_table(path, reading.sheet, [*map(str, filter(None, named)), *normalized_columns])
    return _from_table(sheet.table, path.name, reading, normalized_columns, sheet.notices)


def _from_dataset(dataset: Any, reading: Reading, normalized_columns: Sequence[str]) -> Corpus:
    dataset, notices = stored.one_split(dataset, reading.split)
    info = dataset.info
    table = stored.table_of(dataset)
    corpus = _from_table(
        table, info.dataset_name or "dataset", reading, normalized_columns, notices
    )
    # Only our own corpora have a configuration that is surely their language.
    return replace(
        corpus, language=info.config_name if info.builder_name == "normeval_hf" else None
    )


def _from_table(
    table: pa.Table,
    name: str,
    reading: Reading,
    normalized_columns: Sequence[str],
    notices: Sequence[str] = (),
) -> Corpus:
    if not table.num_rows:
        raise InputError("There are no rows to score.")
    used = {
        role: headings.find_column(table, column)
        for role in ("text", "label", "group", "lemma")
        if (column := getattr(reading, f"{role}_column")) is not None
    }
    flat = {one.name for one in table.schema if not pa.types.is_nested(one.type)}
    if "lemmas" in flat - {*normalized_columns, *used.values()}:
        used.setdefault("lemma", "lemmas")
    taken = {*used.values(), *(headings.find_column(table, one) for one in normalized_columns)}
    used = {"text": used.get("text") or headings.text_column(table, taken)} | used
    if label := used.get("label") or headings.label_column(table, {*taken, used["text"]}):
        used["label"] = label
    given: dict[str, Any] = {}
    if "label" in used:
        given["labels"], read_as = labels_of(table, used["label"])
        notices = [*notices, *read_as]
    if "group" in used:
        given["groups"] = labels_of(table, used["group"])[0]
    if "lemma" in used:
        given["lemmas"] = headings.texts_of(table, used["lemma"])
    if "queries" in table.column_names and "queries" not in used.values():
        cells = enumerate(table["queries"].to_pylist())
        asked = [
            (q, row) for row, own in cells for q in (own if isinstance(own, list) else [own]) if q
        ]
        given["queries"], given["relevant"] = [q for q, _ in asked], [row for _, row in asked]
    texts = headings.texts_of(table, used["text"])
    return Corpus(
        texts, name=name, table=table, columns=used, notices=tuple(notices), **extras(given)
    )
