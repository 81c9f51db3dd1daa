"""Progress on standard error: a bar in a terminal, and in a log a line each minute."""

import math
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from normeval_hf.core.escaping import plain
from normeval_hf.core.progress import Step, Watcher

_SECONDS_WORTH_A_LINE = 10
_SECONDS_BETWEEN_LINES = 60


@contextmanager
def progress_on_stderr() -> Iterator[Watcher]:
    if sys.stderr.isatty():
        with _bar() as draw:
            yield draw
    else:
        yield _log()


def _log() -> Watcher:
    last_line = -math.inf

    def write(step: Step) -> None:
        nonlocal last_line
        is_long = (step.seconds_left or 0) > _SECONDS_WORTH_A_LINE
        if is_long and monotonic() > last_line + _SECONDS_BETWEEN_LINES:
            last_line = monotonic()
            print(f"{plain(step.title)}, {step.time_left()}", file=sys.stderr, flush=True)

    return write


@contextmanager
def _bar() -> Iterator[Watcher]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn

    with Progress(
        SpinnerColumn(),
        TextColumn("{task.description}", markup=False),
        BarColumn(20),
        TextColumn("{task.fields[left]}"),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task("loading", total=None, left="")

        def draw(step: Step) -> None:
            bar.update(
                task,
                description=plain(step.title),
                completed=step.done,
                total=step.total + 1,  # a full bar would stop the spinner
                left=step.time_left(),
            )

        yield draw
