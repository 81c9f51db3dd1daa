"""What each chart shows, in the data's own units. SVG and pgfplots both draw from this."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

from normeval_hf.report.data import Details, Summary
from normeval_hf.report.render import study_tables

_COLOURS = ("#2f7de1", "#e0761f", "#1fa27a", "#c553b5", "#b39a12", "#22a5c4", "#e0525c", "#8a6fe8")
_CONTROL = "#8b93a1"


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    title: str
    log: bool = False

    @classmethod
    def around(cls, values: list[float], title: str, least: float = 0.01) -> "Scale":
        room = max(max(values) - min(values), least) * 0.08
        return cls(min(values) - room, max(values) + room, title)

    def share(self, value: float) -> float:
        scale = math.log10 if self.log else float
        return (scale(value) - scale(self.low)) / (scale(self.high) - scale(self.low))

    def ticks(self) -> list[tuple[float, str]]:
        if self.log:
            powers = range(math.ceil(math.log10(self.low)), int(math.log10(self.high)) + 1)
            return [(10**p, f"{10 ** (p % 3)}{['', 'k', 'M', 'G'][p // 3]}") for p in powers]
        rough = (self.high - self.low) / 5
        unit = 10 ** math.floor(math.log10(rough))
        step = next(unit * times for times in (1, 2, 5, 10) if unit * times >= rough)
        steps = range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        return [(n * step, f"{round(n * step, 9):g}") for n in steps]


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
    kind: Literal["points", "intervals", "lines"]
    title: str
    caption: str
    x: Scale
    y: Scale | None
    series: list[Series]
    band: tuple[float, float] | None = None  # shaded, from one x to another


def styles(controls: dict[str, bool]) -> dict[str, Style]:
    return {
        name: Style(_CONTROL if control else _COLOURS[at % len(_COLOURS)], at)
        for at, (name, control) in enumerate(controls.items())
    }


def styles_of(data: Summary) -> dict[str, Style]:
    return styles({name: result.control for name, result in data.results.items()})


def plots(data: Summary) -> list[Plot]:
    return list(filter(None, [_changes(data), _ablation(data), _curve(data), _trade_off(data)]))


def _scores(data: Summary) -> dict[str, dict[str, float]]:
    """Those that can be drawn."""
    results = data.results.items()
    return {name: {k: v for k, v in one.scores.items() if v is not None} for name, one in results}


def _change(scores: dict[str, float], key: str) -> list[Point]:
    return [Point(scores[key], 0, (scores[f"{key}_low"], scores[f"{key}_high"]))]


def _forest(key: str, title: str, measure: str, margin: float, series: list[Series]) -> Plot | None:
    ends = [end for one in series for point in one.points for end in point.interval or ()]
    x = Scale.around([-margin, margin, *ends], f"change in {measure}")
    caption = (
        f"With 95% intervals; further right is better. Within the shaded ±{margin:g}, a "
        "change does not matter."
    )
    return (
        Plot(key, "intervals", title, caption, x, None, series, (-margin, margin))
        if series
        else None
    )


def _changes(data: Summary) -> Plot | None:
    task, parts, style = str(data.layout.task), data.layout.parts, styles_of(data)
    keys = {"": task} | {part: f"{task}_{part}" for part in parts if len(parts) > 1}
    series = [
        Series(part or name, style[name], _change(scores, key), minor=bool(part))
        for name, scores in _scores(data).items()
        for part, key in keys.items()
        if key in scores and name != data.layout.baseline
    ]
    title = "Change for each classifier" if len(parts) > 1 else "Downstream change"
    return _forest("changes", title, str(data.layout.measure), data.layout.margin, series)


def _ablation(data: Summary) -> Plot | None:
    if data.ablation is None:
        return None
    style = styles_of(data)
    series = [
        Series(
            one.against,
            style[one.normalizer],
            [Point(one.change, 0, (one.low, one.high))],
            group=one.normalizer,
        )
        for one in data.ablation.rows
        if one.measurable
    ]
    return _forest(
        "ablation", "Each step's share", data.ablation.measure, data.layout.margin, series
    )


def forest(study: study_tables.Summaries) -> Plot | None:
    style = styles({name: one.control for name, one in study_tables.normalizers(study).items()})
    series = [
        Series(name, style[name], _change(scores, key), group=f"{corpus} ({measure})")
        for corpus, data in study.items()
        for key, measure in [study_tables.change_key(data)]
        for name, scores in _scores(data).items()
        if key in scores and name != data.layout.baseline
    ]
    margin = min(data.layout.margin for data in study.values())
    return _forest("forest", "Change by corpus", "each corpus's measure", margin, series)


def _curve(data: Summary) -> Plot | None:
    style = styles_of(data)
    series = [
        Series(name, style[name], [Point(p.rows, p.change, (p.low, p.high)) for p in result.curve])
        for name, result in data.results.items()
        if result.curve and name != data.layout.baseline
    ]
    if not series:
        return None
    sizes = [point.x for point in series[0].points]
    ends = [end for one in series for point in one.points for end in point.interval or ()]
    x, y = (
        Scale(sizes[0] / 1.4, sizes[-1] * 1.4, "training rows", True),
        Scale.around([0, *ends], "MPD"),
    )
    caption = "With 95% intervals, on the same test rows. It says nothing of larger sizes."
    return Plot("curve", "lines", "MPD as the training set grows", caption, x, y, series)


def _trade_off(data: Summary) -> Plot | None:
    results, gate, style = _scores(data), data.layout.max_anld, styles_of(data)
    first = next(iter(results.values()))
    key = "ses" if "ses" in first else "cr"
    if key not in first or "anld" not in first:
        return None
    series = [
        Series(name, style[name], [Point(own["anld"], own[key])]) for name, own in results.items()
    ]
    x = Scale.around(
        [0, gate * 1.15, *(own["anld"] for own in results.values())], "ANLD (lower is gentler)"
    )
    y = Scale.around([1, *(own[key] for own in results.values())], key.upper(), 0.1)
    caption = f"Higher compresses more. The shaded side fails the gate, ANLD above {gate:g}."
    return Plot(
        "trade-off", "points", f"{key.upper()} against ANLD", caption, x, y, series, (gate, x.high)
    )


def frequencies(data: Summary, details: Details) -> Plot:
    style = styles_of(data)
    curves = [("original", Style("currentColor", -1), data.corpus.frequencies)]
    curves += [(name, style[name], one.frequencies) for name, one in details.findings.items()]
    series = [Series(name, own, [Point(*point) for point in curve]) for name, own, curve in curves]
    ranks, counts, _ = zip(*(point for one in series for point in one.points), strict=True)
    x = Scale(1, max(10, *ranks) * 1.2, "rank of word", log=True)
    y = Scale(0.8, max(10, *counts) * 1.3, "count", log=True)
    caption = "Merging lifts the middle of the curve and shortens its tail."
    return Plot("frequencies", "lines", "Word frequencies before and after", caption, x, y, series)
