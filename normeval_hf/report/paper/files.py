"""The files of a results section, by name."""

import re
from collections.abc import Iterator
from importlib import resources

import regex

from normeval_hf.core.escaping import plain
from normeval_hf.report.data import Summary
from normeval_hf.report.paper.figures import figure
from normeval_hf.report.paper.methods import methods
from normeval_hf.report.render import latex, plots, study_tables, tables
from normeval_hf.report.render.study_tables import Summaries
from normeval_hf.report.render.svg import svg
from normeval_hf.text.scripts import NAMES

Files = Iterator[tuple[str, str]]


def paper(study: Summaries, is_study: bool) -> dict[str, str]:
    files = dict(_of_study(study)) if is_study else {}
    for number, (name, data) in enumerate(study.items(), 1):
        files |= _of_report(data, name, f"{number}-" * is_study)
    files = {"methods.tex": _methods(study)} | files
    cited = set(re.findall(r"\\cite\{(\w+)\}", files["methods.tex"]))
    known = (
        (resources.files(__package__) / "references.bib").read_text("utf-8").strip().split("\n\n")
    )
    entries = [entry for entry in known if re.split("[{,]", entry)[1] in cited]
    files["references.bib"] = "".join(f"{entry}\n\n" for entry in entries)
    return files | {"main.tex": _main(files)}


def _methods(study: Summaries) -> str:
    """What holds for every corpus is said once."""
    own = [list(methods(data, name)) for name, data in study.items()]
    shared = [line for line in own[0][1:] if own[1:] and all(line in lines for lines in own)]
    paragraphs = [[line for line in lines if line not in shared] for lines in own]
    paragraphs += [["The following holds for every corpus.", *shared]] if shared else []
    signatures = "".join(f"% Signature: {plain(data.signature)}\n" for data in study.values())
    return signatures + "\n\n".join("\n".join(lines) for lines in paragraphs) + "\n"


def _figure(plot: plots.Plot, where: str, tag: str = "") -> Files:
    name = f"{tag}{plot.key}"
    yield f"figure-{name}.tex", figure(plot, f"{plot.title}{where}. {plot.caption}", f"fig:{name}")
    yield f"figure-{name}.svg", f"{svg(plot, 460)}\n"


def _of_study(study: Summaries) -> Files:
    yield "table-study.tex", latex.study_table(study)
    if (tally := study_tables.tally(study)).rows:
        yield (
            "table-wins.tex",
            latex.table(tally, f"{tally.title}. {study_tables.NOTE}", "tab:wins"),
        )
    if forest := plots.forest(study):
        yield from _figure(forest, "")


def _of_report(data: Summary, name: str, tag: str) -> Files:
    where, metrics = f" on {name}", data.layout.metrics
    gold = [one for one in metrics if one.name == "paice"]
    others = [one for one in metrics if one not in gold]
    grids: dict[str, tuple[tables.Grid | None, str]] = {}
    if others:
        against = data.layout.baseline or "the original text"
        task = f" The change is in {data.layout.measure}, against {against}." * bool(
            data.layout.task
        )
        whole = tables.metric_table(data, others, "", brief=True)
        grids["scores"] = tables.without(whole, "gate", "verdict"), f"Scores{where}.{task}"
    for one in gold:
        grids["gold"] = tables.metric_table(data, gold, ""), f"Scores against gold lemmas{where}."
        if one.intervals:
            grids["gold-intervals"] = (
                tables.interval_table(data, one),
                f"Scores against gold lemmas{where}, with jackknife intervals.",
            )
    for number, (grid, own) in enumerate(zip(tables.pairwise(data), data.pairwise, strict=True), 1):
        grids[f"pairs{number if number > 1 else ''}"] = (
            grid,
            f"Pairwise differences in {own.measure}{where}.",
        )
    grids["ablation"] = (
        tables.ablation(data),
        f"Each pipeline's score{where}, less its score without one step.",
    )
    grids["curve"] = tables.curve(data), f"MPD{where} by the number of training rows."
    for key, (found, caption) in grids.items():
        if found:
            yield f"table-{tag}{key}.tex", latex.table(found, caption, f"tab:{tag}{key}")
    for plot in plots.plots(data):
        yield from _figure(plot, where, tag)


def _main(files: dict[str, str]) -> str:
    """Names in other scripts than Latin need LuaLaTeX, and Noto's font for each."""
    text = re.sub(r"(?m)^%.*", "", "".join(files.values()))
    scripts = [
        code for code in NAMES if code != "Latn" and regex.search(rf"\p{{Script={code}}}", text)
    ]
    fonts = ", ".join(f'"{_font(code)}:mode=harf;"' for code in scripts)
    fallback = [
        r"\usepackage{fontspec}",
        rf'\directlua{{luaotfload.add_fallback("names", {{{fonts}}})}}',
        r"\setmainfont{Latin Modern Roman}[RawFeature={fallback=names}]",
    ]
    inputs = [rf"\input{{{name[:-4]}}}" for name in files if name.endswith(".tex")]
    cites = bool(files["references.bib"])
    lines = [
        f"% Compile with lualatex{', bibtex, and lualatex twice more' * cites}.",
        r"\documentclass{article}",
        r"\usepackage[margin=25mm]{geometry}",
        r"\usepackage{booktabs,caption,graphicx,pgfplots}",
        r"\pgfplotsset{compat=1.16}",
        *(fallback if scripts else [r"\ifdefined\directlua\else\usepackage[T1]{fontenc}\fi"]),
        r"\extrafloats{200}",
        r"\begin{document}",
        r"\sloppy\section*{Evaluation}",
        *inputs,
        *[r"\bibliographystyle{plain}", r"\bibliography{references}"] * cites,
        r"\end{document}",
    ]
    return "\n".join(lines) + "\n"


def _font(script: str) -> str:
    special = {"Cyrl": "Noto Serif", "Grek": "Noto Serif", "Arab": "Noto Naskh Arabic"}
    return (
        special.get(script)
        or f"Noto Serif {'CJK SC' if script in ('Hani', 'Hang') else NAMES[script]}"
    )
