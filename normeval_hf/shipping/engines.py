"""Word lists for the `keyword_marker` and `stemmer_override` filters of Lucene's engines.

Both filters match a token exactly, so a word is listed composed and decomposed.
"""

from collections import defaultdict
from collections.abc import Iterable

from normeval_hf.core.errors import InputError
from normeval_hf.languages.bangla_typing import spellings
from normeval_hf.normalizers.recipe import Recipe


def _spellings(word: str) -> list[str]:
    plain = set(spellings(word))
    curly = {spelling.replace("'", "’") for spelling in plain}
    return sorted(plain | curly)


def _fits(text: str) -> bool:
    """One token that neither file's syntax would misread."""
    has_syntax = text.startswith("#") or "," in text or "=>" in text
    return len(text.split()) == 1 and not has_syntax


def keywords(recipe: Recipe) -> str:
    keep_lists = [saved.words or () for saved in recipe.steps if saved.step in ("keep", "repair")]
    if not keep_lists:
        raise InputError("This normalizer has no keep list. That comes from repair or keep:PATH.")
    words = sorted({word for keep_list in keep_lists for word in keep_list if _fits(word)})
    return "".join(f"{spelling}\n" for word in words for spelling in _spellings(word))


def override_rules(table: Iterable[tuple[str, str]]) -> str:
    """A rule can neither erase a word nor split it, so such words are left out."""
    by_form: dict[str, list[str]] = defaultdict(list)
    for word, form in table:
        if _fits(word) and _fits(form):
            by_form[form] += _spellings(word)
    return "".join(f"{', '.join(words)} => {form}\n" for form, words in sorted(by_form.items()))
