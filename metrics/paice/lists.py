"""The groups of words behind Paice's indices."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import comb
from typing import Any

import numpy as np

from normeval_hf.core.errors import counted
from normeval_hf.scoring.metric import LISTED, Entry, Listing


def listings(
    words: list[str], lemmas: list[str], forms: Sequence[Any], counts: np.ndarray
) -> list[Listing]:
    def worst(groups: Sequence[Any], parts: Sequence[Any]) -> Iterator[tuple[str, list[str], str]]:
        """The groups with most wrong pairs, and the commonest word of each of their parts."""
        members: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for at in np.argsort(-counts, kind="stable").tolist():
            members[groups[at]][parts[at]].append(words[at])
        wrong = {
            group: comb(sum(sizes), 2) - sum(comb(size, 2) for size in sizes)
            for group, split in members.items()
            if len(sizes := [len(part) for part in split.values()]) > 1
        }
        for group in sorted(wrong, key=lambda group: (-wrong[group], group))[:LISTED]:
            heads = [part[0] for part in members[group].values()]
            yield group, heads, counted(wrong[group], "wrong pair")

    over = [Entry(w[:8], form, f"{len(w)} lemmas, {n}") for form, w, n in worst(forms, lemmas)]
    under = [
        Entry(w[:8], None, f"{len(w)} forms of {of}, {n}") for of, w, n in worst(lemmas, forms)
    ]
    joined = "Forms that join different gold lemmas, with a word of each."
    parted = "Gold lemmas that are left in several forms, with a word of each."
    return [
        Listing("overstemmed", "Over-stemmed groups", joined, over),
        Listing("understemmed", "Under-stemmed groups", parted, under),
    ]
