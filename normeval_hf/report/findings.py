"""What a normalizer broke, as plain data for the report."""

from typing import Any

import numpy as np

from normeval_hf.pair import Pair
from normeval_hf.report.costly import costly
from normeval_hf.report.examples import examples
from normeval_hf.report.groups import largest, merged_groups
from normeval_hf.report.negation import lost_negation, lost_protected
from normeval_hf.report.surface import surface
from normeval_hf.report.suspicious import suspicious
from normeval_hf.text.side import Side


def findings(pair: Pair) -> dict[str, Any]:
    losses = [lost_negation(pair), lost_protected(pair)]
    totals = {listing.key: counts for counts, listing in losses}
    listings = [listing for _, listing in losses]
    groups = merged_groups(pair)
    listings += [find(pair, groups) for find in (suspicious, costly, largest)]
    listings += [listing for score in pair.scores.values() for listing in score.listings()]
    rows = iter(examples(pair, [entry for listing in listings for entry in listing.entries]))
    lists = {
        listing.key: {
            "title": listing.title,
            "method": listing.method,
            "entries": [
                {
                    "words": entry.words,
                    "form": entry.form,
                    "note": entry.note,
                    "example": next(rows),
                }
                for entry in listing.entries
            ],
        }
        for listing in listings
    }
    return {
        **totals,
        "surface": surface(pair),
        "frequencies": frequencies(pair.normalized),
        "lists": lists,
    }


def frequencies(side: Side) -> list[list[int]]:
    """Rank and count of words, at ranks evenly spread on a log scale."""
    counts = side.counts()
    counts = np.sort(counts[counts > 0])[::-1]
    if not len(counts):
        return []
    ranks = np.unique(np.geomspace(1, len(counts), 60).round().astype(int))
    return [[int(rank), int(counts[rank - 1])] for rank in ranks]


def word_table(pair: Pair) -> dict[str, list[Any]]:
    usual = pair.links.usual
    return {
        "word": usual.lexicon.spell(usual.word),
        "form": usual.lexicon.spell(usual.form),
        "count": pair.original.counts()[usual.word].tolist(),
    }
