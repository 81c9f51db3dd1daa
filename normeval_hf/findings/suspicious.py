"""Merged words that look unrelated."""

from dataclasses import replace

import numpy as np
from rapidfuzz.distance import Levenshtein, Prefix

from normeval_hf.core.errors import InputError
from normeval_hf.findings.groups import Groups
from normeval_hf.models.embedder import MULTILINGUAL, Embedder
from normeval_hf.scoring.metric import LISTED, Entry, Listing
from normeval_hf.scoring.original import Original
from normeval_hf.scoring.pair import Pair
from normeval_hf.text.words import bare

_CANDIDATES = 1500  # pairs of words that are judged, the most frequent ones
_FEW = 20  # pairs whose median is no guide to what a sound merge looks like


def suspicious(pair: Pair, groups: Groups, by_meaning: bool) -> Listing:
    """Each word is set against the most frequent one of its group; a group is listed once."""
    lexicon, language = pair.forms.lexicon, pair.forms.lexicon.tokenizer.language
    others = np.setdiff1d(np.arange(len(groups.word)), groups.start)
    others = others[np.argsort(-groups.count[others], kind="stable")][:_CANDIDATES]
    heads = groups.start[groups.group[others]]
    pairs = list(zip(*(lexicon.spell(groups.word[at]) for at in (heads, others)), strict=True))
    forms = lexicon.spell(groups.form[groups.group[others]])
    weight = np.log1p(groups.count[others])
    cosines = _word_cosines(pair.original, pairs) if pairs and by_meaning else None
    if cosines is not None:
        method = "Words of unlike meaning, by the encoder, weighted by how often the rarer occurs."
        suspicion = ((np.median(cosines) if len(pairs) >= _FEW else 1.0) - cosines) * weight
        order = [at for at in np.argsort(-suspicion, kind="stable") if suspicion[at] > 0]
    else:
        method = (
            "By spelling alone: the least shared beginning first, regular inflections left out."
        )
        shared = [
            min(Prefix.similarity(*two), len(form)) for two, form in zip(pairs, forms, strict=True)
        ]
        distance = np.array([Levenshtein.normalized_distance(*two) for two in pairs])
        order = list(np.lexsort((-distance * weight, shared)))
    entries: dict[str, Entry] = {}
    for at in order:
        same = bare if cosines is not None else (lambda word: language.uninflected(bare(word)))
        if forms[at] not in entries and same(pairs[at][0]) != same(pairs[at][1]):
            note = f"{groups.count[heads[at]]:,} and {groups.count[others[at]]:,} times"
            note += "" if cosines is None else f", cosine {cosines[at]:.2f}"
            entries[forms[at]] = Entry(list(pairs[at]), forms[at], note)
            if len(entries) == LISTED:
                break
    return Listing("suspicious", "Suspicious merges", method, list(entries.values()))


def _word_cosines(original: Original, pairs: list[tuple[str, str]]) -> np.ndarray | None:
    """Not for Bangla, where spelling finds wrong merges twice as well."""
    if sum(word.isascii() for word, _ in pairs) <= len(pairs) / 2:
        return None
    embedder = original.embedder
    if original.options.encoder is None:  # DistilBERT finds half as many among single words
        try:
            embedder = Embedder(replace(original.options, encoder=MULTILINGUAL), original.texts)
        except InputError:
            return None
    heads, words = (embedder.embed(list(side)) for side in zip(*pairs, strict=True))
    return (heads * words).sum(axis=1).round(4)
