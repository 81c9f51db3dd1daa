"""From what users name or pass to pipelines."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from normeval_hf.core.errors import InputError, bad_option
from normeval_hf.core.names import name_of, numbered
from normeval_hf.core.options import Options
from normeval_hf.corpus.corpus import Corpus
from normeval_hf.corpus.headings import has
from normeval_hf.languages.stop_words import stop_words
from normeval_hf.normalizers import python, ready, specs
from normeval_hf.normalizers.building import TOOLS, build, rebuilt
from normeval_hf.normalizers.nested import nested
from normeval_hf.normalizers.pipeline import Pipeline
from normeval_hf.normalizers.recipe import read_recipe
from normeval_hf.normalizers.steps import Step

Requests = list[tuple[str, Any]]  # the user's name for a normalizer, or "", and what they gave
BUILT_IN_STEMMERS = ("bangla-light", "snowball")


def defaults(language: str | None) -> list[str]:
    """The installed tools of a language, and a control."""
    if language is None:
        raise InputError("Name a normalizer, or give the language to run all that are installed.")
    tools = [tool for tool in TOOLS.values() if language in tool.languages() and tool.installed()]
    return [*(tool.name for tool in tools), "truncate:4"]


def requested(given: Any) -> Requests:
    """From a dict, a list or one normalizer. None asks for the defaults, and gives no request."""
    if given is None:
        return []
    if isinstance(given, Mapping):
        requests = [(str(name), spec) for name, spec in given.items()]
    elif isinstance(given, list | tuple | set):
        requests = _listed(given)
    else:
        requests = _listed([given])
    if not requests:
        raise InputError("normalizers is empty. Name at least one.")
    return requests


def _listed(given: Iterable[Any]) -> Requests:
    """A name that is given twice counts once."""
    requests: Requests = []
    seen = set()
    for spec in given:
        if not isinstance(spec, str):
            requests.append(("", spec))
        elif spec not in seen:
            seen.add(spec)
            requests.append(specs.name_and_spec(spec))
    return requests


def columns_in(requests: Requests) -> list[list[str]]:
    names = (specs.column_names(spec.strip()) for _, spec in requests if isinstance(spec, str))
    return list(filter(None, names))


class Chooser:
    """Builds each step once, so that pipelines share it and its work."""

    def __init__(self, corpus: Corpus | None, options: Options) -> None:
        self._corpus = corpus
        self._options = options
        self._built: dict[object, tuple[Step, ...]] = {"none": ()}

    def pipelines(self, requests: Requests) -> list[Pipeline]:
        """The baseline comes first, and need not be among the requests."""
        requests = requests or requested(defaults(self._options.language))
        chosen = [self.pipeline(spec, name) for name, spec in requests]
        names = numbered([pipeline.name for pipeline in chosen], " ")
        chosen = [
            replace(pipeline, name=name) for pipeline, name in zip(chosen, names, strict=True)
        ]
        baseline = self._options.baseline
        if baseline is not None and baseline not in names:
            try:
                chosen.append(self.pipeline(baseline, baseline))
            except InputError as error:
                listed = ", ".join(names)
                raise bad_option(
                    "baseline", f"is none of the normalizers ({listed}). {error}"
                ) from None
        return sorted(chosen, key=lambda pipeline: pipeline.name != baseline)

    def completed(
        self, chosen: list[Pipeline], default: bool, inputs_used: set[str]
    ) -> list[Pipeline]:
        """A task adds pipelines to the default run, and gold lemmas add the unchanged text."""
        names = [pipeline.name for pipeline in chosen]
        if default:
            specs = self._around_stemmer(names, inputs_used)
            added = [self.pipeline(spec) for spec in specs if spec not in names]
            *tools, last = chosen
            chosen = [*tools, *added, replace(last, is_added=last.control)]
        has_unchanged = "none" in names or any(not pipeline.steps for pipeline in chosen)
        if "lemmas" in inputs_used and not has_unchanged:
            chosen = [*chosen, Pipeline("none", (), is_added=True)]
        return chosen

    def _around_stemmer(self, names: list[str], inputs_used: set[str]) -> list[str]:
        """The built-in stemmer with the steps that help on some tasks and harm on others."""
        stemmer = next((name for name in BUILT_IN_STEMMERS if name in names), None)
        if stemmer is None:
            return []
        labels = self._corpus.labels if self._corpus else None
        specs = []
        if "labels" in inputs_used and labels and labels.are_classes:
            specs.append(f"{stemmer}+repair")
        if inputs_used & {"labels", "queries"} and _has_stop_words(self._options.language):
            specs.append(f"stopwords+{stemmer}")
        return specs

    def pipeline(self, spec: Any, name: str = "") -> Pipeline:
        if isinstance(spec, Path):
            spec = str(spec)
        if _is_texts(spec):
            name = name or "texts"
            step = ready.from_texts(spec, name, self._corpus)
            return Pipeline(name, (replace(step, name=name),))
        steps = self.steps(spec)
        if isinstance(spec, str):
            written = spec.strip()
        else:
            written = "+".join(step.name for step in steps)
        return Pipeline(name or written or "none", steps)

    def steps(self, spec: Any) -> tuple[Step, ...]:
        if isinstance(spec, Step):
            return (spec,)
        if hasattr(spec, "as_steps"):  # a Normalizer
            return tuple(spec.as_steps(self))
        if not isinstance(spec, str):
            return self._once(id(spec), spec)
        parts = specs.parts(spec, self._is_column)
        return tuple(step for part in parts for step in self._once(part, part))

    def _once(self, identity: object, spec: Any) -> tuple[Step, ...]:
        if identity not in self._built:
            self._built[identity] = self._build(spec)
        return self._built[identity]

    def _build(self, spec: Any) -> tuple[Step, ...]:
        if not isinstance(spec, str):
            return (replace(python.from_object(spec), name=name_of(spec)),)
        if not spec:
            raise InputError("A normalizer has an empty step. Put a name on each side of a +.")
        if not specs.is_saved(spec):
            return (build(spec, self._corpus, self._options),)
        recipe = read_recipe(Path(spec).expanduser())
        saved_options = recipe.options()
        steps = rebuilt(recipe, allow_code=False, options=saved_options)
        return self.as_it_is(Pipeline(spec, steps), saved_options)

    def as_it_is(self, pipeline: Pipeline, made_for: Options) -> tuple[Step, ...]:
        """Steps that give the same text in this run as under their own language and tokenizer."""
        if pipeline.learns:  # from this run's words
            self.check_tokenizer(made_for.tokenizer, pipeline.name)
            return pipeline.steps
        in_use = self._options
        is_at_home = made_for.language_tag == in_use.language_tag
        if not pipeline.steps or (is_at_home and made_for.tokenizer == in_use.tokenizer):
            return pipeline.steps
        return (nested(pipeline, made_for),)

    def check_tokenizer(self, made_for: Any, name: str) -> None:
        """With another tokenizer, its steps would be given other tokens, and make other text."""
        in_use = self._options.tokenizer
        in_place = ("words", "exact")  # which give a step the same words
        if made_for != in_use and not (made_for in in_place and in_use in in_place):
            raise InputError(
                f"{name} was made for the tokenizer {made_for!r}. Give that as tokenizer."
            )

    def _is_column(self, name: str) -> bool:
        table = self._corpus.table if self._corpus else None
        return table is not None and has(table, name)


def _has_stop_words(language: str | None) -> bool:
    try:
        return bool(stop_words(language))
    except InputError:
        return False


def _is_texts(spec: Any) -> bool:
    if isinstance(spec, str) or callable(spec) or python.word_method(spec):
        return False
    return isinstance(spec, Iterable)
