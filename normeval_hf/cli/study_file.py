"""A study in a TOML file: `compare`'s arguments at the top, and a table for each corpus."""

import tomllib
from pathlib import Path
from typing import Any

from normeval_hf.core.errors import InputError
from normeval_hf.corpus.readers.decoding import open_text


def read_study(path: Path, given: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """Each corpus's arguments: its own beat the command's, which beat those at the top."""
    with open_text(path) as file:
        try:
            shared = tomllib.loads(file.read())
        except tomllib.TOMLDecodeError as error:
            raise InputError(f"{path} is not valid TOML: {error}.") from error
    corpora = shared.pop("corpora", None)
    if not isinstance(corpora, dict) or not all(isinstance(own, dict) for own in corpora.values()):
        raise InputError(f"{path} needs a table for each corpus, such as [corpora.news].")
    stated = {name: value for name, value in given.items() if value is not None}

    def spelled(table: dict[str, Any]) -> dict[str, Any]:
        return {name.replace("-", "_"): value for name, value in table.items()}

    return {
        name: {"corpus": name} | spelled(shared) | stated | spelled(own)
        for name, own in corpora.items()
    }
