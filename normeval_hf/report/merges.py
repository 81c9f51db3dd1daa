"""Words that now share a form: the largest groups, and those that look wrong or cost something."""

from dataclasses import dataclass, replace

import numpy as np
from rapidfuzz.distance import Levenshtein, Prefix

from normeval_hf.baseline import Baseline
from normeval_hf.errors import InputError
from normeval_hf.metric import LISTED, Entry, Listing
from normeval_hf.pair import Pair
from normeval_hf.text.lexicon import NOTHING
from normeval_hf.text.words import bare

_SHOWN_WORDS = 8
_CANDIDATES = 1500  # pairs of words judged for suspicion, the most frequent ones
_LABELLED_ROWS = 20_000
_SHUFFLES = 19  # so the largest shuffled score is passed by chance one time in twenty


@dataclass(frozen=True)
class Groups:
    """The merged words, group after group, the most frequent word of each first."""

    word: np.ndarray
    count: np.ndarray
    group: np.ndarray
    start: np.ndarray  # by group, as are the next two
    size: np.ndarray
    form: np.ndarray


def merged_groups(pair: Pair) -> Groups:
    usual, ranks = pair.links.usual, pair.links.lexicon.ranks()
    usual = usual.where((usual.form != NOTHING) & (usual.span == usual.word))
    usual = usual.where(np.bincount(usual.form)[usual.form] > 1)
    usual = usual.where(np.lexsort((-usual.count, ranks[usual.form])))
    _, start, group, size = np.unique(ranks[usual.form], True, True, True)
    return Groups(usual.word, usual.count, group, start, size, usual.form[start])


def largest(pair: Pair, groups: Groups) -> Listing:
    lexicon, entries = pair.baseline.lexicon, []
    uses = np.bincount(groups.group, groups.count)
    for at in np.lexsort((-uses, -groups.size))[:LISTED]:
        words = lexicon.spell(groups.word[groups.start[at] :][: min(groups.size[at], _SHOWN_WORDS)])
        note = f"{groups.size[at]:,} words, used {int(uses[at]):,} times"
        entries.append(Entry(words, lexicon.words[groups.form[at]], note))
    return Listing("groups", "Largest groups", "Most words merged into one form.", entries)


def suspicious(pair: Pair, groups: Groups) -> Listing:
    """Each word is set against the most frequent one of its group; a group is listed once."""
    lexicon = pair.baseline.lexicon
    others = np.setdiff1d(np.arange(len(groups.word)), groups.start)
    others = others[np.argsort(-groups.count[others], kind="stable")][:_CANDIDATES]
    heads = lexicon.spell(groups.word[groups.start[groups.group[others]]])
    words = lexicon.spell(groups.word[others])
    differ = np.array([bare(a) != bare(b) for a, b in zip(heads, words, strict=True)], bool)
    others = others[differ]
    pairs = [(a, b) for a, b, keep in zip(heads, words, differ, strict=True) if keep]
    forms, weight = lexicon.spell(groups.form[groups.group[others]]), np.log1p(groups.count[others])
    cosines = _word_cosines(pair, pairs) if pairs else None
    if cosines is not None:
        method = "Words of unlike meaning, by the encoder, weighted by how often the rarer occurs."
        typical = (
            np.median(cosines) if len(pairs) >= 20 else 1.0
        )  # a few pairs have no median to trust
        suspicion = (typical - cosines) * weight
        order = [at for at in np.argsort(-suspicion, kind="stable") if suspicion[at] > 0]
    else:
        method = (
            "By spelling alone: the least shared beginning first. Irregular forms rank high too."
        )
        shared = [
            min(Prefix.similarity(*two), len(form)) for two, form in zip(pairs, forms, strict=True)
        ]
        distance = np.array([Levenshtein.normalized_distance(*two) for two in pairs])
        order = list(np.lexsort((-distance * weight, shared)))
    entries: dict[str, Entry] = {}
    for at in order:
        if len(entries) < LISTED and forms[at] not in entries:
            counts = groups.count[[groups.start[groups.group[others[at]]], others[at]]]
            note = f"{counts[0]:,} and {counts[1]:,} times"
            note += "" if cosines is None else f", cosine {cosines[at]:.2f}"
            entries[forms[at]] = Entry(list(pairs[at]), forms[at], note)
    return Listing("suspicious", "Suspicious merges", method, list(entries.values()))


def _word_cosines(pair: Pair, pairs: list[tuple[str, str]]) -> np.ndarray | None:
    """Only if IRS ran, and not for Bangla, where spelling finds wrong merges twice as well."""
    latin = sum(word.isascii() for word, _ in pairs) > len(pairs) / 2
    if "irs" not in pair.scores or not latin:
        return None
    from normeval_hf.models.embedder import MULTILINGUAL, Embedder

    options = pair.options
    try:  # DistilBERT, the default for English sentences, finds half as many among single words
        embedder = Embedder(
            replace(options, encoder=options.encoder or MULTILINGUAL), pair.baseline.vectors
        )
    except InputError:
        return None
    heads, words = (embedder.embed(list(side)) for side in zip(*pairs, strict=True))
    return (heads * words).sum(axis=1).round(4)


def costly(pair: Pair, groups: Groups) -> Listing:
    """The G statistic of word × label counts, less its degrees of freedom, for each group."""
    method = "Words that pointed to different labels, beyond what shuffled labels give."
    listing = Listing("costly", "Costly merges", method, [])
    labels = pair.corpus.labels
    if labels is None or labels.continuous or not len(groups.word) or (labels.codes < 0).all():
        return listing
    row_labels, row, word = pair.baseline.once(_labelled_words)
    member_of = np.full(len(pair.baseline.lexicon), -1)
    member_of[groups.word] = np.arange(len(groups.word))
    row, member = row[member_of[word] >= 0], member_of[word[member_of[word] >= 0]]
    group, size, classes = groups.group[member], len(groups.start), len(labels.names)

    def information(
        keys: np.ndarray, owner: np.ndarray, step: int = 1
    ) -> tuple[np.ndarray, np.ndarray]:
        """By group: Σ n log n over the distinct keys, and how many there are."""
        cells, counts = np.unique(keys, return_counts=True)
        owners = owner[cells // step]
        return np.bincount(owners, counts * np.log(counts), size), np.bincount(owners, None, size)

    itself = np.arange(size)
    (by_word, words), (by_group, _) = information(member, groups.group), information(group, itself)

    def excess(of_row: np.ndarray) -> np.ndarray:
        by_cell, _ = information(member * classes + of_row[row], groups.group, classes)
        by_label, seen = information(group * classes + of_row[row], itself, classes)
        return 2 * (by_cell - by_word - by_label + by_group) - np.maximum(words - 1, 0) * (seen - 1)

    random = np.random.default_rng(pair.options.seed)
    cut_off = max(1, *(excess(random.permutation(row_labels)).max() for _ in range(_SHUFFLES)))
    scores, lexicon = excess(row_labels), pair.baseline.lexicon
    for at in np.argsort(-scores, kind="stable")[:LISTED]:
        if scores[at] > cut_off:
            members, of_word = np.unique(member[group == at], return_inverse=True)
            counts = np.zeros((len(members), classes), int)
            np.add.at(counts, (of_word, row_labels[row[group == at]]), 1)
            leanings = _leanings(counts)
            spelled = lexicon.spell(groups.word[members[[one for one, _ in leanings]]])
            note = "; ".join(
                f"{text}: {labels.names[label]} in {counts[one, label]} of {counts[one].sum()} rows"
                for text, (one, label) in zip(spelled, leanings, strict=True)
            )
            listing.entries.append(Entry(spelled, lexicon.words[groups.form[at]], note))
    return listing


def _leanings(counts: np.ndarray) -> list[tuple[int, int]]:
    """The two words that differ most from their group, each with the label that it leans to."""
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    surplus = (counts - expected) / np.sqrt(expected + 1)
    first = int(surplus.max(axis=1).argmax())
    label = int(surplus[first].argmax())
    surplus[first], surplus[:, label] = -np.inf, -np.inf
    second = int(surplus.max(axis=1).argmax())
    return sorted([(first, label), (second, int(surplus[second].argmax()))])


def _labelled_words(baseline: Baseline) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The labels of the distinct rows, and each (row, word) that occurs in them."""
    assert baseline.corpus.labels is not None
    codes = baseline.corpus.labels.codes
    rows = baseline.sample(codes >= 0, _LABELLED_ROWS)
    words = baseline.side.words_at(rows)
    prints = baseline.side.fingerprints[rows]
    by_content = np.lexsort((codes[rows], prints))
    distinct = by_content[np.unique(prints[by_content], return_index=True)[1]]
    place = np.full(len(rows), -1)
    place[distinct] = np.arange(len(distinct))
    row = np.repeat(place, words.lengths)
    cells = np.unique((row << 32 | words.ids)[row >= 0])
    return codes[rows[distinct]], cells >> 32, cells & 0xFFFFFFFF
