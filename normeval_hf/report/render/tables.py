"""The tables that every format shows, as plain text."""

from dataclasses import dataclass, field, replace

from normeval_hf.core.options import ALPHA
from normeval_hf.report.data import Column, MetricLayout, Result, Summary, Table

GATE = {True: "pass", False: "fail", None: "–"}
WORDS = ("pass", "fail", "helpful", "harmful", "neutral", "inconclusive", "untested", "baseline")
_GLOSSARY = {
    "95% interval": "The range that the true change lies in, with 95% confidence.",
    "p (Holm)": "Below 0.05, chance is an unlikely cause; adjusted for the number of comparisons.",
    "verdict": "helpful or harmful: a change was shown. neutral: shown to be too small to matter. "
    "inconclusive: too uncertain to say.",
}
Cell = tuple[int, int]  # row and column


@dataclass(frozen=True)
class Grid:
    title: str
    headings: list[str]
    rows: list[list[str]]
    names: int = 1  # the columns at the left that are not numbers
    glossary: dict[str, str] = field(default_factory=dict)
    best: frozenset[Cell] = frozenset()
    significant: frozenset[Cell] = frozenset()


def number(value: float | None, format: str) -> str:
    return "–" if value is None else f"{value:{format.replace('.', 'z,.')}}"


def p_value(value: float | None) -> str:
    return "<0.001" if value is not None and value < 0.001 else number(value, ".3f")


def interval(low: float | None, high: float | None, format: str = "+.3f") -> str:
    return "–" if low is None else f"{number(low, format)} to {number(high, format)}"


def display_name(name: str, result: Result) -> str:
    return f"{name} (control)" if result.control else name


@dataclass(frozen=True)
class _Cells:
    heading: str
    cells: list[str]
    best: tuple[int, ...] = ()
    significant: tuple[int, ...] = ()


def _scores(data: Summary, column: Column) -> _Cells:
    results = list(data.results.values())
    cells = [number(one.scores.get(column.key), column.format) for one in results]
    rivals = {
        at: column.better * value
        for at, one in enumerate(results)
        if column.better and not one.control and (value := one.scores.get(column.key)) is not None
    }
    top = cells[max(rivals, key=rivals.__getitem__)] if len(rivals) > 1 else None
    tested = results if column.key == data.layout.task else []
    clear = (at for at, one in enumerate(tested) if (one.p_adjusted or 1) < ALPHA)
    return _Cells(
        column.heading, cells, tuple(at for at in rivals if cells[at] == top), tuple(clear)
    )


def _intervals(data: Summary, key: str, format: str = "+.3f") -> list[_Cells]:
    ends = [
        (r.scores.get(f"{key}_low"), r.scores.get(f"{key}_high")) for r in data.results.values()
    ]
    cells = _Cells("95% interval", [interval(*own, format) for own in ends])
    return [cells] if any(low is not None for low, _ in ends) else []


def _columns(data: Summary, metric: MetricLayout, brief: bool) -> list[_Cells]:
    results, name = data.results.values(), metric.name
    columns = [_scores(data, column) for column in metric.columns[: 1 if brief else None]]
    if name == "anld":
        columns.append(_Cells("gate", [GATE[one.within_gate] for one in results]))
    if any(f"{name}_p_value" in one.scores for one in results):
        columns += _intervals(data, name)
        if name == data.layout.task:
            columns.append(_Cells("p (Holm)", [p_value(one.p_adjusted) for one in results]))
            columns.append(_Cells("verdict", [one.verdict for one in results]))
        else:
            columns.append(_Cells("p", [p_value(r.scores.get(f"{name}_p_value")) for r in results]))
    return columns


def _grid(data: Summary, title: str, columns: list[_Cells], explained: bool = True) -> Grid:
    names = [display_name(name, result) for name, result in data.results.items()]
    rows = [list(row) for row in zip(names, *(one.cells for one in columns), strict=True)]
    known = _GLOSSARY | {k: v for metric in data.layout.metrics for k, v in metric.glossary.items()}
    headings = [one.heading for one in columns]
    best, significant = (
        frozenset((row, at) for at, one in enumerate(columns, 1) for row in getattr(one, kind))
        for kind in ("best", "significant")
    )
    glossary = {heading: known[heading] for heading in headings if heading in known and explained}
    return Grid(title, ["normalizer", *headings], rows, 1, glossary, best, significant)


def metric_table(
    data: Summary, metrics: list[MetricLayout], title: str, brief: bool = False
) -> Grid:
    return _grid(data, title, [one for metric in metrics for one in _columns(data, metric, brief)])


def without(grid: Grid, *headings: str) -> Grid:
    kept = [at for at, heading in enumerate(grid.headings) if heading not in headings]
    best, significant = (
        frozenset((row, kept.index(at)) for row, at in cells)
        for cells in (grid.best, grid.significant)
    )
    head, *rows = ([row[at] for at in kept] for row in (grid.headings, *grid.rows))
    return replace(grid, headings=head, rows=rows, best=best, significant=significant)


def interval_table(data: Summary, metric: MetricLayout) -> Grid:
    columns = [
        cells
        for one in metric.intervals
        for cells in (_scores(data, one), *_intervals(data, one.key, one.format))
    ]
    title = f"How sure: {' and '.join(one.heading for one in metric.intervals if one.better)}"
    return _grid(data, title, columns, explained=False)


def scores(data: Summary) -> list[Grid]:
    """The table behind the verdicts comes first."""
    by_table: dict[str, list[MetricLayout]] = {}
    for metric in sorted(data.layout.metrics, key=lambda one: one.name != data.layout.task):
        by_table.setdefault(metric.table + _before(data, metric.name), []).append(metric)
    grids = [metric_table(data, metrics, title) for title, metrics in by_table.items()]
    grids += [interval_table(data, metric) for metric in data.layout.metrics if metric.intervals]
    return grids + list(filter(None, [curve(data), ablation(data)]))


def _before(data: Summary, name: str) -> str:
    if name != data.layout.task:
        return ""
    baseline = data.layout.baseline
    key = f"{name}_{'baseline' if baseline else 'original'}"
    before = next(own for one in data.results.values() if (own := one.scores.get(key)) is not None)
    return (
        f": {data.layout.measure} is {before:.3f} "
        f"{f'with {baseline}' if baseline else 'on the original text'}"
    )


def _differences(title: str, headings: list[str], table: Table) -> Grid:
    rows = [
        [one.normalizer, one.against]
        + (
            [number(one.change, "+.3f"), interval(one.low, one.high), p_value(one.p_adjusted)]
            if one.measurable
            else ["–", "not measurable", "–"]
        )
        for one in table.rows
    ]
    clear = [at for at, one in enumerate(table.rows) if one.measurable and one.p_adjusted < ALPHA]
    headings = [*headings, "95% interval", "p (Holm)"]
    return Grid(title, headings, rows, 2, significant=frozenset((at, 2) for at in clear))


def pairwise(data: Summary) -> list[Grid]:
    headings = ["normalizer", "against", "change"]
    return [_differences(f"Pair by pair: {one.measure}", headings, one) for one in data.pairwise]


def ablation(data: Summary) -> Grid | None:
    if data.ablation is None:
        return None
    title = f"Each step's share: {data.ablation.measure} with it, less without it"
    return _differences(title, ["pipeline", "step", "share"], data.ablation)


def curve(data: Summary) -> Grid | None:
    rows = [
        [
            name,
            f"{one.rows:,}",
            number(one.change, "+.3f"),
            interval(one.low, one.high),
            p_value(one.p_value),
        ]
        for name, result in data.results.items()
        for one in result.curve or ()
        if result.verdict != "baseline"
    ]
    headings = ["normalizer", "training rows", "MPD", "95% interval", "p"]
    return Grid("MPD as the training set grows", headings, rows) if rows else None
