"""Users' own code: functions, objects with `.stem`, and `python:module.function`."""

import pkgutil
import runpy
import sys
from functools import reduce
from pathlib import Path
from typing import Any

from normeval_hf.errors import InputError, cause
from normeval_hf.normalizers.base import Normalizer, each


def from_object(thing: Any) -> Normalizer:
    """A function gets whole texts. A `.stem` method gets each distinct word once."""
    if isinstance(thing, type):
        thing = thing()
    name = getattr(thing, "__name__", type(thing).__name__)
    if callable(getattr(thing, "stem", None)):
        return Normalizer(name, words=each(thing.stem))
    if not callable(thing):
        raise InputError(f"{name} is neither a function nor an object with .stem(word).")
    return Normalizer(name, texts=each(thing))


def from_path(target: str) -> Normalizer:
    """`package.module.name`, also in the working directory, or `path/to/file.py:name`."""
    file, _, name = target.rpartition(".py:")
    folder = str(Path(file).parent.resolve() if file else Path.cwd())
    sys.path.insert(0, folder)
    try:
        if file:
            first, *rest = name.split(".")
            return from_object(reduce(getattr, rest, runpy.run_path(f"{file}.py")[first]))
        return from_object(pkgutil.resolve_name(target))
    except (Exception, SystemExit) as error:
        raise InputError(f"python:{target} could not be loaded: {cause(error)}.") from error
    finally:
        sys.path.remove(folder)
