"""Every file that a run reads, so that no output takes the place of one."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from normeval_hf.core import catalog
from normeval_hf.core.errors import InputError
from normeval_hf.core.options import comma_separated
from normeval_hf.core.writing import overwrites
from normeval_hf.corpus.readers.folder import files_in
from normeval_hf.corpus.readers.search import SearchFolder
from normeval_hf.normalizers.specs import existing_path, paths_in

# The arguments of `compare` whose values are paths, or have paths inside, as table:PATH has.
_SOURCES = ("corpus", "test_set", "data_dir")
_SPECS = (
    "normalizers", "baseline", "protected", "classifiers", "scoring",
    "model", "encoder", "retriever", "subword_tokenizer",
)  # fmt: skip


def check_not_inputs(outputs: Iterable[Path], arguments: Mapping[str, Any]) -> None:
    """`arguments` are those of `compare`."""
    refuse_overwriting(outputs, _paths(arguments))


def refuse_overwriting(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """An input can be a folder."""
    existing = [output for output in outputs if output.exists()]
    for path in inputs if existing else ():
        files = _files_read_from(path) if path.is_dir() else [path]
        for output in existing:
            if overwrites(output, files):
                place = f" from the folder {path}" if path.is_dir() else ""
                raise InputError(f"{output} is an input{place}. Give the output another name.")


def _paths(arguments: Mapping[str, Any]) -> Iterator[Path]:
    for name in _SOURCES:
        for source in _strings(arguments.get(name)):
            path = existing_path("/dev/stdin" if source == "-" else source)
            is_named_corpus = name == "corpus" and source in catalog.corpus_names()
            if path and not (is_named_corpus and path.is_dir()):
                yield path
    for name in _SPECS:
        for value in _strings(arguments.get(name)):
            for spec in {value, *comma_separated(value)}:
                yield from paths_in(spec)


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _strings(item)


def _files_read_from(folder: Path) -> list[Path]:
    if search := SearchFolder.find(folder):
        return search.files
    return [folder / name for name in files_in(folder)]
