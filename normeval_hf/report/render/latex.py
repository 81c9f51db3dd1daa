"""Tables for a paper, in booktabs style."""

import re
from collections.abc import Iterable
from dataclasses import replace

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
        "→": r"$\rightarrow$",
        "÷": r"$\div$",
        "×": r"$\times$",
        "−": "$-$",
        "Δ": r"$\Delta$",
        "²": r"\textsuperscript{2}",
        "±": r"$\pm$",
        "`": r"\textasciigrave{}",
    }
)
_RIGHT_TO_LEFT = re.compile("[\u0590-\u06ff]+(?: [\u0590-\u06ff]+)*")


def escape(text: str) -> str:
    escaped = plain(text).translate(_SPECIAL)
    return _RIGHT_TO_LEFT.sub(r"{\\textdir TRT \g<0>}", escaped)


def _cell(grid: Grid, row: int, column: int) -> str:
    cell = escape(grid.rows[row][column])
    if column >= grid.names:  # a number: typeset its exponent and its minus signs
        cell = re.sub(r"e([-+])0?(\d+)$", r"$\\times10^{\1\2}$", cell).replace("^{+", "^{")
        cell = re.sub(r"(?<![\w{-])-(?=\d)", "$-$", cell)
    if (row, column) in grid.best:
        cell = rf"\textbf{{{cell}}}"
    if (row, column) in grid.significant:
        cell += r"\rlap{$^{*}$}"
    return cell


def _line(cells: Iterable[str]) -> str:
    return "  " + " & ".join(cells) + r" \\"


def table(grid: Grid, caption: str, label: str = "") -> str:
    """The caption is plain text, and gains what the marks mean."""
    width = len(grid.headings)
    if grid.best:
        caption += " The best value is in bold."
        if any(cell.endswith(" (control)") for row in grid.rows for cell in row):
            caption += " Controls do not compete."
    if grid.significant:
        caption += " A star marks a significant difference (p < 0.05 after Holm's adjustment)."
    heading = rf"\caption{{{escape(caption)}}}"
    if label:
        heading += rf"\label{{{label}}}"
    alignment = "l" * grid.names + "r" * (width - grid.names)
    rows = ([_cell(grid, row, column) for column in range(width)] for row in range(len(grid.rows)))
    return "\n".join(
        [
            r"\begin{table*}",
            r"\centering",
            heading,
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{alignment}}}",
            r"  \toprule",
            *(_line(map(escape, line)) for line in (grid.headings, grid.units) if line),
            r"  \midrule",
            *map(_line, rows),
            r"  \bottomrule",
            r"\end{tabular}}",
            r"\end{table*}",
            "",
        ]
    )


def _opening_comments(*summaries: Summary) -> str:
    lines = [r"% Needs \usepackage{booktabs,graphicx}; names in Bangla need XeLaTeX or LuaLaTeX."]
    return "\n".join([*lines, *(f"% Signature: {plain(data.signature)}" for data in summaries), ""])


def render(data: Summary) -> str:
    measure = data.layout.measure
    change = [f"The tested change is in {measure}."] if measure else []
    caption = [layout.corpus_line(data), *change, *data.notices, f"{layout.headline(data)}."]
    grid = tables.metric_table(data, data.layout.metrics, "", brief=True)
    return _opening_comments(data) + table(grid, " ".join(caption))


def study_table(study: study_tables.Summaries) -> str:
    caption = f"Change in each corpus's score, against {baseline_of(study.values())}."
    measures = (study_tables.change_key(data)[1] for data in study.values())
    grid = replace(study_tables.changes(study, worded=False), units=("", *measures))
    return table(grid, caption, "tab:study")


def baseline_of(summaries: Iterable[Summary]) -> str:
    baselines = {data.layout.baseline or "the unchanged text" for data in summaries}
    return baselines.pop() if len(baselines) == 1 else "each corpus's baseline"


def main_table(study: study_tables.Summaries) -> str:
    against = baseline_of(study.values())
    caption = f"Scores of the unchanged text and of each normalizer, tested against {against}."
    return table(study_tables.absolute(study), caption, "tab:main")


def render_study(study: study_tables.Summaries) -> str:
    return _opening_comments(*study.values()) + main_table(study)
