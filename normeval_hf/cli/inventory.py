"""`normeval-hf list`."""

import sys
from dataclasses import replace

from rich.console import RenderableType
from rich.text import Text

from normeval_hf.core import catalog
from normeval_hf.corpus.named.loading import builder_class
from normeval_hf.normalizers.building import PATTERNS, STEPS, TOOLS
from normeval_hf.report.render.tables import Grid
from normeval_hf.report.render.terminal import draw, table
from normeval_hf.scoring import metric


def inventory() -> None:
    missing = [name for name, tool in TOOLS.items() if not tool.installed()]
    grids = [
        _metrics(),
        _corpora(),
        _normalizers(missing),
        Grid("Steps, to join with +", ["name", "what"], [list(row) for row in STEPS.items()]),
        Grid("Your own normalizers", ["name", "what"], [list(row) for row in PATTERNS.items()]),
    ]
    parts: list[RenderableType] = []
    for grid in grids:
        without_numbers = replace(grid, names=len(grid.headings))
        parts += [Text(grid.title, "bold"), table(without_numbers), ""]
    print(draw(parts, sys.stdout.isatty()), end="")
    for name in missing:
        print(f"To add {name}: {TOOLS[name].install}")


def _metrics() -> Grid:
    rows = []
    for name in metric.in_order(catalog.metric_names()):
        found = metric.find(name)
        rows.append([name, found.title, found.needs or ""])
    return Grid("Metrics", ["name", "what", "needs"], rows)


def _corpora() -> Grid:
    rows = []
    for name in catalog.corpus_names():
        builder = builder_class(name)
        languages = " ".join(builder.languages)
        if builder.any_language:
            languages += " …"
        rows.append([name, languages, builder.__doc__ or ""])
    return Grid("Corpora", ["name", "languages", "what"], rows)


def _normalizers(missing: list[str]) -> Grid:
    rows = [
        [name, "no" if name in missing else "yes", tool.summary, " ".join(tool.languages())]
        for name, tool in TOOLS.items()
    ]
    return Grid("Normalizers", ["name", "installed", "what", "languages"], rows)
