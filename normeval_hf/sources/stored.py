"""`datasets` objects, saved dataset folders and datasets on the Hub."""

from pathlib import Path
from typing import Any

import datasets
import pyarrow as pa

from normeval_hf.errors import InputError, cause, check_cache, unknown
from normeval_hf.sources.named import no_bars


def load_stored(name: str, config: str | None, split: str | None) -> Any:
    saved = any(Path(name, file).is_file() for file in ("state.json", "dataset_dict.json"))
    try:
        with no_bars():
            if saved:
                return datasets.load_from_disk(name)
            return datasets.load_dataset(name, config, split=split)
    except Exception as error:
        check_cache(error)
        place = "as a dataset folder" if Path(name).is_dir() else "as a file, or from the Hub"
        raise InputError(f"Cannot load {name!r} {place}: {cause(error)}.") from error


def one_split(dataset: Any, split: str | None) -> tuple[datasets.Dataset, list[str]]:
    if isinstance(dataset, datasets.Dataset):
        return dataset, []
    if not isinstance(dataset, datasets.DatasetDict):
        raise InputError("A streaming dataset has no length. Give Dataset.from_list(list(rows)).")
    chosen = split or ("train" if "train" in dataset else next(iter(dataset)))
    if chosen not in dataset:
        raise unknown("split", chosen, dataset)
    said = split is None and len(dataset) > 1
    return dataset[chosen], [f"Read the split {chosen!r} of: {', '.join(dataset)}."] if said else []


def table_of(dataset: datasets.Dataset) -> pa.Table:
    """In the dataset's own order and selection, with the names of its classes."""
    table = dataset.with_format("arrow")[:]
    return table.replace_schema_metadata(dataset.features.arrow_schema.metadata)
