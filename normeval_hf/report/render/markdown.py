"""The report as GitHub-flavoured Markdown."""

import re

import regex

from normeval_hf.core.escaping import plain
from normeval_hf.findings.results import Finding
from normeval_hf.report.data import Details, Summary
from normeval_hf.report.render import layout, study_tables, tables
from normeval_hf.report.render.tables import Grid

_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
_RIGHT_TO_LEFT = regex.compile(r"\P{L}*[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")  # by its first letter


def escape(text: str) -> str:
    text = re.sub(
        r"[\\`*_\[\]|~#$!{}]|^[-+=](?!\d)|(?<=\w):(?=//)|(?<=www)\.|@",
        r"\\\g<0>",
        plain(text).strip(),
    )
    return re.sub("[<>&]", lambda match: _ENTITIES[match[0]], text)


def _directed(text: str) -> str:
    return f'<span dir="rtl">{text}</span>' if _RIGHT_TO_LEFT.match(text) else text


def table(grid: Grid) -> list[str]:
    rule = [":--" if at < grid.names else "--:" for at in range(len(grid.headings))]
    rows = [list(map(escape, grid.headings)), rule, *(list(map(escape, row)) for row in grid.rows)]
    return [f"| {' | '.join(row)} |" for row in rows]


def _tables(grids: list[Grid]) -> list[str]:
    return [line for grid in grids for line in ("", f"## {escape(grid.title)}", "", *table(grid))]


def _notices(notices: list[str]) -> list[str]:
    return ["", "## Notices", "", *(f"- {escape(one)}" for one in notices)] if notices else []


def render(data: Summary, details: Details) -> str:
    reason = f"{data.recommendation.reason} {layout.compression_line(data)}"
    lines = [
        f"# {escape(layout.headline(data))}",
        "",
        escape(reason),
        "",
        escape(f"{layout.corpus_line(data)} {layout.reading_line(data)}"),
    ]
    lines += _tables(tables.scores(data) + tables.pairwise(data)) + _notices(data.notices)
    for name, lists, remark in layout.sections(details):
        lines += ["", f"## What {escape(name)} did", "", escape(remark)]
        for listing in lists.values():
            lines += ["", f"### {escape(listing.title)}", "", escape(listing.method), ""]
            place = listing.entries[0].example.of
            lines += [
                f"| words | | {escape(place)} | original | normalized |",
                "|:--|:--|--:|:--|:--|",
            ]
            lines += map(_entry, listing.entries)
    text = "\n".join([*lines, "", f"Signature: {escape(data.signature)}", ""])
    return re.sub(r"\n{3,}", "\n\n", text)


def render_study(reports: dict[str, tuple[Summary, Details]], failures: dict[str, str]) -> str:
    study = {name: data for name, (data, _) in reports.items()}
    lines = [f"# A study of {escape(', '.join(study))}", *_tables(study_tables.grids(study))]
    lines += ["", study_tables.NOTE, *_notices(study_tables.failed(failures)), ""]
    return "\n".join([*lines, *(render(*report) for report in reports.values())])


def _entry(entry: Finding) -> str:
    sides = (
        "".join(
            f"**{escape(piece)}**" if changed else escape(f".{piece}.")[1:-1]
            for piece, changed in side
        )
        for side in layout.both_marked(entry)
    )
    cells = map(escape, [layout.change(entry), entry.note, str(entry.example.row)])
    return f"| {' | '.join(map(_directed, [*cells, *sides]))} |"
