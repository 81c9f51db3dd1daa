"""How much of the compression that whitespace tokens show is only case and punctuation."""

import math
from typing import Any

from normeval_hf.baseline import Baseline
from normeval_hf.pair import Pair
from normeval_hf.text.side import Side
from normeval_hf.text.words import bare


def surface(pair: Pair) -> dict[str, Any]:
    links = pair.links
    changed = links.where(links.span != links.form)
    spans, forms = (
        map(links.lexicon.words.__getitem__, ids) for ids in (changed.span, changed.form)
    )
    same_words = not links.inserted and all(
        bare(a) == bare(b) for a, b in zip(spans, forms, strict=True)
    )
    result: dict[str, Any] = {"only_surface": same_words, "whitespace_cr": None, "share": None}
    if callable(pair.options.tokenizer):
        return result
    (tokens, words), (tokens_after, words_after) = (
        pair.baseline.once(_before),
        _sizes(pair.normalized),
    )
    if words and words_after:
        result["whitespace_cr"] = tokens / tokens_after
        if tokens > tokens_after:
            # Ratios multiply, so shares are taken of their logarithms.
            deeper = math.log(words / words_after) / math.log(tokens / tokens_after)
            result["share"] = 1.0 if same_words else min(max(1 - deeper, 0.0), 1.0)
    return result


def _before(baseline: Baseline) -> tuple[int, int]:
    return _sizes(baseline.side)


def _sizes(side: Side) -> tuple[int, int]:
    """Distinct whitespace tokens, and how many are left without case and punctuation."""
    tokens = set(" ".join(side.chunks()).split())
    if side.lexicon.tokenizer == "words":
        return len(tokens), int((side.counts() > 0).sum())
    return len(tokens), len(set(map(bare, tokens)) - {""})
