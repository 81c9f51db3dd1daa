"""The headline table for a paper, in booktabs style."""

import re

from normeval_hf.core.escaping import plain
from normeval_hf.report.data import Summary
from normeval_hf.report.render import layout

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
    }
)


def escape(text: str) -> str:
    return plain(text).translate(_SPECIAL)


def _row(cells: list[str]) -> str:
    name, *numbers = map(escape, cells)
    signed = (re.sub(r"(?<![\w-])-(?=\d)", "$-$", cell) for cell in numbers)
    return "  " + " & ".join([name, *signed]) + r" \\"


def _caption(data: Summary) -> str:
    measure = data.layout.measure
    change = [f"The tested change is in {measure}."] if measure else []
    return " ".join([layout.corpus_line(data), *change, *data.notices, f"{layout.headline(data)}."])


def render(data: Summary) -> str:
    grid = layout.headline_table(data)
    return "\n".join(
        [
            r"% Needs \usepackage{booktabs,graphicx}; names in Bangla need XeLaTeX or LuaLaTeX.",
            f"% Signature: {plain(data.signature)}",
            r"\begin{table*}",
            r"\centering",
            rf"\caption{{{escape(_caption(data))}}}",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{l{'r' * (len(grid.headings) - 1)}}}",
            r"  \toprule",
            _row(grid.headings),
            r"  \midrule",
            *map(_row, grid.rows),
            r"  \bottomrule",
            r"\end{tabular}}",
            r"\end{table*}",
            "",
        ]
    )
