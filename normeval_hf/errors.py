"""The errors that users see, and the phrases that they share."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """The input or an option is wrong; the message names the cause."""


class NotApplicable(InputError):
    """This corpus cannot give the metric. A report says so and gives the other metrics."""


def unknown(kind: str, name: object, known: Iterable[str]) -> InputError:
    names = list(known)
    close = difflib.get_close_matches(str(name), names, n=1)
    guess = f" Did you mean {close[0]!r}?" if close else ""
    return InputError(f"Unknown {kind} {name!r}.{guess} Choose from: {', '.join(names)}.")


def row_at(index: int) -> str:
    return f"row {index + 1} (index {index})"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def cause(error: BaseException) -> str:
    """Someone else's exception in one line."""
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    line = str(error).strip().partition("\n")[0].rstrip(".")
    return line if isinstance(error, InputError) else f"{type(error).__name__}: {line[:300]}"
