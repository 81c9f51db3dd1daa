"""The report as one HTML file with no scripts, or as a fragment for a notebook or the Space."""

from functools import cache

import jinja2

from normeval_hf.findings.results import Example, Finding
from normeval_hf.report.data import Details, Summary
from normeval_hf.report.render import charts, layout


@cache
def templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("normeval_hf.report.render", "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(layout=layout, charts=charts)
    return environment


def render(data: Summary, details: Details, page: bool = True) -> str:
    template = templates().get_template("page.jinja" if page else "report.jinja")
    return template.render(data=data, details=details, colours=charts.colours(data))


def render_change(data: Summary, details: Details, example: Example) -> str:
    """One text under one normalizer: its scores, and what became of each word."""
    ((name, table),) = details.words.items()
    changes = [(w, form) for w, form in zip(table.word, table.form, strict=True) if w != form]
    changes.sort(key=lambda change: example.original.lower().find(change[0]))
    whole = Finding([], None, "", example)
    template = templates().get_template("change.jinja")
    return template.render(data=data, findings=details.findings[name], whole=whole, changes=changes)
