"""A study's tables. Nothing is pooled: a few corpora are no sample of all corpora."""

from typing import Any

from normeval_hf.report.data import Result, Summary
from normeval_hf.report.render import layout
from normeval_hf.report.render.tables import Cell, Grid, display_name, is_significant, number

Summaries = dict[str, Summary]
_TALLY: dict[str, Any] = {
    "wins": "helpful",
    "ties": "neutral",
    "losses": "harmful",
    "open": "inconclusive",
}
NOTE = (
    "A win is the verdict helpful, a tie neutral, a loss harmful, and the rest are open. Each "
    "corpus has its own test, and the counts say nothing of corpora that were not tried."
)


def change_key(data: Summary) -> tuple[str, str]:
    """The score that stands for a corpus, and its measure."""
    if data.layout.task:
        return data.layout.task, str(data.layout.measure)
    gold = data.layout.roles.get("gold_merges_change")
    if gold and any(gold.key in result.scores for result in data.results.values()):
        return gold.key, gold.heading
    return "", "not tested"


def normalizers(study: Summaries) -> dict[str, Result]:
    """Each with one of its results; the controls last."""
    results = {name: result for data in study.values() for name, result in data.results.items()}
    return {name: results[name] for name in sorted(results, key=lambda name: results[name].control)}


def changes(study: Summaries, worded: bool = True) -> Grid:
    """`worded` gives each cell its verdict; a paper marks significance instead."""
    names = normalizers(study)
    rows = [[display_name(name, result)] for name, result in names.items()]
    best: set[Cell] = set()
    significant: set[Cell] = set()
    for column, data in enumerate(study.values(), 1):
        key, _ = change_key(data)
        gains = {}
        for row, name in enumerate(names):
            result = data.results.get(name)
            gain = result.score(key).value if result else None
            if result is None or gain is None:
                rows[row].append("–")
                continue
            rows[row].append(_change_cell(result, gain, worded))
            if not result.control:
                gains[row] = round(gain, 3)
            if is_significant(result):
                significant.add((row, column))
        if len(gains) > 1:
            best |= {(row, column) for row in gains if gains[row] == max(gains.values())}
    headings = ["normalizer", *study]
    return Grid(
        "Change by corpus", headings, rows, best=frozenset(best), significant=frozenset(significant)
    )


def _change_cell(result: Result, gain: float, worded: bool) -> str:
    if result.verdict == "baseline":
        return "baseline"
    if worded and result.verdict in _TALLY.values():
        return f"{number(gain, '+.3f')} {result.verdict}"
    return number(gain, "+.3f")


def tally(study: Summaries) -> Grid:
    rows = []
    for name, result in normalizers(study).items():
        verdicts = [data.results[name].verdict for data in study.values() if name in data.results]
        counts = [verdicts.count(verdict) for verdict in _TALLY.values()]
        if any(counts):
            rows.append([display_name(name, result), *map(str, counts)])
    return Grid("Wins, ties and losses", ["normalizer", *_TALLY], rows)


def corpora(study: Summaries) -> Grid:
    rows = [
        [
            name,
            change_key(data)[1],
            data.layout.baseline or "original text",
            layout.decision(data),
            f"{data.corpus.rows:,}",
        ]
        for name, data in study.items()
    ]
    return Grid("Corpora", ["corpus", "measure", "against", "advice", "rows"], rows, 4)


def grids(study: Summaries) -> list[Grid]:
    return [grid for grid in (changes(study), tally(study), corpora(study)) if grid.rows]


def failed(failures: dict[str, str]) -> list[str]:
    return [f"{name} failed: {why}" for name, why in failures.items()]


def notices(study: Summaries) -> list[str]:
    """How each corpus was read, and its notices."""
    return [
        f"{name}: {line}"
        for name, data in study.items()
        for line in (layout.reading_line(data), *data.notices)
        if line
    ]
