"""A study in a TOML file: `compare`'s arguments at the top, and a table for each corpus."""

import tomllib
from pathlib import Path
from typing import Any

from normeval_hf.core.errors import InputError
from normeval_hf.corpus.readers.decoding import open_text


def read_study(path: Path, given: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """The arguments for each corpus.

    A corpus's own settings come first, then the command's options, then those at the file's top.
    """
    with open_text(path) as file:
        try:
            top = tomllib.loads(file.read())
        except tomllib.TOMLDecodeError as error:
            raise InputError(f"{path} is not valid TOML: {error}.") from error
    corpora = top.pop("corpora", None)
    if not _holds_tables(corpora):
        raise InputError(f"{path} needs a table for each corpus, such as [corpora.news].")
    from_command = {name: value for name, value in given.items() if value is not None}
    return {
        name: {"corpus": name} | _as_arguments(top) | from_command | _as_arguments(settings)
        for name, settings in corpora.items()
    }


def _holds_tables(value: Any) -> bool:
    return isinstance(value, dict) and all(isinstance(table, dict) for table in value.values())


def _as_arguments(settings: dict[str, Any]) -> dict[str, Any]:
    return {name.replace("-", "_"): value for name, value in settings.items()}
