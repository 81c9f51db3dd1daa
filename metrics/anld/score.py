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


def anld(words: Sequence[str], forms: Sequence[str]) -> float:
    """ANLD = mean over distinct words of Levenshtein(word, form) ÷ len(word)."""
    return float(distances(words, forms).mean())


def distances(words: Sequence[str], forms: Sequence[str]) -> np.ndarray:
    return cpdist(words, forms, scorer=Levenshtein.distance) / np.fromiter(map(len, words), int)


class Distortion(Metric):
    title, order, columns = (
        "Average Normalized Levenshtein Distance",
        40,
        (Column("anld", "ANLD", better=-1),),
    )
    takes = ("max_anld",)
    glossary = {
        "ANLD": "Average normalized Levenshtein distance: the share of each word "
        "that is rewritten. "
        "Lower is gentler.",
        "gate": (
            "The safety gate passes if ANLD is at most max_anld. A downstream gain outranks it."
        ),
    }

    def score(self, pair: Pair, used: dict[str, float]) -> Score:
        forms, spell = pair.forms, pair.forms.lexicon.spell
        changed, distance = forms.span != forms.form, np.zeros(len(forms.word))
        distance[changed] = distances(spell(forms.span[changed]), spell(forms.form[changed]))
        # A word with several forms is shared among them by frequency.
        share = forms.count / pair.original.counts[forms.word]

        def mean_over_words(values: np.ndarray) -> float:
            return fsum((share * values).tolist()) / pair.original.vocabulary

        values = {
            "anld": mean_over_words(distance),
            "anld_changed": mean_over_words(changed),
            "anld_deleted": mean_over_words(forms.form == NOTHING),
            "anld_inserted": forms.inserted / max(1, int(pair.normalized.counts.sum())),
            "anld_tokens": fsum((forms.count * distance).tolist()) / int(forms.count.sum()),
        }
        return Score(values, partial(details, forms, distance), partial(listings, forms, distance))


METRIC = Distortion
