"""Where each mark of the three charts goes. The browser draws them, and shapes their words."""

import math
from dataclasses import dataclass, field
from typing import Any

from normeval_hf.report.data import Details, Summary

WIDTH, HEIGHT = 400, 250
LEFT, RIGHT, TOP, BOTTOM = 44, 14, 14, 40
COLOURS = ("#2f7de1", "#e0761f", "#1fa27a", "#c553b5", "#b39a12", "#22a5c4", "#e0525c", "#8a6fe8")
CONTROL = "#8b93a1"


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    start: float  # in pixels
    end: float
    title: str
    log: bool = False

    def at(self, value: float) -> float:
        scale = math.log10 if self.log else float
        share = (scale(value) - scale(self.low)) / (scale(self.high) - scale(self.low))
        return round(self.start + share * (self.end - self.start), 1)

    def ticks(self) -> list[tuple[float, str]]:
        if self.log:
            powers = range(int(math.log10(self.high)) + 1)
            return [
                (self.at(10**p), f"{10 ** (p % 3)}{['', 'k', 'M', 'G'][p // 3]}") for p in powers
            ]
        rough = (self.high - self.low) / 5
        unit = 10 ** math.floor(math.log10(rough))
        step = next(unit * times for times in (1, 2, 5, 10) if unit * times >= rough)
        steps = range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        return [(self.at(n * step), f"{round(n * step, 9):g}") for n in steps]


@dataclass(frozen=True)
class Chart:
    kind: str
    title: str
    caption: str
    x: Axis
    y: Axis | None
    marks: list[dict[str, Any]]
    band: tuple[float, float] | None = None  # shaded, from one x to another
    legend: list[tuple[str, str]] = field(default_factory=list)
    height: float = HEIGHT


def colours(data: Summary) -> dict[str, str]:
    return {
        name: CONTROL if result.control else COLOURS[at % len(COLOURS)]
        for at, (name, result) in enumerate(data.results.items())
    }


def charts(data: Summary, details: Details) -> list[Chart]:
    return list(filter(None, [_trade_off(data), _intervals(data), _frequencies(data, details)]))


def _scores(data: Summary) -> dict[str, dict[str, float]]:
    """Those that can be drawn."""
    results = data.results.items()
    return {name: {k: v for k, v in one.scores.items() if v is not None} for name, one in results}


def _trade_off(data: Summary) -> Chart | None:
    results, gate = _scores(data), data.layout.max_anld
    first = next(iter(results.values()))
    key = "ses" if "ses" in first else "cr"
    if key not in first or "anld" not in first:
        return None
    heights = [1, *(result[key] for result in results.values())]
    room = max(max(heights) - min(heights), 0.1) * 0.15
    widest = max(gate, 0.05, *(result["anld"] for result in results.values()))
    x = Axis(0, widest * 1.25, LEFT, WIDTH - RIGHT, "ANLD (lower keeps more of each word)")
    y = Axis(min(heights) - room, max(heights) + room, HEIGHT - BOTTOM, TOP, key.upper())
    marks: list[dict[str, Any]] = []
    for name, result in sorted(results.items(), key=lambda item: item[1][key]):
        left, top = x.at(result["anld"]), y.at(result[key])
        crowd = [mark["label_y"] - 13 for mark in marks if abs(mark["x"] - left) < 90]
        label = {"label_y": min([top + 4, *crowd]), "flip": left > WIDTH * 0.7}
        marks.append({"name": name, "x": left, "y": top, **label})
    caption = f"Higher compresses more. The shaded side fails the gate, ANLD above {gate:g}."
    return Chart("points", f"{key.upper()} against ANLD", caption, x, y, marks, (x.at(gate), x.end))


def _intervals(data: Summary) -> Chart | None:
    metric, margin = str(data.layout.task), data.layout.margin
    parts = data.layout.parts
    keys = {"": metric} | {part: f"{metric}_{part}" for part in parts if len(parts) > 1}
    rows = [
        (name, part, [result[f"{key}{end}"] for end in ("_low", "", "_high")])
        for name, result in _scores(data).items()
        for part, key in keys.items()
        if key in result
    ]
    if not rows:
        return None
    ends = [-margin, margin, *(value for _, _, values in rows for value in values)]
    room = max(max(ends) - min(ends), 0.01) * 0.06
    x = Axis(
        min(ends) - room, max(ends) + room, 112, WIDTH - RIGHT, f"change in {data.layout.measure}"
    )
    marks, top = [], float(TOP - 8)
    for name, part, values in rows:
        top += 13 if part else 22
        marks.append(
            {"name": name, "part": part, "y": top, "xs": [x.at(value) for value in values]}
        )
    title = "Change for each classifier" if len(parts) > 1 else "Downstream change"
    caption = f"With 95% intervals. Inside the shaded ±{margin:g} a change does not matter."
    band = (x.at(-margin), x.at(margin))
    return Chart("intervals", title, caption, x, None, marks, band, height=top + 14 + BOTTOM)


def _frequencies(data: Summary, details: Details) -> Chart:
    curves = [("", data.corpus.frequencies)]
    curves += [(name, findings.frequencies) for name, findings in details.findings.items()]
    ranks, counts = zip(*(point for _, curve in curves for point in curve), strict=True)
    x = Axis(1, max(10, *ranks) * 1.2, LEFT, WIDTH - RIGHT, "rank of word", log=True)
    y = Axis(0.8, max(10, *counts) * 1.3, HEIGHT - BOTTOM, TOP, "count", log=True)
    marks = [
        {"name": name, "points": " ".join(f"{x.at(rank)},{y.at(count)}" for rank, count in curve)}
        for name, curve in reversed(curves)
    ]
    caption = "Merging lifts the middle of the curve and shortens its tail."
    legend = [("original", "currentColor"), *colours(data).items()]
    return Chart("curves", "Word frequencies before and after", caption, x, y, marks, legend=legend)
