"""A plot as SVG. Its x is in percent, so that it fits any width while its text keeps its size.

Names stand only on lines of their own, where no mark can cover them.
"""

from functools import partial
from itertools import pairwise

import regex
from markupsafe import Markup

from normeval_hf.core.escaping import plain
from normeval_hf.report.render.plots import Plot, Scale, Series, Style

_LINE_HEIGHT = 17
_PLANE_HEIGHT = 190
_LETTERS_PER_LINE = 40
_RIGHT = 95  # the right edge of the plotted area, in percent
_MARKERS = (
    "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0",
    "M-5-5h10v10h-10z",
    "M0-7L7 5H-7z",
    "M0-7L7 0L0 7L-7 0z",
    "M-6-6L6 6M-6 6L6-6",
    "M0 7L7-5H-7z",
    "M-7 0H7M0-7V7",
)
_CENTRED = 'text-anchor="middle"'
_ZERO = 'stroke="currentColor"'
_GRID = 'stroke="#808a9b" stroke-opacity=".3"'


def _wrapped(name: str) -> list[str]:
    """Whole, on as many lines as it needs, and never cut inside a letter."""
    lines = [""]
    used = 0.0
    for letter in regex.findall(r"\X", plain(name)):
        width = 1 if letter.isascii() else 1.8
        if used + width > _LETTERS_PER_LINE:
            lines.append("")
            used = 0
        lines[-1] += letter
        used += width
    return lines


class _Drawing:
    """Draws down the page. `top` is where the next thing goes."""

    def __init__(self, plot: Plot) -> None:
        self._plot = plot
        self._left = 16 if plot.y else 5  # room for the labels of a y axis
        self.parts: list[Markup] = []
        self.top: float = 6

    def x(self, value: float) -> str:
        return f"{self._left + self._plot.x.share(value) * (_RIGHT - self._left):.2f}%"

    def add(self, element: str, **values: object) -> None:
        """The values are escaped as they are filled in."""
        self.parts.append(Markup(element).format(**values))

    def text(self, x: object, y: float, text: str, attributes: str = "") -> None:
        element = '<text x="{x}" y="{y:.1f}" fill="currentColor" {attributes}>{text}</text>'
        self.add(element, x=x, y=y, attributes=Markup(attributes), text=text)

    def line(self, x1: str, y1: float, x2: str, y2: float, stroke: str) -> None:
        element = '<line x1="{x1}" y1="{y1:.1f}" x2="{x2}" y2="{y2:.1f}" {stroke}/>'
        self.add(element, x1=x1, y1=y1, x2=x2, y2=y2, stroke=Markup(stroke))

    def marker(self, x: object, y: float, style: Style) -> None:
        """Hollow, so that one on top of another hides nothing."""
        self.add(
            '<svg x="{x}" y="{y:.1f}" overflow="visible">'
            '<path d="{path}" fill="none" stroke="{colour}" stroke-width="1.8"/></svg>',
            x=x,
            y=y,
            path=_MARKERS[style.marker % len(_MARKERS)],
            colour=style.colour,
        )

    def name(self, name: str, x: float, attributes: str = "") -> None:
        for line in _wrapped(name):
            self.top += _LINE_HEIGHT
            self.text(x, self.top - 4, line, attributes)

    def background(self, height: float) -> None:
        """The band and the grid lines of one strip."""
        plot = self._plot
        if plot.band:
            start, end = plot.band
            self.add(
                '<rect x="{x}" y="{y}" width="{width:.2f}%" height="{height}" fill="{colour}" '
                'opacity=".17"/>',
                x=self.x(start),
                y=self.top,
                width=(plot.x.share(end) - plot.x.share(start)) * (_RIGHT - self._left),
                height=height,
                colour="#e0a01f" if plot.y else "#808a9b",
            )
        for value, _ in plot.x.ticks():
            stroke = _ZERO if value == 0 and not plot.y else _GRID
            self.line(self.x(value), self.top, self.x(value), self.top + height, stroke)

    def x_axis(self) -> None:
        for value, label in self._plot.x.ticks():
            self.text(self.x(value), self.top + 15, label, _CENTRED)
        middle = (self._left + _RIGHT) / 2
        self.text(f"{middle}%", self.top + 33, self._plot.x.title, _CENTRED)
        self.top += 42

    def forest(self) -> None:
        """A forest plot: each series is a name above its interval."""
        group = ""
        for series in self._plot.series:
            if series.group != group:
                group = series.group
                self.top += 6
                self.name(group, 0, 'font-weight="700"')
            if series.minor:
                self.name(series.name, 14, 'opacity=".75"')
                self.interval(series, height=7, thickness=1.3, radius=2.6)
            else:
                self.name(series.name, 0)
                self.interval(series, height=13, thickness=3, radius=4.6)
        self.x_axis()

    def interval(self, series: Series, height: float, thickness: float, radius: float) -> None:
        self.background(height)
        (point,) = series.points
        assert point.interval
        low, high = point.interval
        middle = self.top + height / 2
        self.line(self.x(low), middle, self.x(high), middle, _stroke(series, thickness))
        dot = '<circle cx="{x}" cy="{y}" r="{radius}" fill="{colour}"/>'
        self.add(dot, x=self.x(point.x), y=middle, radius=radius, colour=series.style.colour)
        self.top += height

    def plane(self, scale: Scale) -> None:
        self.background(_PLANE_HEIGHT)
        self.y_axis(scale)
        for series in self._plot.series:
            self.curve(series, scale)
        self.top += _PLANE_HEIGHT
        self.x_axis()
        self.legend()

    def y(self, value: float, scale: Scale) -> float:
        return self.top + (1 - scale.share(value)) * _PLANE_HEIGHT

    def y_axis(self, scale: Scale) -> None:
        left = self.x(self._plot.x.low)
        right = self.x(self._plot.x.high)
        for value, label in scale.ticks():
            y = self.y(value, scale)
            self.line(left, y, right, y, _ZERO if value == 0 else _GRID)
            self.text(f"{self._left - 1}%", y + 4, label, 'text-anchor="end"')
        middle = self.top + _PLANE_HEIGHT / 2
        self.text(0, 0, scale.title, f'{_CENTRED} transform="translate(11 {middle}) rotate(-90)"')

    def curve(self, series: Series, scale: Scale) -> None:
        y = partial(self.y, scale=scale)
        for start, end in pairwise(series.points):
            self.line(self.x(start.x), y(start.y), self.x(end.x), y(end.y), _stroke(series, 1.6))
        for point in series.points:
            x = self.x(point.x)
            self.marker(x, y(point.y), series.style)
            if point.interval:
                low, high = point.interval
                self.line(x, y(low), x, y(high), _stroke(series, 1))

    def legend(self) -> None:
        for series in self._plot.series:
            self.marker(9, self.top + 8, series.style)
            self.name(series.name, 24)


def _stroke(series: Series, width: float) -> str:
    return f'stroke="{series.style.colour}" stroke-width="{width}" stroke-linecap="round"'


def svg(plot: Plot, width: object = "100%") -> Markup:
    drawing = _Drawing(plot)
    if plot.y:
        drawing.plane(plot.y)
    else:
        drawing.forest()
    opening = Markup(
        '<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height:.0f}" role="img" '
        'aria-label="{title}" font-size="12.5" font-family="system-ui, Noto Sans, sans-serif">'
    ).format(width=width, height=drawing.top + 4, title=plot.title)
    return Markup("\n").join([opening, *drawing.parts, Markup("</svg>")])
