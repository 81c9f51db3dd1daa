"""The tables of a paper's main part that follow its scores: text metrics, gold, and errors."""

from collections.abc import Iterator

import regex

from normeval_hf.findings.results import Finding
from normeval_hf.report.data import Column, Details, MetricLayout, Summary
from normeval_hf.report.render import glossary, study_tables, tables
from normeval_hf.report.render.tables import Cell, Grid

Reports = dict[str, tuple[Summary, Details]]
# The lists that give example errors, the surest first.
_ERRORS = {
    "negation": "negation is lost",
    "protected": "a protected word is lost",
    "suspicious": "the words look unrelated",
    "overstemmed": "their gold lemmas differ",
    "costly": "the words point to different labels",
    "erased": "a word is erased",
}
_ERRORS_SHOWN = 3  # for each normalizer
_WORDS_SHOWN = 3
# Emoji and symbols are in no text font.
_is_printable = regex.compile(r"[\p{L}\p{M}' -]{0,20}").fullmatch


def is_gold(data: Summary, metric: MetricLayout) -> bool:
    gold = data.layout.roles.get("gold_merges")
    return gold is not None and gold.key in [column.key for column in metric.columns]


def is_task(data: Summary, metric: MetricLayout) -> bool:
    return any(result.score(metric.name).p_value is not None for result in data.results.values())


def text_metrics(study: study_tables.Summaries) -> Grid:
    columns = {
        corpus: [
            metric.columns[0]
            for metric in data.layout.metrics
            if not is_gold(data, metric) and not is_task(data, metric)
        ]
        for corpus, data in study.items()
    }
    return _stacked(study, columns, with_unchanged=False)


def gold_scores(study: study_tables.Summaries) -> Grid:
    """Paice's own indices are left to the appendix."""
    columns: dict[str, list[Column]] = {}
    for corpus, data in study.items():
        for metric in data.layout.metrics:
            if is_gold(data, metric):
                every = [metric.columns, *metric.more_tables.values()]
                columns[corpus] = [
                    column for table in every for column in table if column.better > 0
                ]
    return _stacked(study, columns, with_unchanged=True)


def _stacked(
    study: study_tables.Summaries, columns: dict[str, list[Column]], with_unchanged: bool
) -> Grid:
    """Each corpus's rows below those of the one before."""
    by_key = {column.key: column for of_corpus in columns.values() for column in of_corpus}
    rows: list[list[str]] = []
    best: set[Cell] = set()
    significant: set[Cell] = set()
    terms: dict[str, str] = {}
    for corpus in filter(columns.get, columns):
        data = study[corpus]
        part = tables.column_table(data, "", list(by_key.values()))
        terms |= glossary.meanings(data, part.headings)
        opening = corpus
        unchanged_first = sorted(
            enumerate(data.results), key=lambda row: row[1] != data.layout.unchanged
        )
        for place, name in unchanged_first:
            label, *cells = part.rows[place]
            if name == data.layout.unchanged:
                if not with_unchanged:
                    continue
                label = study_tables.UNCHANGED
            best |= {(len(rows), column + 1) for row, column in part.best if row == place}
            significant |= {
                (len(rows), column + 1) for row, column in part.significant if row == place
            }
            rows.append([opening, label, *cells])
            opening = ""
    headings = ["corpus", "normalizer", *(column.heading for column in by_key.values())]
    return Grid("", headings, rows, 2, terms, frozenset(best), frozenset(significant))


def example_errors(reports: Reports) -> Grid:
    """One of each kind for a normalizer, and no words twice."""
    rows = []
    shown: set[str] = set()
    study = {corpus: data for corpus, (data, _) in reports.items()}
    for name, result in study_tables.normalizers(study).items():
        examples: list[list[str]] = []
        for key in () if result.control else _ERRORS:
            found = _findings(reports, name, key)
            new = (item for item in found if shown.isdisjoint(item[0].words) and _change(item[0]))
            entry, corpus = next(new, (None, ""))
            if entry and len(examples) < _ERRORS_SHOWN:
                shown.update(entry.words)
                examples.append(["" if examples else name, _change(entry), _ERRORS[key], corpus])
        rows += examples
    return Grid("", ["normalizer", "change", "what is wrong", "corpus"], rows, names=4)


def _findings(reports: Reports, name: str, key: str) -> Iterator[tuple[Finding, str]]:
    """Each with its corpus."""
    for corpus, (_, details) in reports.items():
        listing = details.findings[name].lists.get(key) if name in details.findings else None
        for entry in listing.entries if listing else ():
            yield entry, corpus


def _change(entry: Finding) -> str:
    """Empty if it cannot be printed."""
    words = entry.words[:_WORDS_SHOWN]
    if entry.form is None or not all(map(_is_printable, [*words, entry.form])):
        return ""
    return f"{', '.join(words)} → {entry.form or '(erased)'}"
