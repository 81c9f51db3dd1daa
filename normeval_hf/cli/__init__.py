"""The `normeval-hf` command."""

import gc
import os
import signal
import sys
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pkgutil import resolve_name

from normeval_hf.cli.arguments import parser
from normeval_hf.cli.wording import as_flag
from normeval_hf.core.errors import InputError, cause
from normeval_hf.core.escaping import plain
from normeval_hf.core.messages import worded

_QUIET = {
    "TRANSFORMERS_VERBOSITY": "error",
    "DATASETS_VERBOSITY": "error",
    "HF_HUB_VERBOSITY": "error",
    "PYTHONWARNINGS": "ignore",  # for worker processes
}


def main(argv: Sequence[str] | None = None) -> int:
    """0 on success, 1 if only a part failed, 2 for bad input, 3 from --fail-on, 130 if stopped."""
    typed = sys.argv[1:] if argv is None else argv
    arguments = vars(parser(typed).parse_args(typed))
    if argv is None:  # the process is ours
        _collect_less()
    for name, value in _QUIET.items():
        os.environ.setdefault(name, value)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        with warnings.catch_warnings(action="ignore"), _stoppable():
            command = resolve_name(f"normeval_hf.cli.{arguments.pop('command')}")
            status = command(**arguments)
        sys.stdout.flush()
        return status or 0
    except KeyboardInterrupt:
        return _stop("Interrupted.", 130)
    except BrokenPipeError:  # as in `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except InputError as error:
        return _stop(worded(error.message, as_flag), 2)
    except OSError as error:
        place = f": {error.filename}" if error.filename else ""
        return _stop(f"{cause(error)}{place}.", 2)
    except MemoryError:
        return _stop("Out of memory. Try --max-rows, or fewer --workers.", 2)


def _collect_less() -> None:
    """torch and its like make millions of lasting objects, which each collection would walk."""
    gc.set_threshold(200_000)


@contextmanager
def _stoppable() -> Iterator[None]:
    """SIGTERM and SIGHUP act as Ctrl-C does, unless they are ignored, as under nohup."""
    handlers = {number: signal.getsignal(number) for number in _stopping_signals()}

    def stop(*_: object) -> None:
        # A second signal would break the clean-up, so from here on all stay ignored.
        while handlers:
            number, _handler = handlers.popitem()
            signal.signal(number, signal.SIG_IGN)
        raise KeyboardInterrupt

    for number in handlers:
        signal.signal(number, stop)
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


def _stopping_signals() -> list[signal.Signals]:
    if threading.current_thread() is not threading.main_thread():  # no other may set a handler
        return []
    numbers = [signal.SIGINT, signal.SIGTERM]
    if hasattr(signal, "SIGHUP"):  # not on Windows
        numbers.append(signal.SIGHUP)
    return [number for number in numbers if signal.getsignal(number) != signal.SIG_IGN]


def _stop(message: str, status: int) -> int:
    with suppress(OSError):  # the terminal may be gone
        print(f"normeval-hf: {plain(message)}", file=sys.stderr)
    return status
