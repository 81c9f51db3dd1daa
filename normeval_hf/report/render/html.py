"""The report as one HTML file with no scripts, or as a fragment for a notebook or the Space."""

from functools import cache

import jinja2

from normeval_hf.findings.results import Example, Finding
from normeval_hf.report.data import Details, Summary
from normeval_hf.report.render import layout, plots, study_tables, tables
from normeval_hf.report.render.svg import svg


@cache
def templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("normeval_hf.report.render", "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        layout=layout, plots=plots, tables=tables, study_tables=study_tables, svg=svg
    )
    return environment


def render(data: Summary, details: Details, page: bool = True) -> str:
    title = f"{data.corpus.name}: {layout.decision(data)}"
    return _framed("report.jinja", title, page, data=data, details=details)


def render_study(
    reports: dict[str, tuple[Summary, Details]], failures: dict[str, str], page: bool = True
) -> str:
    study = {name: data for name, (data, _) in reports.items()}
    title = f"A study of {', '.join(study)}"
    return _framed("study.jinja", title, page, reports=reports, study=study, failures=failures)


def _framed(body: str, title: str, page: bool, **values: object) -> str:
    template = templates().get_template("page.jinja" if page else "fragment.jinja")
    return template.render(values, body=body, title=title)


def render_in_two(data: Summary, details: Details) -> list[str]:
    """The answer and the rest, as fragments, so that the Space can put its downloads between."""
    bodies = "answer.jinja", "evidence.jinja"
    return [_framed(body, "", False, data=data, details=details) for body in bodies]


def render_change(
    data: Summary, details: Details, examples: list[Example], changes: list[tuple[str, str]]
) -> str:
    """A few lines under one normalizer: their scores, and each word with each of its forms."""
    ((name, findings),) = details.findings.items()
    lines = [Finding([], None, "", example) for example in examples]
    changed = len({word for words, _ in changes for word in words.split()})
    values = {"findings": findings, "lines": lines, "changes": changes, "changed": changed}
    return _framed("change.jinja", "", False, data=data, name=name, **values)


def render_table(grid: tables.Grid) -> str:
    return _framed("table.jinja", "", False, grid=grid)
