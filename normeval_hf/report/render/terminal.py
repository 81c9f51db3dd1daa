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
from normeval_hf.findings.results import FindingList
from normeval_hf.report.data import Details, Summary
from normeval_hf.report.render import layout, study_tables, tables
from normeval_hf.report.render.next_step import Shell, next_step
from normeval_hf.report.render.tables import Grid

WIDTH = 80
_VERDICTS = {"helpful": "green", "harmful": "red", "fail": "yellow"}
# The lists whose first entries are shown even without `lists`.
_GLIMPSED = (
    "negation",
    "protected",
    "kept",
    "split_or_glued",
    "suspicious",
    "costly",
    "erased",
    "gained",
    "lost",
    "broken",
    "dearer",
)
_GLIMPSED_ENTRIES = 2


def render(
    data: Summary,
    details: Details,
    lists: bool = False,
    colour: bool = False,
    full: bool = False,
    shell: Shell | None = None,
) -> str:
    """One screen. `full` adds the other tables, and `lists` also each finding with its example."""
    page = draw(_answer(data), colour)
    if step := next_step(data, details, shell):
        title, *lines = step
        # They are not wrapped, so that they can be copied.
        page += f"\n{title}\n" + "".join(f"  {plain(line)}\n" for line in lines)

    parts = _corpus(data)
    if full or lists:
        parts += _whole(data, details, lists)
    else:
        parts += _titled(tables.scores(data, intervals=False))
        if damage := list(layout.worst_damage(data, details)):
            parts += ["", _text("The worst that each tool did", "bold"), *map(_indented, damage)]
        parts += _notices(data.notices)
        more = "--full, or --lists" if shell else "report.render(full=True), or lists=True"
        parts += [
            "",
            _text(f"For all tables and the signature, use {more} for examples too.", "dim"),
        ]
    return page + draw(parts, colour)


def _answer(data: Summary) -> list[RenderableType]:
    answer = _text(f"{layout.action(data)} {layout.explanation(data)}")
    answer.stylize("bold", 0, len(plain(layout.action(data))))
    return [answer]


def _corpus(data: Summary) -> list[RenderableType]:
    return ["", _text(f"{layout.corpus_line(data)} {layout.reading_line(data)}")]


def _whole(data: Summary, details: Details, lists: bool) -> list[RenderableType]:
    parts = _titled(tables.scores(data) + tables.pairwise(data))
    if compression := layout.compression_line(data):
        parts += ["", _text(compression)]
    for name, findings, remark in layout.sections(details):
        lines = list(_in_full(findings) if lists else _glimpses(findings))
        if remark:
            lines.append(_indented(remark))
        if lines:
            parts += ["", _text(f"What {name} did", "bold"), *lines]
    return [*parts, *_notices(data.notices), "", *_signature(data.signature)]


def render_study(
    reports: dict[str, tuple[Summary, Details]],
    failures: dict[str, str],
    lists: bool = False,
    colour: bool = False,
    full: bool = False,
) -> str:
    """`full` and `lists` add each corpus's whole report."""
    study = {name: data for name, (data, _) in reports.items()}
    changes, *others = study_tables.grids(study)
    if len(study) > len(changes.rows):  # the longer side goes down the page
        changes = _by_corpus(changes)
    parts: list[RenderableType] = [_text(changes.title, "bold"), table(changes), *_titled(others)]
    parts += ["", _text(study_tables.NOTE)]
    parts += _notices(study_tables.failed(failures) + study_tables.notices(study))
    pages = [draw(parts, colour)]
    if full or lists:
        for data, details in reports.values():
            pages.append(
                draw([*_answer(data), *_corpus(data), *_whole(data, details, lists)], colour)
            )
    return "\n".join(pages)


def _by_corpus(changes: Grid) -> Grid:
    """The table transposed, so that each corpus is a row."""
    columns = [list(column) for column in zip(changes.headings, *changes.rows, strict=True)]
    normalizers = columns[0][1:]
    return Grid(changes.title, ["corpus", *normalizers], columns[1:])


def _titled(grids: list[Grid]) -> list[RenderableType]:
    parts: list[RenderableType] = []
    for grid in grids:
        parts += [Text(), _text(grid.title, "bold"), table(grid)]
    return parts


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
    for index, heading in enumerate(grid.headings):
        is_name = index < grid.names
        left = is_name or heading == "verdict"
        drawn.add_column(
            _text(heading),
            justify="left" if left else "right",
            no_wrap=fits and not is_name,
            overflow="fold",
        )
    for name, *cells in grid.rows:
        drawn.add_row(_text(name), *(_text(cell, _VERDICTS.get(cell, "")) for cell in cells))
    return drawn


def _text(text: str, style: str = "") -> Text:
    return Text(plain(text), style)


def _indented(text: str, depth: int = 2, style: str = "") -> Padding:
    return Padding(_text(text, style), (0, 0, 0, depth))


def _glimpses(lists: dict[str, FindingList]) -> Iterator[RenderableType]:
    for key, listing in lists.items():
        if key in _GLIMPSED:
            changes = map(layout.change, listing.entries[:_GLIMPSED_ENTRIES])
            yield _indented(f"{listing.title}: {'; '.join(changes)}")


def _in_full(lists: dict[str, FindingList]) -> Iterator[RenderableType]:
    for listing in lists.values():
        yield _indented(f"{listing.title}. {listing.method}", style="bold")
        for entry in listing.entries:
            original, normalized = layout.both_marked(entry)
            place = f"{entry.example.of} {entry.example.row}"
            yield _indented(f"{layout.change(entry)} ({entry.note})".strip(), depth=4)
            yield _indented(f"{place}: {_bracketed(original)}", depth=6, style="dim")
            yield _indented(f"→ {_bracketed(normalized)}", depth=6, style="dim")


def _bracketed(pieces: list[tuple[str, bool]]) -> str:
    return "".join(f"[{piece}]" if changed else piece for piece, changed in pieces)


def _signature(signature: str) -> Iterator[Text]:
    """Broken only after a bar or a comma, so that it can be joined again."""
    line = "Signature: "
    for part in re.split("(?<=[|,])", signature):
        if len(line + part) > WIDTH:
            yield _text(line, "dim")
            line = ""
        line += part
    yield _text(line, "dim")
