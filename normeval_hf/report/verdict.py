"""A verdict for each normalizer, from its downstream change."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from normeval_hf.options import ALPHA, Options

if TYPE_CHECKING:
    from normeval_hf.models.significance import Effect, Estimate


@dataclass(frozen=True, eq=False)
class Outcome:
    """What is kept of a pair once it is scored."""

    name: str
    control: bool
    values: dict[str, Any]
    effect: "Effect | None"
    findings: dict[str, Any]
    words: dict[str, list[Any]]


@dataclass(frozen=True, eq=False)
class Judged:
    outcome: Outcome
    verdict: str
    p_adjusted: float | None
    within_gate: bool | None


def judge(outcomes: list[Outcome], options: Options) -> list[Judged]:
    p_values = {one.name: one.effect.estimate.p_value for one in outcomes if one.effect}
    if family := [one.name for one in outcomes if one.effect and not one.control]:
        from normeval_hf.models.significance import holm

        p_values.update(zip(family, holm([p_values[name] for name in family]), strict=True))
    return [
        Judged(
            one,
            verdict(one.effect.estimate, p_values[one.name], options.margin)
            if one.effect
            else "untested",
            p_values.get(one.name),
            one.values["anld"] <= options.max_anld if "anld" in one.values else None,
        )
        for one in outcomes
    ]


def verdict(change: "Estimate", p_adjusted: float, margin: float) -> str:
    low, high = change.interval(0.90)
    if -margin <= low and high <= margin:
        return "neutral"
    if change.mean < 0 and p_adjusted < ALPHA:
        return "harmful"
    if change.mean >= margin and p_adjusted < ALPHA:
        return "helpful"
    return "inconclusive"
