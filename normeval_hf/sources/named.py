"""The corpora that load by name."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import datasets

from normeval_hf import catalog
from normeval_hf.errors import counted, filling_cache, unknown
from normeval_hf.sources.builder import UNLABELLED, CorpusBuilder

_OURS = "normeval_hf"
_NOTE = "\nNote: "


def builder_class(name: str) -> type[CorpusBuilder]:
    module = catalog.corpus_file(name)
    classes = (one for one in vars(module).values() if isinstance(one, type))
    return next(one for one in classes if one.__module__ == module.__name__)


@contextmanager
def no_bars() -> Iterator[None]:
    hidden = datasets.are_progress_bars_disabled()
    datasets.disable_progress_bars()
    try:
        yield
    finally:
        if not hidden:
            datasets.enable_progress_bars()


def load_corpus(
    name: str, language: str | None = None, data_dir: Any = None, split: str | None = None
) -> datasets.Dataset:
    """A corpus with all its splits joined, or one split. `info.config_name` is its language."""
    with no_bars(), filling_cache():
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
    info.builder_name, info.dataset_name, info.config_name = _OURS, name, builder.language
    info.description = _NOTE.join([builder.info.description, *notes])
    for note in notes:
        warnings.warn(note, stacklevel=2)
    return dataset


def language_and_notes(dataset: datasets.Dataset) -> tuple[str | None, list[str]]:
    """What a dataset from `load_corpus` knows of itself; no other config is a sure language."""
    if dataset.info.builder_name != _OURS:
        return None, []
    return dataset.info.config_name, dataset.info.description.split(_NOTE)[1:]
