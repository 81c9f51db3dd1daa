"""Words that now share a form."""

from dataclasses import dataclass

import numpy as np

from normeval_hf.scoring.metric import LISTED, Entry, Listing
from normeval_hf.scoring.pair import Pair
from normeval_hf.text.lexicon import NOTHING

_SHOWN_WORDS = 8


@dataclass(frozen=True)
class Groups:
    """The merged words, group after group, the most frequent word of each first."""

    word: np.ndarray
    count: np.ndarray
    group: np.ndarray
    start: np.ndarray  # by group, as are the next two
    size: np.ndarray
    form: np.ndarray


def merged_groups(pair: Pair) -> Groups:
    usual, ranks = pair.forms.usual, pair.forms.lexicon.ranks()
    usual = usual.where((usual.form != NOTHING) & (usual.span == usual.word))
    usual = usual.where(np.bincount(usual.form)[usual.form] > 1)
    usual = usual.where(np.lexsort((-usual.count, ranks[usual.form])))
    _, start, group, size = np.unique(ranks[usual.form], True, True, True)
    return Groups(usual.word, usual.count, group, start, size, usual.form[start])


def largest(pair: Pair, groups: Groups) -> Listing:
    lexicon, entries = pair.forms.lexicon, []
    uses = np.bincount(groups.group, groups.count)
    for at in np.lexsort((-uses, -groups.size))[:LISTED]:
        words = lexicon.spell(groups.word[groups.start[at] :][: min(groups.size[at], _SHOWN_WORDS)])
        note = f"{groups.size[at]:,} words, used {int(uses[at]):,} times"
        entries.append(Entry(words, lexicon.words[groups.form[at]], note))
    return Listing("groups", "Largest groups", "Most words merged into one form.", entries)
