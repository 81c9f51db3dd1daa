"""The report in 80 columns."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace

from rich import box
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from normeval_hf.core.escaping import plain
from normeval_hf.findings.results import FindingList
from normeval_hf.report.data import Details, Summary
from normeval_hf.report.render import layout, study_tables, tables
from normeval_hf.report.render.tables import Grid

WIDTH = 80
_VERDICTS = {"helpful": "green", "harmful": "red", "fail": "yellow"}
_GLIMPSED: tuple[str, ...] = ("negation", "protected", "kept", "suspicious", "costly", "erased")
_GLIMPSED += ("gained", "lost", "broken", "dearer")
_GLIMPSED_PAIRS = 6


def render(data: Summary, details: Details, lists: bool = False, colour: bool = False) -> str:
    """`lists` gives every finding with its example, not just a glimpse."""
    parts: list[RenderableType] = [_text(layout.corpus_line(data))]
    if reading := layout.reading_line(data):
        parts.append(_text(reading))
    parts += _titled(tables.scores(data))
    for grid in tables.pairwise(data):
        rows = grid.rows if lists else grid.rows[:_GLIMPSED_PAIRS]
        parts += _titled([replace(grid, rows=rows)])
        if more := len(grid.rows) - len(rows):
            parts.append(_text(f"… and {more} more, with --lists.", "dim"))
    parts += ["", _text(f"Recommendation: {layout.headline(data)}.", "bold")]
    parts += [_text(data.recommendation.reason)]
    parts += [_text(line) for line in [layout.compression_line(data)] if line]
    for name, own, remark in layout.sections(details):
        if lines := [*_findings(own, lists), *[_indented(remark)] * bool(remark)]:
            parts += ["", _text(f"What {name} did", "bold"), *lines]
    return draw([*parts, *_notices(data.notices), "", *_signature(data.signature)], colour)


def render_study(
    reports: dict[str, tuple[Summary, Details]],
    failures: dict[str, str],
    lists: bool = False,
    colour: bool = False,
) -> str:
    """`lists` adds each corpus's whole report."""
    study = {name: data for name, (data, _) in reports.items()}
    changes, *others = study_tables.grids(study)
    by_corpus = [list(row) for row in zip(changes.headings, *changes.rows, strict=True)]
    if len(study) > len(changes.rows):  # the longer side goes down the page
        changes = Grid(changes.title, ["corpus", *by_corpus[0][1:]], by_corpus[1:])
    notices = study_tables.notices(study)
    parts = [*_titled([changes, *others])[1:], "", _text(study_tables.NOTE)]
    whole = (f"\n{render(*report, True, colour)}" for report in reports.values() if lists)
    return draw(parts + _notices(study_tables.failed(failures) + notices), colour) + "".join(whole)


def _titled(grids: list[Grid]) -> list[RenderableType]:
    return [part for grid in grids for part in (Text(), _text(grid.title, "bold"), table(grid))]


def _notices(lines: list[str]) -> list[RenderableType]:
    return ["", _text("Notices", "bold"), *map(_indented, lines)] if lines else []


def draw(parts: list[RenderableType], colour: bool = False) -> str:
    text = io.StringIO()
    console = Console(
        file=text, width=WIDTH, force_terminal=colour, force_jupyter=False, legacy_windows=False
    )
    for part in parts:
        console.print(part)
    return "".join(f"{line.rstrip()}\n" for line in text.getvalue().splitlines())


def table(grid: Grid) -> Table:
    drawn = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    widths = [max(map(len, column)) + 2 for column in zip(grid.headings, *grid.rows, strict=True)]
    fits = sum(widths[grid.names :]) + 8 * grid.names <= WIDTH  # else a number would be cut off
    for at, heading in enumerate(grid.headings):
        left = at < grid.names or heading == "verdict"
        drawn.add_column(
            _text(heading),
            justify="left" if left else "right",
            no_wrap=fits and at >= grid.names,
            overflow="fold",
        )
    for name, *cells in grid.rows:
        drawn.add_row(_text(name), *(_text(cell, _VERDICTS.get(cell, "")) for cell in cells))
    return drawn


def _text(text: str, style: str = "") -> Text:
    return Text(plain(text), style)


def _indented(text: str, depth: int = 2, style: str = "") -> Padding:
    return Padding(_text(text, style), (0, 0, 0, depth))


def _findings(lists: dict[str, FindingList], whole: bool) -> Iterator[RenderableType]:
    for key, listing in lists.items():
        if whole:
            yield _indented(f"{listing.title}. {listing.method}", style="bold")
            for entry in listing.entries:
                yield _indented(f"{layout.change(entry)} ({entry.note})".strip(), 4)
                before, after = (
                    "".join(f"[{piece}]" if changed else piece for piece, changed in side)
                    for side in layout.both_marked(entry)
                )
                yield _indented(f"{entry.example.of} {entry.example.row}: {before}", 6, "dim")
                yield _indented(f"→ {after}", 6, "dim")
        elif key in _GLIMPSED:
            yield _indented(
                f"{listing.title}: {'; '.join(map(layout.change, listing.entries[:2]))}"
            )


def _signature(signature: str) -> Iterator[Text]:
    """Broken only after a bar or a comma, so that it can be joined again."""
    line = "Signature: "
    for part in re.split("(?<=[|,])", signature):
        if len(line + part) > WIDTH:
            yield _text(line, "dim")
            line = ""
        line += part
    yield _text(line, "dim")
