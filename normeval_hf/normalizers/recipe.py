"""A fitted pipeline as plain data, which holds its lists and tables."""

import os
from pathlib import Path
from typing import Final

import msgspec
from msgspec import Struct

from normeval_hf.core.errors import InputError
from normeval_hf.core.escaping import as_json
from normeval_hf.core.options import Options
from normeval_hf.core.writing import write_whole
from normeval_hf.corpus.readers.decoding import open_text
from normeval_hf.corpus.readers.json_rows import parse_json
from normeval_hf.normalizers.nested import Nested, unnested
from normeval_hf.normalizers.pipeline import Pipeline

FORMAT: Final = 1


class SavedStep(Struct, frozen=True, omit_defaults=True):
    step: str
    version: str
    words: tuple[str, ...] | None = None
    forms: tuple[tuple[str, str], ...] | None = None


class Recipe(Struct, frozen=True):
    format: int
    language: str | None
    tokenizer: str
    steps: list[SavedStep]

    def options(self) -> Options:
        return Options.of(language=self.language, tokenizer=self.tokenizer)

    def save(self, path: str | os.PathLike[str]) -> None:
        if Path(path).suffix.lower() != ".json":
            raise InputError(f"A normalizer is saved as .json, not {Path(path).name!r}.")
        write_whole(Path(path), f"{as_json(msgspec.to_builtins(self), 1)}\n".encode())


def unsaveable(pipeline: Pipeline, options: Options) -> str | None:
    """Why it cannot be saved, or None if it can."""
    pipeline, options = unnested(pipeline, options)
    if pipeline.is_ready_made:
        return "it is text that was normalized elsewhere"
    if callable(options.tokenizer):
        return "its tokenizer is a function; pickle it"
    for step in pipeline.steps:
        if isinstance(step, Nested):
            return f"{step.name} has another language or tokenizer than the other steps"
        if step.spec is None:
            return f"{step.name} cannot be imported by name; put it in a module, or pickle it"
    return None


def recipe_of(pipeline: Pipeline, options: Options) -> Recipe:
    if reason := unsaveable(pipeline, options):
        raise InputError(f"{pipeline.name} cannot be saved: {reason}.")
    pipeline, options = unnested(pipeline, options)
    steps = [
        SavedStep(str(step.spec), step.version, step.words, step.forms) for step in pipeline.steps
    ]
    return Recipe(FORMAT, options.language_tag, str(options.tokenizer), steps)


def read_recipe(path: Path) -> Recipe:
    with open_text(path) as file:
        data = parse_json(file.read(), str(path))
    if isinstance(data, dict) and "results" in data:
        raise InputError(
            f"{path} is a report. Take a normalizer out of it: show REPORT "
            "--normalizer NAME -o FILE."
        )
    try:
        if msgspec.convert(data, _Versioned).format > FORMAT:
            raise InputError(f"{path} has a later format than {FORMAT}. Upgrade normeval-hf.")
        return msgspec.convert(data, Recipe)
    except msgspec.ValidationError as error:
        raise InputError(f"{path} is not a saved normalizer: {error}.") from error


class _Versioned(Struct):
    """The one field that a later format is sure to have."""

    format: int
