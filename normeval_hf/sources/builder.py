"""The base class of the corpora's `datasets` builders."""

import hashlib
import inspect
from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar

import datasets

from normeval_hf import __version__
from normeval_hf.errors import InputError, cause
from normeval_hf.files.columns import find_column
from normeval_hf.files.conllu import read_sentences
from normeval_hf.files.download import Remote, digest, fetch
from normeval_hf.files.squad import read_passages
from normeval_hf.files.tables import read_table
from normeval_hf.languages import language_code

UNLABELLED = "unlabelled"  # the split of the rows that a labelled corpus leaves without a label
TEXT = datasets.Value("string")


class CorpusBuilder(datasets.GeneratorBasedBuilder):
    """A subclass's docstring says what the corpus is. Its config name is the language."""

    languages: ClassVar[tuple[str, ...]]
    any_language = False

    def __init__(self, language: str | None = None, data_dir: Any = None, **settings: Any) -> None:
        name = Path(inspect.getfile(type(self))).parent.name
        self.tag = language or settings.pop("config_name", None) or self._only_language(name)
        self.language = language_code(self.tag)
        if self.language not in self.languages and not self.any_language:
            raise InputError(
                f"{name} has no language {self.tag!r}. It has: {', '.join(self.languages)}."
            )
        self.notes: list[str] = []
        self.paths = {
            split: [self._locate(remote, data_dir) for remote in remotes]
            for split, remotes in self.files().items()
        }
        # The cache is keyed by content, so changed data or code never gives stale rows.
        sources = [
            Path(inspect.getfile(type(self))),
            *(p for ps in self.paths.values() for p in ps),
        ]
        content = hashlib.sha256(
            " ".join([__version__, *map(digest, sources)]).encode()
        ).hexdigest()
        super().__init__(
            dataset_name=name, config_name=self.language, hash=content[:16], **settings
        )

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
        if remote.sha256 not in (None, digest(path)):
            self.notes.append(f"{remote.name} differs from the published file (another SHA-256).")
        return path

    def files(self) -> dict[str, list[Any]]:
        """For each split, `Remote` files or paths inside the package."""
        raise NotImplementedError

    def columns(self) -> dict[str, Any]:
        """The features beside `text`."""
        raise NotImplementedError

    def rows(self, *paths: Path) -> Iterator[dict[str, Any]]:
        """The rows of one split's files. A missing label is None."""
        raise NotImplementedError

    def _info(self) -> datasets.DatasetInfo:
        features = datasets.Features({"text": TEXT, **self.columns()})
        return datasets.DatasetInfo(description=type(self).__doc__, features=features)

    def _split_generators(self, dl_manager: Any) -> list[datasets.SplitGenerator]:
        splits: dict[str, list[dict[str, Any]]] = {}
        for split, paths in self.paths.items():
            try:
                for row in self.rows(*paths):
                    self.info.features.encode_example(row)
                    home = UNLABELLED if row.get("label", "") is None else split
                    splits.setdefault(home, []).append(row)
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
    def columns(self) -> dict[str, Any]:
        return {"lemmas": TEXT}

    def rows(self, *paths: Path) -> Iterator[dict[str, Any]]:
        return read_sentences(paths[0])


class QuestionsBuilder(CorpusBuilder):
    def columns(self) -> dict[str, Any]:
        return {"queries": datasets.List(TEXT)}

    def rows(self, *paths: Path) -> Iterator[dict[str, Any]]:
        return read_passages(paths[0])


def records(path: Path, **columns: str) -> list[dict[str, Any]]:
    """A table's rows under new column names, with None for an empty cell outside the text."""
    table = read_table(path, wanted=list(columns.values())).table
    rows = table.select([find_column(table, name) for name in columns.values()])
    return [
        {name: cell if name == "text" else cell.strip() or None for name, cell in row.items()}
        for row in rows.rename_columns(list(columns)).to_pylist()
        if any(row.values())
    ]
