"""What every normalizer looks like to the rest of the package."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from importlib.util import find_spec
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
        forms: list[str] = []
        for start in _starts(len(words)):
            forms += self._apply(words[start : start + _BLOCK], start)
        return forms

    def run(self, texts: pa.ChunkedArray) -> pa.ChunkedArray:
        chunks = []
        for start in _starts(len(texts)):
            block = texts[start : start + _BLOCK].to_pylist()
            done = self._apply(block, start)
            if not start:
                self._check_reads_whole_texts(block[:100], done)
            chunks.append(pa.array(done, pa.large_string()))
        return pa.chunked_array(chunks, pa.large_string())

    def _apply(self, items: list[str], start: int) -> list[str]:
        mapper, done = self.words or self.texts, list[str]()
        assert mapper
        try:
            for output in mapper(items):
                if not isinstance(output, str):
                    raise InputError(f"it returned {repr(output)[:60]}, not text")
                output.encode()  # a lone surrogate fails here, where the row is known
                done.append(output)
        except (Exception, SystemExit) as error:
            place = f"the word {items[len(done)]!r}" if self.words else row_at(start + len(done))
            raise InputError(f"{self.name} failed on {place}: {cause(error)}.") from error
        return done

    def _check_reads_whole_texts(self, texts: list[str], outputs: list[str]) -> None:
        """A stemmer of one word, given a text, changes only its end and would look harmless."""
        rows = [
            (t.lower().split(), o.lower().split()) for t, o in zip(texts, outputs, strict=False)
        ]
        if not all(len(old) == len(new) and old[:-1] == new[:-1] for old, new in rows):
            return
        inner = list(dict.fromkeys(word for old, _ in rows for word in old[:-1]))
        try:
            alone = self._apply(inner[:100], 0)
        except InputError:
            return
        if (
            sum(form.lower().split() != [word] for word, form in zip(inner, alone, strict=False))
            >= 3
        ):
            raise InputError(
                f"{self.name} changes words that it is given alone, but not inside a text. "
                "If it is a function of one word, call its parameter `word`."
            )


def _starts(items: int) -> Iterable[int]:
    starts = range(0, items, _BLOCK)
    return track(starts, "normalizing", len(starts))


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
