"""Baselines, pairwise tables and ablations: each is one normalizer's scores against another's."""

from collections.abc import Container, Mapping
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
Sides = frozenset[str]  # the names of the two that are compared


class Difference(Struct, frozen=True):
    normalizer: str
    against: str  # another normalizer or, in an ablation, the step that is left out
    change: float
    low: float
    high: float
    p_value: float
    p_adjusted: float  # by Holm, over its family
    measurable: bool


class Table(Struct, frozen=True):
    measure: str
    rows: list[Difference]


class _Comparison(NamedTuple):
    normalizer: str
    against: str
    effect: Effect
    sides: Sides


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


def adjusted(p_values: Mapping[str, float], controls: Container[str]) -> dict[str, float]:
    """The comparisons with the baseline are one family. A control is no claim, and stays out."""
    family = [name for name in p_values if name not in controls]
    return {**p_values, **dict(zip(family, holm([p_values[name] for name in family]), strict=True))}


def against_baseline(panel: Panel, run: Run, key: str) -> dict[str, tuple[Effect, float]]:
    """Each normalizer's effect and adjusted p, against the baseline or else the original text."""
    baseline = run.scored.get(panel.options.baseline or "")
    others = (scored for scored in run.scored.values() if scored is not baseline)
    effects = {
        scored.pipeline.name: effect
        for scored in others
        if (effect := between(scored, baseline, key))
    }
    controls = [name for name in effects if run.scored[name].pipeline.control]
    p_values = adjusted(
        {name: effect.estimate.p_value for name, effect in effects.items()}, controls
    )
    return {name: (effect, p_values[name]) for name, effect in effects.items()}


def _side(scored: Scored | None) -> str:
    return scored.pipeline.name if scored and scored.pipeline.steps else ORIGINAL


def _compared(scored: Scored, other: Scored | None, key: str, against: str) -> list[_Comparison]:
    """None, if either lacks that effect."""
    effect = between(scored, other, key)
    sides = frozenset(map(_side, (scored, other)))
    return [_Comparison(scored.pipeline.name, against, effect, sides)] if effect else []


def _pairs(panel: Panel, run: Run, key: str) -> list[_Comparison]:
    normalizers = list(run.scored.values())
    comparisons = []
    for earlier, later in combinations(normalizers, 2):
        comparisons += _compared(later, earlier, key, earlier.pipeline.name)
    # With a baseline the original text is a rival too, as no other table has it.
    if panel.options.baseline and all(scored.pipeline.steps for scored in normalizers):
        for scored in normalizers:
            comparisons += _compared(scored, None, key, ORIGINAL)
    return comparisons


def _p_values(panel: Panel, run: Run, key: str, *families: list[_Comparison]) -> dict[Sides, float]:
    """A comparison is adjusted in the first family that has it, so it has one p in every table."""
    reference = _side(run.scored.get(panel.options.baseline or ""))
    p_values = {
        frozenset([_side(run.scored[name]), reference]): p_adjusted
        for name, (_, p_adjusted) in against_baseline(panel, run, key).items()
    }
    for family in families:
        new = {
            row.sides: row.effect.estimate.p_value for row in family if row.sides not in p_values
        }
        p_values.update(zip(new, holm(list(new.values())), strict=True))
    return p_values


def pairwise(panel: Panel, run: Run) -> list[Table]:
    tables = []
    for key in (key for name in panel.asked for key in panel.metrics[name].compared):
        if comparisons := _pairs(panel, run, key):
            tables.append(_table(comparisons, _p_values(panel, run, key, comparisons)))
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
            if shorter := run.by_steps.get(pipeline.without(index).steps):
                comparisons += _compared(scored, shorter, key, step.name)
    if not comparisons:
        return None
    return _table(comparisons, _p_values(panel, run, key, _pairs(panel, run, key), comparisons))


def _table(comparisons: list[_Comparison], p_values: Mapping[Sides, float]) -> Table:
    rows = []
    for normalizer, against, effect, sides in comparisons:
        low, high = effect.interval
        change, p_value = effect.estimate.mean, effect.estimate.p_value
        measurable = effect.blind is None
        rows.append(
            Difference(normalizer, against, change, low, high, p_value, p_values[sides], measurable)
        )
    return Table(comparisons[0].effect.measure, rows)
