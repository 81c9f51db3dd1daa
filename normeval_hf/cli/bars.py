"""Progress on standard error: a bar in a terminal, and in a log a line each minute."""

import math
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from normeval_hf.core.escaping import plain
from normeval_hf.core.progress import Step, Watcher

_LONG, _BETWEEN_LINES = 10, 60  # seconds


@contextmanager
def progress_on_stderr() -> Iterator[Watcher]:
    if not sys.stderr.isatty():
        last = -math.inf

        def log(step: Step) -> None:
            nonlocal last
            if (step.seconds_left or 0) > _LONG and monotonic() > last + _BETWEEN_LINES:
                last = monotonic()
                print(f"{plain(step.title)}, {step.time_left()}", file=sys.stderr, flush=True)

        yield log
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn

    columns = SpinnerColumn(), TextColumn("{task.description}", markup=False), BarColumn(20)
    left = TextColumn("{task.fields[left]}")
    with Progress(
        *columns, left, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task("loading", total=None, left="")

        def draw(step: Step) -> None:
            title, left = plain(step.title), step.time_left()
            bar.update(
                task, description=title, completed=step.done, total=step.total + 1, left=left
            )

        yield draw
