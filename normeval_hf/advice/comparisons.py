"""Baselines, pairwise tables and ablations: each is one normalizer's scores against another's."""

from dataclasses import replace
from itertools import combinations

import numpy as np
from msgspec import Struct

from normeval_hf.core.significance import Effect, holm
from normeval_hf.scoring.panel import Panel, Run, Scored

HIDDEN = "only case, punctuation or Unicode spelling changes, which this tokenizer does not see"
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


def effects_of(one: Scored) -> dict[str, Effect]:
    return {key: effect for score in one.scores.values() for key, effect in score.effects.items()}


def between(one: Scored, other: Scored | None, key: str | None) -> Effect | None:
    """Against the original text, if there is no other."""
    effect, theirs = (effects_of(side).get(key or "") for side in (one, other or one))
    if effect is None or theirs is None:
        return None
    effect = effect.against(theirs) if other else effect
    ours, reference = one.pair.normalized, other.pair.normalized if other else one.pair.original
    hidden = (
        effect.normalized is effect.original
        and ours.lexicon.tokenizer.folds
        and np.array_equal(ours.row_hashes, reference.row_hashes)
        and not ours.same_text(reference)
    )
    return replace(effect, blind=HIDDEN) if hidden else effect


def pairwise(panel: Panel, run: Run) -> list[Table]:
    """With a baseline the original text is one of the rivals, as no other table has it."""
    scored = list(run.scored.values())
    pairs: list[tuple[Scored, Scored | None]] = [(b, a) for a, b in combinations(scored, 2)]
    if panel.original.options.baseline and all(one.pipeline.steps for one in scored):
        pairs += [(one, None) for one in scored]
    tables = (
        _table(
            [
                (
                    one.pipeline.name,
                    other.pipeline.name if other else ORIGINAL,
                    between(one, other, key),
                )
                for one, other in pairs
            ]
        )
        for name in panel.asked
        for key in panel.metrics[name].compared
    )
    return list(filter(None, tables))


def ablation(panel: Panel, run: Run, task: str | None) -> Table | None:
    """Each pipeline against itself without each step."""
    whole = [
        one
        for one in run.scored.values()
        if panel.original.options.ablate and one.pipeline.steps[1:]
    ]
    key = task or "paice_f1_change"
    return _table(
        [
            (one.pipeline.name, step.name, between(one, shorter, key))
            for one in whole
            for at, step in enumerate(one.pipeline.steps)
            if (shorter := run.by_steps.get(one.pipeline.without(at).steps))
        ]
    )


def _table(compared: list[tuple[str, str, Effect | None]]) -> Table | None:
    found = [(name, against, effect) for name, against, effect in compared if effect]
    adjusted = holm([effect.estimate.p_value for *_, effect in found])
    rows = [
        Difference(
            name, against, v["d"], v["d_low"], v["d_high"], v["d_p_value"], p, not effect.blind
        )
        for (name, against, effect), p in zip(found, adjusted, strict=True)
        for v in [replace(effect, parts={}).values("d")]
    ]
    return Table(found[0][2].measure, rows) if found else None
