"""All that a visitor can choose. Nothing else reaches `compare`."""

from collections.abc import Iterable

from normeval_hf.core.errors import InputError
from normeval_hf.core.language_tags import NAMES
from normeval_hf.normalizers.choose import defaults

_FIRST = {"bn": "Bangla", "en": "English"}
_OTHERS = {code: name.title() for name, code in NAMES.items() if code not in _FIRST}
LANGUAGES = [(name, code) for code, name in (_FIRST | _OTHERS).items()]


def normalizers(language: str) -> list[str]:
    allow([language], [code for _, code in LANGUAGES], "language")
    return sorted(
        {*defaults(language), "truncate:3", "truncate:5"}, key=lambda name: (":" in name, name)
    )


def every_normalizer() -> list[str]:
    """The first choices of a control, which Gradio holds the API's callers to."""
    return list(dict.fromkeys([*normalizers("bn"), *normalizers("en")]))


def allow(chosen: Iterable[str], offered: Iterable[str], kind: str) -> None:
    if refused := set(chosen) - set(offered):
        raise InputError(f"The {kind} {str(min(refused, key=str))[:40]!r} is not offered here.")
