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
from types import ModuleType, SimpleNamespace
from typing import Any

from normeval_hf.core.errors import InputError, cause
from normeval_hf.core.names import fingerprint, name_of
from normeval_hf.normalizers.steps import TextStep, WordStep, each


def word_method(thing: Any) -> Any:
    methods = (getattr(thing, name, None) for name in ("stem", "stemWord"))
    return next(filter(callable, methods), None)


def from_object(thing: Any) -> WordStep | TextStep:
    """A function gets whole texts, unless its parameter is called `word` or `token`."""
    given, name = thing, name_of(thing)
    try:
        thing = thing() if isinstance(thing, type) else thing
    except Exception as error:
        raise InputError(f"Give an instance of {name}, not the class: {cause(error)}.") from error
    function = word_method(thing) or thing
    if not callable(function):
        raise InputError(f"{name} is neither a function nor an object with .stem(word).")
    by_word, source = function is not thing, name
    with suppress(TypeError, ValueError, OSError):  # compiled functions have neither of the two
        by_word |= next(iter(inspect.signature(function).parameters), None) in ("word", "token")
        source = inspect.getsource(function)
    kind = WordStep if by_word else TextStep
    return kind(each(function), fingerprint(source), foreign=True, spec=_importable(given))


def _importable(thing: Any) -> str | None:
    module = getattr(thing, "__module__", None) or "builtins"
    name = f"{module}.{getattr(thing, '__qualname__', '')}"
    with suppress(Exception):
        if module != "__main__" and pkgutil.resolve_name(name) is thing:
            return f"python:{name}"
    return None


def from_path(target: str) -> WordStep | TextStep:
    mapper = _Mapper(Script(target, Path.cwd()))
    return replace(mapper.step, mapper=mapper)


class _Mapper:
    def __init__(self, script: "Script") -> None:
        self._script = script
        with script.at_home():
            self.step = from_object(script.thing)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Mapper, (self._script,)

    def __call__(self, items: list[str]) -> Iterator[Any]:
        with self._script.at_home():
            yield from self.step.mapper(items)


class Script:
    """`package.module.name`, also in the working directory, or `path/to/file.py:name`.

    Only its own code sees the modules of its folder, so two versions of a stemmer stay two.
    """

    def __init__(self, target: str, start: Path) -> None:
        self._given, self._modules = (target, start), dict[str, ModuleType]()
        file, _, name = target.rpartition(".py:")
        path = start / Path(f"{file}.py").expanduser()
        self._folder = path.parent.resolve()
        try:
            with self.at_home():
                if file:
                    script = SimpleNamespace(**runpy.run_path(str(path)))
                    self.thing: Any = reduce(getattr, name.split("."), script)
                else:
                    self.thing = pkgutil.resolve_name(target)
        except (Exception, SystemExit) as error:
            raise InputError(f"python:{target} could not be loaded: {cause(error)}.") from error

    def __reduce__(self) -> tuple[Any, ...]:
        return Script, self._given

    @contextmanager
    def at_home(self) -> Iterator[None]:
        before = set(sys.modules)
        sys.path.insert(0, str(self._folder))
        sys.modules.update({k: module for k, module in self._modules.items() if k not in before})
        try:
            yield
        finally:
            sys.path.remove(str(self._folder))
            for name in set(sys.modules) - before:
                top = self._folder / name.partition(".")[0]
                if top.name not in before and (top.exists() or top.with_suffix(".py").exists()):
                    self._modules[name] = sys.modules.pop(name)
