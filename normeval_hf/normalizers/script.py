"""Importing users' code by its name or path, apart from the modules of their other code."""

import pkgutil
import runpy
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from operator import attrgetter
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

from normeval_hf.core.errors import InputError, cause


class Script:
    """`package.module.name`, also in the working directory, or `path/to/file.py:name`.

    Only its own code sees the modules of its folder, so two versions of a stemmer stay two.
    """

    def __init__(self, target: str, start: Path) -> None:
        self._target = target
        self._start = start
        self._modules: dict[str, ModuleType] = {}
        file, _, name = target.rpartition(".py:")
        path = start / Path(f"{file}.py").expanduser()
        self._folder = path.parent.resolve()
        try:
            with self.at_home():
                if file:
                    script = SimpleNamespace(**runpy.run_path(str(path)))
                    self.thing: Any = attrgetter(name)(script)
                else:
                    self.thing = pkgutil.resolve_name(target)
        except (Exception, SystemExit) as error:
            raise InputError(f"python:{target} could not be loaded: {cause(error)}.") from error

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle cannot find what a script defines, so the script is loaded again."""
        return Script, (self._target, self._start)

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
