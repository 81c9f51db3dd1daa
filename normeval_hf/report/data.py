"""What a report holds, and how it is saved. Renderers see nothing else."""

import json
from typing import Annotated, Any, Final, Literal

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from normeval_hf.advice.comparisons import ORIGINAL as ORIGINAL
from normeval_hf.advice.comparisons import Table as Table
from normeval_hf.advice.recommendation import Recommendation
from normeval_hf.advice.verdict import Verdict
from normeval_hf.core.options import TaskName
from normeval_hf.core.records import Record
from normeval_hf.core.values import Value, flat, from_flat
from normeval_hf.corpus.reading import Format
from normeval_hf.findings.results import Findings, Frequencies, WordTable
from normeval_hf.normalizers.recipe import Recipe
from normeval_hf.scoring.metric import Role

FORMAT: Final = 3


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
    test_rows: int = 0
    test_rows_in_training: int = 0
    format: Format | None = None
    first_row: dict[str, str] = {}  # by role, as it was read
    task: TaskName | None = None
    labels: int | None = None  # of a multi-label task
    frequencies: Frequencies | UnsetType = UNSET  # only in a report that was saved with them


class CurvePoint(Struct, frozen=True):
    rows: int
    change: float
    low: float
    high: float
    p_value: float


class Result(Struct, frozen=True, omit_defaults=True):
    scores: dict[str, Value]
    details: dict[str, dict[str, Any]]
    verdict: Verdict
    within_gate: bool | None
    control: bool
    p_adjusted: float | None = None
    detectable: float | None = None
    curve: list[CurvePoint] | None = None
    gold_verdict: Verdict | None = None  # by the same rules, on gold lemmas

    def score(self, key: str) -> Value:
        """With None for its value, if this normalizer has no such score."""
        return self.scores.get(key, Value(None))

    def flat(self) -> dict[str, Any]:
        """As users get it, and as it is saved."""
        rest = msgspec.to_builtins(msgspec.structs.replace(self, scores={}))
        del rest["scores"]
        details = rest.pop("details")
        return flat(self.scores) | details | rest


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
    more_tables: dict[str, list[Column]] = {}
    breakdown: list[Column] = []


class Layout(Struct, frozen=True):
    metrics: list[MetricLayout]
    task: str | None  # the metric behind the verdicts
    measure: str | None
    parts: list[str]
    margin: float
    max_anld: float
    roles: dict[Role, Column]
    baseline: str | None = None
    unchanged: str = "none"  # the result that is the original text, if there is one

    @property
    def against(self) -> str:
        """What the changes are measured from."""
        return self.baseline or ORIGINAL


class Measure(Struct, frozen=True):
    """A reported metric, as a paper names it."""

    described: str
    source: str | None


class Methods(Struct, frozen=True):
    """What ran."""

    version: str  # of this package
    tokenizer: str
    measures: list[Measure]
    records: list[Record]
    learners: list[str]  # the normalizers that were fitted on training rows
    added_controls: list[str] = []  # those that the user did not name


class Summary(Struct, frozen=True):
    format: Literal[3]
    signature: str
    corpus: CorpusFacts
    notices: list[str]
    results: Annotated[dict[str, Result], Meta(min_length=1)]
    recommendation: Recommendation
    failures: dict[str, str]
    layout: Layout
    methods: Methods
    pairwise: list[Table] = []
    ablation: Table | None = None

    @property
    def advised(self) -> str | None:
        """The normalizer to go on with, or None for the original text."""
        return self.recommendation.normalizer or self.layout.baseline


class Details(Struct, frozen=True):
    findings: dict[str, Findings]
    words: dict[str, WordTable]
    normalizers: dict[str, Recipe | str] = {}  # fitted; or why it cannot be saved


def saved(summary: Summary, details: Details) -> dict[str, Any]:
    results = {name: result.flat() for name, result in summary.results.items()}
    whole = msgspec.structs.asdict(summary) | {"results": results} | msgspec.structs.asdict(details)
    plain = msgspec.to_builtins(whole, enc_hook=str.__str__)  # a `Message` as its text
    return json.loads(json.dumps(plain))  # lists for tuples, as in the file


def restored(data: dict[str, Any]) -> tuple[Summary, Details]:
    """Raises ValueError, which says where, if the data is not a whole report."""
    results = msgspec.convert(data.get("results"), dict[str, dict[str, Any]])
    layout = msgspec.convert(data.get("layout"), Layout)
    parts = {layout.task: layout.parts} if layout.task else {}
    nested = {name: _nested(result, parts) for name, result in results.items()}
    summary = msgspec.convert(data | {"results": nested}, Summary)
    details = msgspec.convert(data, Details)
    if not results.keys() == details.findings.keys() == details.words.keys():
        raise ValueError("its results, findings and words are of different normalizers")
    return summary, details


def _nested(result: dict[str, Any], parts: dict[str, list[str]]) -> dict[str, Any]:
    others = [key for key in result if key not in Result.__struct_fields__]
    details = {key: result[key] for key in others if key.endswith("_details")}
    scores = {key: result[key] for key in others if key not in details}
    return result | {"scores": from_flat(scores, parts), "details": details}
