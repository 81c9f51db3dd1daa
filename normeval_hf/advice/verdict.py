"""A verdict for each normalizer, from its downstream change."""

from dataclasses import dataclass, replace
from typing import Literal

from normeval_hf.core.options import ALPHA, Options
from normeval_hf.core.significance import Effect, Estimate, holm
from normeval_hf.findings.losses import lost_negation, lost_protected
from normeval_hf.findings.results import Loss
from normeval_hf.scoring.panel import Run

Verdict = Literal["untested", "neutral", "harmful", "helpful", "inconclusive"]


@dataclass(frozen=True, eq=False)
class Judged:
    """The evidence on one normalizer; `judge` fills in the last three."""

    name: str
    control: bool
    values: dict[str, float]
    effect: Effect | None
    losses: dict[str, Loss]
    verdict: Verdict = "untested"
    p_adjusted: float | None = None
    within_gate: bool | None = None


def outcomes_of(run: Run, task: str | None) -> list[Judged]:
    outcomes = []
    for name, one in run.scored.items():
        effect = one.scores[task].effect if task and task in one.scores else None
        losses = {
            "negations": lost_negation(one.pair)[0],
            "protected words": lost_protected(one.pair)[0],
        }
        outcomes.append(Judged(name, one.pair.normalizer.control, one.values, effect, losses))
    return outcomes


def judge(outcomes: list[Judged], options: Options) -> list[Judged]:
    p_values = {one: one.effect.estimate.p_value for one in outcomes if one.effect}
    family = [one for one in p_values if not one.control]
    p_values.update(zip(family, holm([p_values[one] for one in family]), strict=True))
    judged = []
    for one in outcomes:
        gate = one.values["anld"] <= options.max_anld if "anld" in one.values else None
        word = verdict(one.effect.estimate, p_values[one], options.margin) if one.effect else None
        p_value = p_values.get(one)
        judged.append(
            replace(one, verdict=word or "untested", p_adjusted=p_value, within_gate=gate)
        )
    return judged


def verdict(change: Estimate, p_adjusted: float, margin: float) -> Verdict:
    low, high = change.interval(0.90)
    if -margin <= low and high <= margin:
        return "neutral"
    if change.mean < 0 and p_adjusted < ALPHA:
        return "harmful"
    if change.mean >= margin and p_adjusted < ALPHA:
        return "helpful"
    return "inconclusive"
