"""ANLD word by word."""

from typing import Any

import numpy as np

from normeval_hf.core.errors import counted
from normeval_hf.scoring.metric import LISTED, Entry, Listing
from normeval_hf.text.forms import WordForms
from normeval_hf.text.lexicon import NOTHING


def details(forms: WordForms, distance: np.ndarray) -> dict[str, Any]:
    words, ranks = forms.lexicon.words, forms.lexicon.ranks()
    order = np.lexsort((ranks[forms.form], ranks[forms.word]))
    columns = (column[order].tolist() for column in (forms.word, forms.form, forms.count, distance))
    return {
        "words": [
            {"word": words[word], "form": words[form], "count": count, "distance": far}
            for word, form, count, far in zip(*columns, strict=True)
        ]
    }


def listings(forms: WordForms, distance: np.ndarray) -> list[Listing]:
    words, ranks = forms.lexicon.words, forms.lexicon.ranks()

    def worst(eligible: np.ndarray, weight: np.ndarray) -> list[Entry]:
        at = np.flatnonzero(eligible)
        entries = []
        for i in at[np.lexsort((ranks[forms.word[at]], -weight[at]))][:LISTED]:
            note = counted(int(forms.count[i]), "time")
            note += "" if erased[i] else f", distance {distance[i]:.2f}"
            entries.append(Entry([words[forms.word[i]]], words[forms.form[i]], note))
        return entries

    erased = forms.form == NOTHING
    # Frequency only settles near ties: a typo that occurs once is not the worst damage.
    harm = distance + np.log10(forms.count) / 20
    return [
        Listing(
            "distorted",
            "Most distorted words",
            "By edit distance over length, frequent words first among equals.",
            worst(~erased & (distance > 0), harm),
        ),
        Listing("erased", "Erased words", "Most frequent first.", worst(erased, forms.count)),
    ]
