"""From what users name or pass to pipelines."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from operator import itemgetter
from pathlib import Path
from typing import Any

from normeval_hf.core.errors import InputError, unknown
from normeval_hf.core.names import name_of, numbered
from normeval_hf.core.options import Options
from normeval_hf.corpus.corpus import Corpus
from normeval_hf.normalizers import python, ready, seq2seq, table
from normeval_hf.normalizers.pipeline import Pipeline
from normeval_hf.normalizers.steps import Step, WordStep, each
from normeval_hf.normalizers.tools import (
    bangla_light,
    banlemma,
    bnltk,
    simplemma,
    snowball,
    spacy,
    wordnet,
)
from normeval_hf.text.words import Tokenizer

_ADAPTERS = (simplemma, wordnet, spacy, bangla_light, bnltk, banlemma)
TOOLS = {tool.name: tool for tool in (*snowball.TOOLS, *(one.TOOL for one in _ADAPTERS))}
PATTERNS = {
    "truncate:N": "the first N characters of each word; a control",
    "column:NAME": "already normalized, in a column of the corpus",
    "file:PATH": "already normalized, row by row in another file",
    "table:PATH": "a table of words and their forms",
    "hf:MODEL": "a seq2seq model from word to form",
    "python:module.function": "your function from text to text, or object with .stem",
    "snowball:ALGORITHM": "a Snowball algorithm by name, such as dutch_porter",
}
Requests = list[tuple[str, Any]]  # the user's name for a normalizer, or "", and what they gave


def defaults(language: str | None) -> list[str]:
    """The installed tools of a language, and a control."""
    if language is None:
        raise InputError("Name a normalizer, or give the language to run all that are installed.")
    tools = [one.name for one in TOOLS.values() if language in one.languages() and one.installed()]
    return [*tools, "truncate:4"]


def requested(given: Any) -> Requests:
    """From a dict, a list or one normalizer. None asks for the defaults, and gives no request."""
    if given is None:
        return []
    if isinstance(given, Mapping):
        requests = [(str(name), spec) for name, spec in given.items()]
    else:
        specs = given if isinstance(given, list | tuple | set) else [given]
        once = {spec if isinstance(spec, str) else at: spec for at, spec in enumerate(specs)}
        requests = [("", spec) for spec in once.values()]
    if not requests:
        raise InputError("normalizers is empty. Name at least one.")
    return requests


def columns_in(requests: Requests) -> list[str]:
    specs = [spec for _, spec in requests if isinstance(spec, str)]
    return [spec.removeprefix("column:") for spec in specs if spec.startswith("column:")]


def choose_all(requests: Requests, corpus: Corpus, options: Options) -> list[Pipeline]:
    requests = requests or requested(defaults(options.language))
    chosen = [choose(spec, corpus, options, name) for name, spec in requests]
    names = numbered([one.name for one in chosen], " ")
    return [replace(one, name=name) for one, name in zip(chosen, names, strict=True)]


def choose(spec: Any, corpus: Corpus | None, options: Options, name: str = "") -> Pipeline:
    if isinstance(spec, str):
        spec = spec.strip()
        step = _by_name(spec, corpus, options)
        return Pipeline(name or spec, (step,), control=spec.startswith("truncate:"))
    if isinstance(spec, Iterable) and not callable(spec) and not python.word_method(spec):
        return Pipeline(name or "texts", (ready.from_texts(spec, name or "texts", corpus),))
    return Pipeline(name or name_of(spec), (python.from_object(spec),))


def _by_name(spec: str, corpus: Corpus | None, options: Options) -> Step:
    if spec in TOOLS:
        return TOOLS[spec].step(options)
    kind, _, argument = spec.partition(":")
    match kind if argument else None:
        case "truncate":
            if not argument.isdecimal() or not int(argument):
                raise InputError(f"{spec}: N must be a whole number of 1 or more.")
            return WordStep(each(itemgetter(slice(int(argument)))), f"first-{argument}")
        case "column":
            return ready.from_column(argument, corpus)
        case "file":
            return ready.from_file(Path(argument).expanduser(), corpus)
        case "table":
            return table.from_file(argument, Tokenizer(options))
        case "python":
            return python.from_path(argument)
        case "snowball":
            return snowball.algorithm(argument)
        case "hf":
            return seq2seq.from_model(argument, options)
    if "," in spec and spec.partition(",")[0] in TOOLS:
        raise InputError(f"{spec!r} is several normalizers. Name each on its own (-n A -n B).")
    if len(spec.split()) > 1:
        raise InputError(
            'normalizers holds texts. Name them in a dict: {"mine": normalized_texts}.'
        )
    raise unknown("normalizer", spec[:80], [*TOOLS, *PATTERNS])
