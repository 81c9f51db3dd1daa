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
    metrics = {name: metric.find(name) for name in metric.in_order(catalog.metric_names())}
    corpora = {name: builder_class(name) for name in catalog.corpus_names()}
    missing = {name: tool.install for name, tool in TOOLS.items() if not tool.installed()}
    grids = [
        Grid(
            "Metrics",
            ["name", "what", "needs"],
            [[name, found.title, found.needs or ""] for name, found in metrics.items()],
        ),
        Grid(
            "Corpora",
            ["name", "languages", "what"],
            [
                [name, " ".join(found.languages) + " …" * found.any_language, found.__doc__ or ""]
                for name, found in corpora.items()
            ],
        ),
        Grid(
            "Normalizers",
            ["name", "installed", "what", "languages"],
            [
                [name, "no" if name in missing else "yes", tool.summary, " ".join(tool.languages())]
                for name, tool in TOOLS.items()
            ],
        ),
        Grid("Steps, to join with +", ["name", "what"], [list(row) for row in STEPS.items()]),
        Grid("Your own normalizers", ["name", "what"], [list(row) for row in PATTERNS.items()]),
    ]
    parts: list[RenderableType] = []
    for grid in grids:
        parts += [Text(grid.title, "bold"), table(replace(grid, names=len(grid.headings))), ""]
    print(draw(parts, sys.stdout.isatty()), end="")
    for name, how in missing.items():
        print(f"To add {name}: {how}")
