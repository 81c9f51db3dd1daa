"""Baselines, pairwise tables and ablations: each is one normalizer's scores against another's."""

from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from normeval_hf.core.effects import Blind, Effect
from normeval_hf.core.significance import holm
from normeval_hf.scoring.panel import Panel
from normeval_hf.scoring.run import Run, Scored
from normeval_hf.text.tokenized import Tokenized

ORIGINAL = "the original text"


class Difference(Struct, frozen=True):
    normalizer: str
    against: str  # another normalizer or, in an ablation, the step that is left out
    change: float
    low: float
    high: float
    p_value: float
    p_adjusted: float  # by Holm, over its table
    measurable: bool


class Table(Struct, frozen=True):
    measure: str
    rows: list[Difference]


class _Comparison(NamedTuple):
    normalizer: str
    against: str
    effect: Effect


def between(scored: Scored, other: Scored | None, key: str) -> Effect | None:
    """Against the original text, if there is no other. None if either lacks that effect."""
    effect = scored.effect(key)
    if effect and other:
        other_effect = other.effect(key)
        effect = effect.against(other_effect) if other_effect else None
    if effect is None or not effect.has_same_input:
        return effect
    reference = other.pair.normalized if other else scored.pair.original
    hidden = _hidden_difference(scored.pair.normalized, reference)
    return replace(effect, blind=hidden) if hidden else effect


def _hidden_difference(texts: Tokenized, reference: Tokenized) -> Blind | None:
    """How two sides differ although each row has the same words."""
    if not np.array_equal(texts.row_hashes, reference.row_hashes):
        return None
    if not texts.lexicon.tokenizer.folds or texts.same_text(reference):
        return None
    return Blind.SPELLING if _have_one_word_order(texts, reference) else Blind.WORD_ORDER


def _have_one_word_order(texts: Tokenized, reference: Tokenized) -> bool:
    # Each side numbers the words that it made up in its own way.
    reference_ids = np.array([reference.lexicon.ids.get(word, -1) for word in texts.lexicon.words])
    return all(
        np.array_equal(reference_ids[batch.ids], reference_batch.ids)
        for batch, reference_batch in zip(texts.batches(), reference.batches(), strict=True)
    )


def pairwise(panel: Panel, run: Run) -> list[Table]:
    normalizers = list(run.scored.values())
    pairs: list[tuple[Scored, Scored | None]]
    pairs = [(later, earlier) for earlier, later in combinations(normalizers, 2)]
    # With a baseline the original text is a rival too, as no other table has it.
    if panel.options.baseline and all(scored.pipeline.steps for scored in normalizers):
        pairs += [(scored, None) for scored in normalizers]
    tables = []
    for key in (key for name in panel.asked for key in panel.metrics[name].compared):
        comparisons = [
            _Comparison(scored.pipeline.name, other.pipeline.name if other else ORIGINAL, effect)
            for scored, other in pairs
            if (effect := between(scored, other, key))
        ]
        if comparisons:
            tables.append(_table(comparisons))
    return tables


def ablation(panel: Panel, run: Run, task: str | None) -> Table | None:
    """Each pipeline against itself without each step: on the task, or else on gold lemmas."""
    gold = panel.roles.get("gold_merges_change")
    key = task or (gold.key if gold else None)
    if not panel.options.ablate or key is None:
        return None
    comparisons = []
    for scored in run.scored.values():
        pipeline = scored.pipeline
        if len(pipeline.steps) < 2:
            continue
        for index, step in enumerate(pipeline.steps):
            shorter = run.by_steps.get(pipeline.without(index).steps)
            if shorter and (effect := between(scored, shorter, key)):
                comparisons.append(_Comparison(pipeline.name, step.name, effect))
    return _table(comparisons) if comparisons else None


def _table(comparisons: list[_Comparison]) -> Table:
    adjusted = holm([comparison.effect.estimate.p_value for comparison in comparisons])
    rows = []
    for (normalizer, against, effect), p_adjusted in zip(comparisons, adjusted, strict=True):
        low, high = effect.interval
        change, p_value = effect.estimate.mean, effect.estimate.p_value
        measurable = effect.blind is None
        rows.append(
            Difference(normalizer, against, change, low, high, p_value, p_adjusted, measurable)
        )
    return Table(comparisons[0].effect.measure, rows)
