"""Every list of findings, with its examples."""

from collections.abc import Mapping
from functools import cache

from normeval_hf.findings.costly import costly, labelled_words
from normeval_hf.findings.examples import examples
from normeval_hf.findings.groups import largest, merged_groups
from normeval_hf.findings.kept import kept, reasons
from normeval_hf.findings.losses import Losses
from normeval_hf.findings.regrouped import split_or_glued
from normeval_hf.findings.results import Finding, FindingList, Findings, Surface, WordTable
from normeval_hf.findings.surface import changes_only_spelling
from normeval_hf.findings.suspicious import Unrelated, suspicious
from normeval_hf.scoring.metric import Listing
from normeval_hf.scoring.original import Original
from normeval_hf.scoring.pair import Pair
from normeval_hf.scoring.run import Run


def gather(original: Original, run: Run, losses: Mapping[str, Losses]) -> dict[str, Findings]:
    labelled = labelled_words(original)
    unrelated = cache(Unrelated(original))
    found = {}
    for name, scored in run.scored.items():
        pair = scored.pair
        groups = merged_groups(pair)
        why_kept = reasons(pair)
        listings = [
            *losses[name].listings,
            kept(why_kept),
            split_or_glued(pair),
            suspicious(pair, groups, unrelated),
            costly(pair, groups, labelled),
            largest(pair, groups),
        ]
        for score in scored.scores.values():
            listings += score.listings()
        found[name] = Findings(
            negation=losses[name].negation,
            protected=losses[name].protected,
            surface=Surface(changes_only_spelling(pair)),
            lists=_with_examples(pair, listings),
            kept=why_kept,
        )
    return found


def _with_examples(pair: Pair, listings: list[Listing]) -> dict[str, FindingList]:
    # All at once, as finding them takes a pass over the corpus.
    found = iter(examples(pair, [entry for listing in listings for entry in listing.entries]))
    lists = {}
    for listing in listings:
        entries = [
            Finding(entry.words, entry.form, entry.note, next(found)) for entry in listing.entries
        ]
        lists[listing.key] = FindingList(listing.title, listing.method, entries)
    return lists


def word_table(pair: Pair) -> WordTable:
    usual = pair.forms.usual
    spell = usual.lexicon.spell
    return WordTable(
        spell(usual.word), spell(usual.form), pair.original.counts[usual.word].tolist()
    )
