"""How much of the compression that whitespace tokens show is only case and punctuation."""

import math
from operator import eq

from normeval_hf.findings.results import Surface
from normeval_hf.scoring.pair import Pair
from normeval_hf.text.tokenized import Tokenized
from normeval_hf.text.words import bare


def surface(pair: Pair, before: tuple[int, int]) -> Surface:
    changed = pair.forms.where(pair.forms.span != pair.forms.form)
    spans, forms = map(changed.lexicon.spell, (changed.span, changed.form))
    same_words = not pair.forms.inserted and all(map(eq, map(bare, spans), map(bare, forms)))
    (tokens, words), (tokens_after, words_after) = before, surface_sizes(pair.normalized)
    if callable(changed.lexicon.tokenizer.rule) or not (words and words_after):
        return Surface(same_words)
    if tokens <= tokens_after:
        return Surface(same_words, tokens / tokens_after)
    # Ratios multiply, so shares are taken of their logarithms.
    deeper = 0 if same_words else math.log(words / words_after) / math.log(tokens / tokens_after)
    return Surface(same_words, tokens / tokens_after, min(max(1.0 - deeper, 0.0), 1.0))


def surface_sizes(side: Tokenized) -> tuple[int, int]:
    """Distinct whitespace tokens, and how many are left without case and punctuation."""
    tokens = set(" ".join(side.chunks()).split())
    if side.lexicon.tokenizer.folds:
        return len(tokens), side.vocabulary
    return len(tokens), len(set(map(bare, tokens)) - {""})
