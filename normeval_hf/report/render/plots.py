"""What each chart shows, in the data's own units. SVG and pgfplots both draw from this."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from normeval_hf.core.names import numbered
from normeval_hf.core.values import Value
from normeval_hf.report.data import Summary
from normeval_hf.report.render import study_tables

_COLOURS = ("#2f7de1", "#e0761f", "#1fa27a", "#c553b5", "#b39a12", "#22a5c4", "#e0525c", "#8a6fe8")
_THOUSANDS = ("", "k", "M", "G")
_CONTROL = "#8b93a1"


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    title: str
    log: bool = False

    @classmethod
    def around(cls, values: list[float], title: str, least: float = 0.01) -> Scale:
        room = max(max(values) - min(values), least) * 0.08
        return cls(min(values) - room, max(values) + room, title)

    def share(self, value: float) -> float:
        scale = math.log10 if self.log else float
        return (scale(value) - scale(self.low)) / (scale(self.high) - scale(self.low))

    def ticks(self) -> list[tuple[float, str]]:
        if self.log:
            powers = range(math.ceil(math.log10(self.low)), int(math.log10(self.high)) + 1)
            return [(10**power, f"{10 ** (power % 3)}{_THOUSANDS[power // 3]}") for power in powers]
        rough = (self.high - self.low) / 5
        unit = 10 ** math.floor(math.log10(rough))
        step = next(unit * times for times in (1, 2, 5, 10) if unit * times >= rough)
        steps = range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        return [(times * step, f"{round(times * step, 9):g}") for times in steps]


class Point(NamedTuple):
    x: float
    y: float = 0
    interval: tuple[float, float] | None = None  # of y; of x in a plot of intervals


class Style(NamedTuple):
    colour: str
    marker: int


class Series(NamedTuple):
    name: str
    style: Style
    points: list[Point]
    minor: bool = False
    group: str = ""


@dataclass(frozen=True)
class Plot:
    key: str
    title: str
    caption: str
    x: Scale
    y: Scale | None
    series: list[Series]
    band: tuple[float, float] | None = None  # shaded, from one x to another


def styles(is_control: dict[str, bool]) -> dict[str, Style]:
    return {
        name: Style(_CONTROL if is_control[name] else _COLOURS[index % len(_COLOURS)], index)
        for index, name in enumerate(is_control)
    }


def styles_of(data: Summary) -> dict[str, Style]:
    return styles({name: result.control for name, result in data.results.items()})


def plots(data: Summary) -> list[Plot]:
    return list(filter(None, [_changes(data), _ablation(data), _curve(data), _trade_off(data)]))


def _tested_changes(data: Summary, key: str) -> dict[str, Value]:
    """By normalizer. The baseline has none against itself."""
    return {
        name: result.scores[key]
        for name, result in data.results.items()
        if result.score(key).value is not None and name != data.layout.baseline
    }


def _as_points(change: Value) -> list[Point]:
    return [Point(change.value or 0.0, 0, change.interval)]


def _interval_ends(series: list[Series]) -> list[float]:
    return [end for line in series for point in line.points for end in point.interval or ()]


def _forest(key: str, title: str, measure: str, margin: float, series: list[Series]) -> Plot | None:
    if not series:
        return None
    x = Scale.around([-margin, margin, *_interval_ends(series)], f"change in {measure}")
    caption = (
        f"With 95% intervals; further right is better. Within the shaded ±{margin:g}, a "
        "change does not matter."
    )
    return Plot(key, title, caption, x, None, series, band=(-margin, margin))


def _changes(data: Summary) -> Plot | None:
    if data.layout.task is None:
        return None
    style = styles_of(data)
    has_parts = len(data.layout.parts) > 1
    series = []
    for name, change in _tested_changes(data, data.layout.task).items():
        series.append(Series(name, style[name], _as_points(change)))
        if has_parts:
            for classifier, part in change.parts.items():
                series.append(Series(classifier, style[name], _as_points(part), minor=True))
    title = "Change for each classifier" if has_parts else "Downstream change"
    return _forest("changes", title, str(data.layout.measure), data.layout.margin, series)


def _ablation(data: Summary) -> Plot | None:
    if data.ablation is None:
        return None
    style = styles_of(data)
    series = [
        Series(
            row.against,
            style[row.normalizer],
            [Point(row.change, 0, (row.low, row.high))],
            group=row.normalizer,
        )
        for row in data.ablation.rows
        if row.measurable
    ]
    measure = data.ablation.measure
    return _forest("ablation", "Each step's share", measure, data.layout.margin, series)


def forests(study: study_tables.Summaries) -> list[Plot]:
    """One for each measure, since an axis can have only one."""
    results = study_tables.normalizers(study)
    style = styles({name: result.control for name, result in results.items()})
    by_measure: dict[str, list[Series]] = {}
    for corpus, data in study.items():
        key, measure = study_tables.change_key(data)
        for name, change in _tested_changes(data, key).items():
            if name in style:
                series = Series(name, style[name], _as_points(change), group=corpus)
                by_measure.setdefault(measure, []).append(series)
    margin = min(data.layout.margin for data in study.values())
    keys = numbered(["forest"] * len(by_measure), "-")
    found = (
        _forest(key, f"Change in {measure} by corpus", measure, margin, series)
        for key, (measure, series) in zip(keys, by_measure.items(), strict=True)
    )
    return list(filter(None, found))


def _curve(data: Summary) -> Plot | None:
    style = styles_of(data)
    series = []
    for name, result in data.results.items():
        if result.curve and name != data.layout.baseline:
            points = [Point(size.rows, size.change, (size.low, size.high)) for size in result.curve]
            series.append(Series(name, style[name], points))
    if not series:
        return None
    sizes = [point.x for point in series[0].points]
    x = Scale(sizes[0] / 1.4, sizes[-1] * 1.4, "training rows", log=True)
    change = data.layout.roles["curve"].heading
    y = Scale.around([0, *_interval_ends(series)], change)
    caption = "With 95% intervals, on the same test rows. It says nothing of larger sizes."
    return Plot("curve", f"{change} as the training set grows", caption, x, y, series)


def _trade_off(data: Summary) -> Plot | None:
    roles = data.layout.roles
    gain = roles.get("effectiveness") or roles.get("compression")
    cost = roles.get("distortion")
    if gain is None or cost is None:
        return None
    style = styles_of(data)
    points = {
        name: Point(result.score(cost.key).value or 0.0, result.score(gain.key).value or 0.0)
        for name, result in data.results.items()
    }
    series = [Series(name, style[name], [point]) for name, point in points.items()]
    gate = data.layout.max_anld
    costs = [point.x for point in points.values()]
    gains = [point.y for point in points.values()]
    x = Scale.around([0, gate * 1.15, *costs], f"{cost.heading} (lower is gentler)")
    y = Scale.around([1, *gains], gain.heading, least=0.1)
    title = f"{gain.heading} against {cost.heading}"
    caption = (
        f"Higher compresses more. The shaded side has {cost.heading} above {gate:g}, "
        "the limit of the safety gate in this run."
    )
    return Plot("trade-off", title, caption, x, y, series, band=(gate, x.high))
