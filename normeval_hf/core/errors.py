"""The errors that users see, and the phrases that they share."""

import difflib
import errno
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from normeval_hf.core.messages import Message, Remedy

_UNWRITABLE = (errno.EACCES, errno.EPERM, errno.EROFS, errno.ENOSPC, errno.ENOTDIR, errno.EEXIST)


class InputError(ValueError):
    """The input or an option is wrong; the message names the cause."""

    def __init__(self, *sentences: str | Remedy) -> None:
        self.message = Message(*sentences)
        super().__init__(self.message)


class NotApplicable(InputError):
    """This corpus cannot give the metric. A report says so and gives the other metrics."""


class DeviceFailed(InputError):
    """A GPU failed. Code that rewords errors lets this one pass, so that it keeps its remedy."""


def bad_option(option: str, fault: str) -> InputError:
    """`fault` is the rest of a sentence that starts with the option's name."""
    return InputError(Remedy("{option}", option), fault)


def unknown(kind: str, name: object, known: Iterable[str]) -> InputError:
    names = list(known)
    close = difflib.get_close_matches(str(name), names, n=1)
    guess = f" Did you mean {close[0]!r}?" if close else ""
    return InputError(f"Unknown {kind} {name!r}.{guess} Choose from: {', '.join(names)}.")


def row_at(index: int) -> str:
    return f"row {index + 1} (index {index})"


def counted(number: int, noun: str) -> str:
    if number == 1:
        return f"1 {noun}"
    if noun.endswith("ry"):
        return f"{number:,} {noun[:-1]}ies"
    return f"{number:,} {noun}{'es' if noun.endswith('ss') else 's'}"


def cause(error: BaseException) -> str:
    """Someone else's exception in one line."""
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    line = str(error).strip().partition("\n")[0].rstrip(".")
    return line if isinstance(error, InputError) else f"{type(error).__name__}: {line[:300]}"


def detail(error: BaseException) -> Remedy:
    """A library's own words, for programmers. The Space has no such option, and leaves them out."""
    return Remedy(f"The cause was: {cause(error)}.", "detail")


def check_cache(error: BaseException) -> None:
    """Raise the remedy if this error means that a cache cannot be written."""
    if isinstance(error, OSError) and error.errno in _UNWRITABLE:
        place = f" at {error.filename}" if error.filename else ""
        raise InputError(
            f"Cannot write the Hugging Face cache{place} ({cause(error)}). "
            "Set HF_HOME to a folder that you can write to and that has room."
        ) from error


@contextmanager
def filling_cache() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        check_cache(error)
        raise


def joined(names: Iterable[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last
