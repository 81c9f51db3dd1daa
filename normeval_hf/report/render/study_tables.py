"""A study's tables. Nothing is pooled: a few corpora are no sample of all corpora."""

from typing import Any

from normeval_hf.core.options import ALPHA
from normeval_hf.report.data import Result, Summary
from normeval_hf.report.render import layout
from normeval_hf.report.render.tables import Grid, display_name, number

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
    gold = any("paice_f1_change" in one.scores for one in data.results.values())
    return ("paice_f1_change", "pairwise F1") if gold else ("", "not tested")


def normalizers(study: Summaries) -> dict[str, Result]:
    results = (item for data in study.values() for item in data.results.items())
    return dict(sorted(dict(results).items(), key=lambda item: item[1].control))


def changes(study: Summaries, worded: bool = True) -> Grid:
    """`worded` gives each cell its verdict; a paper marks significance instead."""
    names, best, significant = normalizers(study), set(), set()
    rows = [[display_name(name, result)] for name, result in names.items()]
    for column, data in enumerate(study.values(), 1):
        key, gains = change_key(data)[0], dict[int, float]()
        for row, name in enumerate(names):
            one = data.results.get(name)
            gain = one.scores.get(key) if one else None
            cell = number(gain, "+.3f")
            if one and gain is not None:
                cell = "baseline" if one.verdict == "baseline" else cell
                judged = worded and one.verdict in _TALLY.values()
                cell += f" {one.verdict}" if judged else ""
                gains |= {} if one.control else {row: round(gain, 3)}
                significant |= {(row, column)} if (one.p_adjusted or 1) < ALPHA else set()
            rows[row].append(cell)
        best |= {
            (row, column) for row in gains if gains[row] == max(gains.values()) and len(gains) > 1
        }
    headings = ["normalizer", *study]
    return Grid("Change by corpus", headings, rows, 1, {}, frozenset(best), frozenset(significant))


def tally(study: Summaries) -> Grid:
    rows = [
        [display_name(name, result), *(str(verdicts.count(word)) for word in _TALLY.values())]
        for name, result in normalizers(study).items()
        for verdicts in [
            [one.results[name].verdict for one in study.values() if name in one.results]
        ]
        if set(verdicts) & set(_TALLY.values())
    ]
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
