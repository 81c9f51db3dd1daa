"""What a metric folder's `score.py` defines as `METRIC`, and what that returns."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple, cast

from normeval_hf.core import catalog
from normeval_hf.core.significance import Effect
from normeval_hf.scoring.original import Original
from normeval_hf.scoring.pair import Pair

ENCODER_OPTIONS = ("encoder", "device", "precision", "batch_size", "scheduler")
LISTED = 10  # entries in each of a report's lists


class Entry(NamedTuple):
    """One thing that a normalizer did. The report finds an example for the last of `words`."""

    words: list[str]
    form: str | None
    note: str
    row: int | None = None  # or the example itself
    query: tuple[str, str] | None = None  # or a query, before and after; `row` is then its number


class Listing(NamedTuple):
    key: str
    title: str
    method: str
    entries: list[Entry]


class Column(NamedTuple):
    key: str
    heading: str
    format: str = ".3f"
    better: int = 0  # 1 if higher is, -1 if lower is


@dataclass(frozen=True)
class Score:
    values: dict[str, float]
    details: Callable[[], dict[str, Any]] = dict
    listings: Callable[[], list[Listing]] = list
    effects: dict[str, Effect] = field(default_factory=dict)  # by their keys among the values
    curve: dict[int, Effect] = field(default_factory=dict)  # by the number of training rows


class Metric(ABC):
    """Made once for a corpus. It raises NotApplicable there, before any normalizer runs."""

    title: ClassVar[str]
    order: ClassVar[int]  # its place in a report
    table: ClassVar[str] = "Text"  # metrics with the same table share one
    columns: tuple[Column, ...]
    intervals: tuple[Column, ...] = ()  # those to show again, with their intervals
    glossary: ClassVar[dict[str, str]] = {}  # what each heading means, and which way is better
    needs: ClassVar[str | None] = None  # a field of the corpus: labels, lemmas or queries
    asked_by: ClassVar[str | None] = None  # an option, without which no one misses it
    uses: ClassVar[tuple[str, ...]] = ()
    takes: ClassVar[tuple[str, ...]] = ()  # the options that it can use
    compared: ClassVar[tuple[str, ...]] = ()  # its effects that get a pairwise table
    cost: float = 1  # its rough share of a run's time

    def __init__(self, original: Original) -> None:
        self.original, self.options = original, original.options
        self.settings: dict[str, object] = {}  # for the signature
        self.notices: list[str] = []
        self.idle: dict[str, str] = {}  # options that it takes but does not use here, and why
        self.set_up()

    def set_up(self) -> None:  # noqa: B027 (most metrics need none)
        """Check the corpus, and fill in the settings and notices."""

    @abstractmethod
    def score(self, pair: Pair, used: dict[str, float]) -> Score:
        """`used` has the values of the metrics in `uses`."""


class Task(Metric):
    """A downstream task. Its score has an `Effect` under its own name, which gives the verdict."""

    precedence: int  # of the tasks that ran, the highest decides
    subject: str  # the model for which its advice holds
    size: tuple[int, str]  # how much evidence there is, and of what: rows or queries


def find(name: str) -> type[Metric]:
    return cast(type[Metric], catalog.metric_file(name, "score").METRIC)


def in_order(names: list[str]) -> list[str]:
    return sorted(set(names), key=lambda name: find(name).order)
