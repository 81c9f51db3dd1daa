"""Whether a normalizer changes nothing but case, punctuation or Unicode spelling."""

from normeval_hf.scoring.pair import Pair
from normeval_hf.text.words import bare, words_of


def changes_only_spelling(pair: Pair) -> bool:
    """Words that are glued, split, moved or dropped are a deeper change."""
    forms = pair.forms
    if forms.inserted:
        return False
    changed = forms.where(forms.span != forms.form)
    spell = forms.lexicon.spell
    return all(
        _bare_words(span) == _bare_words(form)
        for span, form in zip(spell(changed.span), spell(changed.form), strict=True)
    )


def _bare_words(text: str) -> list[str]:
    return list(map(bare, words_of(text)))
