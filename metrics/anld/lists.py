"""ANLD word by word."""

from typing import Any

import numpy as np

from normeval_hf.core.errors import counted
from normeval_hf.scoring.metric import LISTED, Entry, Listing
from normeval_hf.text.forms import WordForms
from normeval_hf.text.lexicon import NOTHING


def details(forms: WordForms, distance: np.ndarray) -> dict[str, Any]:
    ranks = forms.lexicon.ranks()
    order = np.lexsort((ranks[forms.form], ranks[forms.word]))
    links = zip(
        forms.lexicon.spell(forms.word[order]),
        forms.lexicon.spell(forms.form[order]),
        forms.count[order].tolist(),
        distance[order].tolist(),
        strict=True,
    )
    return {
        "words": [
            {"word": word, "form": form, "count": count, "distance": link_distance}
            for word, form, count, link_distance in links
        ]
    }


def listings(forms: WordForms, distance: np.ndarray) -> list[Listing]:
    words = forms.lexicon.words
    ranks = forms.lexicon.ranks()
    erased = forms.form == NOTHING

    def entry(link: int) -> Entry:
        note = counted(int(forms.count[link]), "time")
        if not erased[link]:
            note += f", distance {distance[link]:.2f}"
        return Entry([words[forms.word[link]]], words[forms.form[link]], note)

    def worst(eligible: np.ndarray, weight: np.ndarray) -> list[Entry]:
        links = np.flatnonzero(eligible)
        heaviest_first = np.lexsort((ranks[forms.word[links]], -weight[links]))
        return [entry(link) for link in links[heaviest_first[:LISTED]]]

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
