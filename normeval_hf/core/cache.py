"""Costly results on disk, keyed by content. Whatever goes wrong here only makes a run slower."""

import os
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import diskcache
import xxhash

from normeval_hf.core import catalog

MAX_BYTES = 2_000_000_000
_CHECKSUM_BYTES = 8
_FILES = "cache.db*"  # all that it writes, and all that `clear` removes


def folder_of(option: Any) -> Path:
    if isinstance(option, str | os.PathLike):
        return Path(option).expanduser()
    from huggingface_hub.constants import HF_HOME

    return Path(os.environ.get("NORMEVAL_HF_CACHE") or Path(HF_HOME, "normeval_hf")).expanduser()


def size(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.glob(_FILES))


def clear(folder: Path) -> None:
    for file in folder.glob(_FILES):
        file.unlink(missing_ok=True)


class _BytesOnly(diskcache.Disk):
    """The library would unpickle, or open, whatever a row of its database asks for."""

    def store(self, value: bytes, read: bool, key: Any = None) -> tuple[Any, ...]:
        return 0, diskcache.core.MODE_RAW, None, value

    def fetch(self, mode: int, filename: Any, value: Any, read: bool) -> bytes:
        return value if isinstance(value, bytes) else b""

    def remove(self, file_path: str) -> None:
        """No value is in a file."""


@cache
def _code_digest() -> bytes:
    """Two installs from git can differ under one version number."""
    folders = Path(__file__).parents[1], catalog.folder("metrics")
    files = (file for folder in folders for file in sorted(folder.rglob("*.py")))
    return xxhash.xxh3_128_digest(b"".join(map(Path.read_bytes, files)))


def _checksum(name: bytes, value: bytes) -> bytes:
    return xxhash.xxh3_64_digest(name + value)


class Cache:
    def __init__(self, option: Any, *scope: object, packages: Sequence[str] = ()) -> None:
        """`scope` and the versions of `packages` are all that a result depends on but its key."""
        self._folder: Path | None = None  # None while the cache is off
        self._scope = b""
        if option:
            self._folder = folder_of(option)
            facts = ascii([*scope, *map(version, packages)]).encode()
            self._scope = xxhash.xxh3_128_digest(_code_digest() + facts)

    def read(self, keys: Sequence[str]) -> dict[str, bytes]:
        """The values that are stored and intact."""
        found = {}
        with self._opened() as disk:
            if disk is None:
                return {}
            for key in keys:
                name = self._name(key)
                with suppress(diskcache.Timeout):
                    entry = disk.get(name, b"")
                    value = entry[_CHECKSUM_BYTES:]
                    if entry[:_CHECKSUM_BYTES] == _checksum(name, value):
                        found[key] = value
        return found

    def write(self, values: dict[str, bytes]) -> None:
        with self._opened() as disk, suppress(diskcache.Timeout):
            if disk is None:
                return
            with disk.transact():
                for key, value in values.items():
                    name = self._name(key)
                    disk.set(name, _checksum(name, value) + value)
            disk.cull()

    def through(self, keys: list[str], make: Callable[[list[str]], list[bytes]]) -> list[bytes]:
        """A value for each key. `make` is asked only for those that are not stored."""
        found = self.read(keys)
        missing = [key for key in dict.fromkeys(keys) if key not in found]
        if missing:
            made = dict(zip(missing, make(missing), strict=True))
            self.write(made)
            found |= made
        return [found[key] for key in keys]

    def _name(self, key: str) -> bytes:
        return xxhash.xxh3_128_digest(self._scope + key.encode())

    @contextmanager
    def _opened(self) -> Iterator[Any]:
        """For one use, as a connection must not cross a thread or a fork."""
        disk = None
        with self._forgiven():
            if self._folder:
                self._folder.mkdir(0o700, parents=True, exist_ok=True)  # it holds users' text
                disk = diskcache.Cache(
                    self._folder, timeout=5, disk=_BytesOnly, size_limit=MAX_BYTES, cull_limit=0
                )
        with self._forgiven():
            try:
                yield disk
            finally:
                if disk is not None:
                    disk.close()

    @contextmanager
    def _forgiven(self) -> Iterator[None]:
        """A damaged database is cleared. Any other error turns this cache off."""
        try:
            yield
        except Exception as error:
            if self._folder and type(error) is sqlite3.DatabaseError:
                with suppress(OSError):
                    clear(self._folder)
            else:
                self._folder = None
