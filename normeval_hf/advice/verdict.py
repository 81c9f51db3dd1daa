"""A verdict for each normalizer, from its downstream change."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from normeval_hf.advice.comparisons import adjusted, against_baseline, between
from normeval_hf.core.effects import Effect
from normeval_hf.core.options import ALPHA, Options
from normeval_hf.core.values import Value
from normeval_hf.findings.losses import Losses
from normeval_hf.findings.results import Loss
from normeval_hf.scoring.metric import Role
from normeval_hf.scoring.panel import Panel
from normeval_hf.scoring.run import Run, Scored

Verdict = Literal["untested", "baseline", "neutral", "harmful", "helpful", "inconclusive"]
NEGATIONS = "negations"


@dataclass(frozen=True, eq=False)
class Candidate:
    """The evidence on one normalizer; `judge` fills in the last three."""

    name: str
    control: bool
    by_role: dict[Role, Value]
    effect: Effect | None  # on the deciding task, against the baseline if there is one
    losses: dict[str, Loss]  # by what is lost
    plain_twin: str | None = None  # the normalizer that is this one without the steps that learn
    curve: dict[int, Effect] = field(default_factory=dict)
    gain_over_original: float = 0  # whatever the baseline
    verdict: Verdict = "untested"
    p_adjusted: float | None = None
    within_gate: bool | None = None

    def score(self, role: Role, default: float = 0) -> float:
        number = self.by_role[role].value if role in self.by_role else None
        return default if number is None else number

    @property
    def tested(self) -> Effect:
        assert self.effect is not None
        return self.effect

    @property
    def gain(self) -> float:
        return self.tested.estimate.mean

    def p_against(self, other: Candidate) -> float:
        return self.tested.against(other.tested).estimate.p_value


def candidates_of(
    panel: Panel, run: Run, task: str | None, losses: Mapping[str, Losses]
) -> list[Candidate]:
    baseline = run.scored[panel.options.baseline] if panel.options.baseline else None
    first_with_steps = {
        scored.pipeline.steps: name for name, scored in reversed(run.scored.items())
    }
    candidates = []
    for name, scored in run.scored.items():
        pipeline = scored.pipeline
        values = scored.values(panel.asked, baseline)
        over_original = scored.effect(task) if task else None
        candidate = Candidate(
            name,
            pipeline.control,
            by_role={
                role: values[column.key]
                for role, column in panel.roles.items()
                if column.key in values
            },
            effect=between(scored, baseline, task) if task else None,
            losses={NEGATIONS: losses[name].negation, "protected words": losses[name].protected},
            plain_twin=first_with_steps.get(pipeline.fixed_steps) if pipeline.learns else None,
            curve=_curve(scored, baseline),
            gain_over_original=over_original.estimate.mean if over_original else 0,
        )
        candidates.append(candidate)
    return candidates


def _curve(scored: Scored, baseline: Scored | None) -> dict[int, Effect]:
    curve = {}
    for name, score in scored.scores.items():
        for size, effect in score.curve.items():
            curve[size] = effect.against(baseline.scores[name].curve[size]) if baseline else effect
    return curve


def judge(candidates: list[Candidate], options: Options) -> list[Candidate]:
    tested = [candidate for candidate in candidates if candidate.effect]
    p_values = adjusted(
        {
            tool.name: tool.tested.estimate.p_value
            for tool in tested
            if tool.name != options.baseline
        },
        controls=[tool.name for tool in tested if tool.control],
    )

    judged = []
    for candidate in candidates:
        found: Verdict = "untested"
        if candidate.name == options.baseline:
            found = "baseline"
        elif candidate.name in p_values:
            found = verdict(candidate.tested, p_values[candidate.name], options.margin)
        within_gate = None
        if "distortion" in candidate.by_role:
            within_gate = candidate.score("distortion") <= options.max_anld
        p_adjusted = p_values.get(candidate.name)
        judged.append(
            replace(candidate, verdict=found, p_adjusted=p_adjusted, within_gate=within_gate)
        )
    return judged


def gold_verdicts(panel: Panel, run: Run) -> dict[str, Verdict]:
    """On the merges that gold lemmas ask for. They say nothing of a task."""
    gold = panel.roles.get("gold_merges_change")
    tested = against_baseline(panel, run, gold.key) if gold else {}
    return {name: verdict(effect, p, panel.options.margin) for name, (effect, p) in tested.items()}


def verdict(effect: Effect, p_adjusted: float, margin: float) -> Verdict:
    if effect.blind:
        return "inconclusive"
    change = effect.estimate
    low, high = change.interval(0.90)  # two one-sided tests of equivalence (TOST), each at 5%
    if -margin <= low and high <= margin:
        return "neutral"
    if change.mean < 0 and p_adjusted < ALPHA:
        return "harmful"
    if change.mean >= margin and p_adjusted < ALPHA:
        return "helpful"
    return "inconclusive"
