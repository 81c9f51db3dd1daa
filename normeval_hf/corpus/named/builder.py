"""The base class of the corpora's `datasets` builders."""

import inspect
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, ClassVar

import datasets
from pooch import file_hash

from normeval_hf import __version__
from normeval_hf.core.errors import InputError, cause
from normeval_hf.core.language_tags import language_code
from normeval_hf.core.names import fingerprint
from normeval_hf.corpus.headings import find_column
from normeval_hf.corpus.named.download import Remote, fetch
from normeval_hf.corpus.readers.conllu import read_sentences
from normeval_hf.corpus.readers.decoding import open_text
from normeval_hf.corpus.readers.files import read_table
from normeval_hf.corpus.readers.squad import read_passages
from normeval_hf.corpus.reading import Hints

UNLABELLED = "unlabelled"  # the split of the rows that a labelled corpus leaves without a label
TEXT = datasets.Value("string")
Files = dict[str, list[Any]]
Rows = Iterable[dict[str, Any]]


class CorpusBuilder(datasets.GeneratorBasedBuilder):
    """A subclass's docstring says what the corpus is. Its config name is the language."""

    languages: ClassVar[tuple[str, ...]]
    any_language = False
    columns: dict[str, Any]  # the features beside `text`
    headings: ClassVar[dict[str, str]] = {}  # each feature's column in the files

    def __init__(self, language: str | None = None, data_dir: Any = None, **settings: Any) -> None:
        script = Path(inspect.getfile(type(self)))
        name = script.parent.name
        self.tag = language or settings.pop("config_name", None) or self._only_language(name)
        self.language = language_code(self.tag)
        if not self._has(self.language):
            raise InputError(
                f"{name} has no language {self.tag!r}. It has: {', '.join(self.languages)}."
            )
        self.notes: list[str] = []
        self.paths = {
            split: [self._locate(remote, data_dir) for remote in remotes]
            for split, remotes in self.files().items()
        }
        # The cache is keyed by content, so changed data or code never gives stale rows.
        sources = [script, *chain.from_iterable(self.paths.values())]
        content = fingerprint(__version__, *map(file_hash, sources))
        super().__init__(dataset_name=name, config_name=self.language, hash=content, **settings)

    @classmethod
    def is_public(cls, language: str) -> bool:
        """Whether it has that language, in files that can be fetched. Nothing is downloaded."""
        if not cls._has(language):
            return False
        builder = cls.__new__(cls)  # without __init__, which would download
        builder.tag = language
        builder.language = language
        try:
            files = list(chain.from_iterable(builder.files().values()))
        except InputError:
            return False
        # Never test for Path: `datasets` replaces that name here once a builder has been made.
        remotes = [file for file in files if isinstance(file, Remote)]
        return bool(files) and all(remote.url for remote in remotes)

    @classmethod
    def _has(cls, language: str) -> bool:
        return cls.any_language or language in cls.languages

    def _only_language(self, name: str) -> str:
        if len(self.languages) > 1:
            raise InputError(f"{name} needs a language: {' or '.join(self.languages)}.")
        return self.languages[0]

    def _locate(self, remote: Remote | Path, data_dir: Any) -> Path:
        if not isinstance(remote, Remote):
            return remote
        if data_dir is None:
            return fetch(remote, Path(datasets.config.HF_DATASETS_CACHE, "normeval_hf_downloads"))
        path = Path(data_dir, remote.name)
        if not path.is_file():
            source = f" It comes from {remote.url}" if remote.url else ""
            raise InputError(f"data_dir {data_dir} has no file {remote.name}.{source}")
        if remote.sha256 not in (None, file_hash(path)):
            self.notes.append(f"{remote.name} differs from the published file (another SHA-256).")
        return path

    def files(self) -> Files:
        """For each split, `Remote` files or paths inside the package."""
        raise NotImplementedError

    def rows(self, *paths: Path) -> Rows:
        """The rows of one split's files. A missing label is None."""
        return records(paths[0], **self.headings)

    def _info(self) -> datasets.DatasetInfo:
        features = datasets.Features({"text": TEXT, **self.columns})
        return datasets.DatasetInfo(description=type(self).__doc__, features=features)

    def _split_generators(self, dl_manager: Any) -> list[datasets.SplitGenerator]:
        splits: dict[str, list[dict[str, Any]]] = {}
        for split, paths in self.paths.items():
            try:
                for row in self.rows(*paths):
                    self.info.features.encode_example(row)  # fails here, where the file is known
                    unlabelled = "label" in row and row["label"] is None
                    splits.setdefault(UNLABELLED if unlabelled else split, []).append(row)
            except (LookupError, TypeError, ValueError) as error:
                raise InputError(
                    f"{paths[0]} is not laid out as expected: {cause(error)}."
                ) from error
        if not splits.keys() - {UNLABELLED}:
            raise InputError(f"{self.dataset_name} has no usable rows in these files.")
        return [datasets.SplitGenerator(name, {"rows": rows}) for name, rows in splits.items()]

    def _generate_examples(self, rows: list[dict[str, Any]]) -> Iterator[tuple[int, Any]]:
        return enumerate(rows)


class TreebankBuilder(CorpusBuilder):
    columns = {"lemmas": TEXT, "upos": TEXT}

    def rows(self, *paths: Path) -> Rows:
        with open_text(paths[0]) as file:
            yield from read_sentences(file, paths[0])


class QuestionsBuilder(CorpusBuilder):
    columns = {"queries": datasets.List(TEXT)}

    def rows(self, *paths: Path) -> Rows:
        return read_passages(paths[0])


def records(path: Path, **columns: str) -> list[dict[str, Any]]:
    """A table's rows under new column names, with None for an empty cell outside the text."""
    table = read_table(path, Hints(tuple(columns.values()))).table
    rows = table.select([find_column(table, name) for name in columns.values()])
    return [
        {name: cell if name == "text" else cell.strip() or None for name, cell in row.items()}
        for row in rows.rename_columns(list(columns)).to_pylist()
        if any(row.values())
    ]


def classes(*names: str) -> datasets.ClassLabel:
    return datasets.ClassLabel(names=list(names))
