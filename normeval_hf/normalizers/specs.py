"""The text that names a normalizer: `NAME=step+step`."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

_WITH_PATH = ("file", "table", "python", "hf", "stopwords", "keep")


def name_and_spec(text: str) -> tuple[str, str]:
    named = re.fullmatch(r"([^=:/\\]+)=(.+)", text)
    if not named or _exists(text):
        return "", text
    return named[1].strip(), named[2]


def is_saved(spec: str) -> bool:
    return spec.lower().endswith(".json") and spec.partition(":")[0] not in (*_WITH_PATH, "column")


def parts(spec: str, is_column: Callable[[str], bool]) -> Iterator[str]:
    """A plus joins steps, unless it is in the name of a column or a file that exists."""
    pieces = spec.split("+")
    while pieces:
        for end in range(len(pieces), 0, -1):  # the longest name first
            part = "+".join(pieces[:end]).strip()
            if end == 1 or _names_something(part, is_column):
                break
        yield part
        del pieces[:end]


def _names_something(part: str, is_column: Callable[[str], bool]) -> bool:
    """Whether the column or the file that it reads exists."""
    kind, _, argument = part.partition(":")
    if kind == "column":
        return is_column(argument)
    if kind in _WITH_PATH:
        path, _, rest = argument.rpartition(":")  # file.py:name, or forms.tsv:form,word
        return _exists(argument) or ("+" not in rest and _exists(path))
    return is_saved(part) and _exists(part)


def column_names(spec: str) -> list[str]:
    """What a `column:` may be called, the longest first; only the table can tell."""
    if not spec.startswith("column:"):
        return []
    pieces = spec.removeprefix("column:").split("+")
    return ["+".join(pieces[:end]) for end in range(len(pieces), 0, -1)]


def _exists(path: str) -> bool:
    return existing_path(path) is not None


def existing_path(text: str) -> Path | None:
    try:
        path = Path(text).expanduser()
        return path if text and path.exists() else None
    except OSError, RuntimeError:  # too long for a path, or the home of no user
        return None


def paths_in(spec: str) -> Iterator[Path]:
    """The files and folders that it reads."""
    for part in parts(name_and_spec(spec)[1], is_column=lambda name: False):
        _, colon, argument = part.partition(":")
        candidates = [part]
        if colon:  # as in table:PATH, and table:PATH:form,word
            candidates += [argument, argument.rpartition(":")[0]]
        yield from filter(None, map(existing_path, candidates))
