"""The files of a results section, by name."""

import re
from collections.abc import Iterator
from dataclasses import replace
from importlib import resources

import regex

from normeval_hf.report.data import ORIGINAL, Summary
from normeval_hf.report.paper import main_tables
from normeval_hf.report.paper.figures import figure
from normeval_hf.report.paper.methods import methods_section
from normeval_hf.report.render import latex, plots, study_tables, tables
from normeval_hf.report.render.study_tables import Summaries
from normeval_hf.report.render.svg import svg
from normeval_hf.text.scripts import NAMES

Files = Iterator[tuple[str, str]]
_GOLD_CAPTION = (
    "Scores against gold lemmas. Only pairwise F1 and accuracy are tested, against {}. "
    "Where nothing is changed, precision counts as 1."
)


def paper(reports: main_tables.Reports, is_study: bool) -> dict[str, str]:
    study = {name: data for name, (data, _) in reports.items()}
    text, gold = main_tables.text_metrics(study), main_tables.gold_scores(study)
    main_part = {"methods.tex": methods_section(reports, text.glossary | gold.glossary)}
    if study_tables.absolute(study).headings[1:]:
        main_part["table-main.tex"] = latex.main_table(study)
    for key, grid, caption in (
        (
            "text",
            text,
            "What each normalizer does to the text. A higher CR is not better in itself.",
        ),
        ("gold", gold, _GOLD_CAPTION.format(latex.baseline_of(study.values()))),
        (
            "errors",
            main_tables.example_errors(reports),
            "Example errors. They were found automatically.",
        ),
    ):
        if grid.rows:
            main_part[f"table-{key}.tex"] = latex.table(grid, caption, f"tab:{key}")

    appendix = dict(_of_study(study)) if is_study else {}
    for number, (name, data) in enumerate(study.items(), 1):
        appendix.update(_of_report(data, name, tag=f"{number}-" if is_study else ""))
    references = _references(main_part["methods.tex"])
    whole = {"main.tex": _main(main_part, appendix, cites=bool(references))}
    return main_part | appendix | {"references.bib": references} | whole


def _references(text: str) -> str:
    """The entries that the text cites."""
    cited = set(re.findall(r"\\cite\{(\w+)\}", text))
    known = (resources.files(__package__) / "references.bib").read_text("utf-8")
    entries = known.strip().split("\n\n")
    return "".join(f"{entry}\n\n" for entry in entries if re.split("[{,]", entry)[1] in cited)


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
    for forest in plots.forests(study):
        yield from _figure(forest, "")


def _of_report(data: Summary, name: str, tag: str) -> Files:
    where = f" on {name}"
    for key, grid, caption in _tables(data, where):
        yield (
            f"table-{tag}{key}.tex",
            latex.table(_with_one_name(grid, data), caption, f"tab:{tag}{key}"),
        )
    for plot in plots.plots(data):
        yield from _figure(plot, where, tag)


def _tables(data: Summary, where: str) -> Iterator[tuple[str, tables.Grid, str]]:
    """Each with its key and its caption."""
    if tasks := [metric for metric in data.layout.metrics if main_tables.is_task(data, metric)]:
        grid = tables.without(tables.metric_table(data, tasks, "", brief=True), "p")
        caption = f"Change in {data.layout.measure}{where}, against {latex.baseline_of([data])}."
        yield "scores", replace(grid, best=frozenset()), f"{caption} {_verdicts(data)}"
    for metric in data.layout.metrics:
        if not main_tables.is_gold(data, metric):
            continue
        grid = tables.column_table(
            data, "", [column for column in metric.columns if column.better < 0]
        )
        yield "paice", grid, f"Paice's indices{where}. {_defined(grid, *grid.headings)}"
        if metric.intervals:
            caption = f"Scores against gold lemmas{where}, with jackknife intervals. "
            caption += f"They are tested against {latex.baseline_of([data])}."
            yield "gold-intervals", tables.interval_table(data, metric), caption
        if metric.breakdown:
            yield (
                "parts-of-speech",
                tables.breakdown(data, metric),
                f"Accuracy by part of speech{where}.",
            )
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
        yield (
            "curve",
            tables.without(curve, "p"),
            f"{change}{where} by the number of training rows.",
        )


def _verdicts(data: Summary) -> str:
    margin = data.layout.margin
    return (
        f"Helpful is a significant gain of at least {margin:g}, and harmful a significant loss. "
        f"Neutral means that the 90% interval lies within ±{margin:g}."
    )


def _with_one_name(grid: tables.Grid, data: Summary) -> tables.Grid:
    """For the unchanged text."""
    unchanged = data.layout.unchanged
    names = dict.fromkeys([unchanged, f"{unchanged} (control)", ORIGINAL], study_tables.UNCHANGED)

    def renamed(cells: list[str]) -> list[str]:
        return [names.get(cell, cell) for cell in cells]

    return replace(grid, headings=renamed(grid.headings), rows=list(map(renamed, grid.rows)))


def _defined(grid: tables.Grid, *headings: str) -> str:
    terms = (heading for heading in headings if heading in grid.glossary)
    return " ".join(f"{term}: {grid.glossary[term]}" for term in terms)


def _main(main_part: dict[str, str], appendix: dict[str, str], cites: bool) -> str:
    def inputs(files: dict[str, str]) -> list[str]:
        names = (name.removesuffix(".tex") for name in files if name.endswith(".tex"))
        return [rf"\input{{{name}}}" for name in names]

    lines = [
        "% Compile with lualatex" + (", bibtex, and lualatex twice more." if cites else "."),
        r"\documentclass{article}",
        r"\usepackage[margin=25mm]{geometry}",
        r"\usepackage{booktabs,caption,graphicx,pgfplots}",
        r"\pgfplotsset{compat=1.16}",
        *_font_setup("".join((main_part | appendix).values())),
        r"\extrafloats{200}",
        r"\makeatletter\def\fps@table{!htbp}\def\fps@figure{!htbp}\makeatother",
        r"\begin{document}",
        r"\sloppy\section*{Evaluation}",
        *inputs(main_part),
    ]
    if cites:
        lines += [r"\bibliographystyle{plain}", r"\bibliography{references}"]
    if appendix:
        lines += [r"\clearpage\appendix\section*{Appendix}", *inputs(appendix)]
    return "\n".join([*lines, r"\end{document}", ""])


def _font_setup(source: str) -> list[str]:
    """Names in other scripts than Latin need LuaLaTeX, and Noto's font for each."""
    text = re.sub(r"(?m)^%.*", "", source)
    scripts = [
        code for code in NAMES if code != "Latn" and regex.search(rf"\p{{Script={code}}}", text)
    ]
    if not scripts:
        return [r"\ifdefined\directlua\else\usepackage[T1]{fontenc}\fi"]
    # Without its script, a fallback font would not join letters or move vowel signs.
    fonts = ", ".join(f'"{_font(code)}:mode=harf;script={code.lower()};"' for code in scripts)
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
