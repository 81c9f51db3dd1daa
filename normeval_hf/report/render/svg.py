"""A plot as SVG. Its x is in percent, so that it fits any width while its text keeps its size.

Names stand only on lines of their own, where no mark can cover them.
"""

from collections.abc import Iterator
from itertools import pairwise

import regex
from markupsafe import Markup

from normeval_hf.core.escaping import plain
from normeval_hf.report.render.plots import Plot, Scale, Series, Style

_LINE, _HEIGHT, _LETTERS = 17, 190, 40
_MARKERS = (
    "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0",
    "M-5-5h10v10h-10z",
    "M0-7L7 5H-7z",
    "M0-7L7 0L0 7L-7 0z",
    "M-6-6L6 6M-6 6L6-6",
    "M0 7L7-5H-7z",
    "M-7 0H7M0-7V7",
)
_GRID = 'stroke="#808a9b" stroke-opacity=".3"'


def wrapped(name: str) -> list[str]:
    """Whole, on as many lines as it needs, and never cut inside a letter."""
    lines, used = [""], 0.0
    for letter in regex.findall(r"\X", plain(name)):
        width = 1 if letter.isascii() else 1.8
        if used + width > _LETTERS:
            lines, used = [*lines, ""], 0
        lines[-1], used = lines[-1] + letter, used + width
    return lines


class _Drawing:
    def __init__(self, plot: Plot) -> None:
        self._plot, self._left = plot, 16 if plot.y else 5
        self.parts: list[Markup] = []
        self.top: float = 6

    def x(self, value: float) -> str:
        return f"{self._left + self._plot.x.share(value) * (95 - self._left):.2f}%"

    def add(self, element: str, *values: object) -> None:
        self.parts.append(Markup(element).format(*values))

    def text(self, x: object, y: float, text: str, how: str = "") -> None:
        self.add(f'<text x="{{}}" y="{{:.1f}}" fill="currentColor" {how}>{{}}</text>', x, y, text)

    def line(self, x1: str, y1: float, x2: str, y2: float, how: str) -> None:
        self.add(f'<line x1="{{}}" y1="{{:.1f}}" x2="{{}}" y2="{{:.1f}}" {how}/>', x1, y1, x2, y2)

    def marker(self, x: object, y: float, style: Style) -> None:
        """Hollow, so that one on top of another hides nothing."""
        shape = '<path d="{}" fill="none" stroke="{}" stroke-width="1.8"/>'
        path = _MARKERS[style.marker % len(_MARKERS)]
        self.add(
            f'<svg x="{{}}" y="{{:.1f}}" overflow="visible">{shape}</svg>', x, y, path, style.colour
        )

    def name(self, name: str, x: float, how: str = "") -> None:
        for line in wrapped(name):
            self.top += _LINE
            self.text(x, self.top - 4, line, how)

    def ground(self, height: float) -> None:
        """The band and the grid lines of one strip."""
        plot, bottom = self._plot, self.top + height
        if plot.band:
            width = (plot.x.share(plot.band[1]) - plot.x.share(plot.band[0])) * (95 - self._left)
            colour = "#e0a01f" if plot.y else "#808a9b"
            box = '<rect x="{}" y="{}" width="{:.2f}%" height="{}" fill="{}" opacity=".17"/>'
            self.add(box, self.x(plot.band[0]), self.top, width, height, colour)
        for value, _ in plot.x.ticks():
            how = 'stroke="currentColor"' if value == 0 and not plot.y else _GRID
            self.line(self.x(value), self.top, self.x(value), bottom, how)

    def axis(self) -> None:
        for value, label in self._plot.x.ticks():
            self.text(self.x(value), self.top + 15, label, 'text-anchor="middle"')
        self.text(
            f"{(self._left + 95) / 2}%", self.top + 33, self._plot.x.title, 'text-anchor="middle"'
        )
        self.top += 42

    def intervals(self) -> None:
        group = ""
        for one in self._plot.series:
            if one.group != group:
                group, self.top = one.group, self.top + 6
                self.name(group, 0, 'font-weight="700"')
            self.name(one.name, 14 if one.minor else 0, 'opacity=".75"' if one.minor else "")
            height = 7 if one.minor else 13
            self.ground(height)
            (point,), middle = one.points, self.top + height / 2
            low, high = map(self.x, point.interval or ())
            self.line(low, middle, high, middle, _stroke(one, 1.3 if one.minor else 3))
            dot = '<circle cx="{}" cy="{}" r="{}" fill="{}"/>'
            self.add(dot, self.x(point.x), middle, 2.6 if one.minor else 4.6, one.style.colour)
            self.top += height
        self.axis()

    def plane(self, scale: Scale) -> None:
        top, plot = self.top, self._plot

        def y(value: float) -> float:
            return top + (1 - scale.share(value)) * _HEIGHT

        self.ground(_HEIGHT)
        for value, label in scale.ticks():
            how = 'stroke="currentColor"' if value == 0 else _GRID
            self.line(self.x(plot.x.low), y(value), self.x(plot.x.high), y(value), how)
            self.text(f"{self._left - 1}%", y(value) + 4, label, 'text-anchor="end"')
        turned = f'text-anchor="middle" transform="translate(11 {top + _HEIGHT / 2}) rotate(-90)"'
        self.text(0, 0, scale.title, turned)
        for one in plot.series:
            for a, b in pairwise(one.points):
                self.line(self.x(a.x), y(a.y), self.x(b.x), y(b.y), _stroke(one, 1.6))
            for point in one.points if _marked(one) else ():
                self.marker(self.x(point.x), y(point.y), one.style)
                if point.interval:
                    low, high = map(y, point.interval)
                    self.line(self.x(point.x), low, self.x(point.x), high, _stroke(one, 1))
        self.top += _HEIGHT
        self.axis()
        for one in plot.series:
            if _marked(one):
                self.marker(9, self.top + 8, one.style)
            else:
                self.line("1", self.top + 8, "18", self.top + 8, _stroke(one, 2.5))
            self.name(one.name, 24)


def _marked(series: Series) -> bool:
    return 0 < len(series.points) < 7 and (
        len(series.points) == 1 or bool(series.points[0].interval)
    )


def _stroke(series: Series, width: float) -> str:
    return f'stroke="{series.style.colour}" stroke-width="{width}" stroke-linecap="round"'


def _elements(plot: Plot, width: object) -> Iterator[Markup]:
    drawing = _Drawing(plot)
    if plot.y:
        drawing.plane(plot.y)
    else:
        drawing.intervals()
    yield Markup(
        '<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{:.0f}" role="img" '
        'aria-label="{}" font-size="12.5" font-family="system-ui, Noto Sans, sans-serif">'
    ).format(width, drawing.top + 4, plot.title)
    yield from drawing.parts
    yield Markup("</svg>")


def svg(plot: Plot, width: object = "100%") -> Markup:
    return Markup("\n").join(_elements(plot, width))
