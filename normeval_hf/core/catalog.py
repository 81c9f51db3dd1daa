"""Metrics and corpora are folders, found by name at run time."""

from functools import cache
from importlib import import_module, resources
from pathlib import Path
from types import ModuleType

from normeval_hf.core.errors import unknown


def folder(package: str) -> Path:
    return Path(str(resources.files(f"normeval_hf.{package}")))


@cache
def metric_names() -> list[str]:
    return sorted(path.parent.name for path in folder("metrics").glob("*/score.py"))


@cache
def corpus_names() -> list[str]:
    return sorted(path.parent.name for path in folder("dataset_scripts").glob("*/builder.py"))


def metric_file(name: str, file: str) -> ModuleType:
    if name not in metric_names():
        raise unknown("metric", name, metric_names())
    return import_module(f"normeval_hf.metrics.{name}.{file}")


def corpus_file(name: str) -> ModuleType:
    if name not in corpus_names():
        raise unknown("corpus", name, corpus_names())
    return import_module(f"normeval_hf.dataset_scripts.{name}.builder")
