"""The files that hold users' code, so that an edit to any of them changes a fingerprint.

Imports are read from the source, not from what has run: a function may import a helper only when
it is called, and the helper may have been imported before.
"""

import ast
import sysconfig
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

import xxhash

from normeval_hf.core.names import fingerprint


def module_fingerprint(name: str) -> str:
    """Of the module that a dotted name leads to, with its helpers."""
    files = list(_module_files(name))
    if files and _is_installed(files[0]):
        # Reading a library whole is much faster than following its imports.
        if files[0].name == "__init__.py":
            return _of_content(files[0].parent.rglob("*.py"))
        return _of_content(files)
    return _of_content(_with_helpers(files))


def file_fingerprint(file: Path) -> str:
    """Of a script, with its helpers."""
    return _of_content(_with_helpers([file]))


def _of_content(files: Iterable[Path]) -> str:
    """Without paths and line endings, which change when the code moves to another machine."""
    contents = (file.read_bytes().replace(b"\r\n", b"\n") for file in files)
    return fingerprint(sorted(xxhash.xxh3_64_hexdigest(content) for content in contents))


def _with_helpers(files: list[Path]) -> set[Path]:
    """A helper is a module that they import, directly or not, and that is no installed library."""
    found: set[Path] = set()
    waiting = list(files)
    while waiting:
        file = waiting.pop().resolve()
        if file not in found and not _is_installed(file):
            found.add(file)
            waiting += _imported_by(file)
    return found


def _imported_by(file: Path) -> set[Path]:
    files: set[Path] = set()
    for level, name in _imports(file.read_bytes()):
        if level == 0:
            files.update(_module_files(name))
        elif level <= len(file.parents):
            files.update(_files_below([file.parents[level - 1]], name.split(".")))
    return files


@lru_cache(maxsize=1000)
def _imports(source: bytes) -> frozenset[tuple[int, str]]:
    """Each dotted name that may be a module, after the number of its leading dots."""
    try:
        tree = ast.parse(source)
    except SyntaxError, ValueError:  # a compiled module, or a broken one that is never imported
        return frozenset()
    imports = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imports |= {(0, alias.name) for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            prefix = f"{node.module}." if node.module else ""
            imports |= {(node.level, prefix + alias.name) for alias in node.names}
    return frozenset(imports)


def _module_files(name: str) -> Iterator[Path]:
    """For a.b.c, the files of a, a.b and a.b.c, as far as those are modules. None is run."""
    package, *parts = name.split(".")
    if package in ("__main__", "normeval_hf"):
        return
    try:
        spec = find_spec(package)
    except ImportError, ValueError:  # a module that was made without a file
        return
    if spec is None:
        return
    if spec.has_location and Path(str(spec.origin)).is_file():
        yield Path(str(spec.origin))
    yield from _files_below(list(map(Path, spec.submodule_search_locations or ())), parts)


def _files_below(folders: list[Path], parts: list[str]) -> Iterator[Path]:
    for part in parts:
        for folder in folders:
            yield from filter(Path.is_file, [folder / part / "__init__.py", folder / f"{part}.py"])
        folders = [folder / part for folder in folders]


def _is_installed(file: Path) -> bool:
    if "site-packages" in file.parts or "dist-packages" in file.parts:
        return True
    if any(path.name in _installed_in(path.parent) for path in (file, *file.parents)):
        return True
    return file.resolve().is_relative_to(Path(sysconfig.get_path("stdlib")).resolve())


@cache
def _installed_in(folder: Path) -> frozenset[str]:
    """The names that `pip install --target` put there. Users' own code can lie beside them."""
    names = set()
    for record in folder.glob("*.dist-info/RECORD"):
        for line in record.read_text("utf-8").splitlines():
            path = line.partition(",")[0]
            names.add(path.partition("/")[0])
    return frozenset(names)
