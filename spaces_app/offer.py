"""All that a visitor can choose. Nothing else reaches `compare`."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache

from normeval_hf.core import catalog
from normeval_hf.core.errors import InputError
from normeval_hf.core.language_tags import NAMES
from normeval_hf.corpus.named.loading import builder_class
from normeval_hf.languages.stop_words import stop_words
from normeval_hf.normalizers.choose import BUILT_IN_STEMMERS, defaults
from normeval_hf.scoring import metric

_FIRST = {"bn": "Bangla", "en": "English"}
_OTHERS = {code: name.title() for name, code in NAMES.items() if code not in _FIRST}
LANGUAGES = [(name, code) for code, name in (_FIRST | _OTHERS).items()]
METRICS = [
    name for name in metric.in_order(catalog.metric_names()) if not metric.find(name).asked_by
]


def languages(corpus: str) -> list[tuple[str, str]]:
    """Those in which it can be fetched."""
    return [(name, code) for name, code in LANGUAGES if builder_class(corpus).is_public(code)]


def corpora() -> list[str]:
    names = sorted(catalog.corpus_names(), key=lambda name: name != "sample")
    return list(filter(languages, names))


@cache
def tools(language: str) -> list[str]:
    allow([language], [code for _, code in LANGUAGES], "language")
    names = {*defaults(language), "truncate:3", "truncate:5"}
    return sorted(names, key=lambda name: (":" in name, name))  # the truncations last


def normalizers(language: str) -> list[str]:
    offered = tools(language)
    stemmers = [name for name in BUILT_IN_STEMMERS if name in offered]
    pipelines = [f"{name}+repair" for name in stemmers]
    if "stopwords" in steps(language):
        pipelines += [f"stopwords+{name}" for name in stemmers]
    return [*offered, *pipelines]


@cache
def steps(language: str) -> list[str]:
    cleaning = ["lower", "nfc", "nfkc", "punctuation"]
    if language == "bn":
        cleaning.append("bangla-unicode")
    with suppress(InputError):  # the language has no list of stop words
        if stop_words(language):
            cleaning.append("stopwords")
    return [*cleaning, *tools(language), "repair", "keep-original"]


def of_any_language(listed: Callable[[str], list[str]]) -> list[str]:
    """The first choices of a control, which Gradio holds the API's callers to."""
    return list(dict.fromkeys([*listed("bn"), *listed("en")]))


def allow(chosen: Iterable[str], offered: Iterable[str], kind: str) -> None:
    if refused := set(chosen) - set(offered):
        raise InputError(f"The {kind} {str(min(refused, key=str))[:40]!r} is not offered here.")
