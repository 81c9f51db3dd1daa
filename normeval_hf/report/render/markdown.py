"""The report as GitHub-flavoured Markdown."""

import re

import regex

from normeval_hf.core.escaping import plain
from normeval_hf.findings.results import Finding, FindingList
from normeval_hf.report.data import Details, Summary
from normeval_hf.report.render import layout, study_tables, tables
from normeval_hf.report.render.tables import Grid

_MARKUP = re.compile(
    r"[\\`*_\[\]|~#$!{}]"
    r"|^[-+=](?!\d)"  # a list or an underline, but not a number's sign
    r"|(?<=\w):(?=//)|(?<=www)\.|@"  # what GitHub would turn into a link
)
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
_RIGHT_TO_LEFT = regex.compile(r"\P{L}*[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")  # by its first letter


def escape(text: str) -> str:
    text = _MARKUP.sub(r"\\\g<0>", plain(text).strip())
    return re.sub("[<>&]", lambda match: _ENTITIES[match[0]], text)


def _directed(text: str) -> str:
    return f'<span dir="rtl">{text}</span>' if _RIGHT_TO_LEFT.match(text) else text


def table(grid: Grid) -> list[str]:
    rule = [":--" if column < grid.names else "--:" for column in range(len(grid.headings))]
    rows = [list(map(escape, grid.headings)), rule, *(list(map(escape, row)) for row in grid.rows)]
    return [f"| {' | '.join(row)} |" for row in rows]


def _tables(grids: list[Grid]) -> list[str]:
    lines = []
    for grid in grids:
        lines += ["", f"## {escape(grid.title)}", "", *table(grid)]
    return lines


def _notices(notices: list[str]) -> list[str]:
    if not notices:
        return []
    return ["", "## Notices", "", *(f"- {escape(notice)}" for notice in notices)]


def render(data: Summary, details: Details) -> str:
    lines = [
        f"# {escape(layout.action(data))}",
        "",
        escape(layout.explanation(data)),
        "",
        escape(f"{layout.corpus_line(data)} {layout.reading_line(data)}"),
    ]
    lines += _tables(tables.scores(data))
    lines += ["", escape(layout.compression_line(data))]
    lines += _tables(tables.pairwise(data)) + _notices(data.notices)
    for name, lists, remark in layout.sections(details):
        lines += ["", f"## What {escape(name)} did", "", escape(remark)]
        for listing in lists.values():
            lines += _listing(listing)
    text = "\n".join([*lines, "", f"Signature: {escape(data.signature)}", ""])
    return re.sub(r"\n{3,}", "\n\n", text)


def render_study(reports: dict[str, tuple[Summary, Details]], failures: dict[str, str]) -> str:
    study = {name: data for name, (data, _) in reports.items()}
    lines = [f"# A study of {escape(', '.join(study))}", *_tables(study_tables.grids(study))]
    lines += ["", study_tables.NOTE, *_notices(study_tables.failed(failures)), ""]
    lines += [render(data, details) for data, details in reports.values()]
    return "\n".join(lines)


def _listing(listing: FindingList) -> list[str]:
    place = listing.entries[0].example.of
    lines = ["", f"### {escape(listing.title)}", "", escape(listing.method), ""]
    lines += [f"| words | | {escape(place)} | original | normalized |", "|:--|:--|--:|:--|:--|"]
    return [*lines, *map(_entry, listing.entries)]


def _entry(entry: Finding) -> str:
    cells = [escape(layout.change(entry)), escape(entry.note), escape(str(entry.example.row))]
    cells += map(_changes_in_bold, layout.both_marked(entry))
    return f"| {' | '.join(map(_directed, cells))} |"


def _changes_in_bold(pieces: list[tuple[str, bool]]) -> str:
    text = ""
    for piece, changed in pieces:
        if changed:
            text += f"**{escape(piece)}**"
        else:
            text += escape(f".{piece}.")[1:-1]  # the dots keep the spaces at its ends
    return text
