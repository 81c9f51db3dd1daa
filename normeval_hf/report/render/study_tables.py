"""A study's tables. Nothing is pooled: a few corpora are no sample of all corpora."""

from itertools import compress
from typing import Any

from normeval_hf.report.data import Result, Summary
from normeval_hf.report.render import layout
from normeval_hf.report.render.tables import (
    Cell,
    Grid,
    differs_from_baseline,
    display_name,
    is_significant,
    number,
)

Summaries = dict[str, Summary]
UNCHANGED = "unchanged text"
_TALLY: dict[str, Any] = {
    "wins": "helpful",
    "ties": "neutral",
    "losses": "harmful",
    "open": "inconclusive",
}
NOTE = (
    "A win is the verdict helpful, a tie neutral, a loss harmful, and the rest are open. A "
    "corpus with gold lemmas and no task is judged by pairwise F1. The counts say nothing of "
    "corpora that were not tried."
)


def change_key(data: Summary) -> tuple[str, str]:
    """The score that stands for a corpus, and its measure."""
    if data.layout.task:
        return data.layout.task, str(data.layout.measure)
    gold = data.layout.roles.get("gold_merges_change")
    if gold and any(gold.key in result.scores for result in data.results.values()):
        return gold.key, gold.heading
    return "", "not tested"


def outcome(data: Summary, name: str) -> str:
    """The verdict on the score that stands for the corpus."""
    result = data.results[name]
    if data.layout.task or name == data.layout.baseline:
        return result.verdict
    return result.gold_verdict or result.verdict


def is_starred(data: Summary, name: str) -> bool:
    if data.layout.task and name in data.results:
        return is_significant(data.results[name])
    return differs_from_baseline(data, name, change_key(data)[1])


def normalizers(study: Summaries) -> dict[str, Result]:
    """Each with one of its results; the controls last. The unchanged text is none of them."""
    results = {
        name: result
        for data in study.values()
        for name, result in data.results.items()
        if name != data.layout.unchanged
    }
    return {name: results[name] for name in sorted(results, key=lambda name: results[name].control)}


def changes(study: Summaries, worded: bool = True) -> Grid:
    """`worded` gives each cell its verdict; a paper marks significance instead."""
    names = normalizers(study)
    rows = [[display_name(name, result)] for name, result in names.items()]
    significant: set[Cell] = set()
    for column, data in enumerate(study.values(), 1):
        key, _ = change_key(data)
        for row, name in enumerate(names):
            result = data.results.get(name)
            gain = result.score(key).value if result else None
            if result is None or gain is None:
                rows[row].append("–")
                continue
            rows[row].append(_change_cell(outcome(data, name), gain, worded))
            if is_starred(data, name):
                significant.add((row, column))
    headings = ["normalizer", *study]
    return Grid("Change by corpus", headings, rows, significant=frozenset(significant))


def _change_cell(verdict: str, gain: float, worded: bool) -> str:
    if verdict == "baseline":
        return "baseline"
    if worded and verdict in _TALLY.values():
        return f"{number(gain, '+.3f')} {verdict}"
    return number(gain, "+.3f")


def absolute(study: Summaries) -> Grid:
    """The score of the unchanged text and of each normalizer, on each corpus that has one."""
    tested = {corpus: data for corpus, data in study.items() if change_key(data)[0]}
    names = normalizers(tested)
    rows = [[UNCHANGED], *([display_name(name, result)] for name, result in names.items())]
    competing = [True, *(not result.control for result in names.values())]
    best: set[Cell] = set()
    significant: set[Cell] = set()
    for column, data in enumerate(tested.values(), 1):
        key, _ = change_key(data)
        changes = {name: result.score(key) for name, result in data.results.items()}
        unchanged = next(change.original for change in changes.values() if change.value is not None)
        scores = [
            unchanged,
            *(changes[name].normalized if name in changes else None for name in names),
        ]
        rivals = [score for score in compress(scores, competing) if score is not None]
        for row, name in enumerate([data.layout.unchanged, *names]):
            rows[row].append(number(scores[row], ".3f"))
            if competing[row] and rows[row][-1] == number(max(rivals), ".3f"):
                best.add((row, column))
            if is_starred(data, name):
                significant.add((row, column))
    return Grid(
        "Score by corpus",
        ["", *tested],
        rows,
        best=frozenset(best),
        significant=frozenset(significant),
        units=("normalizer", *(change_key(data)[1] for data in tested.values())),
    )


def tally(study: Summaries) -> Grid:
    rows = []
    for name, result in normalizers(study).items():
        verdicts = [outcome(data, name) for data in study.values() if name in data.results]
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
