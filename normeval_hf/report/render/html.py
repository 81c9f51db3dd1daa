"""The report as one HTML file with no scripts, or as a fragment for a notebook or the Space."""

from functools import cache

import jinja2

from normeval_hf.report.render import charts, layout
from normeval_hf.report.render.layout import Data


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


def render(data: Data, page: bool = True) -> str:
    template = templates().get_template("page.jinja" if page else "report.jinja")
    return template.render(data=data, colours=charts.colours(data))


def render_change(data: Data, original: str, normalized: str) -> str:
    """One text under one normalizer: its scores, and what became of each word."""
    (name,) = data["results"]
    table = data["words"][name]
    changes = [(w, form) for w, form in zip(table["word"], table["form"], strict=True) if w != form]
    changes.sort(key=lambda change: original.lower().find(change[0]))
    example = {"original": original, "normalized": normalized}
    return (
        templates()
        .get_template("change.jinja")
        .render(data=data, findings=data["findings"][name], example=example, changes=changes)
    )
