"""Every list of findings, with its examples."""

from functools import cache

import numpy as np

from normeval_hf.findings.costly import costly, labelled_words
from normeval_hf.findings.examples import examples
from normeval_hf.findings.groups import largest, merged_groups
from normeval_hf.findings.kept import kept, reasons
from normeval_hf.findings.losses import lost_negation, lost_protected
from normeval_hf.findings.results import Finding, FindingList, Findings, Frequencies, WordTable
from normeval_hf.findings.surface import surface, surface_sizes
from normeval_hf.findings.suspicious import Unrelated, suspicious
from normeval_hf.scoring.original import Original
from normeval_hf.scoring.pair import Pair
from normeval_hf.scoring.panel import Run
from normeval_hf.text.tokenized import Tokenized


def gather(original: Original, run: Run) -> dict[str, Findings]:
    labelled, sizes, found = labelled_words(original), surface_sizes(original), {}
    unrelated = cache(Unrelated(original))
    for name, scored in run.scored.items():
        pair, groups = scored.pair, merged_groups(scored.pair)
        (negation, negations), (protected, words) = lost_negation(pair), lost_protected(pair)
        why = reasons(pair)
        listings = [
            negations,
            words,
            kept(why),
            suspicious(pair, groups, unrelated, by_meaning="irs" in scored.scores),
            costly(pair, groups, labelled),
            largest(pair, groups),
            *(listing for score in scored.scores.values() for listing in score.listings()),
        ]
        rows = iter(examples(pair, [entry for listing in listings for entry in listing.entries]))
        lists = {
            key: FindingList(title, method, [Finding(*one[:3], next(rows)) for one in entries])
            for key, title, method, entries in listings
        }
        curve = frequencies(pair.normalized)
        found[name] = Findings(negation, protected, surface(pair, sizes), curve, lists, why)
    return found


def frequencies(side: Tokenized) -> Frequencies:
    """At ranks evenly spread on a log scale."""
    counts = np.sort(side.counts)[::-1]
    ranks = np.unique(np.geomspace(1, max(1, side.vocabulary), 60).round().astype(int))
    return [(int(rank), int(counts[rank - 1])) for rank in ranks if counts[rank - 1]]


def word_table(pair: Pair) -> WordTable:
    usual = pair.forms.usual
    words, forms = usual.lexicon.spell(usual.word), usual.lexicon.spell(usual.form)
    return WordTable(words, forms, pair.original.counts[usual.word].tolist())
