"""The tables that every format shows, as plain text."""

from dataclasses import dataclass, field, replace

from normeval_hf.core.options import ALPHA
from normeval_hf.core.values import Value
from normeval_hf.report.data import ORIGINAL, Column, MetricLayout, Result, Summary, Table
from normeval_hf.report.render import glossary

GATE = {True: "pass", False: "fail", None: "–"}
WORDS = ("pass", "fail", "helpful", "harmful", "neutral", "inconclusive", "untested", "baseline")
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
    units: tuple[str, ...] = ()  # a second line of headings, in a paper


@dataclass(frozen=True)
class _GridColumn:
    heading: str
    cells: list[str]
    best: tuple[int, ...] = ()  # rows, as is the next
    significant: tuple[int, ...] = ()


def number(value: float | None, format: str) -> str:
    if value is None:
        return "–"
    if value == 0 and format.endswith("e"):
        return "0"
    return f"{value:{format.replace('.', 'z,.')}}"


def p_value(value: float | None) -> str:
    if value is not None and value < 0.001:
        return "<0.001"
    if value is not None and value < ALPHA <= round(value, 3):
        return f"<{ALPHA}"
    return number(value, ".3f")


def interval(ends: tuple[float, float] | None, format: str = "+.3f") -> str:
    if ends is None:
        return "–"
    low, high = (number(end, format) for end in ends)
    if ends[1] < 0:  # rounding must not hide that the whole interval is below 0
        high = high.replace("+", "-")
    return f"{low} to {high}"


def display_name(name: str, result: Result) -> str:
    return f"{name} (control)" if result.control else name


def is_significant(result: Result) -> bool:
    return result.p_adjusted is not None and result.p_adjusted < ALPHA


def differs_from_baseline(data: Summary, name: str, measure: str) -> bool:
    """By the pairwise table. Without a baseline, it is from the unchanged text."""
    layout = data.layout

    def side(normalizer: str) -> str:
        return layout.unchanged if normalizer == ORIGINAL else normalizer

    sides = {name, layout.baseline or layout.unchanged}
    return any(
        row.measurable and row.p_adjusted < ALPHA and {row.normalizer, side(row.against)} == sides
        for table in data.pairwise
        if table.measure == measure
        for row in table.rows
    )


def _starred(data: Summary, key: str) -> list[bool]:
    """For each result, whether this score differs significantly from the baseline's."""
    if key == data.layout.task:
        return list(map(is_significant, data.results.values()))
    roles = (data.layout.roles.get(role) for role in ("gold_merges", "gold_lemmas"))
    measure = next((role.heading for role in roles if role and role.key == key), "")
    return [differs_from_baseline(data, name, measure) for name in data.results]


def _change(data: Summary, name: str, key: str) -> Value:
    """The baseline has no change against itself."""
    score = data.results[name].score(key)
    return Value(None) if name == data.layout.baseline and score.p_value is not None else score


def _score_column(data: Summary, column: Column) -> _GridColumn:
    results = list(data.results.values())
    values = [_change(data, name, column.key).value for name in data.results]
    cells = [number(value, column.format) for value in values]
    merits = {
        row: column.better * value
        for row, value in enumerate(values)
        if column.better and value is not None and not results[row].control
    }
    best: tuple[int, ...] = ()
    if len(merits) > 1:
        top_cell = cells[max(merits, key=merits.__getitem__)]
        best = tuple(row for row in merits if cells[row] == top_cell)  # as they are rounded
    significant = tuple(row for row, star in enumerate(_starred(data, column.key)) if star)
    return _GridColumn(column.heading, cells, best, significant)


def _interval_columns(data: Summary, key: str, format: str = "+.3f") -> list[_GridColumn]:
    """One column, or none if no normalizer has that interval."""
    intervals = [_change(data, name, key).interval for name in data.results]
    if not any(intervals):
        return []
    return [_GridColumn("95% interval", [interval(ends, format) for ends in intervals])]


def _metric_columns(data: Summary, metric: MetricLayout, brief: bool) -> list[_GridColumn]:
    results = data.results.values()
    shown = metric.columns[:1] if brief else metric.columns
    columns = [_score_column(data, column) for column in shown]
    if data.layout.roles.get("distortion") in metric.columns:
        columns.append(_GridColumn("gate", [GATE[result.within_gate] for result in results]))
    p_values = [_change(data, name, metric.name).p_value for name in data.results]
    if any(result.score(metric.name).p_value is not None for result in results):
        columns += _interval_columns(data, metric.name)
        if metric.name == data.layout.task:
            adjusted = [p_value(result.p_adjusted) for result in results]
            columns.append(_GridColumn("p (Holm)", adjusted))
            columns.append(_GridColumn("verdict", [result.verdict for result in results]))
        else:
            columns.append(_GridColumn("p", list(map(p_value, p_values))))
    return columns


def _grid(data: Summary, title: str, columns: list[_GridColumn], explained: bool = True) -> Grid:
    rows = [
        [display_name(name, result), *(column.cells[row] for column in columns)]
        for row, (name, result) in enumerate(data.results.items())
    ]
    headings = [column.heading for column in columns]
    numbered = list(enumerate(columns, 1))
    return Grid(
        title,
        ["normalizer", *headings],
        rows,
        glossary=glossary.meanings(data, headings) if explained else {},
        best=frozenset((row, index) for index, column in numbered for row in column.best),
        significant=frozenset(
            (row, index) for index, column in numbered for row in column.significant
        ),
    )


def metric_table(
    data: Summary, metrics: list[MetricLayout], title: str, brief: bool = False
) -> Grid:
    columns = [column for metric in metrics for column in _metric_columns(data, metric, brief)]
    return _grid(data, title, columns)


def column_table(data: Summary, title: str, columns: list[Column]) -> Grid:
    return _grid(data, title, [_score_column(data, column) for column in columns])


def breakdown(data: Summary, metric: MetricLayout) -> Grid:
    """The many parts of speech go down the page."""
    wide = column_table(data, "Accuracy by part of speech", metric.breakdown)
    (_, *names), *rows = map(list, zip(wide.headings, *wide.rows, strict=True))
    best = frozenset((column - 1, row + 1) for row, column in wide.best)
    return Grid(wide.title, ["part of speech (words)", *names], rows, best=best)


def without(grid: Grid, *headings: str) -> Grid:
    kept = [index for index, heading in enumerate(grid.headings) if heading not in headings]
    return replace(
        grid,
        headings=[grid.headings[index] for index in kept],
        rows=[[row[index] for index in kept] for row in grid.rows],
        best=frozenset((row, kept.index(index)) for row, index in grid.best),
        significant=frozenset((row, kept.index(index)) for row, index in grid.significant),
    )


def interval_table(data: Summary, metric: MetricLayout) -> Grid:
    columns = []
    for column in metric.intervals:
        columns.append(_score_column(data, column))
        columns += _interval_columns(data, column.key, column.format)
    headings = [column.heading for column in metric.intervals if column.better]
    return _grid(data, f"How sure: {' and '.join(headings)}", columns, explained=False)


def scores(data: Summary, intervals: bool = True) -> list[Grid]:
    """The table behind the verdicts comes first."""
    task = data.layout.task
    by_title: dict[str, list[MetricLayout]] = {}
    for metric in sorted(data.layout.metrics, key=lambda metric: metric.name != task):
        title = metric.table
        if metric.name == task:
            title += f": {_score_to_beat(data, metric.name)}"
        by_title.setdefault(title, []).append(metric)
    grids = [metric_table(data, metrics, title) for title, metrics in by_title.items()]
    terms = glossary.of_task(data) | grids[0].glossary
    if any(result.control for result in data.results.values()):
        terms |= glossary.meanings(data, ["control"])
    grids[0] = replace(grids[0], glossary=terms)
    for metric in data.layout.metrics:
        grids += [column_table(data, *table) for table in metric.more_tables.items()]
        if intervals and metric.intervals:
            grids.append(interval_table(data, metric))
        if intervals and metric.breakdown:
            grids.append(breakdown(data, metric))
    return grids + list(filter(None, [curve(data), ablation(data)]))


def _score_to_beat(data: Summary, task: str) -> str:
    change = next(result.scores[task] for result in data.results.values() if task in result.scores)
    if data.layout.baseline:
        return f"{data.layout.measure} is {change.baseline:.3f} with {data.layout.baseline}"
    return f"{data.layout.measure} is {change.original:.3f} on the original text"


def _differences(title: str, headings: list[str], table: Table) -> Grid:
    rows, significant = [], set()
    for row, difference in enumerate(table.rows):
        cells = ["–", "not measurable", "–"]
        if difference.measurable:
            ends = difference.low, difference.high
            cells = [
                number(difference.change, "+.3f"),
                interval(ends),
                p_value(difference.p_adjusted),
            ]
            if difference.p_adjusted < ALPHA:
                significant.add((row, 2))
        rows.append([difference.normalizer, difference.against, *cells])
    headings = [*headings, "95% interval", "p (Holm)"]
    return Grid(title, headings, rows, names=2, significant=frozenset(significant))


def pairwise(data: Summary) -> list[Grid]:
    headings = ["normalizer", "against", "change"]
    return [
        _differences(f"Pair by pair: {table.measure}", headings, table) for table in data.pairwise
    ]


def ablation(data: Summary) -> Grid | None:
    if data.ablation is None:
        return None
    title = f"Each step's share: {data.ablation.measure} with it, less without it"
    return _differences(title, ["pipeline", "step", "share"], data.ablation)


def curve(data: Summary) -> Grid | None:
    rows = [
        [
            name,
            f"{point.rows:,}",
            number(point.change, "+.3f"),
            interval((point.low, point.high)),
            p_value(point.p_value),
        ]
        for name, result in data.results.items()
        for point in result.curve or ()
        if result.verdict != "baseline"
    ]
    if not rows:
        return None
    change = data.layout.roles["curve"].heading
    headings = ["normalizer", "training rows", change, "95% interval", "p"]
    return Grid(f"{change} as the training set grows", headings, rows)
