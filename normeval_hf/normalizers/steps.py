"""The kinds of step. Each pickles if its function does."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import KW_ONLY, dataclass, field
from functools import partial
from typing import Any, ClassVar
from weakref import WeakSet

import numpy as np
import pyarrow as pa

from normeval_hf.core.cache import Cache
from normeval_hf.core.errors import DeviceFailed, InputError, cause, row_at
from normeval_hf.core.progress import track
from normeval_hf.normalizers.training import Training
from normeval_hf.normalizers.word_functions import examine, has_several_words

Mapper = Callable[[list[str]], Iterable[Any]]  # lazy if it can be, so that an error has its place
Place = Callable[[int], str]  # words for where an item stands, for an error
_BLOCK = 1000
_PROBED = 200  # texts that show whether a function reads whole texts
# The steps that have shown it. A step cannot hold this itself, as its pickle must not change.
_known_to_read_texts: WeakSet[TextStep] = WeakSet()


class StepFailed(InputError):
    """Its message is a sentence that lacks only the normalizer's name."""


@dataclass(frozen=True, eq=False, repr=False)
class Step:
    reads: ClassVar[str] = "words"
    needs_context: ClassVar[bool] = False  # whether it must be given whole texts
    learns: ClassVar[bool] = False
    _: KW_ONLY
    name: str = ""  # as users write it; for a function of theirs, the function's name
    spec: str | None = None  # what builds it again, if anything does
    words: tuple[str, ...] | None = None  # the list, or the table, that is saved with it
    forms: tuple[tuple[str, str], ...] | None = None
    foreign: bool = False  # users' code, which may read things that no fingerprint can see
    notices: tuple[str, ...] = ()
    device: str | None = None  # where its pretrained model runs

    @property
    def version(self) -> str:
        return self.name

    @property
    def by_word(self) -> bool:
        """Whether it takes one word at a time, and leaves alone what stands between words."""
        return False

    @property
    def is_fitted(self) -> bool:
        return True

    def fit(self, training: Training) -> Step:
        """A step that `learns` gives a fitted copy of itself. Steps never change."""
        return self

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
        self, items: list[str] | pa.ChunkedArray, place: Place, cache: Any
    ) -> Iterator[tuple[list[str], list[str]]]:
        """Each block of the items, with its outputs."""
        stored = Cache(self.slow and cache, "step", self.fingerprint, self.device)
        starts = range(0, len(items), _BLOCK)
        for start in track(starts, "normalizing", len(starts)):
            block = items[start : start + _BLOCK]
            if not isinstance(block, list):
                block = block.to_pylist()
            if not self.slow:
                yield block, _outputs(self.mapper, block, start, place)
                continue
            key = json.dumps(block)
            if found := stored.read([key]):
                outputs = json.loads(found[key])
            else:
                outputs = _outputs(self.mapper, block, start, place)
                stored.write({key: json.dumps(outputs, ensure_ascii=False).encode()})
            yield block, outputs


class WordStep(MappingStep):
    """Gives each distinct word a form."""

    @property
    def by_word(self) -> bool:
        return True

    def forms_of(self, words: list[str], cache: Any) -> list[str]:
        blocks = self._blocks(words, lambda index: f"the word {words[index]!r}", cache)
        return [form for _, forms in blocks for form in forms]


@dataclass(frozen=True, eq=False, repr=False)
class TextStep(MappingStep):
    """Rewrites each text."""

    reads: ClassVar[str] = "texts"
    needs_context: ClassVar[bool] = True
    may_be_for_words: bool = field(default=False, kw_only=True)  # and so it is checked

    def run(self, texts: pa.ChunkedArray, cache: Any, rows: np.ndarray | None) -> pa.ChunkedArray:
        """`rows` has each text's row in its file, where that is not its index."""

        def place(index: int) -> str:
            return row_at(index if rows is None else int(rows[index]))

        chunks: list[pa.Array] = []
        must_check = self.may_be_for_words and self not in _known_to_read_texts
        probed: dict[str, str] = {}  # texts of several words, with their outputs
        for block, outputs in self._blocks(texts, place, cache):
            chunks.append(pa.array(outputs, pa.large_string()))
            if must_check and len(probed) < _PROBED:
                for text, output in zip(block, outputs, strict=True):
                    if len(probed) < _PROBED and has_several_words(text):
                        probed[text] = output
        if probed:
            self._check_reads_whole_texts(probed)
        return pa.chunked_array(chunks, pa.large_string())

    def _check_reads_whole_texts(self, probed: dict[str, str]) -> None:
        function = partial(_outputs, self.mapper, start=0, place=row_at)
        try:
            evidence = examine(function, list(probed), list(probed.values()))
        except StepFailed:  # it takes only real texts, so it is no function of one word
            return
        if evidence.reads_texts:
            _known_to_read_texts.add(self)
        elif evidence.example:
            word, form = evidence.example
            raise StepFailed(
                f"changes {word!r} to {form!r} alone or at the end of a text, but changes no word "
                "in the middle of a text. If it is a function of one word, call its parameter "
                "`word`. If it is meant for whole texts, call its parameter `document`."
            )


@dataclass(frozen=True, eq=False, repr=False)
class CleanStep(Step):
    """Rewrites any piece of text, and looks past no space."""

    clean: Callable[[str], str]

    def cleaned(self, texts: list[str]) -> list[str]:
        return list(map(self.clean, texts))


@dataclass(frozen=True, eq=False, repr=False)
class ReadyStep(Step):
    """Texts that were normalized elsewhere, so it fits only the corpus that they came from."""

    reads: ClassVar[str] = "ready"
    needs_context: ClassVar[bool] = True
    texts: pa.ChunkedArray
    queries: pa.ChunkedArray | None = None
    foreign: bool = field(default=True, kw_only=True)


def each(function: Callable[[str], Any]) -> Mapper:
    return partial(map, function)


def _outputs(mapper: Mapper, items: list[str], start: int, place: Place) -> list[str]:
    outputs: list[str] = []
    try:
        for output in mapper(items):
            if not isinstance(output, str):
                raise InputError(f"it returned {repr(output)[:60]}, not text")
            output.encode()  # a lone surrogate fails here, where the row is known
            outputs.append(output)
    except DeviceFailed:
        raise
    except (Exception, SystemExit) as error:
        raise StepFailed(f"failed on {place(start + len(outputs))}: {cause(error)}.") from error
    return outputs
