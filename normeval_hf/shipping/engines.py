"""Word lists for the `keyword_marker` and `stemmer_override` filters of Lucene's engines.

Both filters match a token exactly, so a word is listed composed and decomposed.
"""

from collections import defaultdict
from collections.abc import Iterable

from normeval_hf.core.errors import InputError
from normeval_hf.languages.bangla_typing import spellings
from normeval_hf.normalizers.recipe import Recipe


def _spellings(word: str) -> list[str]:
    return sorted({own for one in spellings(word) for own in (one, one.replace("'", "’"))})


def _fits(text: str) -> bool:
    """One token that neither file's syntax would misread."""
    return (
        len(text.split()) == 1 and not text.startswith("#") and "," not in text and "=>" not in text
    )


def keywords(recipe: Recipe) -> str:
    lists = [step.words or () for step in recipe.steps if step.step in ("keep", "repair")]
    if not lists:
        raise InputError("This normalizer has no keep list. That comes from repair or keep:PATH.")
    words = sorted({word for own in lists for word in own if _fits(word)})
    return "".join(f"{spelling}\n" for word in words for spelling in _spellings(word))


def override_rules(table: Iterable[tuple[str, str]]) -> str:
    """A rule can neither erase a word nor split it, so such words are left out."""
    by_form: dict[str, list[str]] = defaultdict(list)
    for word, form in table:
        if _fits(word) and _fits(form):
            by_form[form] += _spellings(word)
    return "".join(f"{', '.join(words)} => {form}\n" for form, words in sorted(by_form.items()))
