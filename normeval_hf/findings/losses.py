"""How often negation, or a word that the user protects, disappears."""

from collections.abc import Callable

import numpy as np

from normeval_hf.core.errors import counted
from normeval_hf.findings.results import Loss
from normeval_hf.languages import LANGUAGES
from normeval_hf.scoring.metric import LISTED, Entry, Listing
from normeval_hf.scoring.pair import Pair
from normeval_hf.text.forms import WordForms
from normeval_hf.text.words import bare


def negates(word: str) -> bool:
    plain = bare(word)
    return any(language.negates(plain) for language in LANGUAGES)


def _still_negates(word: str, form: str) -> bool:
    parts = form.split()
    if any(map(negates, parts)) or negates("".join(parts)):  # "don t" too
        return True
    endings = tuple(ending for language in LANGUAGES for ending in language.negating_endings)
    return bare(word).endswith(endings) and bare(form).endswith(endings)


def _survives(word: str, form: str) -> bool:
    return bare(word) in map(bare, form.split())


def lost_negation(pair: Pair) -> tuple[Loss, Listing]:
    def chosen(word: str) -> bool:
        return ("n" in word or "ন" in word or "N" in word) and negates(word)  # the first is cheap

    return _losses(pair.forms, chosen, _still_negates, "negation", "Lost negation")


def lost_protected(pair: Pair) -> tuple[Loss, Listing]:
    protected = {bare(str(word)) for word in pair.original.options.protected}

    def chosen(word: str) -> bool:
        return bool(protected) and bare(word) in protected

    return _losses(pair.forms, chosen, _survives, "protected", "Lost protected words")


def _losses(
    forms: WordForms,
    chosen: Callable[[str], bool],
    kept: Callable[[str, str], bool],
    key: str,
    title: str,
) -> tuple[Loss, Listing]:
    lexicon = forms.lexicon
    uses = forms.where(np.fromiter(map(chosen, lexicon.spell(forms.word)), bool))
    lost = uses.where(
        ~np.fromiter(map(kept, lexicon.spell(uses.word), lexicon.spell(uses.form)), bool)
    )
    worst = lost.where(np.lexsort((lexicon.ranks()[lost.word], -lost.count))[:LISTED])
    rows = zip(
        lexicon.spell(worst.word), lexicon.spell(worst.form), worst.count.tolist(), strict=True
    )
    entries = [Entry([word], form, counted(count, "time")) for word, form, count in rows]
    loss = Loss(int(lost.count.sum()), int(uses.count.sum()))
    return loss, Listing(key, title, f"{loss.lost:,} of {loss.total:,} uses disappear.", entries)
