"""ANLD = mean over distinct original words of Levenshtein(word, form) ÷ len(word)."""

from functools import partial
from math import fsum
from typing import Any

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist

from normeval_hf.errors import counted
from normeval_hf.metric import LISTED, Column, Entry, Listing, Metric, Score
from normeval_hf.pair import Pair
from normeval_hf.text.lexicon import NOTHING
from normeval_hf.text.links import Links


def score(pair: Pair) -> Score:
    links = pair.links
    lexicon, changed = links.lexicon, links.span != links.form
    spans, forms = lexicon.spell(links.span[changed]), lexicon.spell(links.form[changed])
    distance = np.zeros(len(links.word))
    distance[changed] = cpdist(spans, forms, scorer=Levenshtein.distance)
    distance /= lexicon.each(len)[links.span]
    # A word with several forms is shared among them by frequency.
    share = links.count / pair.original.counts()[links.word]
    vocabulary = int(np.count_nonzero(pair.original.counts()))
    values = {
        "anld": fsum(share * distance) / vocabulary,
        "anld_changed": fsum(share[changed]) / vocabulary,
        "anld_deleted": fsum(share[links.form == NOTHING]) / vocabulary,
        "anld_inserted": links.inserted / max(1, int(pair.normalized.counts().sum())),
        "anld_tokens": fsum(links.count * distance) / int(links.count.sum()),
    }
    return Score(values, partial(_details, links, distance), partial(_listings, links, distance))


def _details(links: Links, distance: np.ndarray) -> dict[str, Any]:
    words, ranks = links.lexicon.words, links.lexicon.ranks()
    order = np.lexsort((ranks[links.form], ranks[links.word]))
    columns = (column[order].tolist() for column in (links.word, links.form, links.count, distance))
    return {
        "words": [
            {"word": words[word], "form": words[form], "count": count, "distance": far}
            for word, form, count, far in zip(*columns, strict=True)
        ]
    }


def _listings(links: Links, distance: np.ndarray) -> list[Listing]:
    words, ranks = links.lexicon.words, links.lexicon.ranks()

    def worst(eligible: np.ndarray, weight: np.ndarray) -> list[Entry]:
        at = np.flatnonzero(eligible)
        entries = []
        for i in at[np.lexsort((ranks[links.word[at]], -weight[at]))][:LISTED]:
            note = counted(int(links.count[i]), "time")
            note += "" if erased[i] else f", distance {distance[i]:.2f}"
            entries.append(Entry([words[links.word[i]]], words[links.form[i]], note))
        return entries

    erased = links.form == NOTHING
    # Frequency only settles near ties: a typo that occurs once is not the worst damage.
    harm = distance + np.log10(links.count) / 20
    return [
        Listing(
            "distorted",
            "Most distorted words",
            "By edit distance over length, frequent words first among equals.",
            worst(~erased & (distance > 0), harm),
        ),
        Listing("erased", "Erased words", "Most frequent first.", worst(erased, links.count)),
    ]


METRIC = Metric(
    "Average Normalized Levenshtein Distance", 40, "Text", (Column("anld", "ANLD"),), score
)
