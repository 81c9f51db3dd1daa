"""From what users name or pass to a `Normalizer`."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from normeval_hf.corpus import Corpus
from normeval_hf.errors import InputError, cause, unknown
from normeval_hf.normalizers import (
    bangla_light,
    banlemma,
    bnltk,
    python,
    ready,
    simplemma,
    snowball,
    spacy,
    table,
    wordnet,
)
from normeval_hf.normalizers.base import Normalizer, each
from normeval_hf.options import Options

TOOLS = {
    "snowball": snowball.SNOWBALL,
    "porter": snowball.PORTER,
    "simplemma": simplemma.TOOL,
    "wordnet": wordnet.TOOL,
    "spacy": spacy.TOOL,
    "bangla-light": bangla_light.TOOL,
    "bnltk": bnltk.TOOL,
    "banlemma": banlemma.TOOL,
}
PATTERNS = {
    "truncate:N": "the first N characters of each word; a control",
    "column:NAME": "already normalized, in a column of the corpus",
    "file:PATH": "already normalized, row by row in another file",
    "table:PATH": "a table of words and their forms",
    "hf:MODEL": "a seq2seq model from word to form",
    "python:module.function": "your function from text to text, or object with .stem",
    "snowball:ALGORITHM": "a Snowball algorithm by name, such as dutch_porter",
}
CONTROL = "truncate:4"


def defaults(language: str | None) -> list[str]:
    """The installed tools of a language, and a control."""
    if language is None:
        raise InputError("Name a normalizer, or give the language to run all that are installed.")
    tools = [
        name for name, tool in TOOLS.items() if language in tool.languages() and tool.installed()
    ]
    return [*tools, CONTROL]


def choose_all(specs: Any, corpus: Corpus, options: Options) -> list[Normalizer]:
    if specs is None:
        specs = defaults(options.language)
    if isinstance(specs, Mapping):
        chosen = [choose(spec, corpus, options, str(name)) for name, spec in specs.items()]
    elif isinstance(specs, str) or not isinstance(specs, Iterable):
        chosen = [choose(specs, corpus, options)]
    else:
        specs = list(specs)
        once = [
            s for at, s in enumerate(specs) if not isinstance(s, str) or s not in _names(specs[:at])
        ]
        chosen = [choose(spec, corpus, options) for spec in once]
    if not chosen:
        raise InputError("normalizers is empty. Name at least one.")
    named: dict[str, Normalizer] = {}
    for normalizer in chosen:
        name, copies = normalizer.name, 1
        while name in named:
            copies += 1
            name = f"{normalizer.name} {copies}"
        named[name] = replace(normalizer, name=name)
    return list(named.values())


def _names(specs: list[Any]) -> list[str]:
    return [spec for spec in specs if isinstance(spec, str)]


def choose(spec: Any, corpus: Corpus | None, options: Options, name: str = "") -> Normalizer:
    if isinstance(spec, str):
        return replace(_by_name(spec.strip(), corpus, options), name=name or spec.strip())
    if isinstance(spec, Iterable) and not callable(spec) and not python.word_method(spec):
        return ready.from_texts(spec, name or "texts", corpus)
    found = python.from_object(spec)
    return replace(found, name=name or found.name)


def _by_name(spec: str, corpus: Corpus | None, options: Options) -> Normalizer:
    if spec in TOOLS:
        return _tool(spec, options)
    kind, _, argument = spec.partition(":")
    match kind if argument else None:
        case "truncate":
            if not argument.isdecimal() or not int(argument):
                raise InputError(f"{spec}: N must be a whole number of 1 or more.")
            length = int(argument)
            return Normalizer(spec, words=each(lambda word: word[:length]), control=True)
        case "column":
            return ready.from_column(argument, corpus)
        case "file":
            return ready.from_file(Path(argument).expanduser(), corpus)
        case "table":
            return table.from_file(Path(argument).expanduser(), options.tokenizer)
        case "python":
            return python.from_path(argument)
        case "snowball":
            return snowball.algorithm(argument)
        case "hf":
            from normeval_hf.normalizers.seq2seq import from_model

            return from_model(argument, options)
    if "," in spec and spec.partition(",")[0] in TOOLS:
        raise InputError(f"{spec!r} is several normalizers. Name each on its own (-n A -n B).")
    if len(spec.split()) > 1:
        raise InputError(
            'normalizers holds texts. Name them in a dict: {"mine": normalized_texts}.'
        )
    raise unknown("normalizer", spec[:80], [*TOOLS, *PATTERNS])


def _tool(name: str, options: Options) -> Normalizer:
    tool, language = TOOLS[name], options.language
    languages = tool.languages()
    if language is None and len(languages) > 1:
        raise InputError(f"{name} needs the language (such as --language en); it is never guessed.")
    if language is not None and language not in languages:
        raise InputError(f"{name} has no language {language!r}. It has: {', '.join(languages)}.")
    if not tool.installed():
        raise InputError(f"{name} is not installed. Run: {tool.install}")
    try:
        return tool.build(options)
    except (ImportError, OSError) as error:
        raise InputError(f"{name} does not load ({cause(error)}). Run: {tool.install}") from error
