"""The report as GitHub-flavoured Markdown."""

import re

from normeval_hf.core.escaping import plain
from normeval_hf.findings.results import Finding
from normeval_hf.report.data import Details, Summary
from normeval_hf.report.render import layout
from normeval_hf.report.render.layout import Grid

_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}


def escape(text: str) -> str:
    text = re.sub(
        r"[\\`*_\[\]|~#$!{}]|^[-+=](?!\d)|(?<=\w):(?=//)|(?<=www)\.|@",
        r"\\\g<0>",
        plain(text).strip(),
    )
    return re.sub("[<>&]", lambda match: _ENTITIES[match[0]], text)


def table(grid: Grid) -> list[str]:
    rule = [":--", *["--:"] * (len(grid.headings) - 1)]
    rows = [list(map(escape, grid.headings)), rule, *(list(map(escape, row)) for row in grid.rows)]
    return [f"| {' | '.join(row)} |" for row in rows]


def render(data: Summary, details: Details) -> str:
    reason = f"{data.recommendation.reason} {layout.compression_line(data)}"
    lines = [
        f"# {escape(layout.headline(data))}",
        "",
        escape(reason),
        "",
        escape(layout.corpus_line(data)),
    ]
    for grid in layout.tables(data):
        lines += ["", f"## {escape(grid.title)}", "", *table(grid)]
    if data.notices:
        lines += ["", "## Notices", "", *(f"- {escape(notice)}" for notice in data.notices)]
    for name, findings in details.findings.items():
        lines += ["", f"## What {escape(name)} did", "", escape(layout.surface_line(findings))]
        for listing in layout.lists(findings).values():
            lines += ["", f"### {escape(listing.title)}", "", escape(listing.method), ""]
            lines += ["| words | | row | original | normalized |", "|:--|:--|--:|:--|:--|"]
            lines += map(_entry, listing.entries)
    text = "\n".join([*lines, "", f"Signature: {escape(data.signature)}", ""])
    return re.sub(r"\n{3,}", "\n\n", text)


def _entry(entry: Finding) -> str:
    sides = (
        "".join(
            f"**{escape(piece)}**" if changed else escape(f".{piece}.")[1:-1]
            for piece, changed in side
        )
        for side in layout.both_marked(entry)
    )
    cells = map(escape, [layout.change(entry), entry.note, str(entry.example.row)])
    return f"| {' | '.join([*cells, *sides])} |"
