"""The kinds of step. Each pickles if its function does."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import KW_ONLY, dataclass, field
from functools import partial
from typing import Any, ClassVar

import numpy as np
import pyarrow as pa

from normeval_hf.core.cache import Cache
from normeval_hf.core.errors import InputError, cause, row_at
from normeval_hf.core.progress import track

Mapper = Callable[[list[str]], Iterable[Any]]  # lazy if it can be, so that an error has its place
_BLOCK = 1000


class StepFailed(InputError):
    """Its message is a sentence that lacks only the normalizer's name."""


@dataclass(frozen=True, eq=False, repr=False)
class Step:
    reads: ClassVar = "words"
    _: KW_ONLY
    name: str = ""  # as users write it; for a function of theirs, its own
    spec: str | None = None  # what builds it again, if anything does
    words: tuple[str, ...] | None = None  # the list, or the table, that is saved with it
    forms: tuple[tuple[str, str], ...] | None = None
    foreign: bool = False  # users' code, which may read things that no fingerprint can see
    notices: tuple[str, ...] = ()

    @property
    def version(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return repr(self.name)


@dataclass(frozen=True, eq=False, repr=False)
class MappingStep(Step):
    mapper: Mapper
    fingerprint: str
    slow: bool = False  # worth the cache

    @property
    def version(self) -> str:
        return self.fingerprint

    def _blocks(
        self, items: list[str] | pa.ChunkedArray, place: Callable[[int], str], cache: Any
    ) -> Iterator[tuple[list[str], list[str]]]:
        stored = Cache(self.slow and cache, "step", self.fingerprint)
        starts = range(0, len(items), _BLOCK)
        for start in track(starts, "normalizing", len(starts)):
            block = items[start : start + _BLOCK]
            block = block if isinstance(block, list) else block.to_pylist()
            key = json.dumps(block) if self.slow else ""
            if found := stored.read([key]):
                yield block, json.loads(found[key])
                continue
            done = _outputs(self.mapper, block, start, place)
            if self.slow:
                stored.write({key: json.dumps(done, ensure_ascii=False).encode()})
            yield block, done


class WordStep(MappingStep):
    """Gives each distinct word a form."""

    def forms_of(self, words: list[str], cache: Any) -> list[str]:
        blocks = self._blocks(words, lambda at: f"the word {words[at]!r}", cache)
        return [form for _, forms in blocks for form in forms]


class TextStep(MappingStep):
    """Rewrites each text."""

    reads: ClassVar = "texts"

    def run(self, texts: pa.ChunkedArray, cache: Any, rows: np.ndarray | None) -> pa.ChunkedArray:
        """`rows` has each text's row in its file, where that is not its index."""

        def place(index: int) -> str:
            return row_at(index if rows is None else int(rows[index]))

        chunks: list[pa.Array] = []
        for block, done in self._blocks(texts, place, cache):
            if self.foreign and not chunks:
                self._check_reads_whole_texts(block[:100], done[:100])
            chunks.append(pa.array(done, pa.large_string()))
        return pa.chunked_array(chunks, pa.large_string())

    def _check_reads_whole_texts(self, texts: list[str], outputs: list[str]) -> None:
        """A stemmer of one word, given a text, changes only its end and would look harmless."""
        before, after = ([text.lower().split() for text in side] for side in (texts, outputs))
        if [words[:-1] for words in before] != [words[:-1] for words in after]:
            return
        inner = list(dict.fromkeys(word for words in before for word in words[:-1]))[:100]
        try:
            alone = _outputs(self.mapper, inner, 0, row_at)
        except StepFailed:
            return
        changed = [w for w, form in zip(inner, alone, strict=True) if form.lower().split() != [w]]
        if len(changed) >= 3:
            raise StepFailed(
                "changes words that it is given alone, but not inside a text. "
                "If it is a function of one word, call its parameter `word`."
            )


@dataclass(frozen=True, eq=False, repr=False)
class CleanStep(Step):
    """Rewrites any piece of text, and looks past no space."""

    clean: Callable[[str], str]


@dataclass(frozen=True, eq=False, repr=False)
class ReadyStep(Step):
    """Texts that were normalized elsewhere, so it fits only the corpus that they came from."""

    reads: ClassVar = "ready"
    texts: pa.ChunkedArray
    queries: pa.ChunkedArray | None = None
    foreign: bool = field(default=True, kw_only=True)


def each(function: Callable[[str], Any]) -> Mapper:
    return partial(map, function)


def _outputs(
    mapper: Mapper, items: list[str], start: int, place: Callable[[int], str]
) -> list[str]:
    done: list[str] = []
    try:
        for output in mapper(items):
            if not isinstance(output, str):
                raise InputError(f"it returned {repr(output)[:60]}, not text")
            output.encode()  # a lone surrogate fails here, where the row is known
            done.append(output)
    except (Exception, SystemExit) as error:
        raise StepFailed(f"failed on {place(start + len(done))}: {cause(error)}.") from error
    return done
