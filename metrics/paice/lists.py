"""The groups of words behind Paice's indices."""

from collections import defaultdict
from collections.abc import Sequence
from math import comb
from typing import Any, NamedTuple

import numpy as np

from normeval_hf.core.errors import counted
from normeval_hf.scoring.metric import LISTED, Entry, Listing

_WORDS_SHOWN = 8


class _MixedGroup(NamedTuple):
    """A form whose words have several lemmas, or a lemma whose words have several forms."""

    name: str
    examples: list[str]  # the most frequent word of each part
    wrong_pairs: int  # pairs of words from different parts


def listings(
    words: list[str], lemmas: list[str], forms: Sequence[Any], counts: np.ndarray
) -> list[Listing]:
    overstemmed = []
    for form, examples, wrong_pairs in _worst_groups(words, counts, groups=forms, parts=lemmas):
        note = f"{len(examples)} lemmas, {counted(wrong_pairs, 'wrong pair')}"
        overstemmed.append(Entry(examples[:_WORDS_SHOWN], form, note))
    understemmed = []
    for lemma, examples, wrong_pairs in _worst_groups(words, counts, groups=lemmas, parts=forms):
        note = f"{len(examples)} forms of {lemma}, {counted(wrong_pairs, 'wrong pair')}"
        understemmed.append(Entry(examples[:_WORDS_SHOWN], None, note))
    joined = "Forms that join different gold lemmas, with a word of each."
    parted = "Gold lemmas that are left in several forms, with a word of each."
    return [
        Listing("overstemmed", "Over-stemmed groups", joined, overstemmed),
        Listing("understemmed", "Under-stemmed groups", parted, understemmed),
    ]


def _worst_groups(
    words: list[str], counts: np.ndarray, groups: Sequence[Any], parts: Sequence[Any]
) -> list[_MixedGroup]:
    """Those with most wrong pairs. Each word has a count, a group, and a part within that group."""
    members: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for index in np.argsort(-counts, kind="stable").tolist():
        members[groups[index]][parts[index]].append(words[index])

    wrong_pairs = {}
    for group, words_by_part in members.items():
        if len(words_by_part) > 1:
            sizes = [len(part) for part in words_by_part.values()]
            wrong_pairs[group] = comb(sum(sizes), 2) - sum(comb(size, 2) for size in sizes)

    worst = sorted(wrong_pairs, key=lambda group: (-wrong_pairs[group], group))[:LISTED]
    return [
        _MixedGroup(group, [part[0] for part in members[group].values()], wrong_pairs[group])
        for group in worst
    ]
