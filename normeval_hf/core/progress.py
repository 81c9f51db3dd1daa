"""Long steps report here; whoever is watching (the command, the Space) draws them."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from time import monotonic
from typing import TypeVar

from normeval_hf.core.errors import InputError

T = TypeVar("T")


@dataclass(frozen=True)
class Step:
    title: str
    done: int
    total: int
    seconds_left: float | None  # includes the same step of the normalizers still to come

    def time_left(self) -> str:
        seconds = self.seconds_left or 0
        if seconds < 1:
            return ""
        return (
            f"about {seconds / 60:.0f} min left" if seconds > 100 else f"about {seconds:.0f} s left"
        )


Watcher = Callable[[Step], None]
_watching: ContextVar[tuple[Watcher | None, str, int]] = ContextVar(
    "watching", default=(None, "", 0)
)


@contextmanager
def watched(watcher: Watcher | None, subject: str = "", still_to_come: int = 0) -> Iterator[None]:
    if watcher is not None and not callable(watcher):
        raise InputError("progress must be a function, which is called with each step.")
    token = _watching.set((watcher, subject, still_to_come))
    try:
        yield
    finally:
        _watching.reset(token)


def shared() -> AbstractContextManager[None]:
    """For work on the original text, which is done once whichever normalizer asks first."""
    return watched(_watching.get()[0], "original")


def track(items: Iterable[T], title: str, total: int) -> Iterator[T]:
    watcher, subject, still_to_come = _watching.get()
    if watcher is None:
        yield from items
        return
    title = f"{subject}: {title}" if subject else title
    start = monotonic()
    watcher(Step(title, 0, total, None))
    for done, item in enumerate(items, 1):
        yield item
        pace = (monotonic() - start) / done
        watcher(Step(title, done, total, pace * (total * (1 + still_to_come) - done)))
