"""Which normalizer to use, if any."""

import math
from dataclasses import dataclass
from typing import Literal

from normeval_hf.advice.verdict import Judged
from normeval_hf.core.options import ALPHA

Decision = Literal["use", "leave", "undecided"]
_LEAST_COMPRESSION = 1.01
_MUCH_GENTLER = 0.02  # in ANLD
# Standard errors that a difference, and an equivalence, must span to show four times in five.
_TO_DIFFER, _TO_EQUAL = 2.8, 2.5


@dataclass(frozen=True)
class Choice:
    decision: Decision
    tools: list[Judged]  # neither controls nor the baseline
    tested: list[Judged]  # of those; the highest gain first
    tied: list[Judged]  # the helpful ones that a test cannot tell from the best
    chosen: Judged | None
    why: str  # among the tied


def choose(judged: list[Judged]) -> Choice:
    tools = [one for one in judged if not one.control and one.verdict != "baseline"]
    tested = sorted((one for one in tools if one.effect), key=lambda one: -one.gain)
    helpful = [one for one in tested if one.verdict == "helpful"]
    tied = [one for one in helpful if one.p_against(helpful[0]) >= ALPHA]
    if not tied:
        settled = tools and all(one.verdict in ("neutral", "harmful") for one in tools)
        return Choice("leave" if settled else "undecided", tools, tested, [], None, "")
    plain = [one for one in tied if one.plain not in [other.name for other in tied]]
    whole = [one for one in plain if not any(loss.lost for loss in one.losses.values())] or plain
    gentlest = min(_anld(one) for one in whole)
    chosen = next(one for one in whole if _anld(one) <= gentlest + _MUCH_GENTLER)
    if chosen is tied[0]:
        why = "scores highest"
    elif chosen is not whole[0]:
        why = "changes words less"
    else:
        why = "needs no repair" if chosen is plain[0] else "loses no negation or protected word"
    return Choice("use", tools, tested, tied, chosen, why)


def _anld(one: Judged) -> float:
    return one.values.get("anld", 0)


def growth_needed(tested: list[Judged], margin: float) -> float | None:
    """How many times the rows would settle it, if the changes are what they seem to be."""

    def growth(one: Judged) -> float:
        gain, error = one.gain, one.tested.estimate.error
        differs = abs(gain) / _TO_DIFFER if gain < 0 or gain >= margin else 0
        precise_enough = max(differs, (margin - abs(gain)) / _TO_EQUAL, margin / 5)
        return max(1.5, (error / precise_enough) ** 2) if precise_enough else math.inf

    unsure = [one for one in tested if one.verdict == "inconclusive" and not one.tested.blind]
    # One that helps would settle it; otherwise every one must be shown not to.
    promising = [growth(one) for one in unsure if one.gain >= margin]
    times = min(promising) if promising else max(map(growth, unsure), default=math.inf)
    return times if math.isfinite(times) else None


def for_compression(judged: list[Judged]) -> Judged | None:
    """The paper's own rule: the highest SES within the gate."""

    def ratio(one: Judged) -> float:
        return one.values.get("cr", one.values.get("ses_cr", 0))

    def effectiveness(one: Judged) -> float:
        return one.values.get("ses", ratio(one) * one.values.get("irs", 1))

    safe = [o for o in judged if o.within_gate and o.verdict != "harmful" and not o.control]
    safe = [one for one in safe if one.plain not in [other.name for other in safe]]
    return max(
        (one for one in safe if ratio(one) > _LEAST_COMPRESSION), key=effectiveness, default=None
    )
