"""`datasets` objects, saved dataset folders and datasets on the Hub."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa

from normeval_hf.core.errors import InputError, cause, check_cache, unknown


@contextmanager
def quiet_datasets() -> Iterator[Any]:
    """The library, which is slow to import, without its progress bars."""
    import datasets

    hidden = datasets.are_progress_bars_disabled()
    datasets.disable_progress_bars()
    try:
        yield datasets
    finally:
        if not hidden:
            datasets.enable_progress_bars()


def _is_saved(folder: Path) -> bool:
    return any((folder / file).is_file() for file in ("state.json", "dataset_dict.json"))


def is_dataset(folder: Path) -> bool:
    """Saved by `datasets`, or with a card that says which files make which configuration."""
    card = folder / "README.md"
    return _is_saved(folder) or (card.is_file() and b"\nconfigs:" in card.read_bytes())


def load_stored(name: str, config: str | None, split: str | None) -> Any:
    try:
        with quiet_datasets() as datasets:
            if _is_saved(Path(name)):
                return datasets.load_from_disk(name)
            return datasets.load_dataset(name, config, split=split)
    except Exception as error:
        check_cache(error)
        place = "as a dataset folder" if Path(name).is_dir() else "as a file, or from the Hub"
        raise InputError(f"Cannot load {name!r} {place}: {cause(error)}.") from error


def one_split(dataset: Any, split: str | None) -> tuple[Any, list[str]]:
    """The split that was asked for, or else the likeliest, and a notice of that choice."""
    if type(dataset).__name__.startswith("Iterable"):
        raise InputError("A streaming dataset has no length. Give Dataset.from_list(list(rows)).")
    if not isinstance(dataset, Mapping):
        return dataset, []
    chosen = split or ("train" if "train" in dataset else next(iter(dataset)))
    if chosen not in dataset:
        raise unknown("split", chosen, dataset)
    notices = []
    if split is None and len(dataset) > 1:
        notices.append(f"Read the split {chosen!r} of: {', '.join(dataset)}.")
    return dataset[chosen], notices


def table_of(dataset: Any) -> pa.Table:
    """In the dataset's own order and selection, with the names of its classes."""
    table = dataset.with_format("arrow")[:]
    return table.replace_schema_metadata(dataset.features.arrow_schema.metadata)
