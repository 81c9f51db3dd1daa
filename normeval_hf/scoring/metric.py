"""What a metric folder's `score.py` defines as `METRIC`, and what that returns."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, NamedTuple, cast

from normeval_hf.core import catalog
from normeval_hf.core.effects import Effect
from normeval_hf.core.records import Record
from normeval_hf.core.values import Value
from normeval_hf.scoring.original import Original
from normeval_hf.scoring.pair import Pair

ENCODER_OPTIONS = ("encoder", "device", "precision", "batch_size", "scheduler")
LISTED = 10  # entries in each of a report's lists

# The advice and the charts ask for a score by its role, and know no metric by name.
Role = Literal[
    "compression",  # of the vocabulary
    "meaning",  # that is kept
    "effectiveness",  # those two together
    "distortion",  # of words, which the safety gate limits
    "gold_merges",  # how well the merged words agree with gold lemmas
    "gold_merges_change",  # against the unchanged text, as is the last
    "gold_lemmas",  # the share of words that become their gold lemma
    "gold_lemmas_change",
    "curve",  # the change that a learning curve follows
]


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
    """What a metric found for one normalizer."""

    numbers: dict[str, float] = field(default_factory=dict)
    intervals: dict[str, tuple[float, float]] = field(default_factory=dict)  # of those numbers
    effects: dict[str, Effect] = field(default_factory=dict)
    curve: dict[int, Effect] = field(default_factory=dict)  # by the number of training rows
    record: Record | None = None
    notices: list[str] = field(default_factory=list)
    # These two can be costly, and are called only if a user looks.
    details: Callable[[], dict[str, Any]] = dict
    listings: Callable[[], list[Listing]] = list

    def values(self, baseline: Score | None = None) -> dict[str, Value]:
        values = {
            key: Value(number, self.intervals.get(key)) for key, number in self.numbers.items()
        }
        for key, effect in self.effects.items():
            values[key] = effect.value(baseline.effects[key] if baseline else None)
        return values


class Metric(ABC):
    """Made once for a corpus. It raises NotApplicable there, before any normalizer runs."""

    title: ClassVar[str]
    described: ClassVar[str | None] = None  # as a paper's methods name it, after "We report the"
    source: ClassVar[str | None] = None  # its key in the paper's references.bib
    order: ClassVar[int]  # its place in a report
    table: str = "Text"  # metrics with the same table share one
    columns: tuple[Column, ...]
    intervals: tuple[Column, ...] = ()  # those to show again, with their intervals
    more_tables: ClassVar[dict[str, tuple[Column, ...]]] = {}  # by title
    breakdown: tuple[Column, ...] = ()  # its accuracy for each part of speech
    roles: ClassVar[dict[Role, Column]] = {}
    glossary: ClassVar[dict[str, str]] = {}  # what each heading means, and which way is better
    needs: ClassVar[str | None] = None  # a field of the corpus: labels, lemmas or queries
    asked_by: ClassVar[str | None] = None  # an option, without which no user misses it
    uses: ClassVar[tuple[str, ...]] = ()  # other metrics
    takes: ClassVar[tuple[str, ...]] = ()  # the options that it can use
    compared: ClassVar[tuple[str, ...]] = ()  # its effects that get a pairwise table
    cost: float = 1  # its rough share of a run's time

    def __init__(self, original: Original) -> None:
        self.original = original
        self.options = original.options
        self.set_up()

    @classmethod
    def has_input(cls, original: Original) -> bool:
        return cls.needs is None or getattr(original.corpus, cls.needs) is not None

    def set_up(self) -> None:  # noqa: B027 (most metrics need none)
        """Check the corpus, and prepare what all normalizers share."""

    def options_used(self) -> set[str]:
        return set(self.takes)

    @abstractmethod
    def score(self, pair: Pair, used: dict[str, float]) -> Score:
        """`used` has the numbers of the metrics in `uses`."""


class Task(Metric):
    """A downstream task. Its score has a `TaskRecord`, and an `Effect` under the task's name."""

    precedence: int  # of the tasks that ran, the highest gives the verdicts
    tries_characters = False

    def with_characters(self, pair: Pair | None) -> dict[str, Effect]:
        """By classifier: what character n-grams add to a normalizer's words, or the original's."""
        return {}


def find(name: str) -> type[Metric]:
    return cast(type[Metric], catalog.metric_file(name, "score").METRIC)


def in_order(names: list[str]) -> list[str]:
    return sorted(set(names), key=lambda name: find(name).order)


def roles_of(names: list[str]) -> dict[Role, Column]:
    """Of two metrics that have a score for a role, the earlier gives it."""
    roles: dict[Role, Column] = {}
    for name in names:
        roles = find(name).roles | roles
    return roles
