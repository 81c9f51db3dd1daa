"""Where a command's report or study goes: to files, to a paper's folder and to standard output."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from normeval_hf.cli.wording import as_flag
from normeval_hf.core.errors import InputError
from normeval_hf.core.escaping import plain
from normeval_hf.report.document import format_of
from normeval_hf.report.paper.folder import check_folder
from normeval_hf.report.render import layout, study_tables
from normeval_hf.report.render.next_step import Shell
from normeval_hf.report.report import Report
from normeval_hf.report.study import Study


@dataclass(frozen=True)
class Delivery:
    outputs: list[Path]
    paper: Path | None
    format: str  # of standard output
    full: bool
    lists: bool
    shell: Shell

    def check(self) -> None:
        """Refuse a bad destination before any work is done."""
        for output in self.outputs:
            format_of(output)
        if self.paper:
            check_folder(self.paper)

    def deliver(self, result: Report | Study) -> None:
        """Every destination is tried, so that one full disk or closed pipe loses nothing else."""
        result = result.worded(as_flag)
        saves: list[tuple[Callable[[Path], None], Path]]
        saves = [(result.save, output) for output in self.outputs]
        if self.paper:
            saves.append((result.save_paper, self.paper))
        problems = []
        for save, place in saves:
            try:
                save(place)
            except InputError as error:
                problems.append(str(error))
        self._print(result)
        if problems:
            raise InputError(" ".join(problems))

    def _print(self, result: Report | Study) -> None:
        if self.format == "table":
            how: dict[str, Any] = {"full": self.full, "lists": self.lists}
            if isinstance(result, Report):
                how["shell"] = self.shell
            sys.stdout.write(result.render("table", colour=sys.stdout.isatty(), **how))
        else:
            sys.stdout.write(result.render(self.format))
        if self.format in ("csv", "latex"):  # which are only tables
            for line in _notices(result):
                print(f"normeval-hf: {plain(line)}", file=sys.stderr)


def _notices(result: Report | Study) -> list[str]:
    """The notices, with how the corpus was read and what failed."""
    if isinstance(result, Study):
        return study_tables.failed(result.failures) + study_tables.notices(result.summaries)
    return list(filter(None, [layout.reading_line(result.summary), *result.notices]))
