"""The three kinds of step. Each pickles if its function does."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

import pyarrow as pa

from normeval_hf.core.errors import InputError, cause, row_at
from normeval_hf.core.progress import track

Mapper = Callable[[list[str]], Iterable[Any]]  # lazy if it can be, so that an error has its place
_BLOCK = 1000


class StepFailed(InputError):
    """Its message is a sentence that lacks only the normalizer's name."""


@dataclass(frozen=True)
class WordStep:
    """Gives each distinct word a form."""

    reads: ClassVar = "words"
    mapper: Mapper
    fingerprint: str
    foreign: bool = False  # users' code, which may read things that no fingerprint can see
    notices: tuple[str, ...] = ()

    def forms_of(self, words: list[str]) -> list[str]:
        forms: list[str] = []

        def place(at: int) -> str:
            return f"the word {words[len(forms) + at]!r}"

        for start in _starts(len(words)):
            forms += _outputs(self.mapper, words[start : start + _BLOCK], place)
        return forms


@dataclass(frozen=True)
class TextStep:
    """Rewrites each text."""

    reads: ClassVar = "texts"
    mapper: Mapper
    fingerprint: str
    foreign: bool = False

    def run(self, texts: pa.ChunkedArray) -> pa.ChunkedArray:
        chunks: list[pa.Array] = []
        for start in _starts(len(texts)):
            block = texts[start : start + _BLOCK].to_pylist()
            done = _outputs(self.mapper, block, lambda at: row_at(len(chunks) * _BLOCK + at))
            if self.foreign and not start:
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
            alone = _outputs(self.mapper, inner, row_at)
        except StepFailed:
            return
        changed = [w for w, form in zip(inner, alone, strict=True) if form.lower().split() != [w]]
        if len(changed) >= 3:
            raise StepFailed(
                "changes words that it is given alone, but not inside a text. "
                "If it is a function of one word, call its parameter `word`."
            )


@dataclass(frozen=True)
class ReadyStep:
    """Texts that were normalized elsewhere, so it fits only the corpus that they came from."""

    reads: ClassVar = "ready"
    foreign: ClassVar = True
    texts: pa.ChunkedArray
    queries: pa.ChunkedArray | None = None
    fingerprint: str = ""


Step = WordStep | TextStep | ReadyStep


def each(function: Callable[[str], Any]) -> Mapper:
    return partial(map, function)


def _starts(items: int) -> Iterator[int]:
    starts = range(0, items, _BLOCK)
    return track(starts, "normalizing", len(starts))


def _outputs(mapper: Mapper, items: list[str], place: Callable[[int], str]) -> list[str]:
    done: list[str] = []
    try:
        for output in mapper(items):
            if not isinstance(output, str):
                raise InputError(f"it returned {repr(output)[:60]}, not text")
            output.encode()  # a lone surrogate fails here, where the row is known
            done.append(output)
    except (Exception, SystemExit) as error:
        raise StepFailed(f"failed on {place(len(done))}: {cause(error)}.") from error
    return done
