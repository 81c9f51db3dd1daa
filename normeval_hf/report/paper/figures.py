"""A plot for pgfplots."""

from dataclasses import dataclass

from normeval_hf.report.render.latex import escape
from normeval_hf.report.render.plots import Plot, Point, Scale, Series

_MARKS = ("o", "square", "triangle", "diamond", "x", "pentagon", "+")
_AXIS_STYLE = (
    r"width=0.62\linewidth",
    "scale only axis",
    "scaled ticks=false",
    "grid=major",
    r"tick label style={font=\small, /pgf/number format/fixed, /pgf/number format/precision=3}",
)


@dataclass(frozen=True)
class _Body:
    """What differs between a plane and a forest plot: the y axis, and what is drawn."""

    y_low: float
    y_high: float
    options: list[str]
    commands: list[str]


def figure(plot: Plot, caption: str, label: str) -> str:
    body = _plane(plot.series, plot.y) if plot.y else _forest(plot.series)
    options = [*_AXIS_STYLE, *_x_options(plot.x), *body.options]
    commands = body.commands
    if plot.band:
        left, right = plot.band
        corner = f"(axis cs:{left:.6f},{body.y_low:.6f})"
        opposite = f"(axis cs:{right:.6f},{body.y_high:.6f})"
        commands = [rf"\fill[gray, opacity=0.15] {corner} rectangle {opposite};", *commands]
    return "\n".join(
        [
            r"\begin{figure*}",
            r"\centering",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            r"\begin{tikzpicture}",
            "\\begin{axis}[\n  " + ",\n  ".join(options) + "]",
            *commands,
            r"\end{axis}",
            r"\end{tikzpicture}}",
            rf"\caption{{{escape(caption)}}}\label{{{label}}}",
            r"\end{figure*}",
            "",
        ]
    )


def _braced(text: str) -> str:
    return "{" + text + "}"


def _x_options(x: Scale) -> list[str]:
    options = [f"xmin={x.low:.6f}", f"xmax={x.high:.6f}", f"xlabel={_braced(escape(x.title))}"]
    if x.log:
        options.append("xmode=log")
    else:
        ticks = ",".join(label for _, label in x.ticks())
        options.append(f"xtick={_braced(ticks)}")
    return options


def _colour(series: Series) -> str:
    red, green, blue = bytes.fromhex(series.style.colour[1:])
    return f"color={{rgb,255:red,{red};green,{green};blue,{blue}}}"


def _addplot(series: Series, style: str, coordinates: str) -> str:
    return rf"\addplot[{_colour(series)}, {style}] coordinates {_braced(coordinates)};"


def _plane(all_series: list[Series], y: Scale) -> _Body:
    options = [
        "height=5cm",
        f"ymin={y.low:.6f}",
        f"ymax={y.high:.6f}",
        f"ylabel={_braced(escape(y.title))}",
        r"legend style={at={(0.5,-0.25)}, anchor=north, draw=none, font=\small}",
        "legend cell align=left",
        "legend columns=2",
    ]
    return _Body(y.low, y.high, options, [_in_plane(series) for series in all_series])


def _in_plane(series: Series) -> str:
    mark = _MARKS[series.style.marker % len(_MARKS)]
    kind = "error bars/.cd, y dir=both, y explicit" if len(series.points) > 1 else "only marks"
    coordinates = " ".join(map(_with_error_bar, series.points))
    command = _addplot(series, f"thick, mark={mark}, mark size=3pt, {kind}", coordinates)
    return rf"{command} \addlegendentry{_braced(_braced(escape(series.name)))}"


def _with_error_bar(point: Point) -> str:
    place = f"({point.x:.6f},{point.y:.6f})"
    if not point.interval:
        return place
    low, high = point.interval
    return f"{place} +- (0,{(high - low) / 2:.6f})"


def _forest(all_series: list[Series]) -> _Body:
    """A row for each series and for each group's heading, counted from 1 at the top."""
    labels = []
    commands = []
    group = ""
    for series in all_series:
        if series.group != group:
            group = series.group
            labels.append(rf"\textbf{_braced(escape(group))}")
        name = escape(series.name)
        labels.append(rf"\textit{{\footnotesize {name}}}" if series.minor else name)
        commands += _interval(series, row=len(labels))
    rows = len(labels)
    low = 0.4
    high = rows + 0.6
    options = [
        f"height={min(0.42 * rows + 0.4, 17):.1f}cm",
        f"ymin={low}",
        f"ymax={high}",
        "y dir=reverse",
        f"ytick={{1,...,{rows}}}" if rows > 1 else "ytick={1}",
        "ymajorgrids=false",
        "ytick style={draw=none}",
        f"yticklabels={_braced(','.join(map(_braced, labels)))}",
    ]
    zero_line = rf"\draw (axis cs:0,{low}) -- (axis cs:0,{high});"
    return _Body(low, high, options, [*commands, zero_line])


def _interval(series: Series, row: int) -> list[str]:
    (point,) = series.points
    ends = " ".join(f"({end:.6f},{row})" for end in point.interval or ())
    thickness = "thin" if series.minor else "very thick"
    size = "1pt" if series.minor else "2pt"
    return [
        _addplot(series, thickness, ends),
        _addplot(series, f"mark=*, mark size={size}", f"({point.x:.6f},{row})"),
    ]
