"""How often negation, or a word that the user protects, disappears."""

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


def lost_words(pair: Pair) -> tuple[dict[str, dict[str, int]], list[Listing]]:
    links, words = pair.links, pair.baseline.lexicon.words
    protected = {bare(str(word)) for word in pair.options.protected}
    # Every negator has an n or a ন, which spares most words a closer look.
    maybe = [
        at
        for at, word in enumerate(links.lexicon.spell(links.word))
        if "n" in word or "ন" in word or "N" in word
    ]
    negators = links.where(np.array([at for at in maybe if negates(words[links.word[at]])], int))
    guarded = links.where(
        np.array(
            [bare(words[w]) in protected for w in links.word] if protected else [], bool
        ).nonzero()[0]
    )
    kinds = {
        "negation": ("Lost negation", negators, _still_negates),
        "protected": (
            "Lost protected words",
            guarded,
            lambda word, form: bare(word) in map(bare, form.split()),
        ),
    }
    totals, listings = {}, []
    for key, (title, chosen, survives) in kinds.items():
        pairs = zip(
            chosen.lexicon.spell(chosen.word), chosen.lexicon.spell(chosen.form), strict=True
        )
        lost = chosen.where(np.array([not survives(word, form) for word, form in pairs], bool))
        totals[key] = {"lost": int(lost.count.sum()), "total": int(chosen.count.sum())}
        method = f"{totals[key]['lost']:,} of {totals[key]['total']:,} uses disappear."
        listings.append(Listing(key, title, method, _entries(lost)))
    return totals, listings


def _entries(lost: Links) -> list[Entry]:
    words = lost.lexicon.words
    return [
        Entry([words[lost.word[at]]], words[lost.form[at]], counted(int(lost.count[at]), "time"))
        for at in np.lexsort((lost.lexicon.ranks()[lost.word], -lost.count))[:LISTED]
    ]
