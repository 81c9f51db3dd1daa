"""Tables for a paper, in booktabs style."""

import re

from normeval_hf.core.escaping import plain
from normeval_hf.report.data import Summary
from normeval_hf.report.render import layout, study_tables, tables
from normeval_hf.report.render.tables import Grid

_SPECIAL = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "[": "{[}",  # after a row's \\ these two would be its arguments
        "*": "{*}",
        "–": "--",
        "…": r"\dots{}",
        "Δ": r"$\Delta$",
        "±": r"$\pm$",
        "`": r"\textasciigrave{}",
    }
)


def escape(text: str) -> str:
    return plain(text).translate(_SPECIAL)


def _cell(grid: Grid, row: int, column: int) -> str:
    cell = escape(grid.rows[row][column])
    if column >= grid.names:
        cell = re.sub(r"e([-+])0?(\d+)$", r"$\\times10^{\1\2}$", cell)
        cell = re.sub(r"(?<![\w{-])-(?=\d)", "$-$", cell)
    cell = rf"\textbf{{{cell}}}" if (row, column) in grid.best else cell
    return cell + r"\rlap{$^{*}$}" * ((row, column) in grid.significant)


def table(grid: Grid, caption: str, label: str = "") -> str:
    """The caption is plain text, and gains what the marks mean."""
    width = len(grid.headings)
    caption += " The best value of a column is in bold; controls do not compete." * bool(grid.best)
    caption += " A star marks p < 0.05 after Holm's adjustment." * bool(grid.significant)
    rows = ([_cell(grid, row, column) for column in range(width)] for row in range(len(grid.rows)))
    return "\n".join(
        [
            r"\begin{table*}",
            r"\centering",
            rf"\caption{{{escape(caption)}}}" + rf"\label{{{label}}}" * bool(label),
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{'l' * grid.names}{'r' * (width - grid.names)}}}",
            r"  \toprule",
            "  " + " & ".join(map(escape, grid.headings)) + r" \\",
            r"  \midrule",
            *("  " + " & ".join(row) + r" \\" for row in rows),
            r"  \bottomrule",
            r"\end{tabular}}",
            r"\end{table*}",
            "",
        ]
    )


def _needs(*summaries: Summary) -> str:
    lines = [r"% Needs \usepackage{booktabs,graphicx}; names in Bangla need XeLaTeX or LuaLaTeX."]
    return "\n".join([*lines, *(f"% Signature: {plain(data.signature)}" for data in summaries), ""])


def render(data: Summary) -> str:
    measure = data.layout.measure
    change = [f"The tested change is in {measure}."] if measure else []
    caption = [layout.corpus_line(data), *change, *data.notices, f"{layout.headline(data)}."]
    grid = tables.metric_table(data, data.layout.metrics, "", brief=True)
    return _needs(data) + table(grid, " ".join(caption))


def study_table(study: study_tables.Summaries) -> str:
    by_corpus = "; ".join(
        (
            f"{name}: {study_tables.change_key(data)[1]} against "
            f"{data.layout.baseline or 'the original text'}"
        )
        for name, data in study.items()
    )
    caption = f"Change in each corpus's measure ({by_corpus})."
    return table(study_tables.changes(study, worded=False), caption, "tab:study")


def render_study(study: study_tables.Summaries) -> str:
    return _needs(*study.values()) + study_table(study)
