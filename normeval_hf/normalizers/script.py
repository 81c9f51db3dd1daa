"""Importing users' code by its name or path, apart from the modules of their other code."""

import importlib
import inspect
import runpy
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

from normeval_hf.core.errors import InputError, cause
from normeval_hf.normalizers.code_files import file_fingerprint, module_fingerprint


class Script:
    """`package.module.name`, also in the working directory, or `path/to/file.py:name`.

    A colon can end the module's name, and the name can be `Class.method`.
    Only its own code sees the modules of its folder, so two versions of a stemmer stay two.
    """

    def __init__(self, target: str, start: Path) -> None:
        self._target = target
        self._start = start
        self._modules: dict[str, ModuleType] = {}
        file, _, name = target.rpartition(".py:")
        path = start / Path(f"{file}.py").expanduser()
        self._folder = path.parent.resolve()
        self._file = path if file else None
        importlib.invalidate_caches()  # the file may be newer than Python's list of its folder
        try:
            with self.at_home():
                if file:
                    script = SimpleNamespace(**runpy.run_path(str(path)))
                    self.thing: Any = _look_up(script, name.split("."))
                else:
                    self.thing = _imported(target)
        except (Exception, SystemExit) as error:
            raise InputError(f"python:{target} could not be loaded: {cause(error)}.") from error

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle cannot find what a script defines, so the script is loaded again."""
        return Script, (self._target, self._start)

    def fingerprint(self) -> str:
        """Of its file and of the helper modules that the file imports."""
        with self.at_home():
            if self._file:
                return file_fingerprint(self._file)
            return module_fingerprint(self._target.replace(":", "."))

    @contextmanager
    def at_home(self) -> Iterator[None]:
        """Inside, the modules of its folder can be imported. Afterwards they are put away."""
        loaded_before = set(sys.modules)
        sys.path.insert(0, str(self._folder))
        for name, module in self._modules.items():
            sys.modules.setdefault(name, module)
        try:
            yield
        finally:
            sys.path.remove(str(self._folder))
            for name in set(sys.modules) - loaded_before:
                package = name.partition(".")[0]
                if package not in loaded_before and self._is_in_folder(package):
                    self._modules[name] = sys.modules.pop(name)

    def _is_in_folder(self, package: str) -> bool:
        return (self._folder / package).exists() or (self._folder / f"{package}.py").exists()


def _imported(target: str) -> Any:
    module_name, colon, name = target.partition(":")
    if colon:
        return _look_up(importlib.import_module(module_name), name.split(".") if name else [])
    package, *names = target.split(".")
    module = importlib.import_module(package)
    # The last name is left to `_look_up`: a package's function can hide its module of that name.
    while len(names) > 1 and _has_submodule(module, names[0]):
        module = importlib.import_module(f"{module.__name__}.{names.pop(0)}")
    return _look_up(module, names)


def _has_submodule(owner: Any, name: str) -> bool:
    is_package = isinstance(owner, ModuleType) and hasattr(owner, "__path__")
    return is_package and find_spec(f"{owner.__name__}.{name}") is not None


def _look_up(owner: Any, names: list[str]) -> Any:
    """As `from owner import name` does: an attribute comes before a submodule."""
    for name in names:
        if not hasattr(owner, name) and _has_submodule(owner, name):
            owner = importlib.import_module(f"{owner.__name__}.{name}")
        elif _needs_instance(owner, name):
            owner = getattr(instance_of(owner), name)
        else:
            owner = getattr(owner, name)
    return owner


def _needs_instance(owner: Any, name: str) -> bool:
    """Whether it is a method of a class. For a method of `str`, the text is the instance."""
    if not isinstance(owner, type) or owner is str:
        return False
    return first_parameter(getattr(owner, name)) == "self"


def instance_of(kind: type) -> Any:
    try:
        return kind()
    except Exception as error:
        raise InputError(
            f"Give an instance of {kind.__name__}, not the class: {cause(error)}."
        ) from error


def first_parameter(function: Any) -> str | None:
    try:
        return next(iter(inspect.signature(function).parameters), None)
    except TypeError, ValueError:  # a compiled function may have no signature
        return None


def users_code(given: Any) -> Any:
    """What `python:module.name` names; anything else as it is."""
    if isinstance(given, str) and given.startswith("python:"):
        return Script(given.removeprefix("python:"), Path.cwd()).thing
    return given
