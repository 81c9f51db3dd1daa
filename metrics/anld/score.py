from collections.abc import Sequence
from functools import partial
from math import fsum

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist

from normeval_hf.scoring.metric import Column, Metric, Score
from normeval_hf.scoring.pair import Pair
from normeval_hf.text.lexicon import NOTHING

from .lists import details, listings


def distances(words: Sequence[str], forms: Sequence[str]) -> np.ndarray:
    """Levenshtein(word, form) ÷ len(word), for each word and its form."""
    return cpdist(words, forms, scorer=Levenshtein.distance) / np.fromiter(map(len, words), int)


def anld(distances: np.ndarray, shares: np.ndarray, vocabulary: int) -> float:
    """ANLD = the mean distance over the distinct words.

    A word with several forms has a distance to each, which counts by its share of the word's uses.
    """
    return fsum((shares * distances).tolist()) / vocabulary


class Distortion(Metric):
    title = "Average Normalized Levenshtein Distance"
    described = "average normalized Levenshtein distance (ANLD)"
    source = "kafi2025"
    order = 40
    columns = (Column("anld", "ANLD", better=-1),)
    roles = {"distortion": columns[0]}
    takes = ("max_anld",)
    glossary = {
        "ANLD": "Average normalized Levenshtein distance: the share of each word that is "
        "rewritten. Lower is gentler.",
    }

    def score(self, pair: Pair, used: dict[str, float]) -> Score:
        forms = pair.forms
        spell = forms.lexicon.spell
        changed = forms.span != forms.form
        distance = np.zeros(len(changed))
        distance[changed] = distances(spell(forms.span[changed]), spell(forms.form[changed]))
        shares = forms.count / pair.original.counts[forms.word]
        vocabulary = pair.original.vocabulary
        numbers = {
            "anld": anld(distance, shares, vocabulary),
            "anld_changed": fsum(shares[changed].tolist()) / vocabulary,
            "anld_deleted": fsum(shares[forms.form == NOTHING].tolist()) / vocabulary,
            "anld_inserted": forms.inserted / max(1, int(pair.normalized.counts.sum())),
            "anld_tokens": fsum((forms.count * distance).tolist()) / int(forms.count.sum()),
        }
        return Score(
            numbers,
            details=partial(details, forms, distance),
            listings=partial(listings, forms, distance),
        )


METRIC = Distortion
