"""The tables and sentences that every format shows, as plain text."""

from dataclasses import dataclass
from itertools import chain, pairwise

from normeval_hf.core.errors import counted
from normeval_hf.findings.results import Finding, FindingList, Findings
from normeval_hf.report.data import MetricLayout, Result, Summary

GATE = {True: "pass", False: "fail", None: "–"}


@dataclass(frozen=True)
class Grid:
    title: str
    headings: list[str]
    rows: list[list[str]]


def number(value: float | None, format: str) -> str:
    return "–" if value is None else f"{value:{format.replace('.', 'z.')}}"


def p_value(value: float | None) -> str:
    return "<0.001" if value is not None and value < 0.001 else number(value, ".3f")


def display_name(name: str, result: Result) -> str:
    return f"{name} (control)" if result.control else name


def _tested(data: Summary, name: str) -> bool:
    return any(f"{name}_p_value" in result.scores for result in data.results.values())


def _columns(data: Summary, metric: MetricLayout, brief: bool) -> dict[str, list[str]]:
    results, name = data.results.values(), metric.name

    def cells(key: str, format: str = ".3f") -> list[str]:
        return [number(result.scores.get(key), format) for result in results]

    columns = {c.heading: cells(c.key, c.format) for c in metric.columns[: 1 if brief else None]}
    if name == "anld":
        columns["gate"] = [GATE[result.within_gate] for result in results]
    if _tested(data, name):
        ends = zip(cells(f"{name}_low", "+.3f"), cells(f"{name}_high", "+.3f"), strict=True)
        columns["95% interval"] = [low if low == "–" else f"{low} to {high}" for low, high in ends]
        if name == data.layout.task:
            columns["p (Holm)"] = [p_value(result.p_adjusted) for result in results]
            columns["verdict"] = [result.verdict for result in results]
        else:
            columns["p"] = [p_value(result.scores.get(f"{name}_p_value")) for result in results]
    return columns


def _grid(data: Summary, title: str, metrics: list[MetricLayout], brief: bool = False) -> Grid:
    columns = [item for metric in metrics for item in _columns(data, metric, brief).items()]
    names = [display_name(name, result) for name, result in data.results.items()]
    rows = zip(names, *(cells for _, cells in columns), strict=True)
    return Grid(
        title, ["normalizer", *(heading for heading, _ in columns)], [list(row) for row in rows]
    )


def tables(data: Summary) -> list[Grid]:
    by_table: dict[str, list[MetricLayout]] = {}
    for metric in data.layout.metrics:
        by_table.setdefault(metric.table + _before(data, metric.name), []).append(metric)
    return [_grid(data, title, metrics) for title, metrics in by_table.items()]


def _before(data: Summary, name: str) -> str:
    if name != data.layout.task:
        return ""
    original = max(result.scores.get(f"{name}_original") or 0 for result in data.results.values())
    return f": {data.layout.measure} is {original:.3f} on the original text"


def headline_table(data: Summary) -> Grid:
    """One number for each metric, in one table."""
    return _grid(data, corpus_line(data), data.layout.metrics, brief=True)


def corpus_line(data: Summary) -> str:
    corpus = data.corpus
    facts = [counted(corpus.rows, "row"), counted(corpus.vocabulary, "distinct word")]
    facts += [
        f"{n:,} {key}" for key, n in (("classes", corpus.classes), ("queries", corpus.queries)) if n
    ]
    language = f" ({corpus.language})" if corpus.language else ""
    used = ", ".join(f"{role} = {column}" for role, column in corpus.columns.items())
    return f"{corpus.name}{language}: {', '.join(facts)}." + (f" Columns: {used}." if used else "")


def headline(data: Summary) -> str:
    choice = data.recommendation.normalizer
    if choice:
        return f"Use {choice}"
    return "Leave the text alone" if data.layout.task else "Not tested on a task"


def compression_line(data: Summary) -> str:
    name = data.recommendation.for_compression
    return f"If a smaller vocabulary is the goal: {name}." if name else ""


def surface_line(findings: Findings) -> str:
    surface = findings.surface
    if surface.only_surface:
        return "It changes nothing but case, punctuation or Unicode spelling."
    if not surface.share or surface.share < 0.005:
        return ""
    return (
        f"On whitespace tokens its CR is {surface.whitespace_cr:.2f}; "
        f"{surface.share:.0%} of that is only case and punctuation."
    )


def lists(findings: Findings) -> dict[str, FindingList]:
    return {key: listing for key, listing in findings.lists.items() if listing.entries}


def change(entry: Finding) -> str:
    words = ", ".join(entry.words)
    return words if entry.form is None else f"{words} → {entry.form or '(erased)'}"


def both_marked(entry: Finding) -> list[list[tuple[str, bool]]]:
    """Each side of the example in pieces, with True for the marked ones."""
    example, sides = entry.example, []
    for text, spans in zip((example.original, example.normalized), example.marks, strict=True):
        cuts = [0, *chain.from_iterable(spans), len(text)]
        sides.append([(text[a:b], at % 2 == 1) for at, (a, b) in enumerate(pairwise(cuts))])
    return sides
