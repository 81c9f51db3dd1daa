"""What a metric folder's `score.py` declares and returns."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, cast

from normeval_hf import catalog

if TYPE_CHECKING:
    from normeval_hf.baseline import Baseline
    from normeval_hf.models.significance import Effect
    from normeval_hf.pair import Pair

LISTED = 10  # entries in each of a report's lists


@dataclass(frozen=True)
class Entry:
    """One thing that a normalizer did. The report finds an example for the last of `words`."""

    words: list[str]
    form: str | None
    note: str
    row: int | None = None  # or the example itself


@dataclass(frozen=True)
class Listing:
    key: str
    title: str
    method: str
    entries: list[Entry]


@dataclass(frozen=True)
class Score:
    values: dict[str, float]
    details: Callable[[], dict[str, Any]] = dict
    listings: Callable[[], list[Listing]] = list
    effect: "Effect | None" = None  # a downstream change, which can decide the verdict


@dataclass(frozen=True)
class Setup:
    settings: Mapping[str, object] = field(default_factory=dict)  # for the signature
    notices: tuple[str, ...] = ()


@dataclass(frozen=True)
class Column:
    key: str
    heading: str
    format: str = ".3f"


@dataclass(frozen=True)
class Metric:
    title: str
    order: int  # its place in a report; the last metric with an effect gives the verdict
    table: str  # metrics with the same table share one
    columns: tuple[Column, ...]
    score: Callable[["Pair"], Score]
    needs: str | None = None  # a field of the corpus: labels, lemmas or queries
    uses: tuple[str, ...] = ()
    prepare: Callable[["Baseline"], Setup] = lambda _: Setup()  # fails before the work starts


def find(name: str) -> Metric:
    return cast(Metric, catalog.metric_file(name, "score").METRIC)


def in_order(names: list[str]) -> list[str]:
    return sorted(set(names), key=lambda name: find(name).order)
