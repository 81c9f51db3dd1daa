"""A verdict for each normalizer, from its downstream change."""

from dataclasses import dataclass, field, replace
from typing import Literal

from normeval_hf.advice.comparisons import between, effects_of
from normeval_hf.core.options import ALPHA, Options
from normeval_hf.core.significance import Effect, holm
from normeval_hf.findings.losses import lost_negation, lost_protected
from normeval_hf.findings.results import Loss
from normeval_hf.scoring.panel import Run, Scored

Verdict = Literal["untested", "baseline", "neutral", "harmful", "helpful", "inconclusive"]


@dataclass(frozen=True, eq=False)
class Judged:
    """The evidence on one normalizer; `judge` fills in the last three."""

    name: str
    control: bool
    values: dict[str, float]
    effect: Effect | None
    losses: dict[str, Loss]
    plain: str | None = None  # the normalizer that is this one without `repair`
    curve: dict[int, Effect] = field(default_factory=dict)
    over_original: float = 0  # its gain there, whatever the baseline
    verdict: Verdict = "untested"
    p_adjusted: float | None = None
    within_gate: bool | None = None

    @property
    def tested(self) -> Effect:
        assert self.effect is not None
        return self.effect

    @property
    def gain(self) -> float:
        return self.tested.estimate.mean

    def p_against(self, other: "Judged") -> float:
        return self.tested.against(other.tested).estimate.p_value


def outcomes_of(run: Run, task: str | None, baseline: str | None) -> list[Judged]:
    base = run.scored[baseline] if baseline else None
    name_by_steps = {one.pipeline.steps: name for name, one in reversed(run.scored.items())}
    outcomes = []
    for name, one in run.scored.items():
        values, steps, repair = dict(one.values), one.pipeline.steps, one.pipeline.repair
        for key in effects_of(one) if base else ():
            if effect := between(one, base, key):
                values |= effect.values(key, "baseline")
        losses = {
            "negations": lost_negation(one.pair)[0],
            "protected words": lost_protected(one.pair)[0],
        }
        plain = name_by_steps.get(tuple(s for s in steps if s is not repair)) if repair else None
        effect, control = between(one, base, task), one.pipeline.control
        curve, gain = _curve(one, base), one.values.get(task or "", 0)
        outcomes.append(Judged(name, control, values, effect, losses, plain, curve, gain))
    return outcomes


def _curve(one: Scored, base: Scored | None) -> dict[int, Effect]:
    own, theirs = (
        {size: effect for score in side.scores.values() for size, effect in score.curve.items()}
        for side in (one, base or one)
    )
    return {size: own[size].against(theirs[size]) for size in own} if base else own


def judge(outcomes: list[Judged], options: Options) -> list[Judged]:
    tested = (one for one in outcomes if one.name != options.baseline)
    p_values = {one: one.effect.estimate.p_value for one in tested if one.effect}
    family = [one for one in p_values if not one.control]
    p_values.update(zip(family, holm([p_values[one] for one in family]), strict=True))
    judged = []
    for one in outcomes:
        gate = one.values["anld"] <= options.max_anld if "anld" in one.values else None
        word: Verdict = "baseline" if one.name == options.baseline else "untested"
        if one.effect and one in p_values:
            word = verdict(one.effect, p_values[one], options.margin)
        judged.append(replace(one, verdict=word, p_adjusted=p_values.get(one), within_gate=gate))
    return judged


def verdict(effect: Effect, p_adjusted: float, margin: float) -> Verdict:
    change = effect.estimate
    low, high = change.interval(0.90)
    if effect.blind:
        return "inconclusive"
    if -margin <= low and high <= margin:
        return "neutral"
    if change.mean < 0 and p_adjusted < ALPHA:
        return "harmful"
    if change.mean >= margin and p_adjusted < ALPHA:
        return "helpful"
    return "inconclusive"
