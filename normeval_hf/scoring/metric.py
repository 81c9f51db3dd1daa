"""What a metric folder's `score.py` defines as `METRIC`, and what that returns."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, cast

from normeval_hf.core import catalog
from normeval_hf.core.significance import Effect
from normeval_hf.scoring.original import Original
from normeval_hf.scoring.pair import Pair

LISTED = 10  # entries in each of a report's lists


class Entry(NamedTuple):
    """One thing that a normalizer did. The report finds an example for the last of `words`."""

    words: list[str]
    form: str | None
    note: str
    row: int | None = None  # or the example itself


class Listing(NamedTuple):
    key: str
    title: str
    method: str
    entries: list[Entry]


class Column(NamedTuple):
    key: str
    heading: str
    format: str = ".3f"


@dataclass(frozen=True)
class Score:
    values: dict[str, float]
    details: Callable[[], dict[str, Any]] = dict
    listings: Callable[[], list[Listing]] = list
    effect: Effect | None = None  # a task's


class Metric(ABC):
    """Made once for a corpus. It raises NotApplicable there, before any normalizer runs."""

    title: ClassVar[str]
    order: ClassVar[int]  # its place in a report
    table: ClassVar[str] = "Text"  # metrics with the same table share one
    columns: tuple[Column, ...]
    needs: ClassVar[str | None] = None  # a field of the corpus: labels, lemmas or queries
    uses: ClassVar[tuple[str, ...]] = ()

    def __init__(self, original: Original) -> None:
        self.original, self.options = original, original.options
        self.settings: dict[str, object] = {}  # for the signature
        self.notices: list[str] = []
        self.set_up()

    def set_up(self) -> None:  # noqa: B027 (most metrics need none)
        """Check the corpus, and fill in the settings and notices."""

    @abstractmethod
    def score(self, pair: Pair, used: dict[str, float]) -> Score:
        """`used` has the values of the metrics in `uses`."""


class Task(Metric):
    """A downstream task. Its score has an `Effect`: both sides' paired scores, and their test."""

    precedence: ClassVar[int]  # of the tasks that ran, the highest gives the verdict


def find(name: str) -> type[Metric]:
    return cast(type[Metric], catalog.metric_file(name, "score").METRIC)


def in_order(names: list[str]) -> list[str]:
    return sorted(set(names), key=lambda name: find(name).order)
