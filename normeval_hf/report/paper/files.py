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
    files = {"methods.tex": _methods(study)}
    if is_study:
        files.update(_of_study(study))
    for number, (name, data) in enumerate(study.items(), 1):
        files.update(_of_report(data, name, tag=f"{number}-" if is_study else ""))
    files["references.bib"] = _references(files["methods.tex"])
    return files | {"main.tex": _main(files)}


def _references(text: str) -> str:
    """The entries that the text cites."""
    cited = set(re.findall(r"\\cite\{(\w+)\}", text))
    known = (resources.files(__package__) / "references.bib").read_text("utf-8")
    entries = known.strip().split("\n\n")
    return "".join(f"{entry}\n\n" for entry in entries if re.split("[{,]", entry)[1] in cited)


def _methods(study: Summaries) -> str:
    """What holds for every corpus is said once."""
    paragraphs = [list(methods(data, name)) for name, data in study.items()]
    if len(paragraphs) > 1:
        first = paragraphs[0][1:]  # whose opening sentence names its corpus
        shared = [line for line in first if all(line in lines for lines in paragraphs)]
        paragraphs = [[line for line in lines if line not in shared] for lines in paragraphs]
        if shared:
            paragraphs.append(["The following holds for every corpus.", *shared])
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
    where = f" on {name}"
    for key, grid, caption in _tables(data, where):
        yield f"table-{tag}{key}.tex", latex.table(grid, caption, f"tab:{tag}{key}")
    for plot in plots.plots(data):
        yield from _figure(plot, where, tag)


def _tables(data: Summary, where: str) -> Iterator[tuple[str, tables.Grid, str]]:
    """Each with its key and its caption."""
    gold_column = data.layout.roles.get("gold_merges")
    gold, others = [], []
    for metric in data.layout.metrics:
        if gold_column and gold_column.key in [column.key for column in metric.columns]:
            gold.append(metric)
        else:
            others.append(metric)
    if others:
        caption = f"Scores{where}."
        if data.layout.task:
            caption += f" The change is in {data.layout.measure}, against {data.layout.against}."
        grid = tables.metric_table(data, others, "", brief=True)
        yield "scores", tables.without(grid, "gate", "verdict"), caption
    for metric in gold:
        caption = f"Scores against gold lemmas{where}"
        yield "gold", tables.metric_table(data, [metric], ""), f"{caption}."
        if metric.intervals:
            grid = tables.interval_table(data, metric)
            yield "gold-intervals", grid, f"{caption}, with jackknife intervals."
    pairwise = zip(tables.pairwise(data), data.pairwise, strict=True)
    for number, (grid, table) in enumerate(pairwise, 1):
        key = "pairs" if number == 1 else f"pairs{number}"
        yield key, grid, f"Pairwise differences in {table.measure}{where}."
    if ablation := tables.ablation(data):
        yield (
            "ablation",
            ablation,
            f"Each pipeline's score{where}, less its score without one step.",
        )
    if curve := tables.curve(data):
        change = data.layout.roles["curve"].heading
        yield "curve", curve, f"{change}{where} by the number of training rows."


def _main(files: dict[str, str]) -> str:
    cites = bool(files["references.bib"])
    lines = [
        "% Compile with lualatex" + (", bibtex, and lualatex twice more." if cites else "."),
        r"\documentclass{article}",
        r"\usepackage[margin=25mm]{geometry}",
        r"\usepackage{booktabs,caption,graphicx,pgfplots}",
        r"\pgfplotsset{compat=1.16}",
        *_font_setup("".join(files.values())),
        r"\extrafloats{200}",
        r"\begin{document}",
        r"\sloppy\section*{Evaluation}",
    ]
    lines += [rf"\input{{{name.removesuffix('.tex')}}}" for name in files if name.endswith(".tex")]
    if cites:
        lines += [r"\bibliographystyle{plain}", r"\bibliography{references}"]
    return "\n".join([*lines, r"\end{document}", ""])


def _font_setup(source: str) -> list[str]:
    """Names in other scripts than Latin need LuaLaTeX, and Noto's font for each."""
    text = re.sub(r"(?m)^%.*", "", source)
    scripts = [
        code for code in NAMES if code != "Latn" and regex.search(rf"\p{{Script={code}}}", text)
    ]
    if not scripts:
        return [r"\ifdefined\directlua\else\usepackage[T1]{fontenc}\fi"]
    fonts = ", ".join(f'"{_font(code)}:mode=harf;"' for code in scripts)
    return [
        r"\usepackage{fontspec}",
        rf'\directlua{{luaotfload.add_fallback("names", {{{fonts}}})}}',
        r"\setmainfont{Latin Modern Roman}[RawFeature={fallback=names}]",
    ]


def _font(script: str) -> str:
    if script in ("Cyrl", "Grek"):
        return "Noto Serif"
    if script in ("Hani", "Hang"):
        return "Noto Serif CJK SC"
    return "Noto Naskh Arabic" if script == "Arab" else f"Noto Serif {NAMES[script]}"
