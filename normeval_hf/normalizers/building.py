"""From the name of one step, or its saved form, to the step."""

from dataclasses import replace
from operator import itemgetter
from pathlib import Path

from normeval_hf.core.errors import InputError, unknown
from normeval_hf.core.messages import Remedy
from normeval_hf.core.options import Options
from normeval_hf.corpus.corpus import Corpus
from normeval_hf.corpus.readers.word_list import read_word_list
from normeval_hf.languages.stop_words import listed_languages, stop_words
from normeval_hf.normalizers import cleaning, python, ready, seq2seq, table
from normeval_hf.normalizers.keeping import Keep, KeepOriginal, RestoringStep
from normeval_hf.normalizers.recipe import Recipe, SavedStep
from normeval_hf.normalizers.repair import Repair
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

_TOOLS = (
    *snowball.TOOLS,
    simplemma.TOOL,
    wordnet.TOOL,
    spacy.TOOL,
    bangla_light.TOOL,
    bnltk.TOOL,
    banlemma.TOOL,
)
TOOLS = {tool.name: tool for tool in _TOOLS}
STEPS = {
    "none": "the text as it is",
    **cleaning.ABOUT,
    "stopwords": "drops the language's function words, but not its negators",
    "stopwords:CODE": "the same for another language, as in stopwords:en",
    "stopwords:PATH": "drops the words of a file",
    "keep:PATH": "the words of a file come out of the earlier steps unchanged",
    "repair": "the same for words that the labels show must stay apart",
    "keep-original": "each word and, where it differs, its form too",
}
PATTERNS = {
    "truncate:N": "the first N characters of each word; a control",
    "column:NAME": "already normalized, in a column of the corpus",
    "file:PATH": "already normalized, row by row in another file",
    "table:PATH": "a table of words and their forms",
    "hf:MODEL": "a seq2seq model from word to form",
    "python:module.function": "your function from text to text, or object with .stem",
    "snowball:ALGORITHM": "a Snowball algorithm by name, such as dutch_porter",
    "PATH.json": "a saved normalizer",
}


def build(spec: str, corpus: Corpus | None, options: Options) -> Step:
    step = _build(spec, corpus, options)
    if step.words is None and step.forms is None:
        return replace(step, name=spec, spec=spec)
    # A list or a table is saved with its step, and the path that it came from is not.
    return replace(step, name=spec, spec=spec.partition(":")[0])


def _build(spec: str, corpus: Corpus | None, options: Options) -> Step:
    tokenizer = Tokenizer(options)
    if spec in TOOLS:
        return TOOLS[spec].step(options)
    if spec in cleaning.ABOUT:
        return cleaning.cleaner(spec, tokenizer)
    kind, _, argument = spec.partition(":")
    match f"{kind}:" if argument else spec:
        case "repair":
            return Repair()
        case "keep-original":
            return KeepOriginal()
        case "keep:":
            return _keeping_listed(Path(argument).expanduser(), options)
        case "stopwords":
            return cleaning.dropping(stop_words(options.language), tokenizer)
        case "stopwords:" if argument in listed_languages() and not Path(argument).is_file():
            return cleaning.dropping(stop_words(argument), tokenizer)
        case "stopwords:":
            return _dropping_listed(Path(argument).expanduser(), options)
        case "truncate:":
            return _truncating(argument)
        case "column:":
            return ready.from_column(argument, corpus)
        case "file:":
            return ready.from_file(Path(argument).expanduser(), corpus)
        case "table:":
            return table.from_file(argument, tokenizer)
        case "python:":
            return python.from_path(argument)
        case "snowball:":
            return snowball.algorithm(argument)
        case "hf:":
            return seq2seq.from_model(argument, options)
    if "," in spec and spec.partition(",")[0] in TOOLS:
        raise InputError(f"{spec!r} is several normalizers. Name each on its own (-n A -n B).")
    if len(spec.split()) > 1:
        raise InputError(
            'normalizers holds texts. Name them in a dict: {"mine": normalized_texts}.'
        )
    raise unknown("normalizer", spec[:80], [*TOOLS, *STEPS, *PATTERNS])


def _keeping_listed(path: Path, options: Options) -> Step:
    entries, notices = read_word_list(path, options.language)
    step = Keep.from_terms(entries, Tokenizer(options))
    return replace(step, notices=(*notices, *step.notices))


def _dropping_listed(path: Path, options: Options) -> Step:
    tokenizer = Tokenizer(options)
    entries, notices = read_word_list(path, options.language)
    if idle := cleaning.never_dropped(entries, tokenizer):
        notices = (*notices, f"{path.name}: {idle}")
    return replace(cleaning.dropping(entries, tokenizer), notices=notices)


def _truncating(length: str) -> WordStep:
    if not length.isdecimal() or int(length) == 0:
        raise InputError(f"truncate:{length}: N must be a whole number of 1 or more.")
    first_characters = itemgetter(slice(int(length)))  # unlike a lambda, it pickles
    return WordStep(each(first_characters), f"first-{length}")


def rebuilt(recipe: Recipe, allow_code: bool, options: Options) -> tuple[Step, ...]:
    code = [saved.step for saved in recipe.steps if saved.step.startswith("python:")]
    if code and not allow_code:
        raise InputError(
            f"This normalizer would run {code[0][:200]}.",
            Remedy("If you trust that, load or apply it with {option}.", "allow_code", True),
        )
    steps: list[Step] = []
    for saved in recipe.steps:
        step = _rebuilt(saved, options)
        if _may_differ(step, saved, steps):
            notice = (
                f"{saved.step} has changed since it was saved ({saved.version}, now "
                f"{step.version}), so its output may differ from what was scored."
            )
            step = replace(step, notices=(*step.notices, notice))
        steps.append(step)
    return tuple(steps)


def _may_differ(step: Step, saved: SavedStep, earlier: list[Step]) -> bool:
    if step.version == saved.version or saved.forms is not None:  # a table is all in the file
        return False
    if isinstance(step, RestoringStep):  # its versions differ only in how they align whole texts
        return any(other.needs_context for other in earlier)
    return True


def _rebuilt(saved: SavedStep, options: Options) -> Step:
    tokenizer = Tokenizer(options)
    step: Step
    if saved.forms is not None:
        step = table.from_rows(saved.forms, tokenizer)
    elif saved.words is not None and saved.step == "stopwords":
        step = cleaning.dropping(saved.words, tokenizer)
    elif saved.words is not None:
        step = Keep.from_terms(saved.words, tokenizer)
    elif saved.step.startswith(("table:", "keep:", "stopwords:", "file:", "column:")):
        raise InputError(f"A saved normalizer reads no other file, and this has {saved.step!r}.")
    else:
        step = build(saved.step, None, options)
    return replace(step, name=saved.step, spec=saved.step)
