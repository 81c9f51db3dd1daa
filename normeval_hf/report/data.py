"""What a report holds, and how it is saved. Renderers see nothing else."""

import json
from typing import Annotated, Any, Final, Literal

import msgspec
from msgspec import Meta, Struct

from normeval_hf.advice.comparisons import Table as Table
from normeval_hf.advice.recommendation import Recommendation
from normeval_hf.advice.verdict import Verdict
from normeval_hf.corpus.reading import Format
from normeval_hf.findings.results import Findings, Frequencies, WordTable
from normeval_hf.normalizers.recipe import Recipe

FORMAT: Final = 2


class CorpusFacts(Struct, frozen=True):
    name: str
    language: str | None
    rows: int
    rows_without_text: int
    rows_without_label: int | None
    classes: int | None
    queries: int | None
    vocabulary: int
    columns: dict[str, str]
    frequencies: Annotated[Frequencies, Meta(min_length=1)]
    test_rows: int = 0
    test_rows_in_training: int = 0
    format: Format | None = None
    first_row: dict[str, str] = {}  # by role, as it was read


class CurvePoint(Struct, frozen=True):
    rows: int
    change: float
    low: float
    high: float
    p_value: float


class Result(Struct, frozen=True, omit_defaults=True):
    scores: dict[str, int | float | None]  # None where a score is not finite
    details: dict[str, dict[str, Any]]
    verdict: Verdict
    within_gate: bool | None
    control: bool
    p_adjusted: float | None = None
    detectable: float | None = None
    curve: list[CurvePoint] | None = None

    def flat(self) -> dict[str, Any]:
        """As users get it, and as it is saved."""
        own = msgspec.to_builtins(self)
        return own.pop("scores") | own.pop("details") | own


class Column(Struct, frozen=True):
    key: str
    heading: str
    format: Annotated[str, Meta(pattern=r"^\+?\.\d[ef]$")]
    better: int = 0


class MetricLayout(Struct, frozen=True):
    name: str
    table: str
    columns: list[Column]
    intervals: list[Column] = []
    glossary: dict[str, str] = {}


class Layout(Struct, frozen=True):
    metrics: list[MetricLayout]
    task: str | None  # the metric behind the verdicts
    measure: str | None
    parts: list[str]
    margin: float
    max_anld: float
    baseline: str | None = None


class Summary(Struct, frozen=True):
    format: Literal[2]
    signature: str
    corpus: CorpusFacts
    notices: list[str]
    results: Annotated[dict[str, Result], Meta(min_length=1)]
    recommendation: Recommendation
    failures: dict[str, str]
    layout: Layout
    pairwise: list[Table] = []
    ablation: Table | None = None


class Details(Struct, frozen=True):
    findings: dict[str, Findings]
    words: dict[str, WordTable]
    normalizers: dict[str, Recipe | str] = {}  # fitted; or why one cannot be saved


def saved(summary: Summary, details: Details) -> dict[str, Any]:
    results = {name: result.flat() for name, result in summary.results.items()}
    whole = msgspec.structs.asdict(summary) | {"results": results} | msgspec.structs.asdict(details)
    return json.loads(
        json.dumps(msgspec.to_builtins(whole, enc_hook=str))
    )  # lists for tuples, as in the file


def restored(data: dict[str, Any]) -> tuple[Summary, Details]:
    """Raises ValueError, which says where, if the data is not a whole report."""
    results = msgspec.convert(data.get("results"), dict[str, dict[str, Any]])
    nested = {name: _nested(result) for name, result in results.items()}
    summary = msgspec.convert(data | {"results": nested}, Summary)
    details = msgspec.convert(data, Details)
    if not results.keys() == details.findings.keys() == details.words.keys():
        raise ValueError("its results, findings and words are of different normalizers")
    return summary, details


def _nested(flat: dict[str, Any]) -> dict[str, Any]:
    others = {key: value for key, value in flat.items() if key not in Result.__struct_fields__}
    details = {key: others.pop(key) for key in list(others) if key.endswith("_details")}
    return flat | {"scores": others, "details": details}
