"""What the rows that are already aligned say about each word."""

from dataclasses import dataclass

import numpy as np

from normeval_hf.text.forms import WordForms
from normeval_hf.text.lexicon import NOTHING
from normeval_hf.text.tokenized import Tokenized, padded

USUALLY_DROPPED = 0.7  # a word with a higher drop rate anchors nothing
_LONGEST_PREFIX = 40


@dataclass(frozen=True)
class Habits:
    """By word id."""

    form: np.ndarray  # the id of the form to expect, or NOTHING
    drop_rate: np.ndarray


def learn_habits(known: WordForms, original: Tokenized, normalized: Tokenized) -> Habits:
    lexicon = known.lexicon
    size = len(lexicon)
    in_original = padded(original.counts, size) > 0
    in_output = padded(normalized.counts, size) > 0

    one_to_one = known.where(in_output[known.form] & (known.span == known.word))
    form = np.full(size, NOTHING, np.int64)
    form[one_to_one.usual.word] = one_to_one.usual.form

    # With no evidence about a word, the guess is that it lost an ending.
    output_words = set(lexicon.spell(np.flatnonzero(in_output)))
    for word_id in np.flatnonzero(in_original & (form == NOTHING)).tolist():
        form[word_id] = lexicon.ids[_longest_prefix(lexicon.words[word_id], output_words)]

    times_dropped = np.bincount(known.word, known.count * (known.form == NOTHING), size)
    times_seen = np.bincount(known.word, known.count, size)
    drop_rate = times_dropped / (times_seen + 1)  # smoothed, so that one drop is not yet a habit
    form[drop_rate > USUALLY_DROPPED] = NOTHING
    return Habits(form, drop_rate)


def _longest_prefix(word: str, vocabulary: set[str]) -> str:
    """The word or its longest beginning that is in the vocabulary, or else the empty string."""
    if word in vocabulary:
        return word
    for end in range(min(len(word) - 1, _LONGEST_PREFIX), 0, -1):
        if word[:end] in vocabulary:
            return word[:end]
    return ""
