"""Users' own code: functions, objects with `.stem`, and `python:module.function`."""

import inspect
import pkgutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from normeval_hf.core.errors import InputError, cause
from normeval_hf.core.names import fingerprint, name_of
from normeval_hf.normalizers.script import Script
from normeval_hf.normalizers.steps import TextStep, WordStep, each


def word_method(thing: Any) -> Any:
    """NLTK's stemmers have `stem`, and PyStemmer's have `stemWord`."""
    for name in ("stem", "stemWord"):
        method = getattr(thing, name, None)
        if callable(method):
            return method
    return None


def from_object(given: Any) -> WordStep | TextStep:
    """A function gets whole texts, unless its parameter is called `word` or `token`."""
    name = name_of(given)
    try:
        instance = given() if isinstance(given, type) else given
    except Exception as error:
        raise InputError(f"Give an instance of {name}, not the class: {cause(error)}.") from error
    function = word_method(instance) or instance
    if not callable(function):
        raise InputError(f"{name} is neither a function nor an object with .stem(word).")

    parameter = None
    source = name
    with suppress(TypeError, ValueError, OSError):  # compiled functions have neither of the two
        parameter = next(iter(inspect.signature(function).parameters), None)
        source = inspect.getsource(function)
    takes_words = function is not instance or parameter in ("word", "token")
    kind = WordStep if takes_words else TextStep
    return kind(each(function), fingerprint(source), foreign=True, spec=_import_spec(given))


def _import_spec(thing: Any) -> str | None:
    """The `python:` name that gives this very object again, if there is one."""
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
    """Calls a script's function with the script's modules at hand, and pickles as the script."""

    def __init__(self, script: Script) -> None:
        self._script = script
        with script.at_home():
            self.step = from_object(script.thing)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Mapper, (self._script,)

    def __call__(self, items: list[str]) -> Iterator[Any]:
        with self._script.at_home():
            yield from self.step.mapper(items)
