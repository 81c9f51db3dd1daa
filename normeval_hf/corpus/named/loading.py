"""The corpora that load by name."""

import warnings
from typing import Any

import datasets

from normeval_hf.core import catalog
from normeval_hf.core.errors import counted, filling_cache, unknown
from normeval_hf.core.language_tags import tag_with_script
from normeval_hf.corpus.named.builder import UNLABELLED, CorpusBuilder
from normeval_hf.corpus.readers.stored import quiet_datasets


def builder_class(name: str) -> type[CorpusBuilder]:
    module = catalog.corpus_file(name)
    classes = (member for member in vars(module).values() if isinstance(member, type))
    return next(builder for builder in classes if builder.__module__ == module.__name__)


def load_corpus(
    name: str, language: str | None = None, data_dir: Any = None, split: str | None = None
) -> datasets.Dataset:
    """A corpus with all its splits joined, or one split. `info.config_name` is its language."""
    dataset, notes = load_with_notes(name, language, data_dir, split)
    for note in notes:
        warnings.warn(note, stacklevel=2)
    return dataset


def load_with_notes(
    name: str, language: str | None, data_dir: Any, split: str | None
) -> tuple[datasets.Dataset, list[str]]:
    with quiet_datasets(), filling_cache():
        builder = builder_class(name)(language, data_dir)
        builder.download_and_prepare()
        splits = builder.as_dataset(in_memory=True)
    if split is not None and split not in splits:
        raise unknown(f"split of {name}", split, splits)
    notes = builder.notes
    if split is None and UNLABELLED in splits:
        left_out = counted(len(splits.pop(UNLABELLED)), "row")
        notes.append(f"{name} leaves out {left_out} without a label; see its split {UNLABELLED!r}.")
    dataset = splits[split] if split else datasets.concatenate_datasets(list(splits.values()))
    info = dataset.info
    info.builder_name = "normeval_hf"
    info.dataset_name = name
    info.config_name = tag_with_script(builder.tag)
    return dataset, notes
