"""How often negation, or a word that the user protects, disappears."""

from collections.abc import Callable

import numpy as np

from normeval_hf.errors import counted
from normeval_hf.metric import LISTED, Entry, Listing
from normeval_hf.normalizers.bangla_verbs import negated_verb
from normeval_hf.pair import Pair
from normeval_hf.text.links import Links
from normeval_hf.text.words import bare, fold

_AUXILIARIES = "do does did is are was were has have had ca wo sha ai could would should must need"
_NEGATORS = frozenset(
    fold(
        # With the stems of nothing, nobody and nowhere, which still negate.
        "not no never nor neither none cannot without nt nothing noth nobody nobodi nowhere nowher "
        "না নয় নেই নাই নি নন নও নহে নাহ নাহি নয়তো নেইতো"
    ).split()
    + [f"{verb}nt" for verb in _AUXILIARIES.split()]
)
_BANGLA_ENDINGS = ("না", "নি", "নাই")


def negates(word: str) -> bool:
    plain = bare(word)
    return plain in _NEGATORS or (
        plain.endswith(_BANGLA_ENDINGS) and negated_verb(plain) is not None
    )


def _still_negates(word: str, form: str) -> bool:
    parts = form.split()
    if any(map(negates, parts)) or negates("".join(parts)):  # "don t" too
        return True
    return bare(word).endswith(_BANGLA_ENDINGS) and bare(form).endswith(_BANGLA_ENDINGS)


def _survives(word: str, form: str) -> bool:
    return bare(word) in map(bare, form.split())


def lost_negation(pair: Pair) -> tuple[dict[str, int], Listing]:
    def chosen(word: str) -> bool:
        return ("n" in word or "ন" in word or "N" in word) and negates(word)  # the first is cheap

    return _losses(pair.links, chosen, _still_negates, "negation", "Lost negation")


def lost_protected(pair: Pair) -> tuple[dict[str, int], Listing]:
    protected = {bare(str(word)) for word in pair.options.protected}

    def chosen(word: str) -> bool:
        return bool(protected) and bare(word) in protected

    return _losses(pair.links, chosen, _survives, "protected", "Lost protected words")


def _losses(
    links: Links,
    chosen: Callable[[str], bool],
    kept: Callable[[str, str], bool],
    key: str,
    title: str,
) -> tuple[dict[str, int], Listing]:
    lexicon = links.lexicon
    uses = links.where(np.fromiter(map(chosen, lexicon.spell(links.word)), bool))
    lost = uses.where(
        ~np.fromiter(map(kept, lexicon.spell(uses.word), lexicon.spell(uses.form)), bool)
    )
    worst = lost.where(np.lexsort((lexicon.ranks()[lost.word], -lost.count))[:LISTED])
    rows = zip(
        lexicon.spell(worst.word), lexicon.spell(worst.form), worst.count.tolist(), strict=True
    )
    entries = [Entry([word], form, counted(count, "time")) for word, form, count in rows]
    totals = {"lost": int(lost.count.sum()), "total": int(uses.count.sum())}
    return totals, Listing(
        key, title, "{lost:,} of {total:,} uses disappear.".format(**totals), entries
    )
