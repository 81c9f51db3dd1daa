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
    ranks = pair.forms.lexicon.ranks()
    links = pair.forms.usual
    # An erased word is merged with nothing, and a word that was glued to others has no form.
    links = links.where((links.form != NOTHING) & (links.span == links.word))
    words_with_form = np.bincount(links.form)
    links = links.where(words_with_form[links.form] > 1)
    links = links.where(np.lexsort((-links.count, ranks[links.form])))
    _, start, group, size = np.unique(
        ranks[links.form], return_index=True, return_inverse=True, return_counts=True
    )
    return Groups(links.word, links.count, group, start, size, links.form[start])


def largest(pair: Pair, groups: Groups) -> Listing:
    lexicon = pair.forms.lexicon
    uses = np.bincount(groups.group, groups.count)
    entries = []
    for group in np.lexsort((-uses, -groups.size))[:LISTED]:
        start = groups.start[group]
        size = groups.size[group]
        words = lexicon.spell(groups.word[start : start + min(size, _SHOWN_WORDS)])
        note = f"{size:,} words, used {int(uses[group]):,} times"
        entries.append(Entry(words, lexicon.words[groups.form[group]], note))
    return Listing("groups", "Largest groups", "Most words merged into one form.", entries)
