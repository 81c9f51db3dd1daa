"""How far the whole run is. Whoever is watching (the command, the Space) draws it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from time import monotonic
from typing import ClassVar

from normeval_hf.core.errors import InputError

_TOTAL = 1000
_ENOUGH = 0.03  # of the run, before its pace says anything


@dataclass(frozen=True)
class Step:
    title: str
    done: int  # of the whole run, as are the next two
    total: int
    seconds_left: float | None

    def time_left(self) -> str:
        seconds = self.seconds_left or 0
        if seconds < 1:
            return ""
        if seconds > 100:
            return f"about {seconds / 60:.0f} min left"
        return f"about {seconds:.0f} s left"


Watcher = Callable[[Step], None]


@dataclass
class _Meter:
    # Not a global: `Dataset.map` pickles those of an editable install, and this does not pickle.
    current: ClassVar[ContextVar[_Meter | None]] = ContextVar("meter", default=None)

    watcher: Watcher | None
    start: float = 0
    done: float = 0  # a share of the whole run
    # The part that is under way: the share at which it ends, the share that it takes, its name.
    end: float = 1
    width: float = 1
    subject: str = ""

    def show(self, title: str) -> None:
        if not self.watcher:
            return
        seconds_left = None
        if self.done > _ENOUGH:
            seconds_left = (monotonic() - self.start) * (1 - self.done) / self.done
        done = round(self.done * _TOTAL)
        self.watcher(Step(_within(self.subject, title), done, _TOTAL, seconds_left))


def _within(outer: str, inner: str) -> str:
    return ": ".join(filter(None, [outer, inner]))


@contextmanager
def watched(watcher: Watcher | None) -> Iterator[None]:
    """With no watcher of its own, a run is a part of the one around it."""
    if watcher is not None and not callable(watcher):
        raise InputError("progress must be a function, which is called with each step.")
    meter = _Meter(watcher, start=monotonic()) if watcher else _Meter.current.get()
    token = _Meter.current.set(meter)
    try:
        yield
    finally:
        _Meter.current.reset(token)


@contextmanager
def part(share: float, subject: str = "") -> Iterator[None]:
    """The next share of the part that is under way."""
    meter = _Meter.current.get() or _Meter(None)
    outer = replace(meter)
    meter.width = outer.width * share
    meter.end = min(meter.done + meter.width, outer.end)
    meter.subject = _within(outer.subject, subject)
    try:
        yield
    finally:
        meter.done = meter.end
        meter.end = outer.end
        meter.width = outer.width
        meter.subject = outer.subject


@contextmanager
def waiting(title: str) -> Iterator[None]:
    """Work that is done once, such as loading a model, and so says nothing of the pace."""
    meter = _Meter.current.get() or _Meter(None)
    spent = monotonic() - meter.start
    meter.show(title)
    try:
        yield
    finally:
        meter.start = monotonic() - spent


def reach(share: float, title: str) -> None:
    """So much of the part that is under way is done."""
    if meter := _Meter.current.get():
        meter.done = max(meter.done, meter.end - (1 - share) * meter.width)
        meter.show(title)


def track[T](items: Iterable[T], title: str, total: int) -> Iterator[T]:
    reach(0, title)
    for done, item in enumerate(items, 1):
        yield item
        reach(done / total, title)
