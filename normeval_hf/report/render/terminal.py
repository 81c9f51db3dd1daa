"""The report in 80 columns."""

import io
import re
from collections.abc import Iterator

from rich import box
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from normeval_hf.core.escaping import plain
from normeval_hf.findings.results import Findings
from normeval_hf.report.data import Details, Summary
from normeval_hf.report.render import layout
from normeval_hf.report.render.layout import Grid

WIDTH = 80
_VERDICTS = {"helpful": "green", "harmful": "red", "fail": "yellow"}
_GLIMPSED = ("negation", "protected", "suspicious", "costly", "erased")


def render(data: Summary, details: Details, lists: bool = False, colour: bool = False) -> str:
    """`lists` gives every finding with its example, not just a glimpse."""
    parts: list[RenderableType] = [_text(layout.corpus_line(data))]
    for grid in layout.tables(data):
        parts += ["", _text(grid.title, "bold"), table(grid)]
    parts += ["", _text(f"Recommendation: {layout.headline(data)}.", "bold")]
    parts += [_text(data.recommendation.reason)]
    parts += [_text(line) for line in [layout.compression_line(data)] if line]
    for name, findings in details.findings.items():
        if lines := list(_findings(findings, lists)):
            parts += ["", _text(f"What {name} did", "bold"), *lines]
    if data.notices:
        parts += ["", _text("Notices", "bold"), *(_indented(line) for line in data.notices)]
    return draw([*parts, "", *_signature(data.signature)], colour)


def draw(parts: list[RenderableType], colour: bool = False) -> str:
    text = io.StringIO()
    console = Console(
        file=text, width=WIDTH, force_terminal=colour, force_jupyter=False, legacy_windows=False
    )
    for part in parts:
        console.print(part)
    return "".join(f"{line.rstrip()}\n" for line in text.getvalue().splitlines())


def table(grid: Grid, numbers: bool = True) -> Table:
    drawn = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for at, heading in enumerate(grid.headings):
        right = numbers and at > 0
        left = not right or heading == "verdict"
        drawn.add_column(
            _text(heading), justify="left" if left else "right", no_wrap=right, overflow="fold"
        )
    for name, *cells in grid.rows:
        drawn.add_row(_text(name), *(_text(cell, _VERDICTS.get(cell, "")) for cell in cells))
    return drawn


def _text(text: str, style: str = "") -> Text:
    return Text(plain(text), style)


def _indented(text: str, depth: int = 2, style: str = "") -> Padding:
    return Padding(_text(text, style), (0, 0, 0, depth))


def _findings(findings: Findings, whole: bool) -> Iterator[RenderableType]:
    for key, listing in layout.lists(findings).items():
        if whole:
            yield _indented(f"{listing.title}. {listing.method}", style="bold")
            for entry in listing.entries:
                yield _indented(f"{layout.change(entry)} ({entry.note})".strip(), 4)
                before, after = (
                    "".join(f"[{piece}]" if changed else piece for piece, changed in side)
                    for side in layout.both_marked(entry)
                )
                yield _indented(f"row {entry.example.row}: {before}", 6, "dim")
                yield _indented(f"→ {after}", 6, "dim")
        elif key in _GLIMPSED:
            yield _indented(
                f"{listing.title}: {'; '.join(map(layout.change, listing.entries[:2]))}"
            )
    if line := layout.surface_line(findings):
        yield _indented(line)


def _signature(signature: str) -> Iterator[Text]:
    """Broken only after a bar or a comma, so that it can be joined again."""
    line = "Signature: "
    for part in re.split("(?<=[|,])", signature):
        if len(line + part) > WIDTH:
            yield _text(line, "dim")
            line = ""
        line += part
    yield _text(line, "dim")
