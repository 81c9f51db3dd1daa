"""Merged words that pointed to different labels."""

import numpy as np

from normeval_hf.findings.groups import Groups
from normeval_hf.normalizers.repair import LabelledWords
from normeval_hf.scoring.metric import LISTED, Entry, Listing
from normeval_hf.scoring.original import Original
from normeval_hf.scoring.pair import Pair

_LABELLED_ROWS = 20_000
_SHUFFLES = 19  # so the largest shuffled score is passed by chance one time in twenty


def costly(pair: Pair, groups: Groups, labelled: LabelledWords | None) -> Listing:
    """The G statistic of word × label counts, less its degrees of freedom, for each group."""
    method = "Words that pointed to different labels, beyond what shuffled labels give."
    listing = Listing("costly", "Costly merges", method, [])
    labels = pair.original.corpus.labels
    if labels is None or labelled is None or not len(groups.word):
        return listing
    row_labels, row, word = labelled
    member_of = np.full(len(pair.original.lexicon), -1)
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

    random = np.random.default_rng(pair.original.options.seed)
    cut_off = max(1, *(excess(random.permutation(row_labels)).max() for _ in range(_SHUFFLES)))
    scores, lexicon = excess(row_labels), pair.forms.lexicon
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


def labelled_words(original: Original) -> LabelledWords | None:
    labels, usable = original.corpus.labels, original.corpus.trainable
    if labels is None or labels.unfit or not usable.any() or len(labels.names) > usable.sum() / 2:
        return None
    return original.labelled_words(original.sample(usable, _LABELLED_ROWS))
