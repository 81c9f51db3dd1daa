"""Users' own code: functions, objects with `.stem`, and `python:module.function`."""

import inspect
import pkgutil
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from normeval_hf.core.errors import InputError
from normeval_hf.core.names import fingerprint, name_of
from normeval_hf.normalizers.code_files import module_fingerprint
from normeval_hf.normalizers.script import Script, first_parameter, instance_of
from normeval_hf.normalizers.steps import TextStep, WordStep, each


def word_method(thing: Any) -> Any:
    """NLTK's stemmers have `stem`, and PyStemmer's have `stemWord`."""
    for name in ("stem", "stemWord"):
        method = getattr(thing, name, None)
        if callable(method):
            return method
    return None


def from_object(given: Any) -> WordStep | TextStep:
    module = given.__name__ if inspect.ismodule(given) else getattr(given, "__module__", None)
    return _step(given, module_fingerprint(module or "builtins"))


def _step(given: Any, files_fingerprint: str) -> WordStep | TextStep:
    """A function gets whole texts, unless its parameter is called `word` or `token`."""
    name = name_of(given)
    instance = instance_of(given) if isinstance(given, type) else given
    function = word_method(instance) or instance
    if not callable(function):
        raise InputError(f"{name} is neither a function nor an object with .stem(word).")

    source = name
    with suppress(TypeError, ValueError, OSError):  # a compiled function has none
        source = inspect.getsource(function)
    version = fingerprint(source, files_fingerprint)
    spec = _import_spec(given)
    parameter = first_parameter(function)
    if function is not instance or parameter in ("word", "token"):
        return WordStep(each(function), version, foreign=True, spec=spec)
    is_unsure = parameter not in ("sentence", "document")
    return TextStep(each(function), version, foreign=True, spec=spec, may_be_for_words=is_unsure)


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

    def __init__(self, script: Script, pickled_version: str | None = None) -> None:
        self._script = script
        files_fingerprint = script.fingerprint()
        with script.at_home():
            self.step = _step(script.thing, files_fingerprint)
        if pickled_version not in (None, self.step.version):
            warnings.warn(
                f"The code of {name_of(script.thing)} has changed since it was pickled, so its "
                "output may differ from what was scored.",
                stacklevel=2,
            )

    def __reduce__(self) -> tuple[Any, ...]:
        """With the version of the code that runs: `Dataset.map` keys its cache by this pickle."""
        return _Mapper, (self._script, self.step.version)

    def __call__(self, items: list[str]) -> Iterator[Any]:
        with self._script.at_home():
            yield from self.step.mapper(items)
