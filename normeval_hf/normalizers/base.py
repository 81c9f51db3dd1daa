"""What every normalizer looks like to the rest of the package."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from importlib.util import find_spec
from itertools import chain
from typing import Any

import pyarrow as pa

from normeval_hf.errors import InputError, cause, row_at
from normeval_hf.options import Options
from normeval_hf.progress import track

Mapper = Callable[[list[str]], Iterable[Any]]  # lazy if it can be, so that an error has its place
_BLOCK = 1000


@dataclass(frozen=True)
class Normalizer:
    """Exactly one of `words`, `texts` and `ready` is set."""

    name: str
    words: Mapper | None = None
    texts: Mapper | None = None
    ready: pa.ChunkedArray | None = None
    ready_queries: pa.ChunkedArray | None = None
    version: str | None = None
    control: bool = False

    def forms_of(self, words: list[str]) -> list[str]:
        assert self.words
        blocks = (
            self._checked(self.words, block, lambda at, block=block: f"the word {block[at]!r}")  # type: ignore[misc]
            for block in (words[at : at + _BLOCK] for at in range(0, len(words), _BLOCK))
        )
        return list(chain.from_iterable(track(blocks, "normalizing", -(-len(words) // _BLOCK))))

    def run(self, texts: pa.ChunkedArray) -> pa.ChunkedArray:
        assert self.texts
        chunks = []
        for start in track(range(0, len(texts), _BLOCK), "normalizing", -(-len(texts) // _BLOCK)):
            block = texts[start : start + _BLOCK].to_pylist()
            done = self._checked(self.texts, block, lambda at, start=start: row_at(start + at))  # type: ignore[misc]
            chunks.append(pa.array(done, pa.large_string()))
        return pa.chunked_array(chunks, pa.large_string())

    def _checked(self, mapper: Mapper, items: list[str], place: Callable[[int], str]) -> list[str]:
        done: list[str] = []
        try:
            for output in mapper(items):
                if not isinstance(output, str):
                    raise InputError(f"it returned {repr(output)[:60]}, not text")
                output.encode()  # a lone surrogate fails here, where the row is known
                done.append(output)
        except (Exception, SystemExit) as error:
            raise InputError(
                f"{self.name} failed on {place(len(done))}: {cause(error)}."
            ) from error
        return done


def each(function: Callable[[str], Any]) -> Mapper:
    return lambda items: map(function, items)


@dataclass(frozen=True)
class Tool:
    """A built-in normalizer."""

    summary: str
    languages: Callable[[], Sequence[str]]
    build: Callable[[Options], Normalizer]
    modules: tuple[str, ...] = ()  # what it imports that this package does not depend on
    install: str = ""
    has_data: Callable[[], bool] = lambda: True

    def installed(self) -> bool:
        return all(find_spec(module) for module in self.modules) and self.has_data()


def versions(*packages: str) -> str:
    return "+".join(f"{package}-{version(package)}" for package in packages)
