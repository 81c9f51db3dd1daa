"""Users' own code: functions, objects with `.stem`, and `python:module.function`."""

import inspect
import pkgutil
import runpy
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import reduce
from pathlib import Path
from types import ModuleType
from typing import Any

from normeval_hf.errors import InputError, cause
from normeval_hf.normalizers.base import Normalizer, each


def word_method(thing: Any) -> Any:
    methods = (getattr(thing, name, None) for name in ("stem", "stemWord"))
    return next(filter(callable, methods), None)


def from_object(thing: Any) -> Normalizer:
    """A function gets whole texts, unless its parameter is called `word` or `token`."""
    name = getattr(thing, "__name__", type(thing).__name__)
    if isinstance(thing, type):
        try:
            thing = thing()
        except Exception as error:
            raise InputError(
                f"Give an instance of {name}, not the class: {cause(error)}."
            ) from error
    if method := word_method(thing):
        return Normalizer(name, words=each(method))
    if not callable(thing):
        raise InputError(f"{name} is neither a function nor an object with .stem(word).")
    with suppress(TypeError, ValueError):  # some built-in functions have no signature
        if next(iter(inspect.signature(thing).parameters), None) in ("word", "token"):
            return Normalizer(name, words=each(thing))
    return Normalizer(name, texts=each(thing))


def from_path(target: str) -> Normalizer:
    """`package.module.name`, also in the working directory, or `path/to/file.py:name`."""
    file, _, name = target.rpartition(".py:")
    home = _Home(Path(file).expanduser().parent.resolve() if file else Path.cwd())
    try:
        with home.entered():
            if file:
                script = ModuleType(Path(file).name)
                vars(script).update(runpy.run_path(str(Path(f"{file}.py").expanduser())))
                found = from_object(reduce(getattr, name.split("."), script))
            else:
                found = from_object(pkgutil.resolve_name(target))
    except (Exception, SystemExit) as error:
        raise InputError(f"python:{target} could not be loaded: {cause(error)}.") from error
    mapper = found.words or found.texts

    def at_home(items: list[str]) -> Iterator[Any]:
        assert mapper
        with home.entered():
            yield from mapper(items)

    return replace(found, words=at_home) if found.words else replace(found, texts=at_home)


class _Home:
    """A folder whose modules only its own code sees, so two versions of a stemmer stay two."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._modules: dict[str, ModuleType] = {}

    @contextmanager
    def entered(self) -> Iterator[None]:
        before = set(sys.modules)
        sys.path.insert(0, str(self._folder))
        sys.modules.update({k: module for k, module in self._modules.items() if k not in before})
        try:
            yield
        finally:
            sys.path.remove(str(self._folder))
            for name in set(sys.modules) - before:
                top = name.partition(".")[0]
                if top not in before and any(
                    (self._folder / f"{top}{end}").exists() for end in ("", ".py")
                ):
                    self._modules[name] = sys.modules.pop(name)
