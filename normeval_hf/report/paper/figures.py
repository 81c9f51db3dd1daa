"""A plot for pgfplots."""

from normeval_hf.report.render.latex import escape
from normeval_hf.report.render.plots import Plot, Series

_MARKS = ("o", "square", "triangle", "diamond", "x", "pentagon", "+")


def figure(plot: Plot, caption: str, label: str) -> str:
    x, y = plot.x, plot.y
    axis = [r"width=0.62\linewidth", "scale only axis", "scaled ticks=false", "grid=major"]
    axis += [
        r"tick label style={font=\small, /pgf/number format/fixed, /pgf/number format/precision=3}"
    ]
    axis += [f"xmin={x.low:.6f}", f"xmax={x.high:.6f}", f"xlabel={{{escape(x.title)}}}"]
    axis += ["xmode=log"] if x.log else [f"xtick={{{','.join(label for _, label in x.ticks())}}}"]
    if y:
        axis += [
            "height=5cm",
            f"ymin={y.low:.6f}",
            f"ymax={y.high:.6f}",
            f"ylabel={{{escape(y.title)}}}",
        ]
        axis += [r"legend style={at={(0.5,-0.25)}, anchor=north, draw=none, font=\small}"]
        axis += ["legend cell align=left", "legend columns=2"]
        low, high, marks = y.low, y.high, [_in_plane(one) for one in plot.series]
    else:
        labels, marks = _rows(plot.series)
        low, high = 0.4, len(labels) + 0.6
        axis += [
            f"height={min(0.42 * len(labels) + 0.4, 17):.1f}cm",
            f"ymin={low}",
            f"ymax={high}",
            "y dir=reverse",
        ]
        axis += [
            f"ytick={{1,...,{len(labels)}}}" if labels[1:] else "ytick={1}",
            "ymajorgrids=false",
        ]
        axis += [
            "ytick style={draw=none}",
            f"yticklabels={{{','.join(f'{{{one}}}' for one in labels)}}}",
        ]
        marks.append(rf"\draw (axis cs:0,{low}) -- (axis cs:0,{high});")
    if plot.band:
        corners = (
            f"(axis cs:{plot.band[0]:.6f},{low:.6f}) rectangle (axis "
            f"cs:{plot.band[1]:.6f},{high:.6f})"
        )
        marks.insert(0, rf"\fill[gray, opacity=0.15] {corners};")
    return "\n".join(
        [
            r"\begin{figure*}",
            r"\centering",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            r"\begin{tikzpicture}",
            "\\begin{axis}[\n  " + ",\n  ".join(axis) + "]",
            *marks,
            r"\end{axis}",
            r"\end{tikzpicture}}",
            rf"\caption{{{escape(caption)}}}\label{{{label}}}",
            r"\end{figure*}",
            "",
        ]
    )


def _colour(series: Series) -> str:
    red, green, blue = bytes.fromhex(series.style.colour[1:])
    return f"color={{rgb,255:red,{red};green,{green};blue,{blue}}}"


def _in_plane(series: Series) -> str:
    points = " ".join(
        f"({p.x:.6f},{p.y:.6f})"
        + (f" +- (0,{(p.interval[1] - p.interval[0]) / 2:.6f})" if p.interval else "")
        for p in series.points
    )
    how = "error bars/.cd, y dir=both, y explicit" if series.points[1:] else "only marks"
    mark = f"mark={_MARKS[series.style.marker % len(_MARKS)]}, mark size=3pt"
    return (
        rf"\addplot[{_colour(series)}, thick, {mark}, {how}] coordinates {{{points}}};"
        rf" \addlegendentry{{{{{escape(series.name)}}}}}"
    )


def _rows(series: list[Series]) -> tuple[list[str], list[str]]:
    """A label for each line of a forest plot, and the marks."""
    labels, marks, group = list[str](), [], ""
    for one in series:
        if one.group != group:
            labels.append(rf"\textbf{{{escape(group := one.group)}}}")
        labels.append(
            rf"\textit{{\footnotesize {escape(one.name)}}}" if one.minor else escape(one.name)
        )
        (point,), row = one.points, len(labels)
        ends = " ".join(f"({end:.6f},{row})" for end in point.interval or ())
        size = "1pt" if one.minor else "2pt"
        marks.append(
            rf"\addplot[{_colour(one)}, "
            rf"{'thin' if one.minor else 'very thick'}] coordinates {{{ends}}};"
        )
        marks.append(
            rf"\addplot[{_colour(one)}, mark=*, mark size={size}] coordinates "
            rf"{{({point.x:.6f},{row})}};"
        )
    return labels, marks
