"""One job runs at a time, in order of arrival, and a visitor's last request wins."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Superseded(BaseException):
    """Not an Exception, so that it passes the code that reports a normalizer's failure."""


class Turns:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._line: list[object] = []  # tickets; the first one's job is running
        self._latest: dict[object, object] = {}  # each visitor's newest ticket

    def give_up(self, visitor: object) -> bool:
        """Whether the visitor had a job."""
        with self._changed:
            self._changed.notify_all()
            return self._latest.pop(visitor, None) is not None

    @contextmanager
    def take(self, visitor: object) -> Iterator[Callable[[], None]]:
        """Waits for the turn. The job calls what it is given, to learn that it is unwanted."""
        ticket = object()

        def wanted() -> bool:
            return self._latest.get(visitor) is ticket

        def check() -> None:
            if not wanted():
                raise Superseded

        try:
            with self._changed:
                self._latest[visitor] = ticket
                self._line.append(ticket)
                self._changed.notify_all()
                self._changed.wait_for(lambda: self._line[0] is ticket or not wanted())
            check()
            yield check
            check()
        finally:
            with self._changed:
                self._line.remove(ticket)
                if wanted():
                    del self._latest[visitor]
                self._changed.notify_all()
