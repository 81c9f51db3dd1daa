"""A notice for a vectorizer that cuts words apart, as scikit-learn's default does in Bangla."""

from typing import Any

import numpy as np
import regex

from normeval_hf.text.tokenized import Tokenized

from .classifiers import parts_of

_PROBED_WORDS = 1000  # the most frequent
_MOST_SHREDDED = 0.1  # of their uses
_is_plain_word = regex.compile(r"[\p{L}\p{M}]{2,}").fullmatch
_has_mark = regex.compile(r"\p{M}").search


def shredding_notices(name: str, model: Any, texts: Tokenized) -> list[str]:
    vectorizers = [part for part in parts_of(model) if hasattr(part, "build_analyzer")]
    if not vectorizers:
        return []
    frequent = np.lexsort((texts.lexicon.ranks(), -texts.counts))[:_PROBED_WORDS]
    uses = dict(zip(texts.lexicon.spell(frequent), texts.counts[frequent].tolist(), strict=True))
    words = list(filter(_is_plain_word, uses))
    for vectorizer in vectorizers:
        shredded = _shredded(vectorizer, words)
        share = sum(uses[word] for word in shredded) / max(1, sum(uses[word] for word in words))
        if share > _MOST_SHREDDED:
            word = max(shredded, key=lambda word: bool(shredded[word]))  # the first with pieces
            return [
                f"The {type(vectorizer).__name__} in {name} cuts apart or drops {share:.0%} of the "
                f"words: it reads {word!r} as {shredded[word]}. That lowers every score. Give it "
                "analyzer=normeval_hf.words."
            ]
    return []


def _shredded(vectorizer: Any, words: list[str]) -> dict[str, list[str]]:
    """The pieces that it makes of each word that it shreds."""
    if vectorizer.analyzer == "word" and vectorizer.tokenizer is None:
        by_pattern = dict(zip(words, map(vectorizer.build_tokenizer(), words), strict=True))
        return {word: pieces for word, pieces in by_pattern.items() if pieces != [word]}
    # A function may stem or drop a word on purpose. It does not cut one at each vowel sign.
    analyze = vectorizer.build_analyzer()
    by_function = {word: list(map(str, analyze(word))) for word in filter(_has_mark, words)}
    keeps_marks = any(_has_mark(piece) for pieces in by_function.values() for piece in pieces)
    return {} if keeps_marks else by_function
